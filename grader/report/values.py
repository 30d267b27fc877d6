"""The pictures of intervals, functions and long vectors."""

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message, say
from grader.plots.canvas import Axis, Frame, Layer, Plot
from grader.score.judgement import FunctionEvidence, NumberEvidence
from grader.verdict import SummaryVerdict

LONG_VECTOR = 12
"""More numbers than this are drawn, and fewer are listed."""
_MOST_POINTS = 400
_MOST_OUTPUTS = 4


def interval_plot(verdict: SummaryVerdict, *, with_scale: bool) -> Plot:
    """Without a scale, only the student's own ends are numbered: it must not give the answer."""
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
            Layer("yours-bar", frame.line(verdict.given, [3, 3]), say("your answer")),
            Layer("own-bar", bracket(own, 2), say("what your draws give")),
            Layer("reference", bracket(verdict.expected, 1), say("reference")),
        ),
        x_ticks=None if with_scale else tuple(x for x in ends if frame.x.low < x < frame.x.high),
        y_ticks=False,
        shape="strip",
    )


def function_plots(evidence: FunctionEvidence) -> list[Plot]:
    outputs = evidence.expected.shape[1]
    plots = []
    for output in range(min(outputs, _MOST_OUTPUTS)):
        given, expected = evidence.given[:, output], evidence.expected[:, output]
        title = say("Your function against the right one")
        if outputs > 1:
            title = say("Returned value {number} against the right one", number=output + 1)
        if len(evidence.arguments) == 1:
            plots.append(
                _along(title, evidence.arguments[0], evidence.points[:, 0], given, expected)
            )
        else:
            # No curve can be drawn over several arguments, so values stand against values.
            plots.append(_along(title, say("the right value"), expected, given, expected))
    return plots


def _along(
    title: Message, label: Message | str, x: Floats, given: Floats, expected: Floats
) -> Plot:
    order = np.argsort(x)
    frame = Frame(Axis.around(x), Axis.around(given, expected))
    return Plot(
        title,
        say("Each dot is one call. A right function puts them all on the dashed line."),
        frame,
        (
            Layer("reference", frame.line(x[order], expected[order]), say("the right function")),
            Layer("yours-dots", frame.dots(x, given), say("your function")),
        ),
        x_label=label,
    )


def vector_plot(evidence: NumberEvidence) -> Plot:
    places = np.arange(len(evidence.expected))[:: 1 + len(evidence.expected) // _MOST_POINTS]
    given, expected = evidence.given[places], evidence.expected[places]
    frame = Frame(Axis.around(places + 1, margin=0.02, whole=True), Axis.around(given, expected))
    return Plot(
        say("Your numbers against the right ones"),
        None,
        frame,
        (
            Layer("yours", frame.line(places + 1, given), say("your answer")),
            Layer("reference", frame.line(places + 1, expected), say("reference")),
        ),
        x_label=say("place in the list"),
    )
