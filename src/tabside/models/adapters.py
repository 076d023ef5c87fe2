"""The folder that `tabside tune` writes: a LoRA adapter, and what it is bound to."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tabside.errors import TabsideError
from tabside.models.folders import read_json
from tabside.models.profiles import Profile, TunedProfile, WriterProfile

ADAPTER_CARD = "tabside.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
# A tuned model needs no roles and no system prompt, and a CPU pays for every token.
END_OF_TURN = "<|im_end|>"
PROMPT_FORM = "<|im_start|>{}" + END_OF_TURN
LORA_SCALE = 2
PromptAndOutput = tuple[str, str]
# Ends an output that is only the start of a reply, so that no end of turn is taught after it.
UNFINISHED = "\0"


class AdapterBinding(BaseModel):
    version: Literal[1] = 1
    base: str
    vocabulary: str
    scale: float


def describe_adapter(folder: Path, find: Callable[[str], Profile]) -> TunedProfile:
    try:
        binding = AdapterBinding.model_validate(read_json(folder / ADAPTER_CARD))
    except ValidationError as error:
        problem = error.errors()[0]
        raise TabsideError(
            f"Cannot read {folder / ADAPTER_CARD}: {problem['loc'][0]}: {problem['msg']}"
        ) from None
    if not (folder / ADAPTER_WEIGHTS).is_file():
        raise TabsideError(f"{folder} has no {ADAPTER_WEIGHTS}.")
    base = require_trainable(find(binding.base))
    return TunedProfile(
        **base.model_dump(
            exclude={"name", "label", "family", "tested", "languages", "adapter", "scale"}
        ),
        name=str(folder),
        label=folder.name,
        family=None,
        adapter=folder / ADAPTER_WEIGHTS,
        scale=binding.scale,
        vocabulary=binding.vocabulary,
    )


def require_trainable(profile: Profile) -> WriterProfile:
    has_source = any(file.name == "config.json" for file in profile.files)
    if (
        type(profile) is not WriterProfile
        or profile.adapter
        or not has_source
        or not profile.repository
    ):
        raise TabsideError(f"{profile.name} cannot be tuned: use one of the SmolLM2 models.")
    return profile
