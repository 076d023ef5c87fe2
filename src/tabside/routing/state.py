"""The state that all routes of one server share."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Annotated

from fastapi import Depends, Request

from tabside.answers.assistant import Assistant
from tabside.answers.cloud.endpoint import Endpoint
from tabside.answers.cloud.setup import stored_endpoint
from tabside.answers.context import SiteContext
from tabside.answers.rooted import public_url
from tabside.content.sources.reference import ReferenceReader
from tabside.settings import OfferedRole, for_actions
from tabside.store.sites import Site
from tabside.store.store import Store

ROOT_KEY = "tabside.root"


@dataclass
class AppState:
    store: Store
    assistant: Assistant
    # The site that the front page shows.
    site: str
    # Set by `tabside serve` while it loads the index and prepares models in the background.
    warming_up: bool = False
    preparing_writers: bool = False
    # Models to offer in place of a site's own, by role. `tabside eval` tries them out this way.
    writers: dict[OfferedRole, str] = field(default_factory=dict)
    # Why each model that could not be prepared failed.
    unprepared: dict[str, str] = field(default_factory=dict)
    # The endpoint from the environment, which overrules the admin's.
    cloud: Endpoint | None = None
    # The cloud models that have been seen to think before they reply.
    thinking_models: set[str] = field(default_factory=set)
    # Where the admin may add folders.
    roots: tuple[Path, ...] = ()
    # Off in an evaluation, which has no visitors and needs no activation.
    for_visitors: bool = True
    references: ReferenceReader = field(default_factory=ReferenceReader)
    # Where visitors fetch model files from, if not from this server.
    cdn: str = ""
    # The path that the server is under, such as /ask. A mounted one learns it from each request.
    root: str = ""
    stopping: Event = field(default_factory=Event)

    @property
    def endpoint(self) -> Endpoint | None:
        return self.cloud or stored_endpoint(self.store)

    def model_for(self, site: Site, role: OfferedRole) -> str:
        if role == "actions_writer":
            return self.writers.get(role) or for_actions(self.model_for(site, "writer"))
        return self.writers.get(role) or site.settings.model_for(role)

    def public(self, url: str) -> str:
        return public_url(url, self.root)

    def context_of(self, site: Site) -> SiteContext:
        return SiteContext(self.store, self.assistant, site, self.endpoint)


async def request_state(request: Request) -> AppState:
    state: AppState = request.app.state.tabside
    return replace(state, root=request.scope[ROOT_KEY]) if ROOT_KEY in request.scope else state


StateDep = Annotated[AppState, Depends(request_state)]
