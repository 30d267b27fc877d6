"""The numbers and pictures behind a judgement, as far as they are revealed."""

from dataclasses import dataclass

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message, say
from grader.plots.canvas import Plot
from grader.plots.draws import draws_plots
from grader.report.reveal import Reveal
from grader.report.values import LONG_VECTOR, function_plots, interval_plot, vector_plot
from grader.score.judgement import Evidence, FunctionEvidence, NumberEvidence
from grader.verdict import SummaryVerdict, Verdict

EvidenceRow = tuple[Message | str, list[Message]]


@dataclass(frozen=True)
class Table:
    rows: list[EvidenceRow]
    columns: tuple[Message | str, ...] = ()


def plots(evidence: Evidence | None, reveal: Reveal) -> list[Plot]:
    with np.errstate(all="ignore"):  # An answer may hold any number at all.
        match evidence:
            case Verdict():
                return draws_plots(evidence, with_reference=reveal != "verdict")
            case _ if reveal == "verdict":
                return []
            case SummaryVerdict() if evidence.statistic.is_interval:
                return [interval_plot(evidence, with_scale=reveal == "reference")]
            case FunctionEvidence():
                return function_plots(evidence)
            case NumberEvidence() if evidence.given.size > LONG_VECTOR:
                return [vector_plot(evidence)]
    return []


def tables(evidence: Evidence | None, reveal: Reveal) -> list[Table]:
    match evidence:
        case Verdict() if evidence.parameters:
            each, whole = _by_parameter(evidence), _whole_chain(evidence, reveal)
            return [each, whole] if each.columns else [Table(each.rows + whole.rows)]
        case SummaryVerdict():
            return [_summary(evidence, reveal)]
        case NumberEvidence() if 1 < evidence.given.size <= LONG_VECTOR:
            return [_numbers(evidence, reveal)]
    return []


def _by_parameter(verdict: Verdict) -> Table:
    each = verdict.parameters
    return Table(
        [
            (say("KS distance"), [_fixed(one.distance, 3) for one in each]),
            (say("Fails above"), [_fixed(one.threshold, 3) for one in each]),
            (say("Effective sample size"), [_fixed(one.ess, 0) for one in each]),
            (say("p-value"), [_p_value(one.p_value) for one in each]),
        ],
        tuple(one.name for one in each) if len(each) > 1 else (),
    )


def _whole_chain(verdict: Verdict, reveal: Reveal) -> Table:
    rows: list[EvidenceRow] = [(say("Draws judged"), [_fixed(verdict.size, 0)])]
    if verdict.acceptance_rate is not None:
        rows.append((say("Acceptance rate"), [_percent(verdict.acceptance_rate)]))
    if dependence := verdict.dependence:
        first, second = (verdict.target.names[index] for index in dependence.pair)
        label = say("Correlation of `{first}` and `{second}`", first=first, second=second)
        rows.append((label, [_fixed(dependence.correlation, 2)]))
        if reveal == "reference":
            rows.append((say("The reference's correlation"), [_fixed(dependence.expected, 2)]))
        rows.append((say("p-value of the dependence"), [_p_value(dependence.p_value)]))
    return Table(rows)


def _summary(verdict: SummaryVerdict, reveal: Reveal) -> Table:
    def row(label: Message, values: Floats) -> EvidenceRow:
        return label, [_fixed(value, verdict.digits) for value in values.tolist()]

    rows = [row(say("Your answer"), verdict.given)]
    if reveal == "reference":
        # The summary of right draws is as good as the answer, so it is held back with it.
        if verdict.own is not None:
            rows.append(row(say("What your draws give"), verdict.own))
        rows.append(row(say("Reference"), verdict.expected))
    if verdict.error.any():
        rows.append(row(say("Monte Carlo error"), verdict.error))
    if verdict.overlap is not None:
        rows.append((say("Overlap with the reference"), [_percent(verdict.overlap)]))
    return Table(rows, (say("lower"), say("upper")) if verdict.statistic.is_interval else ())


def _numbers(evidence: NumberEvidence, reveal: Reveal) -> Table:
    shown = [(say("Your answer"), evidence.given)]
    if reveal == "reference":
        shown.append((say("Reference"), evidence.expected))
    rows: list[EvidenceRow] = [
        (label, [say("{number:.6g}", number=value) for value in values.tolist()])
        for label, values in shown
    ]
    return Table(rows, evidence.labels)


def _fixed(value: float, decimals: int) -> Message:
    if abs(value) < 1e12:
        return say("{number:z,.{decimals}f}", number=value, decimals=max(decimals, 0))
    return say("{number:.6g}", number=value)


def _percent(share: float) -> Message:
    return say("{number:.0%}", number=share)


def _p_value(p: float) -> Message:
    return say("< {number:g}", number=0.0001) if p < 0.0001 else say("{number:.2g}", number=p)
