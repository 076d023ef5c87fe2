"""The MCP server, whichever transport carries it."""

import json
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from tabside.actions.declare import tool
from tabside.actions.vocabulary import Vocabulary
from tabside.errors import TabsideError
from tabside.mcp.site import SITE_VOCABULARY
from tabside.studio.pairing import HOW_TO_PAIR
from tabside.studio.tools import STUDIO

Json = dict[str, Any]


@tool()
def pair_studio(code: str) -> None:
    """Pair with the user's open Studio tab, by the code that its Connect button shows."""


@dataclass(frozen=True, slots=True)
class ClientContext:
    """The callbacks through which one client's calls reach the site and its Studio tab."""

    call_site: Callable[[str, Json], Json]
    call_tab: Callable[[str, Json], Awaitable[Json]]
    code: Callable[[], str | None]
    remember_code: Callable[[str], None]
    search_slot: Callable[[], AbstractAsyncContextManager[object]] = nullcontext


_SITE_TOOLS = SITE_VOCABULARY.mcp_listing()
_LISTING = [*_SITE_TOOLS, *Vocabulary([pair_studio]).mcp_listing(), *STUDIO.mcp_listing()]
_SCHEMAS = {each["name"]: each["inputSchema"] for each in _LISTING}


def create_server(client_of: Callable[[ServerRequestContext[Any]], ClientContext]) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in _LISTING])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            result = await _call(client_of(context), params.name, params.arguments or {})
        except TabsideError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    return Server(
        "tabside", version=version("tabside"), on_list_tools=list_tools, on_call_tool=call_tool
    )


async def _call(client: ClientContext, name: str, arguments: Json) -> Json:
    if name not in _SCHEMAS:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool named {name}")
    if problem := best_match(Draft202012Validator(_SCHEMAS[name]).iter_errors(arguments)):
        where = ".".join(map(str, [name, *problem.absolute_path]))
        raise TabsideError(f"{where}: {problem.message[-300:]}")
    if any(name == each["name"] for each in _SITE_TOOLS):
        async with client.search_slot():
            return await to_thread.run_sync(client.call_site, name, arguments)
    if name == "pair_studio":
        result = await _in_tab(client, arguments["code"], "read_scene", {})
        await to_thread.run_sync(client.remember_code, arguments["code"])
        return result
    if not (code := await to_thread.run_sync(client.code)):
        raise TabsideError(f"No Studio tab is paired. {HOW_TO_PAIR}")
    return await _in_tab(client, code, name, arguments)


async def _in_tab(client: ClientContext, code: str, name: str, arguments: Json) -> Json:
    outcome = await client.call_tab(code, {"name": name, "arguments": arguments})
    if outcome.get("status") != "done":
        raise TabsideError(str(outcome.get("message")))
    return {"result": outcome["results"][-1]}
