"""`mean`, `median`, `mode`, `interval`, `hpd` and `probability`: a summary of earlier draws."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self, TypeAlias, cast

import numpy as np
from pydantic import Field

from grader.answers.numbers import read_numbers
from grader.answers.values import size_of
from grader.arrays import Floats
from grader.execute.run import Run, Variable
from grader.i18n import Message, say
from grader.plots.canvas import Axis, Frame, Plot, PlotMark
from grader.questions.draws import DrawsQuestion
from grader.questions.judgement import (
    Evidence,
    EvidenceRow,
    EvidenceTable,
    Judgement,
    fixed_cell,
    percent_cell,
)
from grader.questions.mistakes import generic_hint
from grader.questions.number import listed_numbers, stated_numbers
from grader.questions.question import (
    Attempt,
    AutomaticQuestion,
    Complaint,
    Key,
    Names,
    Parts,
    Public,
    Question,
    Stated,
    Stored,
)
from grader.questions.reveal import Reveal
from grader.questions.sources import Origin, Source
from grader.verdict import Statistic, SummaryVerdict, TargetTable, judge_draws, judge_summary
from grader.verdict.estimators import exact
from grader.verdict.judge import enough_draws

_LEAST_MOVE_IN_ERRORS = 4
"""On other data, in the Monte Carlo errors of the student's draws."""

MistakenSummary: TypeAlias = TargetTable | Floats
"""The distribution that was summarised by mistake, or the summary itself."""


class SummaryQuestion(AutomaticQuestion[MistakenSummary]):
    """The right answer follows from the target of the draws, so only mistaken ones are stated."""

    kind: Public[Literal["mean", "median", "mode", "interval", "hpd", "probability"]]
    of: Public[Names] = Field(min_length=1, examples=['of = "chain"'])
    parameter: Public[str | None] = None
    closed_form: Public[bool] = False
    level: Public[float] = Field(0.95, gt=0, lt=1, examples=["level = 0.95"])
    above: Public[float | None] = None

    @property
    def statistic(self) -> Statistic:
        return Statistic(self.kind, self.level, self.above)

    @property
    def count(self) -> int:
        return 2 if self.statistic.is_interval else 1

    @property
    def computed_from(self) -> tuple[str, ...]:
        return self.of

    def sources(self) -> list[tuple[str, Source]]:
        return []

    def refusal_of(self, origin: Origin) -> None:
        """Refuse nothing: a mistaken summary may come from anywhere."""

    def complaints(self, earlier: Mapping[str, Question]) -> Iterator[Complaint]:
        if self.kind == "probability" and self.above is None:
            yield "above", "Give the value that the parameter must exceed."
        if self.kind != "probability" and self.above is not None:
            yield "above", 'Only kind = "probability" takes it. Remove it, or change the kind.'
        for name in self.of:
            draws = earlier.get(name)
            if not isinstance(draws, DrawsQuestion):
                yield "of", f"Name an earlier question of kind 'draws', not {name!r}."
            elif self.parameter not in draws.parameters and (
                self.parameter or len(draws.parameters) > 1
            ):
                yield "parameter", f"Name one of: {', '.join(draws.parameters)}."
            elif draws.hidden and not self.hidden:
                yield "hidden", f"Set it to true: checking it would give away the hidden {name}."

    def expect(self, stated: Stated) -> MistakenSummary:
        draws = self._summarised(stated.key)[0]
        given = stated.value(draws.parameters)
        if not any(hasattr(given, part) for part in ("cdf", "marginals", "margins")):
            plain = stated.plain(draws.parameters)
            if 0 < size_of(plain) <= self.count:
                return stated_numbers(stated, plain)
        return draws.expect(stated).target

    def dump(self, key: Key, mistake: str | None) -> Parts:
        wrong = key.expected(self, mistake)
        return {"": wrong if isinstance(wrong, TargetTable) else {"0": wrong}}

    def load(self, stored: Stored) -> MistakenSummary:
        return stored.target() if stored.is_target() else stored.arrays()["0"]

    def describe(self, key: Key) -> str:
        target = key.expected(self._summarised(key)[0]).target
        return listed_numbers(exact(self.statistic, target.margins[self._column(target)]))

    def judge(self, attempt: Attempt) -> Judgement:
        """Return the kindest of the judgements against each chain that the answer may come from."""
        given, reading = read_numbers(attempt.run.value(self.name), self.count)
        ids = attempt.key.mistakes_of(self.name)
        own_mistakes = {id: partial(attempt.expected, self, id) for id in ids}
        judgements = []
        for draws in self._summarised(attempt.key):
            target = attempt.expected(draws).target
            verdict = judge_summary(
                given,
                self.statistic,
                self._column(target),
                target,
                attempt.earlier[draws.name].draws,
                closed_form=self.closed_form,
                mistakes={**draws.mistaken_targets(attempt), **own_mistakes},
            )
            judgements.append(judgement_of_summary(verdict, reading))
        return max(judgements, key=_kindness)

    def fits(self, variable: Variable, key: Key) -> bool:
        return variable.count == self.count

    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        right, given = key.expected(self._summarised(key)[0]).target, key.expected(self, mistake)
        column = self._column(right)
        if isinstance(given, TargetTable):
            given = exact(self.statistic, given.margins[column])
        draws = judge_draws([enough_draws(right, 0)], right, independent=True)
        verdict = judge_summary(given, self.statistic, column, right, draws)
        return "" if verdict.status == "pass" else None

    def _summarised(self, key: Key) -> list[DrawsQuestion]:
        return [cast(DrawsQuestion, key.questions[name]) for name in self.of]

    def _column(self, target: TargetTable) -> int:
        return target.names.index(self.parameter) if self.parameter else 0


def _kindness(judgement: Judgement) -> tuple[bool, ...]:
    status = judgement.status
    return status == "pass", status != "fail", judgement.follows_through, bool(judgement.mistake_id)


@dataclass(frozen=True, eq=False)
class SummaryEvidence(Evidence):
    verdict: SummaryVerdict

    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        return [_table(self.verdict, reveal)]

    def plots(self, reveal: Reveal) -> list[Plot]:
        if reveal == "verdict" or not self.verdict.statistic.is_interval:
            return []
        return [interval_plot(self.verdict, with_scale=reveal == "reference")]

    def should_move(self, on_other_data: Self) -> bool:
        expected, error = self.verdict.expected, self.verdict.error
        moved = np.abs(expected - on_other_data.verdict.expected)
        return bool((moved > _LEAST_MOVE_IN_ERRORS * error + 1e-9 * abs(expected)).any())

    def is_unchanged(self, on_other_data: Self) -> bool:
        return np.array_equal(self.verdict.given, on_other_data.verdict.given)


def _table(verdict: SummaryVerdict, reveal: Reveal) -> EvidenceTable:
    def row(label: Message, values: Floats) -> EvidenceRow:
        return label, [fixed_cell(value, verdict.digits) for value in values.tolist()]

    rows = [row(say("Your answer"), verdict.given)]
    if reveal == "reference":
        # The summary of right draws is as good as the answer, so it is held back with it.
        if verdict.own is not None:
            rows.append(row(say("What your draws give"), verdict.own))
        rows.append(row(say("Reference"), verdict.expected))
    if verdict.error.any():
        rows.append(row(say("Monte Carlo error"), verdict.error))
    if verdict.overlap is not None:
        rows.append((say("Overlap with the reference"), [percent_cell(verdict.overlap)]))
    return EvidenceTable(
        rows, (say("lower"), say("upper")) if verdict.statistic.is_interval else ()
    )


def interval_plot(verdict: SummaryVerdict, *, with_scale: bool) -> Plot:
    """Return the intervals side by side. Without a scale, only the student's ends have numbers."""
    own = np.full(2, np.nan) if verdict.own is None else verdict.own
    frame = Frame(Axis.around(verdict.given, own, verdict.expected, margin=0.12), Axis(0.4, 3.6))
    ends = [round(float(end), verdict.digits) for end in verdict.given]

    def bracket(interval: Floats, row: int) -> str:
        caps = frame.segments(interval, row - 0.3, interval, row + 0.3)
        return frame.line(interval, [row, row]) + caps

    return Plot(
        say("The intervals side by side"),
        None,
        frame,
        (
            PlotMark("yours-bar", frame.line(verdict.given, [3, 3]), say("your answer")),
            PlotMark("own-bar", bracket(own, 2), say("what your draws give")),
            PlotMark("reference", bracket(verdict.expected, 1), say("reference")),
        ),
        x_ticks=None if with_scale else tuple(x for x in ends if frame.x.low < x < frame.x.high),
        y_ticks=False,
        shape="strip",
    )


def judgement_of_summary(verdict: SummaryVerdict, reading: tuple[Message, ...] = ()) -> Judgement:
    """Return the verdict in words. `reading` says how the numbers were taken from the answer."""
    return Judgement(
        verdict.status,
        tuple(_findings(verdict)),
        mistake_id=verdict.mistake,
        hint=None if verdict.follows_through else generic_hint(verdict.mistake),
        reference=say(
            "The exact value is {value}.", value=_value(verdict.expected, verdict.digits)
        ),
        reading=reading,
        evidence=SummaryEvidence(verdict),
        follows_through=verdict.follows_through,
    )


def _findings(verdict: SummaryVerdict) -> Iterator[Message]:
    if not np.isfinite(verdict.given).all():
        yield say("This holds NaN or an infinity, where a number is needed.")
        return
    given = _value(verdict.given, verdict.digits)
    if verdict.status == "pass" and verdict.source == "exact":
        yield say("Your answer, {given}, agrees with the exact value.", given=given)
    elif verdict.status == "pass":
        yield say(
            "Your answer, {given}, agrees with your draws, and with the posterior within their "
            "Monte Carlo error.",
            given=given,
        )
    elif verdict.status == "inconclusive":
        yield say(
            "Your answer, {given}, agrees with your draws, but those are inconclusive. Settle "
            "the draws, and compute it again.",
            given=given,
        )
    else:
        yield _failure(verdict, given)
    if verdict.overlap is not None and verdict.source != "exact":
        yield say("Its overlap with the exact interval is {share:.0%}.", share=verdict.overlap)


def _failure(verdict: SummaryVerdict, given: Message) -> Message:
    if verdict.follows_through:
        return say(
            "Your answer, {given}, is rightly computed from your draws, but they do not follow "
            "the posterior.",
            given=given,
        )
    if verdict.instead:
        return say(
            "Your answer, {given}, is {found}; the question asks for {asked}.",
            given=given,
            found=_name(verdict.instead),
            asked=_name(verdict.statistic),
        )
    if verdict.own is None and not verdict.mistake:
        # The same words whether or not the value is right, which would give it away.
        return say(
            "Your answer, {given}, cannot be confirmed: it needs the draws that it summarises, "
            "and there are no usable ones.",
            given=given,
        )
    if verdict.mistake == "burn-in-left-in":
        return say(
            "Your answer, {given}, was computed from the whole chain, and its burn-in sways it.",
            given=given,
        )
    if verdict.source == "draws":
        return say(
            "Your answer, {given}, agrees with your draws, but is further from the posterior's "
            "value than their Monte Carlo error allows.",
            given=given,
        )
    if verdict.own is None or verdict.mistake:
        return say(
            "Your answer, {given}, is not {asked} of the posterior.",
            given=given,
            asked=_name(verdict.statistic),
        )
    return say(
        "Your answer, {given}, is neither the exact value nor {asked} of your draws.",
        given=given,
        asked=_name(verdict.statistic),
    )


def _name(statistic: Statistic) -> Message:
    percent = round(100 * statistic.level, 6)
    return {
        "mean": say("the mean"),
        "median": say("the median"),
        "mode": say("the mode"),
        "probability": say("the stated probability"),
        "interval": say("the central {percent:g}% interval", percent=percent),
        "hpd": say("the {percent:g}% highest-density interval", percent=percent),
    }[statistic.kind]


def _value(numbers: Floats, digits: int) -> Message:
    if len(numbers) == 1:
        return say("{value:.{digits}f}", value=float(numbers[0]), digits=digits)
    low, high = map(float, numbers)
    return say("{low:.{digits}f} to {high:.{digits}f}", low=low, high=high, digits=digits)
