"""The model card that goes beside a judge's adapter."""

from collections.abc import Sequence

from tabside.models.profiles import JudgeProfile
from tabside.tuning.judge.sampling import CaseIndex


def accuracy_line(tests: Sequence[CaseIndex], right: float, wrong: float, refused: float) -> str:
    return (
        f"On {_counted(tests)} that it has not learnt from, it picks the labelled passage for "
        f"{right:.1%} of the answerable ones and another for {wrong:.1%}, and refuses "
        f"{refused:.1%} of the rest."
    )


def model_card(
    profile: JudgeProfile,
    cases: Sequence[CaseIndex],
    talk: int,
    training: str,
    accuracy: str,
) -> str:
    return f"""---
base_model: {profile.repository}
license: {(profile.licence or "other").lower()}
tags: [lora, tabside]
---

# Tabside's {profile.label}

It scores how well a passage answers a visitor's message, and marks the part that decides. From the
message alone it tells small talk, a follow-up, and the language. `tabside tune {profile.name}`
makes this folder.

- **Data:** {_counted(cases)}, and {talk:,} messages of small talk and its look-alikes. All are
  model-written and model-labelled.
- **Training:** LoRA of {training}.
- **Accuracy:** {accuracy}
- **Limits:** the calibration was fitted on those same questions, at a threshold of one half, and
  their sites are small. Real visitors on a large site will score lower.
"""


def _counted(cases: Sequence[CaseIndex]) -> str:
    return f"{len(cases):,} questions on {len({site.name for site, _ in cases})} sites"
