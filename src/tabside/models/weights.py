"""Reads weights from safetensors or ONNX files under their PyTorch names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which most chat models are published)
import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

Floats = NDArray[np.float32]
CHUNK_VALUES = 1 << 20


@dataclass(frozen=True)
class Int8Matrix:
    """Stands for `(values - zero_points) * scales`, with a scale and a zero point for each row."""

    values: NDArray[np.int8]
    scales: Floats
    zero_points: Floats


def quantise(rows: Floats) -> Int8Matrix:
    scales = np.abs(rows).max(axis=1, keepdims=True) / np.float32(127)
    scales[scales == 0] = 1
    return Int8Matrix(np.rint(rows / scales).astype(np.int8), scales, np.zeros_like(scales))


class Checkpoint:
    """Safetensors files, read a few rows at a time so that memory does not grow with the model."""

    def __init__(self, sources: dict[str, Path]) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._places: dict[str, tuple[Path, str]] = {}
        for path in (path for name, path in sources.items() if name.endswith(".safetensors")):
            with safe_open(path, "numpy") as file:
                for key in file.offset_keys():
                    self.shapes[_plain_name(key)] = tuple(file.get_slice(key).get_shape())
                    self._places[_plain_name(key)] = path, key

    def chunks(self, name: str, multiple: int = 1) -> Iterator[Floats]:
        """The tensor from top to bottom, each chunk a multiple of `multiple` rows."""
        path, key = self._places[name]
        rows, *rest = self.shapes[name]
        step = max(1, CHUNK_VALUES // (int(np.prod(rest)) * multiple)) * multiple
        for start in range(0, rows, step):
            # Opened anew for each chunk, as mapped pages stay resident until the file is closed.
            with safe_open(path, "numpy") as file:
                chunk = file.get_slice(key)[start : min(start + step, rows)].astype(np.float32)
            yield chunk

    def floats(self, name: str) -> Floats:
        return np.concatenate(list(self.chunks(name)))

    def int8(self, name: str) -> Int8Matrix:
        parts = [quantise(chunk) for chunk in self.chunks(name)]
        scales = np.concatenate([part.scales for part in parts])
        values = np.concatenate([part.values for part in parts])
        return Int8Matrix(values, scales, np.zeros_like(scales))


def _factor_names(matrix: str) -> list[str]:
    stem = matrix.removesuffix(".weight")
    return [f"base_model.model.{stem}.lora_{part}.weight" for part in "AB"]


class Lora:
    """A low-rank adapter, with PEFT's names for its tensors."""

    def __init__(self, path: Path, scale: float) -> None:
        self._factors, self._scale = load_file(path), scale

    def require_fit(self, names: Iterable[str]) -> None:
        """Without this, an adapter for another model would quietly change nothing."""
        known = {key for name in names for key in _factor_names(name)}
        if not self._factors or self._factors.keys() - known:
            raise ValueError("its adapter is not for this model's layers")

    def change(self, name: str) -> Floats | None:
        """What it adds to the matrix of this name, if anything."""
        if not self._factors.keys() >= {*(keys := _factor_names(name))}:
            return None
        # In 64 bits the sums are exact enough to be the same on every processor.
        down, up = (self._factors[key].astype(np.float64) for key in keys)
        change: Floats = (up @ down * self._scale).astype(np.float32)
        return change


class MergedCheckpoint:
    """A checkpoint with an adapter's changes added, and the adapter's own heads beside it."""

    def __init__(self, base: Checkpoint, adapter: Path) -> None:
        self._base, self._lora = base, Lora(adapter, scale=1)
        self._own = load_file(adapter)

    def floats(self, name: str) -> Floats:
        if name in self._own:
            return self._own[name].astype(np.float32)
        change = self._lora.change(name)
        return self._base.floats(name) if change is None else self._base.floats(name) + change

    def int8(self, name: str) -> Int8Matrix:
        unchanged = name not in self._own and self._lora.change(name) is None
        return self._base.int8(name) if unchanged else quantise(self.floats(name))


class OnnxWeights:
    """An encoder exported from PyTorch. If it was quantised, its integers are kept as they are."""

    def __init__(self, path: Path) -> None:
        graph = onnx.load(path).graph
        self._tensors = {_plain_name(tensor.name): tensor for tensor in graph.initializer}
        # The export transposes a linear layer's matrix and gives it a number for a name, but the
        # bias keeps its own. So follow each product downstream to the bias that is added to it.
        self._transposed: dict[str, str] = {}
        products: dict[str, str] = {}
        for node in graph.node:
            inputs = [_plain_name(name) for name in node.input]
            matrix = next((products[name] for name in inputs if name in products), None)
            if node.op_type in ("MatMul", "MatMulInteger") and inputs[1] in self._tensors:
                products[_plain_name(node.output[0])] = inputs[1].removesuffix("_quantized")
            elif matrix and node.op_type in ("Cast", "Mul"):
                products[_plain_name(node.output[0])] = matrix
            elif matrix and node.op_type == "Add":
                for bias in (name for name in inputs if name.endswith(".bias")):
                    self._transposed[bias.removesuffix("bias") + "weight"] = matrix

    def floats(self, name: str) -> Floats:
        if self._is_quantised(name):
            matrix = self.int8(name)
            return (matrix.values - matrix.zero_points) * matrix.scales
        return self._read(name).astype(np.float32)

    def int8(self, name: str) -> Int8Matrix:
        if not self._is_quantised(name):
            return quantise(self.floats(name))
        values = self._read(name, "_quantized")
        scales, zero_points = (
            np.broadcast_to(self._read(name, part).reshape(-1, 1), (len(values), 1))
            for part in ("_scale", "_zero_point")
        )
        shift = 128 if values.dtype == np.uint8 else 0
        return Int8Matrix(
            (values - shift).view(np.int8),  # Unsigned bytes wrap round to the signed value.
            scales.astype(np.float32),
            zero_points.astype(np.float32) - shift,
        )

    def _is_quantised(self, name: str) -> bool:
        return self._transposed.get(name, name) + "_quantized" in self._tensors

    def _read(self, name: str, suffix: str = "") -> NDArray[np.int8 | np.uint8 | np.float32]:
        array = onnx.numpy_helper.to_array(self._tensors[self._transposed.get(name, name) + suffix])
        return array.T if name in self._transposed else array


def _plain_name(name: str) -> str:
    """Strips the prefix under which a model with a head stores its encoder's tensors."""
    return re.sub(r"^(bert|roberta)\.", "", name)
