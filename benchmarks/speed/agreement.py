"""How often the WebGPU engine's top token is PyTorch's, on the same quantised weights.

python benchmarks/speed/agreement.py smollm2-1.7b README.md [--tokens 2000] [--software]
"""

from pathlib import Path

import torch
import typer
from harness import SOFTWARE_GPU, build, model_page
from transformers import AutoModelForCausalLM


def main(
    model: str,
    text: Path,
    tokens: int = 2000,
    software: bool = typer.Option(False, help="Run on SwiftShader, which needs no GPU"),
    chromium: Path | None = None,
    rebuild: bool = True,
):
    if rebuild:
        build()
    with model_page(model, "writer", chromium, SOFTWARE_GPU * software) as (page, [file]):
        ours = page.evaluate("a => kernels.topTokens(...a)", [text.read_text("utf-8"), tokens])
    reference = AutoModelForCausalLM.from_pretrained(
        file.parent, gguf_file=file.name, dtype="float32"
    )
    with torch.no_grad():
        theirs = reference(torch.tensor([ours["tokens"]])).logits[0].argmax(-1).tolist()
    same = [theirs[int(position)] == token for position, token in ours["top"].items()]
    print(
        f"The same top token at {sum(same)} of {len(same)} positions: {sum(same) / len(same):.1%}"
    )


if __name__ == "__main__":
    typer.run(main)
