"""Telling draws, chains and parameters apart in an array that does not say which is which.

Only the array's own shape and order decide, never how well a reading would match the target.
"""

import numpy as np

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Value
from grader.arrays import Floats
from grader.i18n import Message, say

_GLIMPSE = 2_000
"""Rows and columns enough to see how an array is laid out."""


def arrange(array: Array, parameters: int) -> tuple[Floats, tuple[Message, ...]]:
    """Return the array as (chain, draw, column), and what had to be decided to get there."""
    values = array.values
    if array.axes:
        axes = [*array.axes, *(a for a in ("chain", "parameter") if a not in array.axes)]
        values = values.reshape(values.shape + (1,) * (3 - values.ndim))
        return values.transpose([axes.index(a) for a in ("chain", "draw", "parameter")]), ()
    if array.labels and values.ndim > 1:
        return _chains_first(_without_unit_axes(values)), ()
    values = values.squeeze()
    if values.ndim == 1:
        return values[None, :, None], ()
    if values.ndim == 2 and parameters == 1:
        return _one_parameter(values)
    if values.ndim == 2:
        if _parameter_axis(values, parameters) == 1:
            return values[None], ()
        return values.T[None], (say("Each row was read as one parameter."),)
    if values.ndim == 3:
        return _chains_first(np.moveaxis(values, _parameter_axis(values, parameters), -1)), ()
    raise _wrong_shape(values)


def as_table(fields: dict[str, Value]) -> Array | None:
    """Return named vectors of one length as a table, and None for any other fields."""
    columns = [part.values for part in fields.values() if isinstance(part, Array)]
    if len(columns) < len(fields) or {column.shape for column in columns} != {(columns[0].size,)}:
        return None
    return Array(np.column_stack(columns), tuple(fields))


def _without_unit_axes(values: Floats) -> Floats:
    leading = [size for size in values.shape[:-1] if size > 1]
    if len(leading) > 2:
        raise _wrong_shape(values)
    return values.reshape([1] * (2 - len(leading)) + leading + [values.shape[-1]])


def _wrong_shape(values: Floats) -> UnreadableAnswer:
    return UnreadableAnswer(
        say(
            "An array of shape `{shape}` cannot be read as draws. Give one row for each draw and "
            "one column for each parameter.",
            shape=str(values.shape),
        )
    )


def _parameter_axis(values: Floats, parameters: int) -> int:
    """Return the last axis of the right length, or else the shortest that is long enough."""
    sizes = list(values.shape)
    if values.ndim == 3 and sizes[-1] != parameters and _moves_together(values[:, 0, :]):
        return 2
    fitting = [axis for axis in reversed(range(values.ndim)) if sizes[axis] >= parameters]
    axis = min(fitting, key=lambda axis: sizes[axis], default=None)
    if axis is None or (sizes[axis] == max(sizes) and sizes[axis] > parameters):
        raise _wrong_shape(values)
    return axis


def _chains_first(values: Floats) -> Floats:
    return values if _draw_axis(values[..., 0]) == 1 else values.swapaxes(0, 1)


def _draw_axis(table: Floats) -> int:
    """Return the axis along which values are closer, as draws are, or else the longer."""
    longer = int(np.argmax(table.shape))
    if min(table.shape) < 20:
        return longer
    glimpse = table[:_GLIMPSE, :_GLIMPSE]
    with np.errstate(invalid="ignore", over="ignore"):
        steps = [np.mean(np.abs(np.diff(glimpse, axis=axis))) for axis in (0, 1)]
    return 1 - longer if steps[1 - longer] < 0.7 * steps[longer] else longer


def _one_parameter(values: Floats) -> tuple[Floats, tuple[Message, ...]]:
    """Return the chains of a table: several, or one that stands beside its counter or flags."""
    table = values if _draw_axis(values) == 0 else values.T
    kept = [column for column in table.T if not is_counter(column)]
    kept = [column for column in kept if not is_flag(column)] or kept
    if kept and (len(kept) == 1 or _moves_together(np.column_stack(kept))):
        note = say("The array holds one chain and other records of it; the chain was used.")
        return kept[0][None, :, None], (note,)
    return np.array(kept or table.T)[..., None], ()


def is_counter(column: Floats) -> bool:
    return len(column) > 5 and bool(np.all(np.diff(column) == 1))


def is_flag(column: Floats) -> bool:
    """Return whether a column holds 0 and 1 alone. Only one of them may be a frozen chain."""
    return bool(np.all((column == 0) | (column == 1)) and 0 < column.sum() < column.size)


def _moves_together(table: Floats) -> bool:
    """Return whether the columns all stand still at once, as one chain's records do."""
    moved = table[1:] != table[:-1]
    first = moved[:, :1]
    return bool(len(moved) > 50 and first.any() and not first.all() and np.all(moved == first))
