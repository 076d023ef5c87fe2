"""From the rows to the verifier's adapter."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean

from tabside.models.adapters import ADAPTER_WEIGHTS
from tabside.models.download import fetch
from tabside.models.profiles import VerifierProfile
from tabside.tuning.hold_out import hold_out
from tabside.tuning.judge.run import StatusCallback
from tabside.tuning.verifier.examples import Example, from_case, from_item
from tabside.tuning.verifier.rows import Topic
from tabside.tuning.writer.mining import WriterSite

_RANK, _LEARNING_RATE, _PASSES = 32, 6e-4, 2


def train(
    profile: VerifierProfile,
    topics: Sequence[Topic],
    sites: Sequence[WriterSite],
    folder: Path,
    seed: int,
    status: StatusCallback,
) -> str:
    """Writes the adapter with its card, and says how accurate it is."""
    from tabside.tuning.verifier.training import VerifierTrainer

    random = Random(seed)
    own_topics, other_topics = hold_out(topics)
    own_sites, other_sites = hold_out(sites)

    def examples(
        topics: Sequence[Topic], sites: Sequence[WriterSite], altered: bool
    ) -> list[Example]:
        items = [item for topic in topics for item in topic.items]
        cases = [
            case
            for site in sites
            if site.lang in profile.languages
            for case in site.cases + site.judged
        ]
        drawn = [each for item in items for each in from_item(item, random if altered else None)]
        drawn += [each for case in cases for each in from_case(case, random, altered)]
        return random.sample(drawn, len(drawn))

    passes = [examples(own_topics, own_sites, altered=True) for _ in range(_PASSES)]
    trainer = VerifierTrainer(fetch(profile, status), _RANK, seed)
    trainer.train([each for drawn in passes for each in drawn], _LEARNING_RATE, status)
    trainer.network.save(folder / ADAPTER_WEIGHTS)

    status("Testing on the rows that are held out")
    tests = examples(other_topics, other_sites, altered=False)
    accuracy = _accuracy_line(tests, trainer.scores(tests))
    settings = f"LoRA of rank {_RANK}, {_PASSES} passes, seed {seed}"
    card = _model_card(profile, len(passes[0]), settings, accuracy)
    (folder / "README.md").write_text(card, "utf-8")
    return accuracy


def _accuracy_line(tests: Sequence[Example], scores: Sequence[float]) -> str:
    true, false = (
        [score > 0 for test, score in zip(tests, scores, strict=True) if test.supported == label]
        for label in (True, False)
    )
    return (
        f"On held-out rows, at a threshold of one half, it passes {mean(true):.1%} of "
        f"{len(true):,} supported sentences and {mean(false):.1%} of {len(false):,} others."
    )


def _model_card(profile: VerifierProfile, examples: int, settings: str, accuracy: str) -> str:
    return f"""---
base_model: {profile.repository}
license: {(profile.licence or "other").lower()}
tags: [lora, tabside]
---

# Tabside's {profile.label}

It says whether a site's sections support one sentence of a written answer, and marks the sentences
that do. `tabside tune {profile.name}` makes this folder.

- **Data:** {examples:,} sentences in each pass. They are model-written and model-labelled, or were
  altered from such sentences by code.
- **Training:** {settings}.
- **Accuracy:** {accuracy}
- **Limits:** it does not say whether a sentence answers the question, and it cannot do arithmetic.
"""
