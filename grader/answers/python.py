"""Python containers to plain data.

This runs inside students' kernels too, so it knows libraries by their members and imports none.
"""

import dataclasses
from collections.abc import Callable, Mapping, Sequence, ValuesView
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.answers.values import (
    Array,
    Fields,
    Items,
    Opaque,
    Oversized,
    Placeholder,
    Text,
    Value,
    size_of,
)

MAX_NUMBERS = 20_000_000
MAX_DEPTH = 6
MAX_PARTS = 2_000
"""Fields or items that cannot be joined into one array."""


def to_value(obj: object) -> Value:
    """Return what `obj` holds, as plain data. It never raises: what cannot be read is `Opaque`."""
    try:
        value = _convert(obj, MAX_DEPTH)
    except _TooLarge as error:
        return Oversized(error.args[0], MAX_NUMBERS)
    except Exception:  # A student's object can raise anything from any member.
        return Opaque(type(obj).__name__)
    size = size_of(value)
    return Oversized(size, MAX_NUMBERS) if size > MAX_NUMBERS else value


class _TooLarge(Exception):
    pass


def _convert(obj: Any, depth: int) -> Value:
    if obj is None or obj is Ellipsis:
        return Placeholder()
    if isinstance(obj, str):
        return Text(str(obj))
    if depth == 0:
        raise RecursionError
    for recognise, convert in _CONTAINERS:
        if recognise(obj):
            return convert(obj, depth - 1)
    return Opaque(type(obj).__name__)


def _from_array(obj: Any, depth: int) -> Value:
    array = np.asanyarray(obj.detach() if hasattr(obj, "detach") else obj)
    if array.size > MAX_NUMBERS:
        raise _TooLarge(array.size)
    if array.dtype.names:
        return _from_mapping({name: array[name] for name in array.dtype.names}, depth)
    if array.dtype.kind == "O":
        return _convert(array.tolist(), depth)
    if array.dtype.kind not in "biuf":
        return Opaque(f"{type(obj).__name__} of {array.dtype.name}")
    return Array(np.array(np.ma.filled(array.astype(float), np.nan)))


def _from_sequence(obj: Any, depth: int) -> Value:
    if len(obj) > MAX_NUMBERS:
        raise _TooLarge(len(obj))
    items = list(obj)
    if items and all(item is None or item is Ellipsis for item in items):
        return Placeholder()
    if items and not _has_names(items[0]):
        try:
            return Array(np.array(items, dtype=float))
        except (ValueError, TypeError):
            pass  # Ragged or mixed, so look at each item.
    parts = [Array(np.array(np.nan)) if item is None else _convert(item, depth) for item in items]
    arrays = [part for part in parts if isinstance(part, Array)]
    if len(arrays) == len(parts) and (joined := _join(arrays)):
        return joined
    return Items(tuple(parts)) if len(parts) <= MAX_PARTS else Opaque(type(obj).__name__)


def _has_names(obj: object) -> bool:
    return any(hasattr(obj, member) for member in ("keys", "columns", "dims", "_fields"))


def _join(rows: list[Array]) -> Array | None:
    """Return one array from rows that differ only by axes of length 1, such as 3.0 and [2.9]."""
    squeezed = [row.values.squeeze() for row in rows]
    if len({row.shape for row in squeezed}) > 1 or any(row.axes for row in rows):
        return None
    labels = rows[0].labels if rows else ()
    if any(row.labels != labels for row in rows):
        if not labels or any(sorted(row.labels) != sorted(labels) for row in rows):
            return None
        squeezed = [row.values[..., [row.labels.index(name) for name in labels]] for row in rows]
    joined = np.array(squeezed, dtype=float)
    return Array(joined[..., None] if len(labels) == 1 else joined, labels)


def _from_mapping(obj: Any, depth: int) -> Value:
    fields = {str(key): _convert(item, depth) for key, item in obj.items()}
    numbers = [f.values for f in fields.values() if isinstance(f, Array) and f.values.ndim == 0]
    if fields and len(numbers) == len(fields):
        return Array(np.array(numbers), tuple(fields))
    return Fields(fields) if len(fields) <= MAX_PARTS else Opaque(type(obj).__name__)


def _from_table(table: Any, depth: int) -> Value:
    if "chain" in getattr(getattr(table, "index", None), "names", ()):
        table = table.reset_index("chain")
    columns = {str(name): _column(name, table[name], depth) for name in table.columns}
    numeric = {name: column for name, column in columns.items() if column is not None}
    if not numeric:
        return Opaque(type(table).__name__)
    return Array(np.column_stack(list(numeric.values())), tuple(numeric))


def _column(name: object, column: Any, depth: int) -> Any:
    value = _from_array(column, depth)
    if isinstance(value, Array) and value.values.size == len(column):
        return value.values.ravel()
    if str(name).lower() in ("chain", "walker"):  # Chains are often named, not numbered.
        return np.unique(np.asarray(column, dtype=str), return_inverse=True)[1].astype(float)
    return None


def _from_series(series: Any, depth: int) -> Value:
    if "chain" in series.index.names:
        return _from_table(series.to_frame(), depth)
    value = _from_array(series, depth)
    named = len(series) <= MAX_PARTS and all(isinstance(label, str) for label in series.index)
    if named and isinstance(value, Array) and value.values.ndim == 1:
        return Array(value.values, tuple(series.index))
    return value


def _from_ensemble(sampler: Any, depth: int) -> Value:
    value = _from_array(sampler.get_chain(), depth)
    names = tuple(getattr(sampler, "parameter_names", None) or ())
    if isinstance(value, Array) and value.values.ndim == 3:
        labels = names if len(names) == value.values.shape[-1] else ()
        return Array(value.values, labels, ("draw", "chain", "parameter"))
    return value


def _from_labelled_array(array: Any, depth: int) -> Value:
    roles = {"chain": "chain", "walker": "chain", "draw": "draw", "sample": "draw", "step": "draw"}
    known = [dim for dim in array.dims if dim in roles]
    others = [dim for dim in array.dims if dim not in roles]
    value = _from_array(array.transpose(*known, *others).values, depth)
    if not isinstance(value, Array):
        return value
    coords = array[others[-1]].values.tolist() if others else []
    labels = tuple(coords) if all(isinstance(label, str) for label in coords) else ()
    axes = tuple(roles[dim] for dim in known)
    if "draw" not in axes or len(set(axes)) < len(axes) or len(others) > 1:
        return Array(value.values, labels)
    return Array(value.values, labels, axes + ("parameter",) * len(others))


def _from_number(number: Any, depth: int) -> Value:
    return Array(np.array(float(number)))


def _has(*members: str) -> Callable[[Any], bool]:
    return lambda obj: all(hasattr(obj, member) for member in members)


_CONTAINERS: list[tuple[Callable[[Any], bool], Callable[[Any, int], Value]]] = [
    (lambda obj: isinstance(obj, float | int), _from_number),
    (lambda obj: isinstance(obj, np.ndarray | np.generic), _from_array),
    (callable, lambda obj, depth: Opaque("function")),
    (_has("columns", "shape"), _from_table),
    (_has("index", "to_frame"), _from_series),
    (_has("get_chain"), _from_ensemble),
    (_has("posterior"), lambda obj, depth: _convert(obj.posterior, depth)),
    (_has("data_vars"), lambda obj, depth: _from_mapping(obj.data_vars, depth)),
    (_has("dims", "coords"), _from_labelled_array),
    (_has("_asdict"), lambda obj, depth: _from_mapping(obj._asdict(), depth)),
    (lambda obj: isinstance(obj, Mapping), _from_mapping),
    (
        lambda obj: isinstance(obj, Sequence | ValuesView) and not isinstance(obj, bytes),
        _from_sequence,
    ),
    (_has("left", "right"), lambda obj, depth: _convert([obj.left, obj.right], depth)),
    (_has("__array__"), _from_array),
    (_has("__float__"), _from_number),
    (
        lambda obj: dataclasses.is_dataclass(obj) or isinstance(obj, SimpleNamespace),
        lambda obj, depth: _from_mapping(vars(obj), depth),
    ),
]
