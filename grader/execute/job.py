"""What goes into a kernel."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from grader.notebook.cells import Notebook

if TYPE_CHECKING:  # Kernels start before NumPy has loaded.
    from grader.answers.values import Function
    from grader.arrays import Floats


@dataclass(frozen=True, eq=False)
class Probe:
    """Where to call a variable, should it hold a function."""

    points: Floats
    """One call for each row."""
    whole_rows: bool = False
    """Pass a row as one vector (a data set) instead of one argument for each number."""
    follow_up: Callable[[Function], Floats | None] | None = None
    """Called on the grader's side with the first values. The points that it returns are probed
    too, within a time bound, and their values are appended."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 600.0
    """Time spent computing or sleeping. Waiting for a busy processor does not count."""
    memory: int = 4 * 2**30
    """Bytes, beyond what the kernel holds before the first cell."""
    disk: int = 2**30
    """Bytes in the submission's folder."""
    processes: int = 100 + (os.cpu_count() or 0)
    """Room for a pool with a worker on each core."""

    @property
    def slack(self) -> int:
        """Bytes beyond `memory`, where a cell is interrupted, before nothing more is granted."""
        return min(256 * 2**20, self.memory // 4)


@dataclass(frozen=True, eq=False)
class Job:
    """Self-contained, so that it can travel to another machine."""

    notebook: Notebook
    wanted: dict[str, Probe | None]
    """The variables to bring out."""
    seed: int
    """Seeds the random streams that the notebook leaves unseeded."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The working directory: the assignment's data and the student's helper files."""
    limits: Limits = field(default_factory=Limits)
