"""What a visitor asks of the cloud model, and what is read from its reply."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_OUTPUT_TOKENS = 1024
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


class Generation(BaseModel):
    text: str
    finish: Finish | None
    prompt_tokens: int | None
    output_tokens: int | None


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0)
    completion_tokens: int | None = Field(default=None, ge=0)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    def generation(self) -> Generation:
        choice, usage = self.choices[0], self.usage or _Usage()
        return Generation(
            text=choice.message.content or "",
            finish=_FINISHES.get(choice.finish_reason or ""),
            prompt_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
        )
