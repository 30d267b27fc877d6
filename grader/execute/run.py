"""What comes out of a kernel. Cells are counted from 0 over all of a notebook's cells."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar, cast

from grader.answers.values import Placeholder, Value
from grader.execute.job import Job
from grader.i18n import Message

T = TypeVar("T")
RunStatus = Literal["ok", "error", "timeout", "memory", "crashed", "not_graded"]


@dataclass(frozen=True)
class Answer:
    value: Value
    cell: int
    """The cell that last changed it."""


@dataclass(frozen=True)
class Variable:
    """Any variable that the notebook left, described but not brought out."""

    name: str
    kind: Literal["numbers", "text", "function", "other"]
    shape: tuple[int, ...] = ()
    """For a function: the number of arguments that it needs."""

    @property
    def count(self) -> int:
        """How many numbers it holds."""
        return math.prod(self.shape) if self.kind == "numbers" else 0


@dataclass(frozen=True)
class CellError:
    cell: int
    name: str
    text: str
    lines: tuple[tuple[int, int], ...] = ()
    """The student's own frames as (cell, line counted from 1), outermost first."""


@dataclass(frozen=True)
class Output:
    """Something that a cell showed. It is the student's text: never trust it in a page."""

    cell: int
    mime: str
    data: str
    """Base64 for binary images."""


@dataclass(frozen=True)
class Run:
    status: RunStatus
    answers: dict[str, Answer] = field(default_factory=dict)
    variables: tuple[Variable, ...] = ()
    errors: tuple[CellError, ...] = ()
    outputs: tuple[Output, ...] = ()
    problem: Message | None = None
    """Why the run was cut short or could not start."""
    problem_cell: int | None = None
    missing_libraries: tuple[str, ...] = ()
    """Libraries that the notebook failed to load because this machine lacks them."""
    seconds: float = 0.0

    def value(self, name: str) -> Value:
        """Return what the notebook left in a variable: a placeholder if it left nothing."""
        return self.answers[name].value if name in self.answers else Placeholder()

    def is_unset(self, name: str) -> bool:
        return isinstance(self.value(name), Placeholder)


Asking: TypeAlias = Generator[Job, Run, T]
"""Work that may need the notebook run again: it yields each follow-up, and is sent its run."""


def settled(asking: Asking[T], execute: Callable[[Job], Run]) -> T:
    """Return the result of the work, having run each follow-up that it asks for."""
    try:
        job = next(asking)
        while True:
            job = asking.send(execute(job))
    except StopIteration as done:
        return cast(T, done.value)
