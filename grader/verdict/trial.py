"""One application of the rule. Diagnosis makes several, on other targets or on mended draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.answers.values import Floats
from grader.verdict import defects
from grader.verdict.measure import Measures, measure
from grader.verdict.results import Outcome
from grader.verdict.rule import Ruling, decide
from grader.verdict.target import Target


@dataclass(frozen=True, eq=False)
class Trial:
    chains: tuple[Floats, ...]
    """After the burn-in."""
    burn_in: int
    target: Target
    independent: bool
    measures: Measures
    ruling: Ruling
    defect: defects.Defect | None

    @property
    def status(self) -> Outcome:
        return "fail" if self.defect else self.ruling.status

    @property
    def passes(self) -> bool:
        return self.status == "pass"

    @property
    def size(self) -> int:
        return self.measures.size

    @property
    def ess(self) -> float:
        return min(parameter.ess for parameter in self.ruling.parameters)

    def against(self, target: Target) -> Trial:
        return attempt(self.chains, target, independent=self.independent)

    def mended(self, change: Callable[[Floats], Floats]) -> Trial:
        return attempt(list(map(change, self.chains)), self.target, independent=self.independent)

    def without(self, start: int) -> Trial:
        return attempt(self.chains, self.target, start, dropped=self.burn_in)


def attempt(
    chains: Sequence[Floats],
    target: Target,
    burn_in: int = 0,
    *,
    independent: bool = False,
    dropped: int = 0,
) -> Trial:
    kept = tuple(chain[burn_in:] for chain in chains if len(chain) > burn_in)
    measures = measure(kept, target, independent=independent)
    return Trial(
        kept,
        dropped + burn_in,
        target,
        independent,
        measures,
        decide(measures, target),
        defects.find(kept, measures, target, independent),
    )
