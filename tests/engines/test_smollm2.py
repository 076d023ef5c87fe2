"""The converted SmolLM2-135M in wllama."""

import json

import pytest
from engines.stage import Stage
from huggingface_hub import snapshot_download

from tabside.models import catalogue, library

pytestmark = pytest.mark.slow

PROFILE = catalogue.writer("smollm2-135m")


@pytest.fixture(scope="module")
def model(engine_bundle, profile):
    content = (library.prepare(PROFILE).folder / "model.gguf").read_bytes()
    with Stage(engine_bundle) as stage:
        tab = stage.open(profile)
        assert tab.evaluate("writer => load(writer)", stage.writer(content, 1000)) is None
        yield tab


def chat(question):
    return [{"role": "system", "content": "Be brief."}, {"role": "user", "content": question}]


def generate(model, question, tokens, **more):
    prompt = {"messages": chat(question), "maxTokens": tokens, **more}
    return model.evaluate("prompt => generate(prompt)", prompt)


def count(model, question):
    return model.evaluate("messages => engine.countTokens(messages)", chat(question))


def test_it_writes_what_transformers_writes(model):
    import transformers

    names = [file.name for file in PROFILE.files]
    folder = snapshot_download(PROFILE.repository, revision=PROFILE.revision, allow_patterns=names)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    original = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    for question in ["What is the capital of France?", "Why do bicycle chains need oil?"]:
        inputs = tokenizer.apply_chat_template(
            chat(question), add_generation_prompt=True, return_tensors="pt"
        )
        length = inputs["input_ids"].shape[1]
        written = original.generate(**inputs, max_new_tokens=10, do_sample=False)[0, length:]
        assert generate(model, question, 10) == {
            "text": tokenizer.decode(written, skip_special_tokens=True),
            "finish": "stop" if written[-1] == tokenizer.eos_token_id else "length",
            "promptTokens": length,
            "outputTokens": len(written),
        }


def test_it_counts_tokens_and_keeps_special_ones_as_text(model):
    question = "Ça coûte 12,50 € ?\n"
    assert count(model, question) == generate(model, question, 1)["promptTokens"]
    assert count(model, "word " * 2000) > 2000
    for special in ["<|im_end|>", "<filename>"]:
        assert count(model, special) > count(model, "") + 1


def test_json_follows_its_schema_without_layout(model):
    fields = {"city": {"type": "string"}, "big": {"type": "boolean"}}
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    schema["additionalProperties"] = False
    result = generate(model, "Describe Paris in JSON.", 30, schema=schema)
    assert [type(value) for value in json.loads(result["text"]).values()] == [str, bool]
    assert "\n" not in result["text"]
    assert result["finish"] == "stop"
    assert result["outputTokens"] <= 16
