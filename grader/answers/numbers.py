"""Reading a number, an interval or a short vector."""

from contextlib import suppress

import numpy as np

from grader.answers import labels as labelling
from grader.answers.axes import as_table
from grader.answers.unreadable import UnreadableAnswer, no_numbers
from grader.answers.values import Array, Fields, Items, Text, Value
from grader.arrays import Floats
from grader.i18n import Message, say

_RESULTS = (
    ("x", "fun"),
    ("par", "value"),
    ("par", "objective"),
    ("maximum", "objective"),
    ("minimum", "objective"),
    ("estimate", "gradient"),
    ("root", "f.root"),
    ("root", "converged"),
    ("value", "abs.error"),
    ("mode", "count"),
)
"""Where the solvers of SciPy and R leave their result, and a part by which each is known."""


def read_numbers(
    value: Value, count: int, names: tuple[str, ...] = (), title: str = ""
) -> tuple[Floats, tuple[Message, ...]]:
    """Return exactly `count` numbers, in the order of `names` where they are labelled so.

    Of a table with several columns, the one called `title` is preferred.
    """
    fields = _fields(value)
    if part := next((part for part, sign in _RESULTS if {part, sign} <= fields.keys()), None):
        note = say("Part `{part}` was used.", part=part)
        return read_numbers(fields[part], count, names)[0], (note,)
    array = _flatten(value)
    numbers = array.values.ravel()
    found = labelling.match(names, array.labels)
    if names and len(found) == len(names) and len(array.labels) == numbers.size:
        return numbers[[found[name] for name in names]], ()
    if numbers.size == count:
        return numbers, ()
    if count == 1 and numbers.size == 2 and 0 < numbers[1] < 1e-6 * abs(numbers[0]):
        return numbers[:1], (say("The second number was read as an integral's error bound."),)
    table = as_table(value.fields) if isinstance(value, Fields) else array
    if count > 2 and table and (column := _column(table, count, title)):
        return column
    if count == 1:
        message = say("One number is needed, and this holds {found:,}.", found=numbers.size)
    else:
        message = say(
            "{count} numbers are needed, and this holds {found:,}.", count=count, found=numbers.size
        )
    raise UnreadableAnswer(message)


def _fields(value: Value) -> dict[str, Value]:
    if isinstance(value, Array) and len(value.labels) == value.values.size:
        numbers = (Array(np.array(number)) for number in value.values.flat)
        return dict(zip(value.labels, numbers, strict=True))
    return value.fields if isinstance(value, Fields) else {}


def _column(array: Array, count: int, title: str) -> tuple[Floats, tuple[Message, ...]] | None:
    """Return the column of that title, or else the only one that is no index of rising integers."""
    if array.values.ndim != 2 or count not in array.values.shape:
        return None
    table = array.values if len(array.values) == count else array.values.T
    labels = array.labels if table is array.values else ()
    is_index = np.all(table == table.round(), axis=0) & np.all(table[1:] > table[:-1], axis=0)
    columns = list(labelling.match([title], labels).values()) or list(np.flatnonzero(~is_index))
    if len(columns) != 1:
        return None
    note = say("Only these columns were used, counting from 1: {used}.", used=str(columns[0] + 1))
    return table[:, columns[0]], (note,)


def _flatten(value: Value) -> Array:
    match value:
        case Array():
            return value
        case Text(text) if text.strip():  # R's format(), sprintf() and names(table()) give text.
            with suppress(ValueError):
                return Array(np.array([float(word) for word in text.split()]))
        case Fields(fields) if fields:
            return Array(_flatten(Items(tuple(fields.values()))).values, tuple(fields))
        case Items(items) if items:
            return Array(np.concatenate([_flatten(item).values.ravel() for item in items]))
    raise no_numbers(value)
