"""Rewrites an exported encoder so that it multiplies by its INT8 weights without widening them.

That is about twice as fast. It moves a judge's logits by hundredths, but a verifier's by whole
units, and an embedder's vectors must match the browser's. So only a judge is rewritten.
"""

from pathlib import Path

import onnx
from onnx import NodeProto, helper


def with_integer_products(path: Path) -> bytes:
    model = onnx.load(path)
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}

    def source(node: NodeProto | None, place: int, kind: str) -> NodeProto | None:
        maker = makers.get(node.input[place]) if node else None
        return maker if maker and maker.op_type == kind else None

    # A linear layer is exported as Add(MatMul(x, Mul(Cast(integers), a row of scales)), bias).
    for layer in [node for node in graph.node if node.op_type == "Add"]:
        product = source(layer, 0, "MatMul")
        scaled = source(product, 1, "Mul")
        cast = source(scaled, 0, "Cast")
        if not (product and scaled and cast):
            continue
        del constants[scaled.input[1]].dims[0]
        layer.op_type, layer.domain = "DynamicQuantizeMatMul", "com.microsoft"
        layer.input[:] = [product.input[0], cast.input[0], scaled.input[1], "", layer.input[1]]
        for node in (cast, scaled, product):
            graph.node.remove(node)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    serialised: bytes = model.SerializeToString()
    return serialised
