"""Calling a student's function at the grader's points."""

import inspect
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.answers.python import to_value
from grader.answers.values import Array, Floats, Function, Items, Placeholder, Record, Value

_MAX_WIDTH = 100
"""Numbers kept of one call's result."""
Call = Callable[[Floats], object]


def needed_arguments(function: Any) -> int:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return 0
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return sum(p.default is p.empty and p.kind not in variadic for p in parameters)


def probe(function: Any, points: Floats, whole_rows: bool, seconds: float | None) -> Value:
    """Stops early at an interrupt, or once `seconds` of processor time are used."""
    deadline = time.process_time() + (seconds or np.inf)
    rows: list[Any] = []
    error, blanks = "", 0
    calls = _ways_to_call(function, points.shape[1], whole_rows)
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

    if whole_rows or (width > 1 and needed_arguments(function) == 1):
        return [with_vector, with_list]
    return [with_numbers, with_vector]


def _call(calls: list[Call], point: Floats) -> object:
    """Use the first way that works, and only that one from then on."""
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
    if isinstance(value, Record | Items):
        parts = value.fields.values() if isinstance(value, Record) else value.items
        return [number for part in parts for number in _numbers(part)][:_MAX_WIDTH]
    return []


def _table(rows: list[Any]) -> Floats:
    widths = set(map(len, rows))
    width = max({1, *widths})
    if widths != {width}:
        rows = [[*row, *[np.nan] * (width - len(row))] for row in rows]
    return np.array(rows, dtype=float).reshape(len(rows), width)
