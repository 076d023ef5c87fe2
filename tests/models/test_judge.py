import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tabside.models import catalogue, pairs
from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.models.judge import Judge
from tabside.models.pairs import CLASSES
from tabside.tuning.cross_encoder import CrossEncoder

QUESTION = "How much is a service?"
PASSAGES = [
    ["Prices", "We open at nine.", "A yearly service costs €89.", "Bring the receipt."],
    ["Pets", "Cats purr. " * 300, "This part does not fit."],
]


@pytest.fixture(scope="module", params=["judge-en", "judge-multi"])
def judge(request):
    return Judge(catalogue.judge(request.param))


def test_it_prefers_the_answer_and_marks_its_sentence(judge):
    answer, other = judge.read(QUESTION, "", PASSAGES)
    assert answer.score > 0 > other.score
    assert np.argmax(answer.marks) == 2
    assert other.marks[2] == 0
    assert judge.read(QUESTION, "", []) == []


def test_the_export_matches_the_network_that_was_trained(judge, original):
    weights = load_file(judge.profile.adapter / ADAPTER_WEIGHTS)
    rank = next(len(weight) for name, weight in weights.items() if "lora_A" in name)
    network = CrossEncoder(original(judge.profile.name), rank, CLASSES)
    question = judge.pairs.question(QUESTION)
    with torch.no_grad():
        for name, weight in weights.items():
            network.adapter()[name].copy_(weight)
        logits, _ = network([judge.pairs.pair(question, judge.pairs.tokens(p)) for p in PASSAGES])
    scores = [reading.score for reading in judge.read(QUESTION, "", PASSAGES)]
    # Both weights and activations are rounded to 8 bits, and the logits span about 20.
    assert scores == pytest.approx(logits[:, pairs.SCORE].tolist(), abs=0.5)
