"""`tabside tune` on the to-do example, with Chromium, PyTorch and the real base model."""

import json

import pytest

from tabside import TabsideError
from tabside.models import catalogue
from tabside.models.download import fetch
from tabside.models.library import prepare

pytestmark = pytest.mark.slow

REPORT = {"say": "the rent's sorted", "scene": [{"title": "pay the rent"}]}


def test_only_cases_that_run_as_meant_are_kept(tune, todo):
    (todo / "more.toml").write_text('[commands]\nadd = "9* invent{title=something else}"')
    rows = [REPORT | {"calls": "finish(task='rent')"}, REPORT]
    (todo / "reports.jsonl").write_text("\n".join(map(json.dumps, rows)))
    more = ["--phrasings", "more.toml", "--reports", "reports.jsonl"]
    printed, cases = tune("--check", "--cases", "300", *more)
    assert "never worked: title is not in the command." in printed
    assert 'have no "calls": 1' in printed
    assert sum(output in ('finish "1"', 'remove "1"') for _, output in cases["taught"]) > 30
    assert not any("something else" in output for _, output in cases["taught"])
    assert cases["taught"][-1] == ["1 pay the rent\n> the rent's sorted", 'finish "rent"']
    assert not (todo / "model/tabside.json").exists()


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("tasks.js", "export const shut = 1;", "exports no function named open"),
        ("states.py", "state = lambda random: {1}", "must return JSON"),
        ("reports.jsonl", json.dumps(REPORT | {"calls": "fly()"}), "line 1: its calls do not run"),
        ("model/notes.txt", "mine", "has other files in it"),
    ],
)
def test_a_fault_in_the_recipe_is_named(tune, todo, file, text, cause):
    (todo / "model").mkdir()
    (todo / "reports.jsonl").write_text(json.dumps(REPORT))
    (todo / file).write_text(text)
    with pytest.raises(TabsideError, match=cause):
        tune("--check", "--cases", "5", "--reports", "reports.jsonl")


def test_every_phrasing_of_studios_recipe_is_sound(tune):
    printed, cases = tune("--check", "--cases", "3000", recipe="studio --out model")
    assert "never worked" not in printed
    assert cases["dropped"] < len(cases["taught"]) / 3


@pytest.mark.long
def test_the_merged_model_predicts_what_it_was_taught(tune, todo, monkeypatch, quick_gguf):
    import torch
    from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
    from safetensors.torch import load_file
    from transformers import AutoModelForCausalLM, AutoTokenizer

    printed, cases = tune("--cases", "48")
    assert "before tuning" in printed
    assert "add, finish, remove" in (todo / "model/README.md").read_text()

    monkeypatch.setenv("TABSIDE_MODELS", str(todo / "cache"))
    folder = prepare(profile := catalogue.tuned("model")).folder
    tokenizer = AutoTokenizer.from_pretrained(folder, gguf_file="model.gguf")
    prompt, output = cases["taught"][0]
    chat = tokenizer.apply_chat_template([{"role": "user", "content": prompt}], tokenize=False)
    assert chat == f"<|im_start|>{prompt}<|im_end|>"
    ids = tokenizer(chat + output, return_tensors="pt").input_ids

    @torch.no_grad()
    def predictions(model):
        return model(ids).logits[0].log_softmax(-1)

    source = fetch(catalogue.find("smollm2-135m"), print)["config.json"].parent
    model = AutoModelForCausalLM.from_pretrained(source, dtype="float32")
    untuned = predictions(model)
    model = get_peft_model(model, LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"))
    set_peft_model_state_dict(model, load_file(profile.adapter))
    tuned = predictions(model)
    merged = predictions(AutoModelForCausalLM.from_pretrained(folder, gguf_file="model.gguf"))

    def divergence(other):
        return (tuned.exp() * (tuned - other)).sum(-1).mean()

    assert divergence(merged) < 0.03 < 0.3 < divergence(untuned)
