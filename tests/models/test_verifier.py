"""The shipped verifier, and its input as the trainer and the browser each build it."""

import json

import numpy as np
import pytest
import torch
from node import call_in_node
from safetensors.torch import load_file

from tabside.models import catalogue
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.models.claims import TYPES, Claim, claim_pair
from tabside.models.library import prepare
from tabside.models.pairs import MAX_TOKENS, PairEncoder
from tabside.models.runtime import OnnxModel, load_tokenizer
from tabside.tuning.cross_encoder import CrossEncoder
from tabside.tuning.verifier.examples import from_item
from tabside.tuning.verifier.rows import ROWS, read_topics

pytestmark = pytest.mark.slow

PROFILE = catalogue.verifier("verifier-en")
EVIDENCE = ["# Fares", "An adult pays $9.", "A child pays $4.", "Dogs are not allowed on deck."]


def claim(text, evidence=EVIDENCE):
    return Claim(text=text, context="What are the rules?", evidence=evidence)


@pytest.fixture(scope="module")
def folder():
    return prepare(PROFILE).folder


@pytest.fixture(scope="module")
def encoder(folder):
    return PairEncoder(load_tokenizer(folder))


@pytest.fixture(scope="module")
def network(folder):
    return OnnxModel(folder, pairs=True)


def test_it_passes_a_true_sentence_marks_its_support_and_rejects_false_ones(encoder, network):
    texts = ["A child pays $4.", "A child pays $9.", "Dogs are allowed on deck.", "Bring a coat."]
    pairs = [claim_pair(encoder, claim(text)) for text in texts]
    true, *false = network.logits(pairs)
    assert true[0] > 1 > max(logits[0] for logits in false)
    assert np.argmax([true[1:][start:end].mean() for start, end in pairs[0].spans]) == 2


def test_the_export_matches_the_network_that_was_trained(encoder, network, original):
    weights = load_file(PROFILE.adapter / ADAPTER_WEIGHTS)
    rank = next(len(weight) for name, weight in weights.items() if "lora_A" in name)
    trained = CrossEncoder(original(PROFILE.name), rank, types=TYPES)
    pair = claim_pair(encoder, claim("An adult pays $4."))
    with torch.no_grad():
        for name, weight in weights.items():
            trained.adapter()[name].copy_(weight)
        expected = trained([pair]).logits.item()
    assert network.logits([pair])[0][0] == pytest.approx(expected, abs=0.5)


def test_long_evidence_keeps_its_headings_and_the_sentence_that_matters(encoder):
    filler = [f"Pier {n} was painted green in a quiet year." for n in range(90)]
    pair = claim_pair(encoder, claim("A child pays $4.", [*filler, *EVIDENCE]))
    heading, _, child, _ = (end - start for start, end in pair.spans[-4:])
    assert len(pair.ids) == len(pair.types) <= MAX_TOKENS
    assert min(heading, child) > 0
    assert any(start == end for start, end in pair.spans)


def test_the_browser_builds_the_same_input(encoder, folder, tmp_path):
    items = [topic.items[0] for topic in read_topics(ROWS)]
    claims = [example.claims[0] for item in items for example in from_item(item, None)][::4]
    everything = [part for item in items[:6] for part in item.evidence]
    claims += [each.model_copy(update={"evidence": everything}) for each in claims[:10]]
    claims.append(Claim(text="`a` " * 200, context="Why é? " * 90, evidence=["b " * 400, ""]))
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    given = tokenizer, encoder.frame, [each.model_dump() for each in claims]
    theirs = call_in_node(tmp_path, "answers/taught/parity.harness.ts", "pairs", *given)
    ours = [claim_pair(encoder, each)._asdict() for each in claims]
    assert theirs == json.loads(json.dumps(ours))
