"""The answer key: what scoring may ask about the right answers, and about known wrong ones."""

from dataclasses import dataclass
from typing import Protocol

from grader.arrays import Floats
from grader.assignment.questions import WrittenQuestion
from grader.verdict import TargetTable


class Withheld(WrittenQuestion):
    """What a hidden question is to students: their key lacks it, so it awaits the instructor."""


@dataclass(frozen=True, eq=False)
class AbcTrials:
    """A few data sets by which a student's summary is recognised. The observed one is first."""

    sets: Floats
    summaries: dict[str, Floats]
    """What each named summary gives for them."""


@dataclass(frozen=True, eq=False)
class AbcSimulations:
    """Many data sets, from which the target of any other summary is estimated."""

    parameter: Floats
    sets: Floats
    weights: Floats


class Key(Protocol):
    """With a `mistake`, each method gives what that mistake leads to."""

    def target(self, name: str, mistake: str | None = None) -> TargetTable:
        """The distribution of a `draws` question."""

    def numbers(self, name: str, mistake: str | None = None) -> list[Floats]:
        """Every right answer of a `number` question, the usual one first."""

    def mistaken_summary(self, name: str, mistake: str) -> TargetTable | Floats:
        """The distribution that was summarised by mistake, or the summary itself."""

    def probe_points(self, name: str, seed: int) -> Floats:
        """Where to call the function `name`: (points, arguments)."""

    def function_values(self, name: str, points: Floats, mistake: str | None = None) -> Floats:
        """The function at its probe points: (points, outputs)."""

    def abc_trials(self, name: str) -> AbcTrials: ...

    def abc_simulations(self, name: str) -> AbcSimulations: ...

    def abc_posterior(
        self, name: str, settings: tuple[str, float] | None = None, mistake: str | None = None
    ) -> TargetTable:
        """What a named summary and a tolerance imply; without them, the exact posterior."""
