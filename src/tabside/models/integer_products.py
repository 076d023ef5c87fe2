"""Rewrites an exported encoder so that it multiplies by its INT8 weights without widening them.

That is about twice as fast. It moves a reranker's logits by hundredths, which is too much only for
an embedder, whose vectors must match the browser's.
"""

from pathlib import Path

import onnx
from onnx import helper


def with_integer_products(path: Path) -> bytes:
    model = onnx.load(path)
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}
    for product in [node for node in graph.node if node.op_type == "MatMul"]:
        # A linear layer's matrix is exported as Mul(Cast(integers), a row of scales).
        scaled = makers.get(product.input[1])
        cast = makers.get(scaled.input[0]) if scaled and scaled.op_type == "Mul" else None
        if not scaled or not cast or cast.op_type != "Cast":
            continue
        del constants[scaled.input[1]].dims[0]
        product.op_type, product.domain = "DynamicQuantizeMatMul", "com.microsoft"
        product.input[1:] = [cast.input[0], scaled.input[1]]
        graph.node.remove(cast)
        graph.node.remove(scaled)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    serialised: bytes = model.SerializeToString()
    return serialised
