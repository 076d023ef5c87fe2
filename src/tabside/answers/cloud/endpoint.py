"""The owner's OpenAI-compatible endpoint: how it is set up, and how it is called."""

import logging
import os
import ssl
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, Self

import anyio
import httpx
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    field_validator,
)

from tabside.answers.cloud.completions import Completion, Generation, Prompt
from tabside.answers.cloud.schemas import response_format
from tabside.errors import TabsideError

_PREFIX = "TABSIDE_CLOUD_"
_log = logging.getLogger(__name__)


class EndpointError(Exception):
    """The message is safe to show a visitor.

    `billable` is false if no tokens can have been used.
    """

    def __init__(self, message: str, billable: bool) -> None:
        super().__init__(message)
        self.billable = billable


class Endpoint(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: HttpUrl
    model: str
    key: SecretStr = SecretStr("")
    kind: Literal["compatible", "openai", "llama.cpp"] = "compatible"
    review: bool = True
    daily_tokens: int = Field(default=500_000, ge=0)
    timeout: float = Field(default=120, gt=0)

    @field_validator("key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr) -> SecretStr:
        if not all("!" <= character <= "~" for character in key.get_secret_value()):
            raise ValueError("It has a space or a character that is not ASCII")
        return key

    @classmethod
    def from_environment(cls) -> Self | None:
        """None if the owner has set none of the variables."""
        values = {
            name.removeprefix(_PREFIX).lower(): value.strip()
            for name, value in os.environ.items()
            if name.startswith(_PREFIX) and value.strip()
        }
        return cls.checked(values, lambda name: _PREFIX + name.upper()) if values else None

    @classmethod
    def checked(cls, values: dict[str, str], display_name: Callable[[str], str]) -> Self:
        """Validates the values. `display_name` gives a field's name for error messages."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[-1]
            reason = {"missing": "It must be set", "extra_forbidden": "There is no such variable"}
            why = reason.get(problem["type"], problem["msg"].removeprefix("Value error, "))
            raise TabsideError(f"{display_name(str(problem['loc'][0]))}: {why}") from None

    def requests(self, prompt: Prompt, thinks: bool) -> list[dict[str, Any]]:
        """The body of a chat completion, and then others to try if that form is refused."""
        body: dict[str, Any] = {"model": self.model, **prompt.model_dump(include={"messages"})}
        if self.kind == "openai":
            # OpenAI's reasoning models reject `max_tokens` and `temperature`, and its other models
            # reject `reasoning_effort`.
            body["max_completion_tokens"] = prompt.token_limit(thinks)
            body |= {"reasoning_effort": "low"} if thinks else {}
        else:
            body |= {"max_tokens": prompt.token_limit(thinks), "temperature": 0}
        if self.kind == "llama.cpp":
            body["chat_template_kwargs"] = {"enable_thinking": False}
            if prompt.grammar:
                return [body | {"grammar": prompt.grammar}]
        if (schema := prompt.json_schema) is None:
            return [body]
        # Anthropic accepts only small, strict schemas. OpenAI's strict mode forbids optional
        # properties.
        modes = (True, False) if self.kind == "compatible" else (False,)
        return [*(body | {"response_format": response_format(schema, m)} for m in modes), body]

    async def generate(self, requests: list[dict[str, Any]]) -> Generation:
        try:
            with anyio.fail_after(self.timeout):
                for body in requests:
                    if (response := await self._post(body)).status_code != 400:
                        break
        except TimeoutError:
            raise self._failure("took too long", f"{self.timeout:g} s", billable=True) from None
        except httpx.HTTPError as error:
            sent = not isinstance(error, httpx.ConnectError)
            raise self._failure("could not be reached", repr(error), billable=sent) from None
        if not response.is_success:
            what = f"refused the request (HTTP {response.status_code})"
            # An authentication error often quotes part of the key, so it is not logged.
            about_key = response.status_code in (401, 403)
            detail = f"check {_PREFIX}KEY" if about_key else response.text
            raise self._failure(what, detail, billable=response.is_server_error)
        try:
            return Completion.model_validate_json(response.content).generation()
        except ValidationError:
            detail = f"{_PREFIX}URL must be the API's base, which usually ends in /v1"
            raise self._failure("sent no chat completion", detail, billable=True) from None

    async def _post(self, body: dict[str, Any]) -> httpx.Response:
        base = httpx.URL(str(self.url))
        url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        key = self.key.get_secret_value()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        async with httpx.AsyncClient(verify=_certificates(), timeout=None) as client:
            return await client.post(url, json=body, headers=headers)

    def _failure(self, what: str, detail: str, billable: bool) -> EndpointError:
        """Logs `detail` with the key redacted. The returned error leaves `detail` out."""
        if key := self.key.get_secret_value():
            detail = detail.replace(key, "[key]")
        _log.warning("The cloud model %s: %r", what, detail[:300])
        return EndpointError(f"The cloud model {what}", billable)


# Cached, since loading the certificates takes longer than the rest of a relayed request.
@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
