"""Trains a language model's LoRA adapter on prompts and their outputs, for any recipe."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, get_linear_schedule_with_warmup
from transformers.utils import logging

from tabside.models.adapters import (
    ADAPTER_WEIGHTS,
    END_OF_TURN,
    LORA_SCALE,
    PROMPT_FORM,
    UNFINISHED,
    PromptAndOutput,
)

# Batches grow with the cases, since a GPU takes as long over a small one as over a large one.
_STEPS_WANTED, _BATCH_SIZES = 1600, (16, 320)
_SORTED_TOGETHER = 12
_FEW_SHOT_EXAMPLES = 6
_CHAT_FORM = "<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n"

Encoded = tuple[list[int], list[int]]


def _escape_control_tokens(text: str) -> str:
    """As in the browser, a zero-width space keeps a user's words from being a control token."""
    return text.replace("<|", "<\u200b|")


class LanguageModelTrainer:
    def __init__(
        self, sources: dict[str, Path], rank: int, seed: int, status: Callable[[str], None]
    ) -> None:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        torch.manual_seed(seed)
        # cuDNN's attention would be compiled again for each batch shape.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self._random, self._status = Random(seed), status
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokenizer = Tokenizer.from_file(str(sources["tokenizer.json"]))
        precision = torch.bfloat16 if self.device == "cuda" else torch.float32
        base = AutoModelForCausalLM.from_pretrained(sources["config.json"].parent, dtype=precision)
        config = LoraConfig(r=rank, lora_alpha=rank * LORA_SCALE, target_modules="all-linear")
        self._model: Any = get_peft_model(base, config).to(self.device)

    def train(
        self, cases: Sequence[PromptAndOutput], learning_rate: float, first_weight: float = 1
    ) -> None:
        """Trains for one epoch, since generating new cases is cheaper than repeating them.

        A reply's first token counts `first_weight` times.
        """
        size = min(max(len(cases) // _STEPS_WANTED, _BATCH_SIZES[0]), _BATCH_SIZES[1])
        batches = list(self._batches(self._encode(cases, PROMPT_FORM), size))
        self._random.shuffle(batches)
        weights = [weight for weight in self._model.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, learning_rate, betas=(0.9, 0.98), fused=True)
        schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
            optimiser, ceil(len(batches) / 25), len(batches) + 1
        )
        # Autocast would only undo PEFT's casts.
        with disable_input_dtype_casting(self._model):
            for step, batch in enumerate(batches, 1):
                logits, targets, rows = self._predict(batch)
                losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
                shares = torch.where(rows != rows.roll(1), first_weight, 1.0)
                loss = (losses * shares).sum() / shares.sum()
                loss.backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
                self._status(f"Training step {step:,} of {len(batches):,}, loss {loss.item():.3f}")

    @torch.no_grad()
    def accuracy(
        self, cases: Sequence[PromptAndOutput], examples: Sequence[PromptAndOutput] = ()
    ) -> float:
        """The share of replies that would be right in every token, as the tuned model is asked.

        With `examples`, it is asked as the base model expects: in a chat that begins with them.
        """
        shown = "".join(
            f"{_CHAT_FORM.format(p)}{o}{END_OF_TURN}\n" for p, o in examples[:_FEW_SHOT_EXAMPLES]
        )
        encoded, wrong = self._encode(cases, _CHAT_FORM if examples else PROMPT_FORM, shown), 0
        for batch in self._batches(encoded, _BATCH_SIZES[self.device == "cuda"]):
            self._status("Testing on the cases that are held out")
            logits, targets, rows = self._predict(batch)
            wrong += len(rows[logits.argmax(-1) != targets].unique())  # type: ignore[no-untyped-call]
        return 1 - wrong / len(cases)

    @torch.no_grad()
    def first_tokens(self, prompts: Sequence[str]) -> list[str]:
        """The text of the token with which the model would start each reply."""
        encoded = self._encode([(prompt, "") for prompt in prompts], PROMPT_FORM)
        chosen: list[int] = []
        for start in range(0, len(encoded), _BATCH_SIZES[0]):
            self._status("Testing on the cases that are held out")
            logits, _, _ = self._predict(encoded[start : start + _BATCH_SIZES[0]])
            chosen += logits.argmax(-1).tolist()
        return [self._tokenizer.decode([token]) for token in chosen]

    def save(self, folder: Path) -> None:
        weights = get_peft_model_state_dict(self._model)
        save_file({k: v.half().cpu() for k, v in weights.items()}, folder / ADAPTER_WEIGHTS)

    def _encode(
        self, cases: Sequence[PromptAndOutput], form: str, prefix: str = ""
    ) -> list[Encoded]:
        prompts = [prefix + form.format(_escape_control_tokens(prompt)) for prompt, _ in cases]
        outputs = [_escape_control_tokens(output) + END_OF_TURN for _, output in cases]
        outputs = [output.removesuffix(UNFINISHED + END_OF_TURN) for output in outputs]
        encoded = (self._tokenizer.encode_batch_fast(texts) for texts in (prompts, outputs))
        return [(prompt.ids, output.ids) for prompt, output in zip(*encoded, strict=True)]

    def _batches(self, cases: list[Encoded], size: int) -> Iterator[list[Encoded]]:
        """Groups by length within small pools, for less padding.

        A full sort would group languages.
        """
        self._random.shuffle(cases)
        for start in range(0, len(cases), size * _SORTED_TOGETHER):
            group = cases[start : start + size * _SORTED_TOGETHER]
            group.sort(key=lambda case: len(case[0]) + len(case[1]))
            yield from (group[at : at + size] for at in range(0, len(group), size))

    def _predict(self, batch: list[Encoded]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For each token of the outputs: the logits before it, its id, and its row."""
        width = max(len(prompt) + len(output) for prompt, output in batch)
        # Padding comes last, where no token that counts can see it.
        ids = torch.tensor([[*p, *o] + [0] * (width - len(p) - len(o)) for p, o in batch])
        places = [(row, len(p) + at) for row, (p, o) in enumerate(batch) for at in range(len(o))]
        rows, columns = torch.tensor(places).T.to(self.device)
        ids, model = ids.to(self.device), self._model.get_base_model()
        with torch.autocast("cuda", torch.bfloat16, enabled=self.device == "cuda"):
            hidden = model.model(ids, use_cache=False).last_hidden_state
            logits = model.lm_head(hidden[rows, columns - 1])
        return logits.float(), ids[rows, columns], rows
