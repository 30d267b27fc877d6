"""Reading a number, an interval or a short vector."""

import numpy as np

from grader.answers import labels as labelling
from grader.answers.unreadable import UnreadableAnswer, no_numbers
from grader.answers.values import Array, Floats, Items, Record, Value
from grader.i18n import Message, say

_OPTIMUM = ("x", "par", "maximum", "minimum")
"""Where the optimisers of SciPy and R leave their result."""
_OBJECTIVE = {"fun", "value", "objective"}


def read_numbers(
    value: Value, count: int, names: tuple[str, ...] = ()
) -> tuple[Floats, tuple[Message, ...]]:
    """Exactly `count` numbers, in the order of `names` where they are labelled so."""
    if optimum := _optimum(value):
        part, value = optimum
        return read_numbers(value, count, names)[0], (say("Part `{part}` was used.", part=part),)
    array = _flatten(value)
    found = labelling.match(names, array.labels)
    if names and len(found) == len(names) and len(array.labels) == array.values.size:
        return array.values.ravel()[[found[name] for name in names]], ()
    if array.values.size == count:
        return array.values.ravel(), ()
    if count == 1:
        message = say("One number is needed, and this holds {found:,}.", found=array.values.size)
    else:
        message = say(
            "{count} numbers are needed, and this holds {found:,}.",
            count=count,
            found=array.values.size,
        )
    raise UnreadableAnswer(message)


def _optimum(value: Value) -> tuple[str, Value] | None:
    fields: dict[str, Value] = {}
    if isinstance(value, Record):
        fields = value.fields
    elif isinstance(value, Array) and len(value.labels) == value.values.size:
        numbers = (Array(np.array(number)) for number in value.values.flat)
        fields = dict(zip(value.labels, numbers, strict=True))
    if not _OBJECTIVE & fields.keys():
        return None
    return next(((part, fields[part]) for part in _OPTIMUM if part in fields), None)


def _flatten(value: Value) -> Array:
    match value:
        case Array():
            return value
        case Record(fields) if fields:
            return Array(_flatten(Items(tuple(fields.values()))).values, tuple(fields))
        case Items(items) if items:
            return Array(np.concatenate([_flatten(item).values.ravel() for item in items]))
    raise no_numbers(value)
