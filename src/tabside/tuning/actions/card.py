"""The model card that goes beside an adapter."""

from tabside.models.profiles import WriterProfile
from tabside.tuning.actions.cases import TrainingCases
from tabside.tuning.actions.recipe import Recipe


def accuracy_line(cases: TrainingCases, before: float | None, after: float | None) -> str:
    if before is None or after is None:
        return "There are too few phrasings to hold any out, so accuracy was not measured."
    return (
        f"On {len(cases.held_out):,} cases from held-out phrasings, the reply is exactly right for "
        f"{before:.1%} before tuning, with examples in the prompt, and {after:.1%} after."
    )


def model_card(recipe: Recipe, base: WriterProfile, cases: TrainingCases, accuracy: str) -> str:
    manifest = recipe.vocabulary.manifest()
    return f"""---
base_model: {base.repository}
license: {(base.licence or "other").lower()}
tags: [lora, tabside]
---

# A Tabside adapter for {base.label}

It turns a short command into calls of one app's tools, and is good for nothing else.
`tabside models FOLDER` merges it into the base model.

- **Tools:** {", ".join(tool["name"] for tool in manifest["tools"])}.
- **Vocabulary hash:** `{manifest["hash"]}`. Tabside refuses it for any other.
- **Data:** {len(cases.taught):,} synthetic cases from {cases.phrasings:,} phrasings and \
{cases.reports:,} reviewed reports. Each was run against the app, and {cases.dropped:,} more were \
dropped for failing.
- **Training:** LoRA on every linear layer, one pass, seed {recipe.seed}.
- **Accuracy:** {accuracy}
- **Limits:** held-out phrasings share their word lists with the others, so real users' commands
  will score lower. Free text can only be copied from the command.
"""
