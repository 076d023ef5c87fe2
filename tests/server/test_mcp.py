"""The site's tools, through the official client over both transports."""

import asyncio

import httpx
import pytest
from mcp.shared.exceptions import MCPError

from tabside.studio.tools import STUDIO

PAGES = {
    "bread café.md": "# Bread\n\nA sourdough loaf costs €6.\n\n## Rolls\n\nA roll costs €1.",
    "secret.md": "---\ndraft: true\n---\n# Plans\n\nWe will close in May.",
}


@pytest.mark.parametrize("transport", ["http", "legacy http", "stdio"])
def test_a_client_searches_asks_and_reads(serve, transport):
    async def use(client):
        async with client:
            listed = {each.name: each.input_schema for each in (await client.list_tools()).tools}
            assert all(listed[each["name"]] == each["inputSchema"] for each in STUDIO.mcp_listing())

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            answer = await call("ask_site", question="How much is a sourdough loaf?")
            assert answer["text"] == "A sourdough loaf costs €6."
            [found, *_] = (await call("search_site", question="rolls"))["passages"]
            assert (
                "## Rolls\n\nA roll costs €1."
                in (await call("read_page", url=found["url"]))["text"]
            )
            assert "no published page" in await call("read_page", url="secret.md")
            assert "search_site.limit" in await call("search_site", question="rolls", limit=0)
            assert "choose Connect" in await call("add", shape="star")
            assert "No Studio tab has this code" in await call("pair_studio", code="AAAA-AAAA")
            with pytest.raises(MCPError) as unknown:
                await call("paint")
            assert unknown.value.code == -32602

    asyncio.run(use(serve(PAGES).mcp_client(transport)))


def test_a_strangers_page_is_refused(serve):
    response = httpx.post(f"{serve(PAGES).url}/mcp", json={}, headers={"Origin": "https://x.test"})
    assert response.status_code == 403
