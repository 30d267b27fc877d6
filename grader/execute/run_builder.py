"""What is learnt from a kernel's reports, none of which is trusted."""

import contextlib
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.answers.python import MAX_NUMBERS
from grader.answers.values import Function, Opaque, Oversized, Value
from grader.execute import problems
from grader.execute.folder import Folder
from grader.execute.installation import python_libraries
from grader.execute.job import Job
from grader.execute.libraries import is_lacking, missing_libraries
from grader.execute.outputs import Outputs
from grader.execute.run import Answer, CellError, Run, Variable
from grader.execute.wire import MALFORMED, MAX_HEADER, clean, unpack

_MAX_VALUE = 8 * MAX_NUMBERS + MAX_HEADER
_MAX_ANSWERS = 2 * _MAX_VALUE
"""Bytes of all the answers of one notebook."""


class RunBuilder:
    def __init__(self, job: Job, scratch: Path) -> None:
        self.answers: dict[str, Answer] = {}
        self._problems: list[problems.Problem] = []
        self.outputs = Outputs(self._scrub)
        self._job = job
        self._sizes: dict[str, int] = {}
        self._variables: list[Variable] = []
        self._errors: dict[int, CellError] = {}
        self._missing: dict[str, None] = {}
        places = sorted({*python_libraries(), sys.prefix, sys.base_prefix}, key=len, reverse=True)
        own = re.escape(str(scratch)) + r"[/\\]\w+[/\\](?:work|home)(?:[/\\]ipykernel_\d+)?"
        self._machine_paths = re.compile(rf"(?:{'|'.join([own, *map(re.escape, places)])})([/\\])?")

    def add_answers(
        self, report: dict[str, Any], folder: Folder, cell: int, starved: bool = False
    ) -> None:
        """Take in the answers that changed. One that a `starved` kernel fails to read stays."""
        names = list(self._job.wanted)
        with contextlib.suppress(*MALFORMED):
            for index in report.get("deleted", ()):
                self.answers.pop(names[index], None)
            for index in set(report.get("changed", ())):
                value = self.read_value(folder, str(index), names[index])
                if not (starved and isinstance(value, Opaque)):
                    self.answers[names[index]] = Answer(value, cell)

    def read_value(self, folder: Folder, file: str, name: str) -> Value:
        try:
            data = folder.take(file, _MAX_VALUE)
            self._sizes[name] = len(data)
            if sum(self._sizes.values()) > _MAX_ANSWERS:
                return Oversized(self._sizes.pop(name) // 8, MAX_NUMBERS)
            value = unpack(data)
        except MALFORMED:
            return Opaque("unreadable data")
        if isinstance(value, Function):
            return replace(value, error=self._scrub(value.error[:2000]))
        return value

    def add_error(self, report: dict[str, Any], cell: int, turns: list[int]) -> CellError | None:
        """Record and return a cell's error. `turns` are the cells that the kernel has run."""
        with contextlib.suppress(*MALFORMED):
            error = report["error"]
            lines = tuple(self._line(turns[turn - 1], int(n)) for turn, n in error["lines"][:20])
            name, text = clean(error["name"][:200]), self._scrub(clean(error["text"][:2000]))
            self._errors[cell] = CellError(cell, name, text, lines)
            if (library := error["library"]) and is_lacking(library, self._job.notebook):
                self._missing[library] = None
            if "could not find function" in text:  # R's require() fails without an error.
                notebook = self._job.notebook
                absent = (library.name for library in missing_libraries(notebook))
                self._missing |= {name: None for name in absent if is_lacking(name, notebook)}
            return self._errors[cell]
        return None

    def add_variables(self, report: dict[str, Any]) -> None:
        with contextlib.suppress(*MALFORMED):
            self._variables = [
                Variable(clean(name[:200]), kind, tuple(map(int, shape[:32])))
                for name, kind, shape in report["variables"]
                if kind in ("numbers", "text", "function", "other")
            ]

    def add_problem(self, problem: problems.Problem) -> None:
        self._problems.append(problem)
        if (error := self._errors.get(problem.cell)) and error.name == "KeyboardInterrupt":
            del self._errors[problem.cell]  # It was ours.

    def as_run(self, seconds: float) -> Run:
        first = self._problems[0] if self._problems else None
        return Run(
            first.status if first else "error" if self._errors else "ok",
            {name: self.answers[name] for name in self._job.wanted if name in self.answers},
            tuple(self._variables),
            tuple(self._errors.values()),
            self.outputs.all(),
            problems.together(self._problems[:5]) if first else None,
            first.cell if first else None,
            tuple(self._missing),
            seconds,
        )

    def _line(self, cell: int, line: int) -> tuple[int, int]:
        lines = self._job.notebook.cells[cell].source.split("\n")
        if self._job.notebook.language == "python":  # IPython counts from the first line with text.
            line += next(index for index, text in enumerate(lines) if text.strip())
        return cell, min(max(line, 1), len(lines))

    def _scrub(self, text: str) -> str:
        return self._machine_paths.sub(lambda match: "" if match[1] else ".", text)
