"""Runs an exported encoder on the CPU with ONNX Runtime."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from tabside.cores import usable_cores
from tabside.errors import TabsideError
from tabside.models.integer_products import with_integer_products
from tabside.models.pairs import Pair

# Larger batches are no faster on a CPU, and attention's memory grows with them.
BATCH_TOKENS = 512
MAX_PADDING = 0.1


def load_tokenizer(folder: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # The library raises nothing narrower.
        raise TabsideError(f"Cannot read the model's tokenizer.json: {error}") from error


class OnnxModel:
    """One `model.onnx`. Any number of threads may run it at once."""

    def __init__(self, folder: Path, *, pairs: bool = False, integers: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        # Idle workers would otherwise spin, and take the cores from the crawler and the server.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Plans are kept for each input shape, and nearly every batch has a new one.
        options.enable_mem_pattern = False
        model: Path | bytes = folder / "model.onnx"
        self._pool: ThreadPoolExecutor | None = None
        if integers:
            model = with_integer_products(folder / "model.onnx")
            # Without this, integer products overflow on x86 processors that lack VNNI.
            options.add_session_config_entry("session.x64quantprecision", "1")
        if pairs:
            # A cross-encoder's inputs are many and small, so one thread for each is fastest.
            options.intra_op_num_threads = 1
            self._pool = ThreadPoolExecutor(usable_cores())
        self._session = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [value.name for value in self._session.get_inputs()]

    def embed(self, encodings: Sequence[Encoding]) -> NDArray[np.float32]:
        """A unit vector for each encoding."""
        rows = np.empty((len(encodings), self._session.get_outputs()[0].shape[-1]), np.float32)
        for batch in batches([len(encoding) for encoding in encodings]):
            states, mask = self._run([encodings[index].ids for index in batch])
            # The masked sum points the same way as the masked mean.
            sums = (states * mask[..., None].astype(np.float32)).sum(axis=1)
            rows[batch] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return rows

    def logits(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
        """Each pair runs alone, or integer products would make its logits depend on the others."""
        assert self._pool
        return list(self._pool.map(lambda pair: self._run([pair.ids], pair.types)[0][0], pairs))

    def _run(
        self, batch: list[list[int]], types: list[int] | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        ids, mask = np.zeros((2, len(batch), max(map(len, batch))), np.int64)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        feed = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.array([types or []], np.int64),
        }
        [output] = self._session.run(None, {name: feed[name] for name in self._inputs})
        return output, mask


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices into `lengths`, grouped so that each batch is small and needs little padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if batch:
            width = lengths[batch[0]]
            full = width * (len(batch) + 1) > BATCH_TOKENS
            if full or lengths[index] < width * (1 - MAX_PADDING):
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch
