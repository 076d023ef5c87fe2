"""The weights by which a judge's scores become a choice and a confidence."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from tabside.models.profiles import EmbedderProfile

DEFAULT_THRESHOLD = 0.5


class Order(BaseModel, frozen=True):
    passage: float
    fused: float
    value: float


class Select(BaseModel, frozen=True):
    passage: float
    fused: float
    passage_coverage: float
    coverage: float
    value: float


class Gate(BaseModel, frozen=True):
    sentence: float
    passage: float
    background: float
    coverage: float
    length: float
    no_value: float
    offset: float
    crowding: float


class Calibration(BaseModel, frozen=True):
    vectors: float
    order: Order
    read: int
    floor: float
    unit: float
    unrelated: float
    related: float
    alike: float = 1
    select: Select
    gate: Gate


@cache
def _calibrations() -> dict[str, Calibration]:
    tables = tomllib.loads(files("tabside.search").joinpath("calibration.toml").read_text("utf-8"))
    return {name: Calibration(**table) for name, table in tables.items()}


def for_reranker() -> Calibration:
    return _calibrations()["reranker"]


def for_embedder(profile: EmbedderProfile) -> Calibration:
    """E5's cosines crowd into a narrow band. Other models' spread as MiniLM's do."""
    is_e5 = profile.query_prefix == "query: "
    return _calibrations()["e5" if is_e5 else "minilm-multi"]
