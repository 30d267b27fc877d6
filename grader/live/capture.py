"""Taking answers out of a running session, through the agent that takes them out in grading."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from grader.answers.values import Function, Opaque, Value
from grader.execute.folder import Folder
from grader.execute.job import PROBE_SECONDS, Job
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

        for name, answer in builder.answers.items():
            if isinstance(answer.value, Function):
                value: Value = _UNASKED
                if probe := job.wanted[name]:
                    # Nothing can interrupt a call here, so the agent itself must stop in time.
                    bounded = replace(probe, seconds=probe.seconds or PROBE_SECONDS)
                    request(**bounded.request(name, folder))
                    value = builder.read_value(folder, "probed", name)
                builder.answers[name] = Answer(value, 0)
        return builder.as_run(0.0)
