"""Calling a student's function at the grader's points."""

import inspect
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grader.answers.python import to_value
from grader.answers.values import Array, Fields, Function, Items, Placeholder, Value
from grader.arrays import Floats

_MAX_WIDTH = 100
"""Numbers kept of one call's result."""
Call = Callable[[Floats], object]


def needed_arguments(function: Any) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]


def probe(
    function: Any,
    points: Floats,
    whole_rows: bool,
    seconds: float | None,
    variables: Mapping[str, object],
) -> Value:
    """Return the function's values, as far as an interrupt or `seconds` of processor time allow."""
    deadline = time.process_time() + (seconds or np.inf)
    rows: list[Any] = []
    error, blanks = "", 0
    calls = _ways_to_call(function, points.shape[1], whole_rows)
    if not whole_rows:
        calls += _ways_with_data(function, points.shape[1], variables)
    try:
        for index, point in enumerate(points):
            if index % 16 == 0 and time.process_time() > deadline:
                break
            try:
                result = _call(calls, point)
                blanks += result is None or result is Ellipsis
                rows.append((result,) if isinstance(result, float) else _numbers(to_value(result)))
            except (Exception, SystemExit) as problem:
                blanks += isinstance(problem, NotImplementedError)
                error = error or f"{type(problem).__name__}: {problem}"
                rows.append(())
    except KeyboardInterrupt:
        blanks = 0
    return Placeholder() if rows and blanks == len(rows) else Function(_table(rows), error)


def _ways_to_call(function: Any, width: int, whole_rows: bool) -> list[Call]:
    def with_vector(point: Floats) -> object:
        return function(point.copy())

    def with_list(point: Floats) -> object:
        return function(point.tolist())

    def with_numbers(point: Floats) -> object:
        return function(*point)

    if whole_rows or (width > 1 and len(needed_arguments(function)) == 1):
        return [with_vector, with_list]
    return [with_numbers, with_vector]


def _ways_with_data(function: Any, width: int, variables: Mapping[str, object]) -> list[Call]:
    """Return the call of `f(a, x)` or `f(x, theta)`, if `x` names the notebook's data."""
    needed = needed_arguments(function)
    data = {name: variables[name] for name in needed if _is_data(variables.get(name), width)}
    free = [name for name in needed if name not in data]
    if not data or len(free) not in (1, width):
        return []

    def with_data(point: Floats) -> object:
        values = list(point) if len(free) == width else [point.copy()]
        return function(**data, **dict(zip(free, values, strict=True)))

    return [with_data]


def _is_data(obj: object, width: int) -> bool:
    value = to_value(obj)
    return isinstance(value, Array) and value.values.size > width


def _call(calls: list[Call], point: Floats) -> object:
    """Return the result of the first way that works, and keep only that way."""
    errors = []
    for call in calls:
        try:
            result = call(point)
        except Exception as error:
            errors.append(error)
        else:
            calls[:] = [call]
            return result
    raise errors[0]


def _numbers(value: Value) -> list[float]:
    if isinstance(value, Array):
        return list(value.values.ravel()[:_MAX_WIDTH])
    if isinstance(value, Fields | Items):
        parts = value.fields.values() if isinstance(value, Fields) else value.items
        return [number for part in parts for number in _numbers(part)][:_MAX_WIDTH]
    return []


def _table(rows: list[Any]) -> Floats:
    widths = set(map(len, rows))
    width = max({1, *widths})
    if widths != {width}:
        rows = [[*row, *[np.nan] * (width - len(row))] for row in rows]
    return np.array(rows, dtype=float).reshape(len(rows), width)
