"""`function`: judged by its values at points that the student does not know."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Function, Value
from grader.arrays import Floats
from grader.execute.job import Probe
from grader.execute.run import Run, Variable
from grader.i18n import Message, say
from grader.notebook.cells import Cell, Language
from grader.plots.canvas import Axis, Frame, Plot, PlotMark
from grader.questions.judgement import EvidenceTable, ExactEvidence, Judgement
from grader.questions.mistakes import GenericMistake
from grader.questions.number import listed_numbers, within
from grader.questions.question import (
    Attempt,
    AutomaticQuestion,
    Complaint,
    Key,
    Parts,
    Private,
    Public,
    Question,
    Stated,
    Stored,
)
from grader.questions.reveal import Reveal
from grader.questions.sources import ModelFunction, Origin, SolutionVariable, Source

PROBE_POINTS = 24
_DESIGNS = 16
"""A solution is run only once, so its function is known at this many sets of points."""
_UNDERFLOW = -700.0
"""Below this log density, the density itself is lost to floating point."""
_FEWEST_POINTS = 5
"""Fewer than this could agree with the wrong formula by chance."""
_MOST_OUTPUTS = 4


@dataclass(frozen=True, eq=False)
class RightFunction:
    points: Callable[[int], Floats]
    """Gives the (points, arguments) at which to compare, for a notebook's seed."""
    at: Callable[[Floats], Floats]
    """Gives the (points, outputs) there."""
    example: Floats
    """One point at which it is known."""


class FunctionQuestion(AutomaticQuestion[RightFunction]):
    kind: Public[Literal["function"]]
    arguments: Public[dict[str, tuple[float, float]]] = Field(
        min_length=1, examples=["arguments = { mu = [-3, 3] }"]
    )
    expected: Private[Source] = Field(examples=['expected = "solution"'])
    log_density: Public[bool] = False
    tolerance: Public[float] = Field(1e-3, gt=0)

    own_mistakes: ClassVar = {
        "not-log": GenericMistake(
            say("The logarithm is missing"),
            say(
                "The function returns the density itself. Return its logarithm, and add logarithms "
                "instead of multiplying densities, whose product soon underflows to zero."
            ),
        ),
        "negative-log-density": GenericMistake(
            say("The sign is reversed"),
            say(
                "The function returns minus the log density, as an optimiser would want it. "
                "Likelier values must give larger numbers."
            ),
        ),
        "scaled-log-density": GenericMistake(
            say("The log density is multiplied by a constant"),
            say(
                "Adding a constant is harmless, but a factor changes the width of the posterior. "
                "Look for a mean in place of a sum, a lost factor of one half, a variance in place "
                "of a standard deviation, or a logarithm in base 10."
            ),
        ),
    }

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"

    def sources(self) -> list[tuple[str, Source]]:
        return [("expected", self.expected)]

    def refusal_of(self, origin: Origin) -> str | None:
        if isinstance(origin, ModelFunction | SolutionVariable):
            return None
        return 'Name a function of model.py, or "solution".'

    def complaints(self, earlier: Mapping[str, Question]) -> Iterator[Complaint]:
        for argument, (low, high) in self.arguments.items():
            if not low < high:
                yield f"arguments.{argument}", "Write the range as [lowest, highest]."

    def expect(self, stated: Stated) -> RightFunction:
        uses_solution = any(isinstance(origin, SolutionVariable) for origin in stated.origins)

        def points(seed: int) -> Floats:
            if uses_solution and seed:
                seed = 1 + seed % (_DESIGNS - 1)  # Students' files hold design 0.
            return self._design(seed)

        self._stated_values(stated, points(0))
        middle = np.mean(list(self.arguments.values()), axis=1)
        example = middle if callable(stated.value()) else points(0)[0]
        return RightFunction(points, partial(self._stated_values, stated), example)

    def solution_probe(self) -> Probe:
        return Probe(np.vstack([self._design(seed) for seed in range(_DESIGNS)]))

    def _design(self, seed: int) -> Floats:
        """Return a Latin hypercube, so that every part of each argument's range is visited."""
        low, high = np.array(list(self.arguments.values())).T
        rng = np.random.default_rng([seed, *self.name.encode()])
        strata = np.column_stack([rng.permutation(PROBE_POINTS) for _ in low])
        return np.asarray(low + (high - low) * (strata + rng.random(strata.shape)) / PROBE_POINTS)

    def _stated_values(self, stated: Stated, points: Floats) -> Floats:
        function = stated.value()
        if callable(function):
            with stated.calling("the function"):
                values = np.array([np.ravel(function(*point)) for point in points], dtype=float)
        with stated.blamed():
            if not callable(function):
                values = self._looked_up(function, points)
            if not stated.mistake and (undefined := np.isnan(values).any(axis=1)).any():
                raise ValueError(
                    f"the function gives NaN at {points[undefined][0].tolist()}. Correct it, or "
                    "narrow the ranges in `arguments`."
                )
        return values

    def _looked_up(self, function: object, points: Floats) -> Floats:
        """Return the solution's function at some of the points where it was called."""
        if not isinstance(function, Function):
            raise ValueError("it gives no function. Make it one that takes the `arguments`.")
        known = self.solution_probe().points
        if function.error or len(function.values) < len(known):
            raise ValueError(
                f"calling the solution's function failed: {function.error}. Correct it, or narrow "
                "the ranges in `arguments`."
            )
        rows = {point.tobytes(): row for row, point in enumerate(known)}
        return function.values[[rows[point.tobytes()] for point in points]]

    def dump(self, key: Key, mistake: str | None) -> Parts:
        function = key.expected(self, mistake)
        return {"": {"points": function.points(0), "values": function.at(function.points(0))}}

    def load(self, stored: Stored) -> RightFunction:
        """Return the function at its one set of points. Grading uses others, which nobody knows."""
        points, values = stored.arrays()["points"], stored.arrays()["values"]
        return RightFunction(lambda seed: points, lambda asked: values, points[0])

    def describe(self, key: Key) -> str:
        function = key.expected(self)
        value = listed_numbers(function.at(function.example[None])[0])
        constant = " + a constant" if self.log_density else ""
        return f"{self.name}({listed_numbers(function.example)}) = {value}{constant}"

    def instruction(self) -> Message:
        return say("Define `{call}`.", call=self.signature)

    def placeholder(self, language: Language, locale: str) -> Cell:
        if language == "r":
            return Cell(
                "code", f"{self.name} <- function({', '.join(self.arguments)}) {{\n  NULL\n}}"
            )
        return Cell("code", f"def {self.signature}:\n    ...")

    def probes(self, key: Key, seed: int) -> dict[str, Probe]:
        return {self.name: Probe(key.expected(self).points(seed))}

    def judge(self, attempt: Attempt) -> Judgement:
        function = attempt.expected(self)
        points = function.points(attempt.job.seed)
        expected = function.at(points)
        given = self._read(attempt.run.value(self.name), points, expected)
        right = self._agree(given, expected)
        worst = int(np.argmin(right))
        if right.all():
            finding = say("Your function is right at all {count} points tried.", count=len(points))
        elif np.isfinite(given[worst]).all():
            finding = say("Your function differs from the right one.")
        else:
            finding = say(
                "`{call}` gives NaN or infinity, where a finite number is right.",
                call=self._call(points[worst]),
            )
        mistakes = self._mistakes(given, expected, points, attempt)
        aligned = given - _offset(given, expected) if self.log_density else given
        return Judgement(
            "pass" if right.all() else "fail",
            (finding,),
            mistake_id=None if right.all() else next(mistakes, None),
            reference=self._reference(points[worst], expected[worst]),
            reading=(self._allowed(),),
            evidence=FunctionEvidence(tuple(self.arguments), points, aligned, expected),
        )

    def fits(self, variable: Variable, key: Key) -> bool:
        return variable.kind == "function" and variable.shape in ((1,), (len(self.arguments),))

    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        wrong = key.expected(self, mistake)
        return "" if self.accepts(key, Function(wrong.at(wrong.points(0)))) else None

    def _read(self, value: Value, points: Floats, expected: Floats) -> Floats:
        """Return the (points, outputs) that the student's function gave, if it gave them all."""
        if not isinstance(value, Function):
            raise UnreadableAnswer(
                say("This is not a function. Define `{call}`.", call=self.signature)
            )
        given = value.values
        failed = [*np.flatnonzero(np.isnan(given).all(axis=1)), *range(len(given), len(points))]
        if failed and value.error:
            raise UnreadableAnswer(
                say(
                    "`{call}` failed: `{error}`",
                    call=self._call(points[failed[0]]),
                    error=value.error,
                )
            )
        if failed:
            raise UnreadableAnswer(
                say("`{call}` gave no number, or NaN.", call=self._call(points[failed[0]]))
            )
        if self.log_density and given.shape[1] > 1:
            raise UnreadableAnswer(
                say(
                    "`{call}` returns several numbers, where one is needed. If there is a term for "
                    "each observation, return their sum.",
                    call=self._call(points[0]),
                )
            )
        if given.shape != expected.shape:
            raise UnreadableAnswer(
                say(
                    "The count of numbers that a call returns is {found}, and should be {count}.",
                    found=given.shape[1],
                    count=expected.shape[1],
                )
            )
        return given

    def _agree(self, given: Floats, expected: Floats) -> NDArray[np.bool_]:
        """Return, for each point, whether the values agree."""
        if not self.log_density:
            return np.asarray(within(given, expected, self.tolerance).all(axis=1))
        with np.errstate(invalid="ignore"):
            error = np.abs(given - _offset(given, expected) - expected)
            close = error <= self.tolerance * (1 + expected.max() - expected)
        close &= np.isfinite(expected)
        # The log of a product is a right formula, which underflows where it does not matter.
        vanished = np.isneginf(given) & (expected < _UNDERFLOW) & (close.sum() >= _FEWEST_POINTS)
        return np.asarray((close | vanished).all(axis=1))

    def _mistakes(
        self, given: Floats, expected: Floats, points: Floats, attempt: Attempt
    ) -> Iterator[str]:
        for id in attempt.key.mistakes_of(self.name):
            if self._agree(given, attempt.expected(self, id).at(points)).all():
                yield id
        mended = {"wrong-order": given[:, ::-1]}
        if self.log_density:
            with np.errstate(all="ignore"):
                mended = {
                    "not-log": np.log(np.where(given > np.exp(_UNDERFLOW), given, 0)),
                    "negative-log-density": -given,
                    "scaled-log-density": given * np.ptp(expected) / np.ptp(given),
                }
        yield from (id for id, values in mended.items() if self._agree(values, expected).all())

    def _call(self, point: Floats) -> str:
        return f"{self.name}({', '.join(f'{argument:.6g}' for argument in point)})"

    def _reference(self, point: Floats, expected: Floats) -> Message:
        call, value = self._call(point), ", ".join(f"{number:.6g}" for number in expected)
        if self.log_density:
            return say("Up to a constant, `{call}` is `{value}`.", call=call, value=value)
        return say("`{call}` is `{value}`.", call=call, value=value)

    def _allowed(self) -> Message:
        if self.log_density:
            return say(
                "Allowed: any additive constant, which cancels in the posterior, and a relative "
                "error of {percent:g}%, which covers rounding.",
                percent=100 * self.tolerance,
            )
        return say(
            "Allowed: a relative error of {percent:g}%, which covers rounding.",
            percent=100 * self.tolerance,
        )


def _offset(given: Floats, expected: Floats) -> float:
    """Return the additive constant, taken at the likeliest point where both are finite."""
    finite = np.isfinite(given) & np.isfinite(expected)
    best = np.argmax(np.where(finite, expected, -np.inf))
    return float(given.flat[best] - expected.flat[best]) if finite.any() else 0.0


@dataclass(frozen=True, eq=False)
class FunctionEvidence(ExactEvidence):
    arguments: tuple[str, ...]
    points: Floats
    """(points, arguments)."""
    given: Floats
    """(points, outputs). For a log density, moved by the constant that fits best."""
    expected: Floats

    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        return []

    def plots(self, reveal: Reveal) -> list[Plot]:
        outputs = range(min(self.expected.shape[1], _MOST_OUTPUTS))
        return [] if reveal == "verdict" else [self._plot(output) for output in outputs]

    def _plot(self, output: int) -> Plot:
        given, expected = self.given[:, output], self.expected[:, output]
        title = say("Your function against the right one")
        if self.expected.shape[1] > 1:
            title = say("Returned value {number} against the right one", number=output + 1)
        # No curve can be drawn over several arguments, so there values stand against values.
        is_curve = len(self.arguments) == 1
        x = self.points[:, 0] if is_curve else expected
        order = np.argsort(x)
        frame = Frame(Axis.around(x), Axis.around(given, expected))
        return Plot(
            title,
            say("Each dot is one call. A right function puts them all on the dashed line."),
            frame,
            (
                PlotMark(
                    "reference", frame.line(x[order], expected[order]), say("the right function")
                ),
                PlotMark("yours-dots", frame.dots(x, given), say("your function")),
            ),
            x_label=self.arguments[0] if is_curve else say("the right value"),
        )
