"""What the instructor chose, and the share of the container that it leaves to a notebook."""

from collections.abc import Iterable

from pydantic import BaseModel

from grader.execute.job import Limits
from grader.execute.run import Run
from grader.notebook.cells import Language
from grader.questions.reveal import Reveal

FILE = "settings.json"

OWN_MEMORY = 384 * 2**20
"""For the grader, Gradescope's harness, and a kernel with the scientific libraries loaded."""
_BYTES_PER_NUMBER = 400
"""Judging an answer takes over half of this at its peak."""
_GRACE_SECONDS = 20


class AutograderSettings(BaseModel, frozen=True):
    assignment: str
    """Its folder, from the top of the zip."""
    language: Language
    locale: str | None
    reveal: Reveal
    seconds: int
    memory: int
    """These two are the container's limits, as set on Gradescope."""

    @property
    def deadline(self) -> int:
        """Seconds after which the grader is ended, so that Gradescope need not end it."""
        return self.seconds - _GRACE_SECONDS

    def limits_after(self, earlier: Iterable[Run]) -> Limits:
        """Return the limits of a run that follows these runs of the same submission.

        Only one that was cut short takes time from the next. A notebook that finished needs as
        long again, and a lower limit would cost it points where the deadline only asks a person.
        """
        spent = sum(run.seconds for run in earlier if run.problem)
        # On half a processor a quarter of the time takes half of it. The cells after a stopped one
        # take half as much again, and the rest is for loading and judging.
        seconds = max(round(self.seconds - spent), 1) / 4
        # A kernel may overshoot its memory limit by a quarter before it is refused more.
        return Limits(seconds, (self.memory - OWN_MEMORY) * 4 // 5)

    @property
    def max_numbers(self) -> int:
        """How many numbers one answer may hold."""
        return round(self.memory // _BYTES_PER_NUMBER, -5)
