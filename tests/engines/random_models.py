"""Tiny models with random weights: as GGUF files, and in Transformers as the reference."""

from dataclasses import dataclass, field

import gguf
import numpy as np
import torch
import transformers
from engines.tiny_llama import TOKENS, add_tokenizer, finish
from gguf import GGMLQuantizationType as Kind

ROPE_BASE = 50_000.0
EPSILON = 1e-5
# Where a K-quant's block has its 16-bit factors, and values that keep its weights near 0.1.
K_FACTORS = {Kind.Q4_K: (0, [2e-4, 15e-4]), Kind.Q5_K: (0, [1e-4, 15e-4]), Kind.Q6_K: (208, [5e-5])}


@dataclass
class Shape:
    architecture: str = "llama"
    layers: int = 2
    width: int = 256
    feed_forward: int = 512
    heads: int = 4
    kv_heads: int = 2
    head_size: int = 64
    vocabulary: int = len(TOKENS)
    tied: bool = True
    loops: int = 1
    kind: str = "Q4_0"
    other_kinds: dict = field(default_factory=dict)
    """By part, such as `attn_v`."""


def tensor_shapes(shape):
    width, wide = shape.width, shape.feed_forward
    queries, keys = shape.heads * shape.head_size, shape.kv_heads * shape.head_size
    projections = {"attn_q": queries, "attn_k": keys, "attn_v": keys}
    layer = {f"{name}.weight": (rows, width) for name, rows in projections.items()}
    layer |= {"attn_output.weight": (width, queries), "ffn_down.weight": (width, wide)}
    layer |= {"ffn_gate.weight": (wide, width), "ffn_up.weight": (wide, width)}
    layer |= {"attn_norm.weight": (width,), "ffn_norm.weight": (width,)}
    if shape.architecture == "qwen2":
        layer |= {f"{name}.bias": (rows,) for name, rows in projections.items()}
    if shape.architecture == "qwen3":
        layer |= {f"attn_{x}_norm.weight": (shape.head_size,) for x in "qk"}
    shapes = {"token_embd.weight": (shape.vocabulary, width), "output_norm.weight": (width,)}
    if not shape.tied:
        shapes["output.weight"] = (shape.vocabulary, width)
    return shapes | {f"blk.{n}.{k}": v for n in range(shape.layers) for k, v in layer.items()}


def random_tensors(shape):
    """Each tensor's format and stored bytes, by its GGUF name."""
    random, tensors = np.random.default_rng(0), {}
    for name, size in tensor_shapes(shape).items():
        kind = Kind[shape.other_kinds.get(name.split(".")[-2], shape.kind)]
        if len(size) == 1:
            tensors[name] = Kind.F32, random.normal(1, 0.3, size).astype(np.float32)
        elif kind in K_FACTORS:
            # The gguf package reads K-quants but cannot write them, so these are random bytes.
            stored = random.integers(0, 256, gguf.quant_shape_to_byte_shape(size, kind), "B")
            at, factors = K_FACTORS[kind]
            blocks = stored.reshape(-1, gguf.GGML_QUANT_SIZES[kind][1])
            values = np.float16(factors * random.uniform(0.5, 1.5, (len(blocks), 1)))
            blocks[:, at : at + 2 * len(factors)] = values.view("B")
            tensors[name] = kind, stored
        else:
            weights = random.normal(0, size[1] ** -0.5, size).astype(np.float32)
            tensors[name] = kind, gguf.quantize(weights, kind)
    return tensors


def as_gguf(shape, tensors, folder, tokenizer=add_tokenizer):
    writer = gguf.GGUFWriter(folder / "model.gguf", shape.architecture)
    writer.add_context_length(4096)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.feed_forward)
    writer.add_block_count(shape.layers)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_key_length(shape.head_size)
    writer.add_value_length(shape.head_size)
    writer.add_rope_freq_base(ROPE_BASE)
    writer.add_layer_norm_rms_eps(EPSILON)
    if shape.loops > 1:
        writer.add_uint32(f"{shape.architecture}.num_loops", shape.loops)
    tokenizer(writer)
    for name, (kind, stored) in tensors.items():
        writer.add_tensor(name, stored, raw_dtype=kind)
    return finish(writer)


def reference_logits(shape, tensors, tokens, rope_base=ROPE_BASE):
    """Nanbeige is a Llama whose normalised output is fed to its layers again."""
    family = "llama" if shape.architecture == "nanbeige" else shape.architecture
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=shape.vocabulary,
        hidden_size=shape.width,
        intermediate_size=shape.feed_forward,
        num_hidden_layers=shape.layers,
        num_attention_heads=shape.heads,
        num_key_value_heads=shape.kv_heads,
        head_dim=shape.head_size,
        rms_norm_eps=EPSILON,
        rope_theta=rope_base,
        tie_word_embeddings=shape.tied,
    )
    model = transformers.AutoModelForCausalLM.from_config(config).requires_grad_(False)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[family.upper()], shape.layers)
    for name, parameter in model.named_parameters():
        kind, stored = tensors[names.get_name(name, (".weight", ".bias"))]
        weights = torch.tensor(gguf.dequantize(stored, kind))
        if family == "llama" and name.endswith(("q_proj.weight", "k_proj.weight")):
            # A Llama's GGUF file has the rows that RoPE pairs side by side.
            weights = weights.view(-1, shape.head_size // 2, 2, shape.width).transpose(1, 2)
        parameter.copy_(weights.reshape(parameter.shape))
    state = model.model.embed_tokens(torch.tensor([tokens]))
    for _ in range(shape.loops):
        state = model.model(inputs_embeds=state, use_cache=False).last_hidden_state
    return model.lm_head(state)[0].numpy()
