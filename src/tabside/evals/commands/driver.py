"""Gives commands in a real browser: through Studio, or through the Actions module."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Error, Page, Route
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from tabside.actions.vocabulary import Vocabulary
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.bundle import require_bundle
from tabside.chromium import launch
from tabside.errors import TabsideError
from tabside.evals.commands.cases import CommandCase
from tabside.evals.options import BrowserOptions
from tabside.evals.results import Setup
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.settings import MODEL_ROLES, NO_WRITER, OfferedRole
from tabside.store.store import Store
from tabside.studio.tools import STUDIO

_OFFERS = """async ([site, hash]) => {
    window.actions = await import("/static/actions.js");
    window.offers = await actions.offerModels(location.origin, site, {hash});
    return offers;
}"""
_IN_STUDIO = """async ({scene, say}) => {
    studio.load(scene);
    return {...await studio.say(say), scene: studio.scene()};
}"""
_WITH_TOOLS = """async ({vocabulary, say}) => {
    const handlers = Object.fromEntries(vocabulary.tools.map(({name}) => [name, () => {}]));
    const assistant = actions.createAssistant({vocabulary, handlers, confirm: () => true});
    assistant.model = window.model ??= await offers[0].load();
    return assistant.say(say);
}"""


class CommandDriver:
    def __init__(self, page: Page, site: str, place: str) -> None:
        self.page = page
        self._in_studio = False
        offers = page.evaluate(_OFFERS, [site, STUDIO.manifest()["hash"]])
        if not offers or offers[0]["place"] != place:
            raise TabsideError("This browser has no GPU for the model. --cpu runs it on the CPU")
        self._tuned = offers[0].get("tuned", False)
        self.adapter: str | None = offers[0]["where"] if place == "gpu" else None

    def give(self, command: CommandCase) -> dict[str, Any]:
        if command.tools is not None:
            manifest = Vocabulary.from_mcp(command.tools).manifest()
            return self._run(_WITH_TOOLS, vocabulary=manifest, say=command.say)
        if not self._in_studio:
            self.page.get_by_role("tab", name="Assistant").click()
            self.page.locator("[data-action=start]").click()
            # The same tools wherever a general model runs, so that figures can be compared.
            self.page.get_by_label("All tools").set_checked(self._tuned)
            self._in_studio = True
        return self._run(_IN_STUDIO, scene=command.scene, say=command.say)

    def _run(self, script: str, **arguments: Any) -> dict[str, Any]:
        # Unlike `evaluate`, this gives up on a promise that never settles.
        reply: dict[str, Any] = self.page.wait_for_function(script, arg=arguments).json_value()
        return reply


def _without_isolation(route: Route) -> None:
    route.fulfill(response=route.fetch(), headers={"Content-Type": "text/html"})


@contextmanager
def open_command_driver(
    store: Store, setup: Setup, options: BrowserOptions, status: Callable[[str], None]
) -> Iterator[CommandDriver]:
    """Only the model of `setup` is on offer."""
    require_bundle()
    place = "cloud" if setup.tier == "cloud" else "cpu" if setup.cpu else "gpu"
    writers: dict[OfferedRole, str] = dict.fromkeys(MODEL_ROLES, NO_WRITER)
    if place != "cloud" and setup.writer:
        prepare(profile := catalogue.find(setup.writer), status)
        tuned = isinstance(profile, catalogue.TunedProfile)
        writers["tuned" if tuned else "cpu_writer" if setup.cpu else "writer"] = setup.writer
    cloud = find_endpoint(store) if place == "cloud" else None
    state = AppState(
        store, Assistant(store), setup.site, writers=writers, cloud=cloud, for_visitors=False
    )
    with in_background(state) as server, launch(options.chromium, options.profile) as browser:
        page = browser.pages[0]
        # Animations would take the processor from the model.
        page.emulate_media(reduced_motion="reduce")
        page.set_default_timeout(options.timeout * 1000)
        page.add_init_script(options.init_script or ";")
        if setup.cpu:
            # A tuned model would take a GPU if it saw one.
            page.add_init_script("delete Navigator.prototype.gpu")
        if not options.isolated:
            page.route("**/studio?*", _without_isolation, times=1)
        try:
            page.goto(f"{server}/studio?site={setup.site}")
            yield CommandDriver(page, setup.site, place)
        except PlaywrightTimeoutError:
            limit = f"{options.timeout:g} s, which --timeout can raise"
            raise TabsideError(f"The model took over {limit}") from None
        except Error as error:
            raise TabsideError(error.message.partition("\n")[0].split(": ", 1)[-1]) from None
