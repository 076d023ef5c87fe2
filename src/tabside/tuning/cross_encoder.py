"""A judge or the verifier as PyTorch trains it: a cross-encoder, a LoRA adapter and new heads."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, get_linear_schedule_with_warmup
from transformers.utils import logging

from tabside.models import pairs
from tabside.models.pairs import Pair

# Tokens in one forward pass. A CPU is fastest when the batch fits its cache.
_BATCH_TOKENS = {"cuda": 32_000, "cpu": 1000}
# New heads learn this much faster, or the score's loss would drown their signal.
_NEW_HEADS_RATE_FACTOR = 12
MASKED_LOGIT = -1e4


def uncut_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


class Output(NamedTuple):
    logits: Tensor
    """For each pair, its score and then any classes."""
    marks: Tensor


class CrossEncoder(nn.Module):
    def __init__(self, folder: Path, rank: int, classes: int = 0, types: int = 0) -> None:
        """`classes` adds that many logits, and `types` replaces the base's token types."""
        super().__init__()
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        # cuDNN's attention is compiled anew for each shape, and the shapes here seldom recur.
        torch.backends.cuda.enable_cudnn_sdp(False)
        base: Any = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        body, classifier, width = base.base_model, base.classifier, base.config.hidden_size
        score = classifier if body.pooler else classifier.out_proj
        self.heads = nn.ModuleDict(
            {
                "pool": body.pooler.dense if body.pooler else classifier.dense,
                "score": _one_against_rest(score, base.config.label2id.get("entailment")),
            }
        )
        if classes:
            self.heads.update({"classes": nn.Linear(width, classes), "focus": nn.Linear(width, 1)})
        self.heads["marks"] = nn.Linear(width, 1)
        if types:
            first = body.embeddings.token_type_embeddings.weight[:1].detach()
            self.heads["types"] = nn.Embedding(types, width, _weight=first.repeat(types, 1))
        body.pooler = None
        self.body: Any = body.requires_grad_(False)
        self._linears = [name for name, m in body.named_modules() if isinstance(m, nn.Linear)]
        for linear in map(body.get_submodule, self._linears):
            linear.lora_A = nn.Linear(linear.in_features, rank, bias=False)
            linear.lora_B = nn.Linear(rank, linear.out_features, bias=False)
            nn.init.zeros_(linear.lora_B.weight)

    def forward(self, batch: Sequence[Pair]) -> Output:
        """Pairs of like length run together, for less padding."""
        lengths = np.array([len(pair.ids) for pair in batch])
        order = lengths.argsort()
        shares = lengths[order].cumsum() // _BATCH_TOKENS[self.body.device.type]
        groups = np.split(order, np.flatnonzero(np.diff(shares)) + 1)
        weights = self._merged()
        outputs = [self._run([batch[at] for at in group], weights) for group in groups]
        back = torch.from_numpy(np.argsort(order))
        return Output(*(torch.cat(parts)[back] for parts in zip(*outputs, strict=True)))

    def adapter(self) -> dict[str, Tensor]:
        """The trainable weights. The LoRA factors have PEFT's names, and need no scale."""
        return {
            name.replace("body.", "base_model.model.", 1): weight
            for name, weight in self.named_parameters()
            if weight.requires_grad
        }

    def fit(
        self, loss: Callable[[int], Tensor], steps: int, rate: float, status: Callable[[str], None]
    ) -> None:
        """`loss` takes the step's number."""
        weights = [*self.adapter().values()]
        heads = (head for name, head in self.heads.items() if name not in ("pool", "score"))
        new = [weight for head in heads for weight in head.parameters()]
        old = [weight for weight in weights if not any(weight is each for each in new)]
        rates: list[dict[str, Any]] = [
            {"params": old},
            {"params": new, "lr": _NEW_HEADS_RATE_FACTOR * rate},
        ]
        optimiser = torch.optim.AdamW(rates, rate, fused=True)
        schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
            optimiser, ceil(steps / 16), steps + 1
        )
        # Dropout is on only while it trains.
        self.train()
        for step in range(steps):
            (value := loss(step)).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            status(f"Training step {step + 1:,} of {steps:,}, loss {value.item():.3f}")
        self.eval()

    def save(self, path: Path) -> None:
        save_file({name: weight.half().cpu() for name, weight in self.adapter().items()}, path)

    def _merged(self) -> dict[str, Tensor]:
        """With so many tokens and such small matrices, merging first is quicker than PEFT."""
        weights = {**self._base}
        if "types" in self.heads:
            types: Any = self.heads["types"].weight
            weights["embeddings.token_type_embeddings.weight"] = types.bfloat16()
        for name in self._linears:
            linear = self.body.get_submodule(name)
            merged = torch.addmm(linear.weight, linear.lora_B.weight, linear.lora_A.weight)
            weights[f"{name}.weight"] = merged.bfloat16()
        return weights

    @cached_property
    def _base(self) -> dict[str, Tensor]:
        frozen = (item for item in self.body.named_parameters() if not item[1].requires_grad)
        return {name: weight.bfloat16() for name, weight in frozen}

    def _run(self, batch: list[Pair], weights: dict[str, Tensor]) -> Output:
        config, heads = self.body.config, self.heads
        # A processor compiles its kernels anew for each shape, so shapes should recur.
        width = -(-len(batch[-1].ids) // 8) * 8
        inputs = np.zeros((3, len(batch), width), np.int64)
        inputs[0] = config.pad_token_id
        for row, pair in enumerate(batch):
            inputs[0, row, : len(pair.ids)] = pair.ids
            inputs[1, row, : len(pair.ids)] = 1
            if "types" in heads or config.type_vocab_size > 1:
                inputs[2, row, : len(pair.ids)] = pair.types
        ids, mask, types = torch.from_numpy(inputs).to(self.body.device)
        options = {"output_hidden_states": True}
        output = functional_call(self.body, weights, (ids, mask, types), options)
        words, *layers = output.hidden_states
        last = layers[-1].float()
        detail = last + layers[pairs.detail_layer(len(layers))]
        logits = heads["score"](heads["pool"](last[:, 0]).tanh())
        if "classes" in heads:
            # The words themselves tell a language or a greeting best.
            with_words = detail + words
            focus = heads["focus"](with_words).masked_fill(mask[..., None] == 0, -torch.inf)
            classes = heads["classes"]((focus.softmax(1) * with_words).sum(1))
            logits = torch.cat([logits, classes], 1)
        marks = heads["marks"](detail)[..., 0]
        return Output(logits, pad(marks, (0, pairs.MAX_TOKENS - marks.shape[1])))


def _one_against_rest(head: nn.Linear, label: int | None) -> nn.Linear:
    """Turns an entailment model's three logits into one."""
    if label is None:
        return head
    signs = torch.full((1, head.out_features), -1 / (head.out_features - 1))
    signs[0, label] = 1
    single = nn.Linear(head.in_features, 1)
    single.load_state_dict({"weight": signs @ head.weight, "bias": signs @ head.bias})
    return single


def part_marks(
    marks: Tensor, batch: Sequence[Pair], chosen: Sequence[list[int]]
) -> tuple[Tensor, Tensor]:
    """The mean of the marks in each part of each pair, and whether the part is a chosen one."""
    spans = pad_sequence([torch.tensor(pair.spans) for pair in batch], True)
    right = torch.zeros(spans.shape[:2], dtype=torch.bool)
    for row, parts in enumerate(chosen):
        right[row, parts] = True
    starts, ends = spans.to(marks.device).unbind(2)
    sums = pad(marks.cumsum(1), (1, 0))
    means = (sums.gather(1, ends) - sums.gather(1, starts)) / (ends - starts).clamp(min=1)
    return means.masked_fill(ends == starts, MASKED_LOGIT), right.to(marks.device) & (ends > starts)
