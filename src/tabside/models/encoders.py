"""The embedder. It is safe to share between threads."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tabside.errors import TabsideError
from tabside.models.library import prepare
from tabside.models.profiles import EmbedderProfile
from tabside.models.runtime import OnnxModel, load_tokenizer

# An encoding takes about a hundred bytes a token, so long lists are tokenized in slices.
TOKENIZER_BATCH = 512


class Embedder:
    """Turns texts into unit vectors, and measures texts with the model's own tokenizer."""

    def __init__(self, profile: EmbedderProfile) -> None:
        self.profile = profile
        self.artifact = prepare(profile)
        self.dimensions = self.artifact.dimensions
        self._tokenizer = load_tokenizer(self.artifact.folder)
        self._network = OnnxModel(self.artifact.folder)
        overhead = len(self._tokenizer.encode(profile.passage_prefix))
        self.passage_room = profile.max_tokens - overhead
        """How many tokens of a passage fit beside the prefix and the special tokens."""

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Each text's whole length, without prefix or special tokens."""
        return [
            len(encoding)
            for batch in _slices(texts)
            for encoding in self._tokenizer.encode_batch_fast(batch, add_special_tokens=False)
        ]

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token starts and ends, in characters."""
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed(self.profile.query_prefix, texts)

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed(self.profile.passage_prefix, texts)

    def _embed(self, prefix: str, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = [np.empty((0, self.dimensions), np.float32)]
        for batch in _slices(texts):
            encodings = self._tokenizer.encode_batch_fast([prefix + text for text in batch])
            for text, encoding in zip(batch, encodings, strict=True):
                if len(encoding) > self.profile.max_tokens:
                    raise TabsideError(
                        f"The text that starts {text[:40]!r} has {len(encoding)} tokens, "
                        f"and {self.profile.label} takes at most {self.profile.max_tokens}."
                    )
            vectors.append(self._network.embed(encodings))
        return np.concatenate(vectors)


def _slices(texts: Sequence[str]) -> list[list[str]]:
    starts = range(0, len(texts), TOKENIZER_BATCH)
    return [list(texts[start : start + TOKENIZER_BATCH]) for start in starts]
