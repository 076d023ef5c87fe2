"""`tabside mcp`."""

import asyncio
from typing import Annotated

import typer

from tabside.cli import options


def mcp(
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
    server: Annotated[
        str, typer.Option(metavar="URL", help="The Tabside server that Studio is open on.")
    ] = "http://127.0.0.1:8000",
) -> None:
    """Offer the site's content and Studio's tools to an MCP client, over stdio."""
    from tabside.mcp.stdio import serve_stdio  # slow to import, and no other command needs it

    asyncio.run(serve_stdio(lambda: options.open_site(data, database, site)[0], site, server))
