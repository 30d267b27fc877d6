"""The answer key: what scoring may ask about the right answers, and about known wrong ones."""

from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np

from grader.answers.values import Floats
from grader.verdict import Target


class AbcProblem(Protocol):
    """Described in docs/assignment-format.md. Its targets are whatever `as_target` takes."""

    @property
    def observed(self) -> Floats: ...

    @property
    def exact(self) -> object: ...

    @property
    def summaries(self) -> Mapping[str, Callable[[Floats], Floats]]: ...

    def posterior(self, summary: str, tolerance: float) -> object: ...

    def simulate(self, n: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]: ...


class Key(Protocol):
    """With a `mistake`, each method gives what that mistake leads to."""

    def target(self, name: str, mistake: str | None = None) -> Target:
        """The distribution of a `draws` question."""

    def numbers(self, name: str, mistake: str | None = None) -> list[Floats]:
        """Every right answer of a `number` question, the usual one first."""

    def mistaken_summary(self, name: str, mistake: str) -> Target | Floats:
        """The distribution that was summarised by mistake, or the summary itself."""

    def probe_points(self, name: str, seed: int) -> Floats:
        """Where to call the function `name`: (points, arguments)."""

    def function_values(self, name: str, points: Floats, mistake: str | None = None) -> Floats:
        """The function at its probe points: (points, outputs)."""

    def abc(self, name: str, mistake: str | None = None) -> AbcProblem: ...
