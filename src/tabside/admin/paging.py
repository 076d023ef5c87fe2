"""How the admin splits a long list into pages."""

from typing import Annotated

from fastapi import Query

PER_PAGE = 50
Skip = Annotated[int, Query(ge=0, le=10**9)]
