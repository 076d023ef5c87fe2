import shutil

import pytest

from tabside.models import catalogue
from tabside.models.download import fetch


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setenv("TABSIDE_MODELS", str(folder))
    return folder


@pytest.fixture(scope="session")
def original():
    """The folder that holds a catalogue model's published files."""
    return lambda name: fetch(catalogue.find(name), lambda status: None)["config.json"].parent


@pytest.fixture(scope="session")
def save_tiny(original):
    """Saves a random-weight model, beside the tokenizer of a catalogue model."""

    def save(model, folder, tokenizer_of, **options):
        model.save_pretrained(folder, **options)
        for name in ("tokenizer.json", "tokenizer_config.json"):
            shutil.copyfile(original(tokenizer_of) / name, folder / name)
        return folder

    return save


@pytest.fixture
def tiny_bert(tmp_path, save_tiny):
    """A folder with a random-weight embedder, for tests about files rather than meaning."""
    from transformers import BertConfig, BertModel

    config = BertConfig(
        hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    return save_tiny(BertModel(config), tmp_path / "tiny bert", "e5-small-en")
