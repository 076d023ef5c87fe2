"""Splits sites into those that a model is trained on and those that it is tested on."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

_HOLD_OUT_EVERY = 10


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Site = TypeVar("Site", bound=_Named)


def hold_out(sites: Sequence[Site]) -> tuple[list[Site], list[Site]]:
    """The sites for training, and the held-out ones."""
    # Names start with the language and kind, so this sample covers all of both.
    held_out = sorted(sites, key=lambda site: site.name)[::_HOLD_OUT_EVERY]
    return [site for site in sites if site not in held_out], held_out
