"""MCP over stdio. It reads the store itself, and reaches Studio through a running server."""

from collections.abc import Callable
from functools import cache
from urllib.parse import quote

import httpx
from mcp.server.stdio import stdio_server

from tabside.answers.assistant import Assistant
from tabside.errors import TabsideError
from tabside.mcp.server import ClientContext, Json, create_server
from tabside.mcp.site import call_site
from tabside.store.store import Store


async def serve_stdio(open_store: Callable[[], Store], site: str, url: str) -> None:
    """The store is opened on first use, so that Studio's tools work without an index."""
    opened = cache(lambda: (store := open_store(), Assistant(store)))

    def on_site(name: str, arguments: Json) -> Json:
        store, assistant = opened()
        return call_site(store, assistant, store.sites.get(site), name, arguments)

    async def on_tab(code: str, call: Json) -> Json:
        plain = quote("".join(filter(str.isalnum, code))) or "-"
        route = f"{url.rstrip('/')}/api/v1/sites/{quote(site)}/studio/tabs/{plain}/calls"
        try:
            async with httpx.AsyncClient(timeout=30) as http:
                response = await http.post(route, json=call)
            reply: Json = response.json()
        except (httpx.HTTPError, httpx.InvalidURL, ValueError):
            raise TabsideError(
                f"No Tabside server answers at {url}. Run `tabside studio`, or set --server"
            ) from None
        if not response.is_success:
            raise TabsideError(str(reply.get("detail")))
        return reply

    codes: list[str] = []
    server = create_server(
        lambda _context: ClientContext(
            on_site, on_tab, lambda: codes[-1] if codes else None, codes.append
        )
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
