"""What a visitor asks of the cloud model, and what is read from its reply."""

import re
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field

MAX_OUTPUT_TOKENS = 1024
THINKING_TOKENS = 4096
_THOUGHT = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)
Finish = Literal["stop", "length"]
_FINISHES: dict[str, Finish] = {"stop": "stop", "length": "length"}


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(BaseModel):
    """All that a visitor may choose. The model, the sampling and the address are the owner's."""

    model_config = ConfigDict(extra="forbid")

    messages: list[Message] = Field(min_length=1, max_length=64)
    max_tokens: int = Field(ge=1, le=MAX_OUTPUT_TOKENS)
    json_schema: dict[str, Any] | None = None
    grammar: str | None = Field(default=None, description="GBNF, which only llama.cpp follows")

    def token_limit(self, thinks: bool) -> int:
        """Adds room for a reasoning model's thinking, which counts towards its output limit."""
        return self.max_tokens + THINKING_TOKENS * thinks


class Generation(BaseModel):
    """What the endpoint did not report is left out of the JSON."""

    text: str
    finish: Finish | None = None
    prompt_tokens: int | None = None
    output_tokens: int | None = None
    cut_by_thinking: bool = Field(default=False, exclude=True)


class _ReplyMessage(BaseModel):
    content: str | None = None
    reasoning: Any = Field(None, validation_alias=AliasChoices("reasoning_content", "reasoning"))


class _Choice(BaseModel):
    message: _ReplyMessage
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0)
    completion_tokens: int | None = Field(default=None, ge=0)
    reasoning_tokens: int | None = Field(
        default=None, validation_alias=AliasPath("completion_tokens_details", "reasoning_tokens")
    )


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    def generation(self) -> Generation:
        choice, usage = self.choices[0], self.usage or _Usage()
        text = _THOUGHT.sub("", choice.message.content or "")
        # Some endpoints neither count nor show the thinking, and just send nothing.
        hidden = usage.reasoning_tokens is None and not text
        thought = usage.reasoning_tokens or choice.message.reasoning or hidden
        return Generation(
            text=text,
            cut_by_thinking=bool(thought) and choice.finish_reason == "length",
            finish=_FINISHES.get(choice.finish_reason or ""),
            prompt_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
        )
