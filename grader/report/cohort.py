"""Everyone's draws on the class page: what is kept of each submission, and the pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from grader.assignment.assignment import Assignment
from grader.i18n import Message, say
from grader.plots.canvas import Axis, Frame, Plot, PlotMark, from_zero
from grader.plots.shapes import Curve, histogram, ordered_draws, reference_curve
from grader.records import Graded
from grader.report.identical_draws import Signature, signature
from grader.report.labels import STATUSES
from grader.verdict import Verdict
from grader.verdict.results import Outcome

_BINS = 20
_MOST_PARAMETERS = 6
_MOST_REFERENCES = 3
_BACK_TO_FRONT = ("pass", "inconclusive", "fail")


@dataclass(frozen=True, eq=False)
class Densities:
    """One student's draws of one parameter, and the reference by which they were judged."""

    draws: Curve
    reference: Curve
    median: float
    scale: float
    """With `median`, the reference's."""


def densities_of(verdict: Verdict) -> dict[str, Densities]:
    found = {}
    for index, name in enumerate(verdict.target.names[:_MOST_PARAMETERS]):
        margin, ordered = verdict.target.margins[index], ordered_draws(verdict, index)
        if not ordered.size:
            continue
        bars = histogram(ordered, margin, _BINS)
        middles = (bars.edges[1:] + bars.edges[:-1]) / 2
        draws = Curve(np.r_[bars.edges[0], middles, bars.edges[-1]], np.r_[0, bars.heights, 0])
        median = float(margin.ppf(0.5))
        found[name] = Densities(draws, reference_curve(margin), median, margin.scale or 1.0)
    return found


@dataclass(frozen=True)
class StudentDensity:
    student: str
    status: Outcome
    densities: Densities


@np.errstate(all="ignore")
def overlay(question: str, parameter: str, entries: Sequence[StudentDensity]) -> Plot:
    """Return everyone's draws in one plot. Where targets differ, each is scaled by its own."""
    targets = {(e.densities.median, e.densities.scale): e.densities for e in entries}
    shared = len(targets) == 1

    def placed(curve: Curve, of: Densities) -> Curve:
        return curve if shared else Curve((curve.x - of.median) / of.scale, curve.y * of.scale)

    references = [placed(s.reference, s) for s in list(targets.values())[:_MOST_REFERENCES]]
    entries = sorted(entries, key=lambda entry: _BACK_TO_FRONT.index(entry.status))
    curves = [placed(entry.densities.draws, entry.densities) for entry in entries]
    frame = _frame(references, curves)
    marks = [
        PlotMark(
            entry.status, frame.line(curve.x, curve.y), STATUSES[entry.status].word, entry.student
        )
        for entry, curve in zip(entries, curves, strict=True)
    ]
    marks += [PlotMark("shared", frame.line(c.x, c.y), say("Reference")) for c in references]
    beyond = sum(c.x[-1] < frame.x.low or c.x[0] > frame.x.high for c in curves)
    return Plot(
        say("`{parameter}` in `{question}`", question=question, parameter=parameter),
        _caption(len(entries), int(beyond), shared),
        frame,
        tuple(marks),
        x_label=parameter if shared else say("standard deviations from the reference's median"),
        y_ticks=False,
        shape="square",
    )


def _frame(references: list[Curve], curves: list[Curve]) -> Frame:
    """Return the reference's frame, widened for wrong chains only as far as stays legible."""
    core = Axis.around(*(reference.x for reference in references), margin=0)
    room = 0.6 * (core.high - core.low)
    ends = np.array([(curve.x[0], curve.x[-1]) for curve in curves])
    peak = max(reference.y.max() for reference in references)
    tallest = max(curve.y.max() for curve in curves)
    return Frame(
        Axis.around(
            [core.low, core.high], ends.clip(core.low - room, core.high + room), margin=0.02
        ),
        from_zero(float(np.clip(tallest, peak, 1.8 * peak))),
    )


def _caption(count: int, beyond: int, shared: bool) -> Message:
    caption = say("Answers: {count:,}.", count=count)
    if beyond:
        caption = say("Answers: {count:,}. Off the scale: {beyond:,}.", count=count, beyond=beyond)
    if shared:
        return caption
    scaling = say("References differ, so each answer is scaled by its own.")
    return say("{first} {rest}", first=caption, rest=scaling)


@dataclass(frozen=True)
class DrawsOutline:
    draws: dict[str, dict[str, Densities]] = field(default_factory=dict)
    """By question and parameter."""
    signature: Signature | None = None


def outline_of(graded: Graded, assignment: Assignment) -> DrawsOutline:
    if graded.notebook is None:
        return DrawsOutline()
    verdicts = {
        name: verdict
        for name, judgement in graded.judgements.items()
        if (verdict := judgement.draws) is not None and verdict.chains
    }
    with np.errstate(all="ignore"):
        draws = {name: densities_of(verdict) for name, verdict in verdicts.items()}
    chains = {name: verdict.given[-1] for name, verdict in verdicts.items()}
    setup = assignment.setup_code(graded.notebook.language)
    return DrawsOutline(draws, signature(chains, graded.notebook, setup))
