"""The judge as PyTorch trains it: a cross-encoder, a LoRA adapter, and heads of its own."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.func import functional_call
from transformers import AutoModelForSequenceClassification

from tabside.models import pairs
from tabside.models.pairs import Pair

# Tokens in one forward pass. A CPU is fastest when the batch fits its cache.
_BATCH_TOKENS = {"cuda": 32_000, "cpu": 1000}


class JudgeOutput(NamedTuple):
    logits: Tensor
    """For each pair, the row that `pairs.py` describes, up to its marks."""
    marks: Tensor


class JudgeNetwork(nn.Module):
    def __init__(self, folder: Path, rank: int) -> None:
        super().__init__()
        base: Any = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        body, classifier, width = base.base_model, base.classifier, base.config.hidden_size
        self.heads = nn.ModuleDict(
            {
                "pool": body.pooler.dense if body.pooler else classifier.dense,
                "score": classifier if body.pooler else classifier.out_proj,
                "classes": nn.Linear(width, pairs.MARKS - pairs.FOLLOWS),
                "focus": nn.Linear(width, 1),
                "marks": nn.Linear(width, 1),
            }
        )
        body.pooler = None
        self.body: Any = body.requires_grad_(False)
        self._linears = [name for name, m in body.named_modules() if isinstance(m, nn.Linear)]
        for linear in map(body.get_submodule, self._linears):
            linear.lora_A = nn.Linear(linear.in_features, rank, bias=False)
            linear.lora_B = nn.Linear(rank, linear.out_features, bias=False)
            nn.init.zeros_(linear.lora_B.weight)

    def forward(self, batch: Sequence[Pair]) -> JudgeOutput:
        """Pairs of like length run together, for less padding."""
        lengths = np.array([len(pair.ids) for pair in batch])
        order = lengths.argsort()
        shares = lengths[order].cumsum() // _BATCH_TOKENS[self.body.device.type]
        groups = np.split(order, np.flatnonzero(np.diff(shares)) + 1)
        weights = self._merged()
        outputs = [self._run([batch[at] for at in group], weights) for group in groups]
        back = torch.from_numpy(np.argsort(order))
        return JudgeOutput(*(torch.cat(parts)[back] for parts in zip(*outputs, strict=True)))

    def adapter(self) -> dict[str, Tensor]:
        """The trainable weights. The LoRA factors have PEFT's names, and need no scale."""
        return {
            name.replace("body.", "base_model.model.", 1): weight
            for name, weight in self.named_parameters()
            if weight.requires_grad
        }

    def new_heads(self) -> list[Tensor]:
        """The weights of the heads that are not pretrained."""
        return [
            each for name in ("classes", "focus", "marks") for each in self.heads[name].parameters()
        ]

    def save(self, path: Path) -> None:
        save_file({name: weight.half().cpu() for name, weight in self.adapter().items()}, path)

    def _merged(self) -> dict[str, Tensor]:
        """With so many tokens and such small matrices, merging first is quicker than PEFT."""
        weights = {**self._base}
        for name in self._linears:
            linear = self.body.get_submodule(name)
            merged = torch.addmm(linear.weight, linear.lora_B.weight, linear.lora_A.weight)
            weights[f"{name}.weight"] = merged.bfloat16()
        return weights

    @cached_property
    def _base(self) -> dict[str, Tensor]:
        frozen = (item for item in self.body.named_parameters() if not item[1].requires_grad)
        return {name: weight.bfloat16() for name, weight in frozen}

    def _run(self, batch: list[Pair], weights: dict[str, Tensor]) -> JudgeOutput:
        config, heads = self.body.config, self.heads
        # A processor compiles its kernels anew for each shape, so shapes should recur.
        width = -(-len(batch[-1].ids) // 8) * 8
        inputs = np.zeros((3, len(batch), width), np.int64)
        inputs[0] = config.pad_token_id
        for row, pair in enumerate(batch):
            inputs[0, row, : len(pair.ids)] = pair.ids
            inputs[1, row, : len(pair.ids)] = 1
            inputs[2, row, pair.second :] = config.type_vocab_size > 1
        ids, mask, types = torch.from_numpy(inputs).to(self.body.device)
        options = {"output_hidden_states": True}
        output = functional_call(self.body, weights, (ids, mask, types), options)
        words, *layers = output.hidden_states
        last = layers[-1].float()
        detail = last + layers[pairs.detail_layer(len(layers))]
        # The words themselves tell a language or a greeting best.
        with_words = detail + words
        focus = heads["focus"](with_words).masked_fill(mask[..., None] == 0, -torch.inf).softmax(1)
        score = heads["score"](heads["pool"](last[:, 0]).tanh())
        marks = heads["marks"](detail)[..., 0]
        return JudgeOutput(
            torch.cat([score, heads["classes"]((focus * with_words).sum(1))], 1),
            nn.functional.pad(marks, (0, pairs.MAX_TOKENS - marks.shape[1])),
        )
