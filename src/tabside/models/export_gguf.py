"""Converts a Llama-family chat model to one quantised GGUF file, a tensor at a time."""

from collections.abc import Callable, Iterator
from contextlib import closing
from math import prod
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind

from tabside.models.adapters import PROMPT_FORM
from tabside.models.folders import read_json
from tabside.models.weights import Checkpoint, Floats, Lora

# llama.cpp has its own code for splitting text before BPE, and picks it by these names.
PRE_TOKENIZERS: dict[tuple[str, ...], str] = {
    ("Digits", "ByteLevel"): "smollm",
    ("ByteLevel",): "gpt-2",
}
# Four bits were measured to harm these least.
_FOUR_BITS_IF_MIXED = ("ffn_gate.weight", "ffn_up.weight", "attn_output.weight")


def export_llama(
    sources: dict[str, Path],
    quantisation: str,
    target: Path,
    on_share: Callable[[float], None],
    adapter: Lora | None = None,
) -> None:
    config = read_json(sources["config.json"])
    checkpoint = Checkpoint(sources)
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    tensors = _tensor_names(config)

    with closing(gguf.GGUFWriter(target, "llama")) as writer:
        mostly = "Q4_0" if quantisation == "mixed" else quantisation
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{mostly}"])
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        _add_architecture(writer, config, head_size)
        _add_tokenizer(writer, sources, config["vocab_size"], tuned=adapter is not None)

        if adapter:
            adapter.require_fit(tensors)
        kinds = {}
        for source, name in tensors.items():
            shape = checkpoint.shapes[source]
            kinds[source] = kind = _kind(name, shape, quantisation)
            size = prod(gguf.quant_shape_to_byte_shape(shape, kind))
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()

        for done, source in enumerate(tensors):
            on_share(done / len(tensors))
            chunks = _chunks(
                checkpoint, source, head_size, adapter.change(source) if adapter else None
            )
            writer.write_tensor_data(
                np.concatenate([gguf.quantize(c, kinds[source]) for c in chunks])
            )


def _tensor_names(config: dict[str, Any]) -> dict[str, str]:
    """GGUF's name for each tensor that the model must have."""
    layers = config["num_hidden_layers"]
    parts = ["input_layernorm", "post_attention_layernorm"]
    parts += [f"self_attn.{x}_proj" for x in "qkvo"] + [
        f"mlp.{x}_proj" for x in ("gate", "up", "down")
    ]
    modules = ["model.embed_tokens", "model.norm"]
    modules += [f"model.layers.{layer}.{part}" for layer in range(layers) for part in parts]
    if not config.get("tie_word_embeddings"):
        modules.append("lm_head")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    return {f"{module}.weight": f"{names[module]}.weight" for module in modules}


def _kind(name: str, shape: tuple[int, ...], wanted: str) -> Kind:
    if len(shape) == 1:
        return Kind.F32
    if wanted == "mixed":
        return Kind.Q4_0 if name.endswith(_FOUR_BITS_IF_MIXED) else Kind.Q8_0
    # Every logit comes straight from this matrix, so it is the one that four bits harm most.
    return Kind.Q8_0 if name in ("token_embd.weight", "output.weight") else Kind[wanted]


def _chunks(
    checkpoint: Checkpoint, source: str, head_size: int, change: Floats | None
) -> Iterator[Floats]:
    for rows in checkpoint.chunks(source, multiple=head_size):
        if change is not None:
            rows, change = rows + change[: len(rows)], change[len(rows) :]
        if source.endswith(("q_proj.weight", "k_proj.weight")):
            # Transformers rotates a head's two halves together; llama.cpp, adjacent rows.
            halves = rows.reshape(-1, 2, head_size // 2, rows.shape[1])
            yield halves.swapaxes(1, 2).reshape(rows.shape)
        else:
            yield rows


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any], head_size: int) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise ValueError("it scales its rotary positions, which the converter does not support")
    if config.get("attention_bias") or config.get("mlp_bias"):
        raise ValueError("its layers have biases, which the converter does not support")
    heads = config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(rope.get("rope_theta") or config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(
    writer: gguf.GGUFWriter, sources: dict[str, Path], size: int, tuned: bool
) -> None:
    tokenizer = read_json(sources["tokenizer.json"])
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if tokenizer["model"]["type"] != "BPE" or steps not in PRE_TOKENIZERS:
        raise ValueError("its tokenizer is not a byte-level BPE like SmolLM's or GPT-2's")

    entries = {
        id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()
    }
    for token in tokenizer["added_tokens"]:
        role = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        entries[token["id"]] = token["content"], role
    rows = [entries.get(id, (f"[PAD{id}]", gguf.TokenType.UNUSED)) for id in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[steps])
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([role for _, role in rows])

    special = gguf.SpecialVocab(sources["tokenizer.json"].parent, load_merges=True, n_vocab=size)
    if not special.chat_template:
        raise ValueError("it has no chat template, so it is not a chat model")
    if tuned:
        special.chat_template = PROMPT_FORM.format("{{ messages[-1].content }}")
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)
