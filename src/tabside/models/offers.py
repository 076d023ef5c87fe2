"""Describes a prepared model to the browser."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tabside.models import catalogue
from tabside.models.artifact import Artifact
from tabside.models.library import prepared
from tabside.models.profiles import TunedProfile, WriterProfile

# WebLLM refuses to start below these limits, which exceed WebGPU's guaranteed minimums.
_WEBLLM_LIMITS = {"maxStorageBuffersPerShaderStage": 10, "maxComputeWorkgroupStorageSize": 32 << 10}


class ModelFile(BaseModel):
    url: str
    size: int
    sha256: str


class GpuNeeds(BaseModel):
    """What a WebGPU adapter must offer to run a model."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    features: list[str]
    buffer_size: int
    limits: dict[str, int] = Field(default={}, description="By their names in WebGPU")


class VerifierOffer(BaseModel):
    urls: list[str] = Field(description="Of its own files, which are the last of the writer's")
    frame: list[int] = Field(description="The special tokens around a pair of texts")


class Writer(BaseModel):
    """A chat model that the server has ready."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    name: str
    label: str
    engine: Literal["gguf", "litert", "webllm", "prompt-api", "cloud"]
    languages: list[str]
    context: int
    review: bool = Field(description="Whether the model is also asked to judge its own draft")
    files: list[ModelFile]
    gpu: GpuNeeds
    follows: Literal["grammar", "schema"] | None = Field(
        default=None, description="What its output can be held to, if that is known"
    )
    tuned_for: str | None = Field(default=None, description="The hash of the vocabulary it learnt")
    answers_only: bool = Field(default=False, description="Whether it is the taught writer")
    verifier: VerifierOffer | None = Field(
        default=None, description="A cloud model's has no files, and runs on the server"
    )
    without_f16: "Writer | None" = Field(
        default=None, description="Its build for a GPU that lacks 16-bit floats"
    )


def describe_files(artifact: Artifact, base: str) -> list[ModelFile]:
    return [ModelFile(url=f"{base}/{f.name}", size=f.size, sha256=f.sha256) for f in artifact.files]


def describe_builds(name: str, address: Callable[[Artifact], str]) -> Writer | None:
    """A writer with its other build, as far as they are prepared."""
    described = None
    for profile in reversed(catalogue.builds(name)):
        artifacts = [*map(prepared, catalogue.with_verifier(profile))]
        if all(artifacts):
            writer = _describe_writer(profile, [*filter(None, artifacts)], address)
            described = writer.model_copy(update={"without_f16": described})
    return described


def _describe_writer(
    profile: WriterProfile, artifacts: list[Artifact], address: Callable[[Artifact], str]
) -> Writer:
    own, *verifiers = artifacts
    files, verifier = describe_files(own, address(own)), None
    for artifact in verifiers:
        files += (more := describe_files(artifact, address(artifact)))
        verifier = VerifierOffer(urls=[file.url for file in more], frame=list(artifact.frame))
    return Writer(
        name=profile.family or own.id,
        label=profile.label,
        engine=profile.engine,
        languages=list(profile.languages),
        context=profile.context,
        review=profile.review,
        files=files,
        gpu=_gpu_needs(profile, own),
        follows="grammar" if profile.engine in ("gguf", "webllm") else "schema",
        tuned_for=profile.vocabulary if isinstance(profile, TunedProfile) else None,
        answers_only=profile.answers_only,
        verifier=verifier,
    )


def _gpu_needs(profile: WriterProfile, artifact: Artifact) -> GpuNeeds:
    if profile.engine == "gguf" and not artifact.needs_wllama:
        return GpuNeeds(features=[], buffer_size=0)
    return GpuNeeds(
        features=["shader-f16"] * profile.needs_f16,
        buffer_size=artifact.largest_tensor,
        limits=_WEBLLM_LIMITS if profile.engine == "webllm" else {},
    )
