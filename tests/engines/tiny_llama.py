"""A Llama with random weights and a token for each letter, as the bytes of a GGUF file."""

import gguf
import numpy as np

HEAD_SIZE = 128
TOKENS = ["<|im_start|>", "<|im_end|>", "Ġ", "Ċ", "ĠĠ", *map(chr, range(ord("!"), ord("~") + 1))]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def add_tokenizer(writer, tokens=TOKENS):
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3, 3] + [1] * (len(tokens) - 2))
    writer.add_token_merges(["Ġ Ġ"])
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(1)
    writer.add_chat_template(TEMPLATE)


def finish(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return writer.path.read_bytes()


def tiny_llama(folder, layers=1, heads=1, width=8, tokens=TOKENS, tensors=()):
    """Its weights are 32-bit floats, so only wllama runs it. `tensors` replace random ones."""
    writer = gguf.GGUFWriter(folder / "model.gguf", "llama")
    writer.add_context_length(4096)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(layers)
    writer.add_head_count(heads)
    writer.add_key_length(HEAD_SIZE)
    writer.add_value_length(HEAD_SIZE)
    writer.add_layer_norm_rms_eps(1e-5)
    add_tokenizer(writer, tokens)

    inner = heads * HEAD_SIZE
    layer = {f"attn_{x}": (inner, width) for x in "qkv"} | {"attn_output": (width, inner)}
    layer |= {f"ffn_{x}": (width, width) for x in ("gate", "up", "down")}
    layer |= {"attn_norm": (width,), "ffn_norm": (width,)}
    shapes = {"token_embd": (len(tokens), width), "output_norm": (width,)}
    shapes |= {f"blk.{n}.{name}": shape for n in range(layers) for name, shape in layer.items()}
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.1, shape) for name, shape in shapes.items()} | dict(tensors)
    for name, values in weights.items():
        writer.add_tensor(f"{name}.weight", values.astype(np.float32))
    return finish(writer)


def parrot(folder, sentence):
    """The path of a model that replies with this sentence to anything, for tests of interfaces.

    When a schema forbids the sentence, as in the review of a draft, it approves.
    """
    tokens = [*TOKENS, '{"answers_question":true,"supported":true}', sentence.replace(" ", "Ġ")]
    embedding, output = np.zeros((2, len(tokens), 8))
    # Each reply is one token. Any other token leads to them, and they lead to the end of the turn.
    embedding[:-2, 0] = embedding[-2:, 1] = 100
    output[-2:, 0], output[1, 1] = (1, 2), 1
    tensors = {"token_embd": embedding, "output": output, "output_norm": np.ones(8)}
    tiny_llama(folder, tokens=tokens, tensors=tensors)
    return str(folder / "model.gguf")
