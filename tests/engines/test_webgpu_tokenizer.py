"""The WebGPU engine's prompts against llama.cpp's, for each kind of tokenizer that it takes."""

import json
import subprocess

import gguf
import pytest
from engines.random_models import Shape, as_gguf, random_tensors

from tabside.models import catalogue, library
from tabside.models.adopt_gguf import ENGINE_PRE_TOKENIZERS

pytestmark = pytest.mark.slow

TEXTS = [
    "What's 12345.67 + 8? I'LL pay $1,000!",
    "  def f(x):\n\treturn x  # two  spaces\n\n\r\n",
    "Größe 42½, ça coûte 12,50 € — 你好, Ελληνικά 👍🏽",
]
TEMPLATE = "<|im_start|>{{ messages[0].content }}<|im_end|>"


@pytest.fixture(scope="module")
def smollm():
    """A real vocabulary, which the other kinds of tokenizer borrow."""
    reader = gguf.GGUFReader(
        library.prepare(catalogue.writer("smollm2-135m")).folder / "model.gguf"
    )
    return [
        reader.fields[f"tokenizer.ggml.{key}"].contents()
        for key in ("tokens", "token_type", "merges")
    ]


def byte_level(name, tokens, types, merges):
    def add(writer):
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(name)
        writer.add_token_merges(merges)

    return tokens, types, add


def sentence_piece(tokens, types):
    words = [t.replace("Ġ", "▁") for t in tokens[:6000] if t.replace("Ġ", "").isascii()]
    tokens = [*words, "ö", *(f"<0x{byte:02X}>" for byte in range(256))]

    def add(writer):
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(at) for at in range(len(tokens))])

    return tokens, [*types[: len(words)], 1, *[6] * 256], add


@pytest.mark.parametrize("kind", [*ENGINE_PRE_TOKENIZERS, "SentencePiece"])
def test_it_tokenizes_as_llama_cpp_does(stage, tab, tmp_path, smollm, llama_program, kind):
    is_bpe = kind != "SentencePiece"
    tokens, types, add = byte_level(kind, *smollm) if is_bpe else sentence_piece(*smollm[:2])

    def tokenizer(writer):
        add(writer)
        writer.add_token_list(tokens)
        writer.add_token_types(types)
        writer.add_bos_token_id(0)
        writer.add_eos_token_id(2)
        writer.add_chat_template(TEMPLATE)

    shape = Shape(layers=1, width=32, feed_forward=32, heads=1, kv_heads=1, vocabulary=len(tokens))
    url = stage.offer(as_gguf(shape, random_tensors(shape), tmp_path, tokenizer))["url"]
    text = "".join(TEXTS)
    ids, decoded = tab.evaluate(
        """async ([url, content]) => {
            const tokenizer = await tokenizerOf(url);
            const ids = tokenizer.encode([{ role: "user", content }]);
            return [ids, ids.map(tokenizer.decoder()).join("")];
        }""",
        [url, text],
    )
    command = [llama_program("llama-tokenize"), "-m", tmp_path / "model.gguf", "--stdin", "--ids"]
    prompt = f"<|im_start|>{text}<|im_end|>".encode()
    expected = subprocess.check_output([*command, "--log-disable", "--no-escape"], input=prompt)
    assert ids == json.loads(expected)
    assert decoded == (text if is_bpe else f" {text}")
