"""What goes into a kernel."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from grader.execute.folder import Folder
from grader.files import digest, named_contents
from grader.notebook.cells import Notebook

if TYPE_CHECKING:  # Kernels start before NumPy has loaded.
    from grader.arrays import Floats


PROBE_SECONDS = 10.0
"""For a function to return at all of a probe's points."""


@dataclass(frozen=True, eq=False)
class Probe:
    """Where to call a variable, should it hold a function."""

    points: Floats
    """One call for each row."""
    whole_rows: bool = False
    """Pass a row as one vector (a data set) instead of one argument for each number."""
    seconds: float | None = None
    """After this long the kernel returns the values that it has, and that is no fault."""

    def request(self, name: str, folder: Folder) -> dict[str, object]:
        """Leave the points in a kernel's inbox, and return the request that calls `name` there."""
        rows = self.points.astype("<f8").reshape(len(self.points), -1)
        rows.tofile(folder.inbox / "points")
        how = {"width": rows.shape[1], "whole_rows": self.whole_rows, "seconds": self.seconds}
        return {"do": "probe", "name": name, **how}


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
    """One run of a notebook, as plain data that can travel to another machine."""

    notebook: Notebook
    wanted: dict[str, Probe | None]
    """The variables to bring out."""
    seed: int
    """Seeds the random streams that the notebook leaves unseeded."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The working directory: the assignment's data and the student's helper files."""
    limits: Limits = field(default_factory=Limits)

    @cached_property
    def digest(self) -> str:
        """A hash that two jobs share exactly when they give the same run, limits aside."""
        code = [cell.source if cell.kind == "code" else "" for cell in self.notebook.cells]
        # Rounded, since another machine's last digit should not force a class to run again.
        probes = {
            name: probe.points.astype("<f4").tobytes() if probe else b""
            for name, probe in self.wanted.items()
        }
        contents = [*named_contents(self.files), *named_contents(probes)]
        return digest([self.notebook.language, str(self.seed), *code, *contents])
