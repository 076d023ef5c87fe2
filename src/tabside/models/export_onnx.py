"""The portable ONNX graph of a BERT or XLM-R encoder.

Weights are stored as INT8 and all arithmetic is FP32, in standard operators. Integer matrix
products would round differently on each device and do not run on WebGPU; this graph gives the
same vectors on the server and in any browser.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import GraphProto, ModelProto, TensorProto, helper, numpy_helper

from tabside.models.folders import first_position
from tabside.models.pairs import detail_layer
from tabside.models.weights import Checkpoint, MergedCheckpoint, OnnxWeights

OPSET = 17
IR_VERSION = 8
_TYPES = "embeddings.token_type_embeddings.weight"
Weights = Checkpoint | MergedCheckpoint | OnnxWeights


def export_embedder(config: dict[str, Any], weights: Weights) -> ModelProto:
    model = _empty_model(config)
    encoder = _Encoder(model.graph, config, weights)
    states = encoder.states(types=None)[-1]
    encoder.output("last_hidden_state", states, ["batch", "tokens", config["hidden_size"]])
    return model


def export_judge(config: dict[str, Any], weights: Weights) -> ModelProto:
    """The graph ends in the row of logits that `pairs.py` describes."""
    model = _empty_model(config)
    encoder = _Encoder(model.graph, config, weights)
    states = encoder.states(types=_TYPES if config["type_vocab_size"] > 1 else None)
    encoder.output("logits", encoder.heads(*states, classes=True), ["batch", "logits"])
    return model


def export_verifier(config: dict[str, Any], weights: Weights) -> ModelProto:
    """The graph ends in the row of logits that `claims.py` describes."""
    model = _empty_model(config)
    encoder = _Encoder(model.graph, config, weights)
    states = encoder.states(types="heads.types.weight")
    encoder.output("logits", encoder.heads(*states, classes=False), ["batch", "logits"])
    return model


def _empty_model(config: dict[str, Any]) -> ModelProto:
    for setting, supported in (("hidden_act", "gelu"), ("position_embedding_type", "absolute")):
        if config.get(setting, supported) != supported:
            raise ValueError(f"its {setting} is {config[setting]!r}, not {supported!r}")
    model = ModelProto(ir_version=IR_VERSION, opset_import=[helper.make_opsetid("", OPSET)])
    model.producer_name = model.graph.name = "tabside"
    return model


class _Encoder:
    """Appends nodes to a graph. Methods take and return the names of its values."""

    def __init__(self, graph: GraphProto, config: dict[str, Any], weights: Weights) -> None:
        self.graph = graph
        self.config = config
        self.weights = weights

    def states(self, *, types: str | None) -> list[str]:
        """The embeddings, and then the states after each layer. `types` names the token types."""
        states = [self.embeddings(types=types)]
        mask = self.padding_mask()
        for layer in range(self.config["num_hidden_layers"]):
            states.append(self.layer(f"encoder.layer.{layer}", states[-1], mask))
        return states

    def embeddings(self, *, types: str | None) -> str:
        ids = self.input("input_ids")
        # Rows are picked before they are widened, so the large table stays INT8 in memory.
        table = self.weights.int8("embeddings.word_embeddings.weight")
        words = self.to_float(self.op("Gather", self.constant(table.values), ids))
        if table.zero_points.any():
            words = self.op("Sub", words, self.op("Gather", self.constant(table.zero_points), ids))
        words = self.op("Mul", words, self.op("Gather", self.constant(table.scales), ids))

        positions = self.weights.floats("embeddings.position_embeddings.weight")
        positions = positions[first_position(self.config) :]
        if types:
            sides = self.op("Gather", self.stored(types), self.input("token_type_ids"))
            words = self.op("Add", words, sides)
        else:
            positions = positions + self.weights.floats(_TYPES)[0]
        length = self.op("Shape", ids, start=1)
        places = self.op("Slice", self.constant(positions), self.integers(0), length)
        return self.norm("embeddings", self.op("Add", words, places))

    def padding_mask(self) -> str:
        """What to add to attention scores: nothing for a token, and far below zero for padding."""
        padding = self.op("Sub", self.number(1), self.to_float(self.input("attention_mask")))
        return self.op("Unsqueeze", self.op("Mul", padding, self.number(-1e9)), self.integers(1, 2))

    def layer(self, name: str, states: str, mask: str) -> str:
        mixed = self.attention(f"{name}.attention.self", states, mask)
        states = self.residual(f"{name}.attention.output", mixed, states)
        wide = self.gelu(self.linear(f"{name}.intermediate.dense", states))
        return self.residual(f"{name}.output", wide, states)

    def attention(self, name: str, states: str, mask: str) -> str:
        width, heads = self.config["hidden_size"], self.config["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            shape = self.integers(0, 0, heads, width // heads)
            split = self.op("Reshape", self.linear(f"{name}.{part}", states), shape)
            return self.op("Transpose", split, perm=order)

        queries = by_head("query", [0, 2, 1, 3])
        keys = by_head("key", [0, 2, 3, 1])
        values = by_head("value", [0, 2, 1, 3])
        match = self.op(
            "Mul", self.op("MatMul", queries, keys), self.number((heads / width) ** 0.5)
        )
        shares = self.op("Softmax", self.op("Add", match, mask), axis=-1)
        mixed = self.op("Transpose", self.op("MatMul", shares, values), perm=[0, 2, 1, 3])
        return self.op("Reshape", mixed, self.integers(0, 0, width))

    def heads(self, words: str, *layers: str, classes: bool) -> str:
        """For one pair at a time, so there is no padding to leave out."""
        first = self.op("Gather", layers[-1], self.constant(np.int64(0)), axis=1)
        score = self.head("score", self.op("Tanh", self.head("pool", first)))
        detail = self.op("Add", layers[-1], layers[detail_layer(len(layers))])
        marks = self.op("Squeeze", self.head("marks", detail), self.integers(2))
        if not classes:
            return self.op("Concat", score, marks, axis=1)
        worded = self.op("Add", detail, words)
        focus = self.op("Squeeze", self.head("focus", worded), self.integers(2))
        shares = self.op("Unsqueeze", self.op("Softmax", focus, axis=-1), self.integers(1))
        pooled = self.op("Squeeze", self.op("MatMul", shares, worded), self.integers(1))
        return self.op("Concat", score, self.head("classes", pooled), marks, axis=1)

    def head(self, name: str, x: str) -> str:
        matrix = self.constant(self.weights.floats(f"heads.{name}.weight").T)
        return self.op("Add", self.op("MatMul", x, matrix), self.stored(f"heads.{name}.bias"))

    def residual(self, name: str, change: str, states: str) -> str:
        return self.norm(name, self.op("Add", self.linear(f"{name}.dense", change), states))

    def linear(self, name: str, x: str) -> str:
        # Runtimes fold Cast and Mul of constants at load. DequantizeLinear they may instead run
        # on every call, or turn into an integer product.
        matrix = self.weights.int8(f"{name}.weight")
        weight = self.to_float(self.constant(matrix.values.T))
        if matrix.zero_points.any():
            weight = self.op("Sub", weight, self.constant(matrix.zero_points.T))
        weight = self.op("Mul", weight, self.constant(matrix.scales.T))
        return self.op("Add", self.op("MatMul", x, weight), self.stored(f"{name}.bias"))

    def norm(self, name: str, x: str) -> str:
        gain, bias = (self.stored(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self.op("LayerNormalization", x, gain, bias, axis=-1, epsilon=epsilon)

    def gelu(self, x: str) -> str:
        # Spelled in the order that ONNX Runtime recognises and fuses.
        erf = self.op("Erf", self.op("Div", x, self.number(2**0.5)))
        doubled = self.op("Mul", x, self.op("Add", erf, self.number(1)))
        return self.op("Mul", doubled, self.number(0.5))

    def to_float(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def stored(self, name: str) -> str:
        return self.constant(self.weights.floats(name))

    def number(self, value: float) -> str:
        return self.constant(np.float32(value))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def input(self, name: str) -> str:
        shape = ["batch", "tokens"]
        self.graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, shape))
        return name

    def output(self, name: str, value: str, shape: list[str | int]) -> None:
        self.graph.node.append(helper.make_node("Identity", [value], [name], name))
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
