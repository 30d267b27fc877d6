"""Taking answers out of a running session, through the agent that takes them out in grading."""

import json
import tempfile
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from grader.answers.values import Function, Opaque, Value
from grader.arrays import Floats
from grader.execute.folder import Folder
from grader.execute.job import Job, Probe
from grader.execute.probing import PROBE_SECONDS, probed
from grader.execute.run import Answer, Run
from grader.execute.run_builder import RunBuilder
from grader.execute.wire import MAX_HEADER

Request: TypeAlias = Callable[..., None]
"""Has the agent carry out a request (see `execute.kernels.protocol`), or `watch` some names."""
Connect: TypeAlias = Callable[[Folder], Request]
"""Gives a new agent that reads and writes in this folder."""

_UNASKED = Opaque("function")


def capture(job: Job, connect: Connect) -> Run:
    with tempfile.TemporaryDirectory(prefix="grader-check-") as scratch:
        folder = Folder(Path(scratch))
        folder.create({})
        request, builder = connect(folder), RunBuilder(job, folder.path)
        request("watch", wanted=list(job.wanted))
        request("finish")
        report = json.loads(folder.take("report", MAX_HEADER))
        builder.add_answers(report, folder, 0)
        builder.add_variables(report)

        async def call(name: str, probe: Probe, points: Floats, enough: float | None) -> Any:
            rows = np.asarray(points, "<f8").reshape(len(points), -1)
            rows.tofile(folder.inbox / "points")
            how = {"width": rows.shape[1], "whole_rows": probe.whole_rows}
            request("probe", name=name, seconds=enough or PROBE_SECONDS, **how)
            return builder.read_value(folder, "probed", name), True

        for name, answer in builder.answers.items():
            if isinstance(answer.value, Function):
                probe = job.wanted[name]
                value = _now(probed(probe, partial(call, name, probe))) if probe else _UNASKED
                builder.answers[name] = Answer(value, 0)
        return builder.as_run(0.0)


def _now(work: Coroutine[Any, Any, Value]) -> Value:
    """Run a coroutine that never waits. A notebook's event loop is busy with the cell."""
    try:
        while True:
            work.send(None)
    except StopIteration as done:
        value: Value = done.value
        return value
