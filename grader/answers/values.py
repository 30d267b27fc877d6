"""The plain data that an answer becomes before it leaves the student's process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from grader.arrays import Floats


@dataclass(frozen=True, eq=False)
class Array:
    """Numbers of any shape. A single number has no axes; a missing one is NaN."""

    values: Floats
    labels: tuple[str, ...] = ()
    """Names along the last axis: a table's columns, or a named vector's names."""
    axes: tuple[str, ...] = ()
    """What each axis is ("chain", "draw", "parameter"), where the container says so."""


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Fields:
    """Named parts: a dict, a named R list, the variables of an xarray Dataset."""

    fields: dict[str, Value]


@dataclass(frozen=True)
class Items:
    """Unnamed parts that do not make one array, such as chains of unequal length."""

    items: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Function:
    """What a function returned at the points where it was probed."""

    values: Floats
    """One row for each point that was reached; NaN where the call raised or gave no numbers."""
    error: str = ""
    """The first error that a call raised."""


@dataclass(frozen=True)
class Placeholder:
    """The starter's `...` or `NULL`, a `None`, or a function that only returns one of those."""


@dataclass(frozen=True)
class Opaque:
    """Something that holds no numbers we can read."""

    type_name: str


@dataclass(frozen=True)
class Oversized:
    """More numbers than an answer may hold."""

    size: int
    limit: int


Value: TypeAlias = Array | Text | Fields | Items | Function | Placeholder | Opaque | Oversized


def size_of(value: Value) -> int:
    """Return how many numbers a value holds, in all its parts."""
    match value:
        case Array(values):
            return values.size
        case Items(items):
            return sum(map(size_of, items))
        case Fields(fields):
            return sum(map(size_of, fields.values()))
    return 0
