"""The pictures of a chain: over the reference, as a trace, and as a difference of CDFs."""

from dataclasses import replace

import numpy as np

from grader.arrays import Floats
from grader.i18n import say
from grader.plots.canvas import Axis, Frame, Plot, PlotMark, from_zero
from grader.plots.joint import joint_plot
from grader.plots.shapes import bulk, histogram, ordered_draws, reference_curve, rounding_step
from grader.verdict import Margin, ParameterEvidence, Verdict

MOST_PARAMETERS = 4
"""Of a larger model, those furthest from the reference are drawn."""
_MOST_CHAINS = 4
_TRACE_COLUMNS = 300
_ECDF_POINTS = 120
_TALLEST = 8
"""How many times taller than the other a histogram or a reference may be before it is cut off."""


def draws_plots(verdict: Verdict, *, with_reference: bool) -> list[Plot]:
    worst_first = sorted(
        range(len(verdict.target.names)), key=lambda index: _trouble(verdict, index), reverse=True
    )
    shown = sorted(worst_first[:MOST_PARAMETERS])
    plots = []
    if with_reference:
        ordered = {index: ordered_draws(verdict, index) for index in shown}
        plots += _explained_once(
            [_density(verdict, index, ordered[index]) for index in shown if ordered[index].size]
        )
        worst = worst_first[0]
        # A band that allows everything, as a stuck chain's does, would look like a pass.
        if verdict.parameters and ordered[worst].size and verdict.parameters[worst].threshold < 1:
            margin = verdict.target.margins[worst]
            plots.append(_ecdf_difference(ordered[worst], margin, verdict.parameters[worst]))
        if verdict.parameters and len(shown) > 1 and len(verdict.target.draws):
            plots.append(joint_plot(verdict))
    if verdict.order != "ignored" and verdict.size > 1:
        plots += _explained_once([_trace(verdict, index, with_reference) for index in shown])
    return plots


def _trouble(verdict: Verdict, index: int) -> tuple[bool, bool, float]:
    if not verdict.parameters:
        return False, False, 0.0
    evidence = verdict.parameters[index]
    return evidence.status == "fail", evidence.status != "pass", evidence.distance


def _explained_once(plots: list[Plot]) -> list[Plot]:
    return plots[:1] + [replace(plot, description=None) for plot in plots[1:]]


def _density(verdict: Verdict, index: int, ordered: Floats) -> Plot:
    name, margin = verdict.target.names[index], verdict.target.margins[index]
    curve = reference_curve(margin)
    view = Axis.around(curve.x, bulk(ordered), margin=0)
    ess = verdict.parameters[index].ess if verdict.parameters else len(ordered)
    bins = int(np.clip(3 * np.cbrt(np.nan_to_num(ess)), 16, 44))
    bars = histogram(ordered, margin, bins, finest=(view.high - view.low) / 120)
    lower, higher = sorted([curve.y.max(), bars.heights.max()])
    frame = Frame(
        Axis.around(curve.x, bars.edges, margin=0.03, whole=margin.discrete and _whole(margin)),
        from_zero(min(higher, _TALLEST * lower) or higher),
    )
    return Plot(
        say("Your draws of `{name}` over the reference", name=name),
        say("Right draws fill the area under the dashed line."),
        frame,
        (
            PlotMark("yours-area", frame.bars(bars.edges, bars.heights), say("your draws")),
            PlotMark("reference", frame.line(curve.x, curve.y), say("reference")),
        ),
        x_label=name,
        y_ticks=False,
    )


def _whole(margin: Margin) -> bool:
    return bool((margin.knots % 1 == 0).all())


def _ecdf_difference(ordered: Floats, margin: Margin, evidence: ParameterEvidence) -> Plot:
    """Return the plot on the reference's quantile scale, where every part gets equal room."""
    x = margin.ppf(np.linspace(0, 1, _ECDF_POINTS + 1)[1:-1])
    if not margin.discrete and (step := rounding_step(ordered)):
        # Rounded draws can only be compared halfway between their values.
        origin = ordered[len(ordered) // 2]
        x = origin + step * (np.floor((x - origin) / step) + 0.5)
    expected = margin.cdf(x)
    if margin.discrete:
        x = x + 1e-6 * np.maximum(np.abs(x), 1)  # A value saved in single precision still counts.
    gap = np.searchsorted(ordered, x, side="right") / len(ordered) - expected
    reach = min(max(1.5 * evidence.threshold, 1.1 * np.abs(gap).max(), 0.005), 1.05)
    frame = Frame(Axis(0, 1), Axis(-reach, reach))
    band = frame.box(0, 1, -evidence.threshold, evidence.threshold)
    line = frame.line(np.concatenate([[0], expected, [1]]), np.concatenate([[0], gap, [0]]))
    return Plot(
        say("Your CDF of `{name}` minus the reference's", name=evidence.name),
        say("Above the band: draws too low. Below it: too high."),
        frame,
        (
            PlotMark("band", band, say("what chance allows")),
            PlotMark("guide", frame.levels(0)),
            PlotMark("yours", line, say("difference")),
        ),
        x_label=say("quantile of the reference"),
    )


def _trace(verdict: Verdict, index: int, with_reference: bool) -> Plot:
    name = verdict.target.names[index]
    chains = [chain[:, index] for chain in verdict.given if len(chain)][:_MOST_CHAINS]
    outlines = [_envelope(chain, _TRACE_COLUMNS // min(len(chains), 2)) for chain in chains]
    limits = verdict.target.margins[index].ppf([0.025, 0.975] if with_reference else [])
    frame = Frame(
        Axis(0, max(len(chain) for chain in chains), whole=True),
        Axis.around(limits, *(values for _, values in outlines)),
    )
    left_out = frame.box(0, verdict.burn_in, frame.y.low, frame.y.high) if verdict.burn_in else ""
    label = say("your chain")
    if len(verdict.given) > 1:
        label = say("{shown} of your {count} chains", shown=len(chains), count=len(verdict.given))
    return Plot(
        say("The trace of `{name}`", name=name),
        say("A healthy chain looks like even noise, with no drift and no flat stretches."),
        frame,
        (
            *(PlotMark("trace", frame.line(*outline), label) for outline in outlines),
            PlotMark("band", left_out, say("burn-in, left out")),
            PlotMark("reference", frame.levels(*limits), say("middle 95% of the reference")),
        ),
        x_label=say("iteration"),
        shape="wide",
    )


def _envelope(chain: Floats, columns: int) -> tuple[Floats, Floats]:
    """Return the lowest and highest draw in each column of the picture: all that can show."""
    if len(chain) <= 2 * columns:
        return np.arange(len(chain), dtype=float), chain
    starts = np.arange(columns) * len(chain) // columns
    extremes = np.column_stack([np.fmin.reduceat(chain, starts), np.fmax.reduceat(chain, starts)])
    return np.repeat(starts, 2).astype(float), extremes.ravel()
