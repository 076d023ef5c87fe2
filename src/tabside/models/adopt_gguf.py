"""Checks a published GGUF model, and cuts it into files that a browser can hold."""

import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict

import gguf

# A browser reads a file into one buffer, which holds at most 2 GB.
MAX_FILE_BYTES = 2_000_000_000


# What Tabside's WebGPU engine runs. A test runs it on each of these.
ENGINE_ARCHITECTURES = ("llama", "qwen2", "qwen3", "nanbeige")
ENGINE_FORMATS = ("Q4_0", "Q4_1", "Q8_0", "Q4_K", "Q5_K", "Q6_K")
ENGINE_HEAD_SIZES = (32, 64, 128, 256)
ENGINE_PRE_TOKENIZERS = ("smollm", "gpt-2", "qwen2", "llama-bpe")


class GpuFacts(TypedDict):
    """Fields of `Artifact`."""

    needs_wllama: bool
    largest_tensor: int


def adopt_gguf(
    sources: Sequence[Path], folder: Path, largest_file: int = MAX_FILE_BYTES
) -> GpuFacts:
    """`sources` are one model's parts, in order."""
    readers = [gguf.GGUFReader(source) for source in sources]
    fields = {n: f for n, f in readers[0].fields.items() if not n.startswith(("GGUF.", "split."))}
    metadata = {name: field.contents() for name, field in fields.items() if len(field.types) == 1}
    _check(metadata)
    tensors = [tensor for reader in readers for tensor in reader.tensors]
    architecture = fields.pop("general.architecture").contents()
    if len(sources) == 1 and sources[0].stat().st_size <= largest_file:
        shutil.copyfile(sources[0], folder / "model.gguf")
    else:
        # Half the limit leaves room for the header, and for the tensor that ends a part.
        writer = gguf.GGUFWriter(
            folder / "part.gguf", architecture, split_max_size=largest_file // 2
        )
        with closing(writer):
            # The parts are written with the default alignment.
            fields.pop("general.alignment", None)
            for name, field in fields.items():
                writer.add_key_value(name, field.contents(), field.types[0], field.types[-1])
            for tensor in tensors:
                writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
    formats = {tensor.tensor_type.name for tensor in tensors if len(tensor.shape) > 1}
    return GpuFacts(
        needs_wllama=not _engine_runs(metadata, formats),
        largest_tensor=max(int(tensor.n_bytes) for tensor in tensors),
    )


def _engine_runs(metadata: dict[str, Any], formats: set[str]) -> bool:
    """The browser decides for itself. This only spares a download on a GPU that wllama refuses."""
    name, tokenizer = metadata["general.architecture"], metadata.get("tokenizer.ggml.model")
    heads = metadata.get(f"{name}.attention.head_count") or 1
    share = metadata.get(f"{name}.embedding_length", 0) / heads
    return (
        name in ENGINE_ARCHITECTURES
        and formats <= {*ENGINE_FORMATS}
        and metadata.get(f"{name}.attention.key_length", share) in ENGINE_HEAD_SIZES
        and metadata.get(f"{name}.rope.scaling.type", "none") == "none"
        and (tokenizer == "llama" or metadata.get("tokenizer.ggml.pre") in ENGINE_PRE_TOKENIZERS)
    )


def _check(metadata: dict[str, Any]) -> None:
    if "tokenizer.chat_template" not in metadata:
        raise ValueError("it has no chat template, so it is not a chat model")
    # Converted as a plain Llama, this model loads and writes nonsense.
    architecture = metadata["general.architecture"]
    named = re.search(r"nanbeige\W*4[._]2", str(metadata.get("general.name")), re.I)
    if (named or architecture == "nanbeige") and metadata.get("nanbeige.num_loops", 1) < 2:
        raise ValueError("Nanbeige 4.2 runs its layers twice, and this file would run them once")
