"""What went wrong while a notebook ran, each thing with the student's own lines."""

from dataclasses import dataclass

from grader.execute.run import CellError, Run
from grader.i18n import Message, say
from grader.notebook.cells import Notebook
from grader.text import clip, visible

MOST_SHOWN = 10
"""One error often sets off many more, which teach nothing."""
MAX_ERROR = 1_000
"""Characters of an error's text."""
_MAX_LINE = 200
_FRAMES = 3
_LINES_BEFORE, _LINES_AFTER = 2, 1
_OPENING_LINES = 8


@dataclass(frozen=True)
class Excerpt:
    cell: int
    lines: dict[int, str]
    """By their number in the cell, from 1."""
    culprit: int | None = None

    @property
    def caption(self) -> Message:
        if self.culprit is None:
            return say("The start of cell {cell}", cell=self.cell + 1)
        return say("Cell {cell}, line {line}", cell=self.cell + 1, line=self.culprit)

    def gutter(self, number: int) -> str:
        """Return what stands before a line in plain text: its number, and an arrow if it raised."""
        return f"{'>' if number == self.culprit else ' '} {number:3}  "


@dataclass(frozen=True)
class Incident:
    cell: int
    title: Message
    excerpts: tuple[Excerpt, ...]
    error: str = ""
    """What the kernel said."""
    problem: Message | None = None
    """Why we stopped the notebook here."""

    @property
    def line(self) -> int | None:
        """The line of this cell that raised, from 1."""
        return next((one.culprit for one in self.excerpts if one.cell == self.cell), None)


def incidents(run: Run | None, notebook: Notebook | None) -> dict[int, Incident]:
    """Return what went wrong by cell, from the top."""
    if run is None or notebook is None:
        return {}
    found = {error.cell: _raised(error, notebook) for error in reversed(run.errors)}
    if run.problem and (cell := run.problem_cell) is not None:
        title = say("The run was cut short at cell {cell}", cell=cell + 1)
        excerpts = found[cell].excerpts if cell in found else _opening(notebook, cell)
        found[cell] = Incident(cell, title, excerpts, problem=run.problem)
    return dict(sorted(found.items()))


def _raised(error: CellError, notebook: Notebook) -> Incident:
    frames = list(dict.fromkeys(error.lines))  # A recursion repeats its frames.
    frames = frames[:1] + frames[1:][1 - _FRAMES :]
    excerpts = tuple(
        Excerpt(cell, lines, line)
        for cell, line in frames
        if line in (lines := _lines(notebook, cell, line - _LINES_BEFORE, line + _LINES_AFTER))
    )
    said = ": ".join(filter(None, [error.name, error.text.strip()]))
    return Incident(
        error.cell,
        say("Cell {cell} raised an error", cell=error.cell + 1),
        excerpts or _opening(notebook, error.cell),
        error=visible(clip(said, MAX_ERROR)),
    )


def _opening(notebook: Notebook, cell: int) -> tuple[Excerpt, ...]:
    lines = _lines(notebook, cell, 1, _OPENING_LINES)
    return (Excerpt(cell, lines),) if lines else ()


def _lines(notebook: Notebook, cell: int, first: int, last: int) -> dict[int, str]:
    if not 0 <= cell < len(notebook.cells):
        return {}
    first = max(first, 1)
    lines = notebook.cells[cell].source.rstrip().split("\n")[first - 1 : max(last, 0)]
    return {n: visible(clip(line.rstrip(), _MAX_LINE)) for n, line in enumerate(lines, first)}
