"""Uses the widget as a visitor and a host page would. Every wait has a limit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from playwright.sync_api import ConsoleMessage, Error, Locator, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from tabside.errors import TabsideError
from tabside.evals.cases import QuestionCase
from tabside.evals.options import BrowserOptions

_CONSENT_APPEARS_MS = 5000
_ASK = """async ({question, ...options}) => {
    try { return {reply: await Tabside.ask(question, {...options, trace: true})}; }
    catch (error) { return {error: error.message}; }
}"""


class WidgetDriver:
    def __init__(self, page: Page, options: BrowserOptions) -> None:
        self.adapter: str | None = None
        self.page, self._options = page, options
        self._frame = page.frame_locator("tabside-widget iframe")
        self._panel = self._frame.locator("[data-model]")
        self._writing = False
        self._last_error = ""
        page.set_default_timeout(options.timeout * 1000)
        page.on("pageerror", lambda error: self._note(error.message))
        page.on("console", self._on_console)

    def open(self, url: str) -> None:
        with self._step("Opening the panel"):
            self.page.goto(url)
            self.page.locator("tabside-widget .launcher").click()
            dialog = self.page.locator("tabside-widget dialog:is(.ready, .failed)")
            if dialog.get_attribute("class") == "failed":
                raise self._failure("The panel did not load")
            self._status_after("checking")

    def accept_search(self) -> None:
        """Agree to the download that lets the browser search, unless the profile has before."""
        button = self._action("accept-search")
        with self._step("Accepting search on the device"):
            with suppress(PlaywrightTimeoutError):
                button.wait_for(timeout=_CONSENT_APPEARS_MS)
            if button.count():
                button.click()
            state = self._frame.locator('[data-search]:not([data-search="loading"])')
            if state.get_attribute("data-search") != "ready":
                raise self._failure("The search models did not start")

    def accept_model(self, place: Literal["gpu", "cpu", "cloud"]) -> None:
        """Agree to the model, and wait until it runs."""
        with self._step("Starting the model"):
            self._action("settings").click()
            self._frame.locator(".settings").wait_for()
            self.adapter = next(iter(self._frame.locator("[data-adapter]").all_inner_texts()), None)
            consent = self._action("accept" if place == "gpu" else f"allow-{place}")
            if consent.count():
                consent.click()
            elif self._status_after("checking") in ("loading", "ready"):
                self.page.keyboard.press("Escape")
            else:
                reason = self._frame.locator(".mode > p:not(.facts)").last.inner_text()
                hint = " --cpu runs it on the CPU." if place == "gpu" else ""
                raise TabsideError(f"The panel does not offer the model: {reason}{hint}")
            self._status_after("loading", "offered", "unavailable")
            self._writing = True
            self._check_model()

    def ask(self, case: QuestionCase) -> dict[str, Any]:
        with self._step("Answering"):
            # Unlike `evaluate`, this gives up on a promise that never settles.
            outcome = self.page.wait_for_function(_ASK, arg=case.asked()).json_value()
            # The widget hides a failed model behind a quote, which must not be scored.
            self._check_model()
            if "error" in outcome:
                raise self._failure(outcome["error"])
        self._last_error = ""
        reply: dict[str, Any] = outcome["reply"]
        for step in reply.get("trace") or []:
            if (step.get("fault") or "").startswith("failed: "):
                raise self._failure(f"The model {step['fault']}")
        return reply

    def _check_model(self) -> None:
        if self._writing and (status := self._panel.get_attribute("data-model")) != "ready":
            message = " ".join(self._frame.locator(".model-card b").all_inner_texts())
            raise self._failure(f"The model stopped: {message or status}")

    def _status_after(self, *transient: str) -> str | None:
        others = "".join(f':not([data-model="{status}"])' for status in transient)
        return self._frame.locator(f"[data-model]{others}").get_attribute("data-model")

    def _action(self, name: str) -> Locator:
        return self._frame.locator(f'[data-action="{name}"]:visible').first

    @contextmanager
    def _step(self, doing: str) -> Iterator[None]:
        try:
            yield
        except PlaywrightTimeoutError:
            limit = f"{self._options.timeout:g} s, which --timeout can raise"
            raise self._failure(f"{doing} took over {limit}") from None
        except Error as error:
            reason = error.message.partition("\n")[0].split(": ", 1)[-1]
            raise self._failure(f"The browser failed: {reason}") from None

    def _failure(self, what: str) -> TabsideError:
        cause = f" (the page's last error: {self._last_error})" if self._last_error else ""
        return TabsideError(what + cause)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self._note(message.text)

    def _note(self, error: str) -> None:
        self._last_error = error.partition("\n")[0][:300]
        self._options.log(f"Page error: {self._last_error}")
