"""`number`: one number or several, which have an exact value."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from grader.answers.numbers import read_numbers
from grader.answers.values import Array, Value, size_of
from grader.arrays import Floats
from grader.execute.run import Run, Variable
from grader.i18n import Message, say
from grader.plots.canvas import Axis, Frame, Plot, PlotMark
from grader.questions.judgement import EvidenceRow, EvidenceTable, ExactEvidence, Judgement
from grader.questions.mistakes import GenericMistake
from grader.questions.question import (
    Attempt,
    AutomaticQuestion,
    Key,
    Names,
    Parts,
    Private,
    Public,
    Stated,
    Stored,
)
from grader.questions.reveal import Reveal
from grader.questions.sources import DrawsFile, Origin, Source

ROUNDING_LIMIT = 0.02
"""The share of a value that rounding it may hide."""
LONG_VECTOR = 12
"""More numbers than this are drawn, and fewer are listed."""
_MOST_POINTS = 400
_MOST_SHOWN = 6


class NumberQuestion(AutomaticQuestion[list[Floats]]):
    """Its right answer is a list of all that count as right, the usual one first."""

    kind: Public[Literal["number"]]
    expected: Private[Source] = Field(examples=['expected = "solution"'])
    also: Private[tuple[Source, ...]] = Field((), examples=["also = [46.67]"])
    labels: Public[Names] = ()
    tolerance: Public[float] = Field(1e-3, ge=0)
    normalised: Public[bool] = False

    own_mistakes: ClassVar = {
        "not-normalised": GenericMistake(
            say("The probabilities do not sum to 1"),
            say("They are in the right proportions. Divide them by their sum."),
        ),
    }

    def sources(self) -> list[tuple[str, Source]]:
        return [("expected", self.expected), *(("also", source) for source in self.also)]

    def refusal_of(self, origin: Origin) -> str | None:
        if isinstance(origin, DrawsFile):
            return 'Name a function of model.py or "solution", or write numbers without quotes.'
        return None

    def expect(self, stated: Stated) -> list[Floats]:
        return [stated_numbers(one, one.plain(), self.labels) for one in stated.alternatives]

    def dump(self, key: Key, mistake: str | None) -> Parts:
        return {"": {str(n): numbers for n, numbers in enumerate(key.expected(self, mistake))}}

    def load(self, stored: Stored) -> list[Floats]:
        return list(stored.arrays().values())

    def describe(self, key: Key) -> str:
        return " or ".join(listed_numbers(right, self.labels) for right in key.expected(self))

    def judge(self, attempt: Attempt) -> Judgement:
        accepted, value = attempt.expected(self), attempt.run.value(self.name)
        given, reading = read_numbers(value, accepted[0].size, self.labels, self.name)
        allowed = say(
            "Allowed: a relative error of {percent:g}%, for optimisers that stop near the answer, "
            "or the exact value rounded to decimals that hide at most {rounding:g}% of it.",
            percent=100 * self.tolerance,
            rounding=100 * ROUNDING_LIMIT,
        )
        expected = next((e for e in accepted if self._agree(given, e).all()), accepted[0])
        right = self._agree(given, expected)
        return Judgement(
            "pass" if right.all() else "fail",
            (_finding(given, right),),
            mistake_id=None if right.all() else next(self._mistakes(given, attempt), None),
            reference=say("The exact value is `{value}`.", value=_shown(expected)),
            reading=(*reading, allowed),
            evidence=NumberEvidence(given, expected, self.labels),
        )

    def fits(self, variable: Variable, key: Key) -> bool:
        return variable.count == key.expected(self)[0].size

    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        return "" if self.accepts(key, Array(key.expected(self, mistake)[0])) else None

    def _agree(self, given: Floats, expected: Floats) -> NDArray[np.bool_]:
        """Return, for each number, whether it is within the tolerance or is fairly rounded."""
        if given.shape != expected.shape:
            return np.zeros(given.shape, dtype=bool)
        right = within(given, expected, self.tolerance)
        size = np.abs(expected).max() if self.normalised else np.abs(expected)
        for decimals in range(1, 9):
            rounded = np.isclose(given, expected.round(decimals), rtol=1e-6, atol=0)
            right |= rounded & (0.5 * 10.0**-decimals <= ROUNDING_LIMIT * size)
        return right

    def _mistakes(self, given: Floats, attempt: Attempt) -> Iterator[str]:
        for id in attempt.key.mistakes_of(self.name):
            if self._agree(given, attempt.expected(self, id)[0]).all():
                yield id
        expected = attempt.expected(self)[0]
        mended: dict[str, Floats] = {}
        with np.errstate(all="ignore"):
            if np.all((expected >= 0) & (expected <= 1)):
                mended |= {"percent-for-fraction": given / 100, "opposite-probability": 1 - given}
            if self.normalised:
                mended["not-normalised"] = given / given.sum()
            named = [id for id, numbers in mended.items() if self._agree(numbers, expected).all()]
        yield from named
        if self._agree(np.sort(given), np.sort(expected)).all():
            yield "wrong-order"


def stated_numbers(stated: Stated, value: Value, labels: tuple[str, ...] = ()) -> Floats:
    """Return the numbers in an author's value. Only a mistake may lead to NaN or infinity."""
    with stated.blamed():
        numbers = read_numbers(value, len(labels) or size_of(value), labels)[0]
        if not numbers.size or not (stated.mistake or np.isfinite(numbers).all()):
            raise ValueError(f"it gives {numbers.tolist()}. Make it give finite numbers.")
    return numbers


def within(given: Floats, expected: Floats, tolerance: float) -> NDArray[np.bool_]:
    """Return where numbers agree relatively. A zero borrows the size of the largest entry."""
    largest = np.abs(expected).max(axis=0, initial=0)
    size = np.where(np.abs(expected) > 1e-9 * largest, np.abs(expected), largest + (largest == 0))
    with np.errstate(invalid="ignore"):
        return np.asarray(np.abs(given - expected) <= (tolerance + 1e-12) * size)


def _finding(given: Floats, right: NDArray[np.bool_]) -> Message:
    if right.all():
        return say("Your answer, `{value}`, is right.", value=_shown(given))
    if not np.isfinite(given).all():
        return say("Your answer, `{value}`, holds NaN or infinity.", value=_shown(given))
    if not right.any():
        return say("Your answer, `{value}`, is not the right value.", value=_shown(given))
    return say(
        "Your answer, `{value}`, is wrong in {wrong} of {count} places, first in place {first}.",
        value=_shown(given),
        wrong=int((~right).sum()),
        count=len(right),
        first=int(np.argmin(right)) + 1,
    )


def _shown(numbers: Floats) -> str:
    shown = [f"{number:.6g}" for number in numbers[:_MOST_SHOWN]]
    return ", ".join(shown + ["…"] * (len(numbers) > _MOST_SHOWN))


def listed_numbers(values: Floats, labels: tuple[str, ...] = ()) -> str:
    """Return the first few numbers and their count, for the instructor."""
    shown = [f"{value:.6g}" for value in values[:_MOST_SHOWN]]
    if labels:
        shown = [f"{label}: {value}" for label, value in zip(labels, shown, strict=False)]
    return ", ".join(shown) + (f", ... ({len(values)} numbers)" if len(shown) < len(values) else "")


@dataclass(frozen=True, eq=False)
class NumberEvidence(ExactEvidence):
    given: Floats
    expected: Floats
    labels: tuple[str, ...] = ()

    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        if not 1 < self.given.size <= LONG_VECTOR:
            return []
        shown = [(say("Your answer"), self.given)]
        if reveal == "reference":
            shown.append((say("Reference"), self.expected))
        rows: list[EvidenceRow] = [
            (label, [say("{number:.6g}", number=value) for value in values.tolist()])
            for label, values in shown
        ]
        return [EvidenceTable(rows, self.labels)]

    def plots(self, reveal: Reveal) -> list[Plot]:
        return [_curves(self)] if reveal != "verdict" and self.given.size > LONG_VECTOR else []


def _curves(evidence: NumberEvidence) -> Plot:
    places = np.arange(len(evidence.expected))[:: 1 + len(evidence.expected) // _MOST_POINTS]
    given, expected = evidence.given[places], evidence.expected[places]
    frame = Frame(Axis.around(places + 1, margin=0.02, whole=True), Axis.around(given, expected))
    return Plot(
        say("Your numbers against the right ones"),
        None,
        frame,
        (
            PlotMark("yours", frame.line(places + 1, given), say("your answer")),
            PlotMark("reference", frame.line(places + 1, expected), say("reference")),
        ),
        x_label=say("place in the list"),
    )
