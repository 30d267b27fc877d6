"""Probing a function in two rounds, wherever it lives."""

from collections.abc import Awaitable, Callable

import numpy as np

from grader.answers.values import Function, Value
from grader.arrays import Floats
from grader.execute.job import Probe

PROBE_SECONDS = 10.0
"""For a function to return at all of the first points."""
FOLLOW_UP_SECONDS = 5.0
"""After this the second round makes do with the points that it has reached."""

Call = Callable[[Floats, float | None], Awaitable[tuple[Value, bool]]]
"""Takes points and the seconds that are enough. Gives the values, and whether all went well."""


async def probed(probe: Probe, call: Call) -> Value:
    first, sound = await call(probe.points, None)
    if not (sound and isinstance(first, Function) and probe.follow_up):
        return first
    if (points := probe.follow_up(first)) is None:
        return first
    more, _ = await call(points, FOLLOW_UP_SECONDS)
    if not isinstance(more, Function) or more.values.shape[1] != first.values.shape[1]:
        return first
    return Function(np.concatenate([first.values, more.values]), first.error or more.error)
