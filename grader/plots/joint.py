"""Two parameters together: the student's draws over the reference's contours."""

from functools import lru_cache

import numpy as np

from grader.arrays import Floats
from grader.i18n import say
from grader.plots.canvas import Axis, Frame, Plot, PlotMark
from grader.plots.shapes import bulk
from grader.verdict import TargetTable, Verdict

MASSES = (0.5, 0.95)
_DOTS = 500
_CELLS = 48
_REACH = 4.5
_BLUR = 0.22
"""This and `_REACH` are in standard deviations."""


def joint_plot(verdict: Verdict) -> Plot:
    pair = verdict.dependence.pair if verdict.dependence else (0, 1)
    across, up = (verdict.target.names[index] for index in pair)
    stride = 1 + verdict.size // _DOTS
    dots = np.concatenate([chain[::stride, list(pair)] for chain in verdict.chains])[: 2 * _DOTS]
    lines = contours(verdict.target, pair)
    x, y = (
        Axis.around(bulk(np.sort(dots[:, axis])), *(line[:, axis] for line in lines))
        for axis in (0, 1)
    )
    frame = Frame(x, y)
    outlines = "".join(frame.line(*line.T) for line in lines)
    return Plot(
        say("`{up}` against `{across}`", up=up, across=across),
        say("Half of right draws fall inside the inner line, and 95% inside the outer one."),
        frame,
        (
            PlotMark("cloud", frame.dots(*dots.T), say("some of your draws")),
            PlotMark("reference", outlines, say("reference")),
        ),
        x_label=across,
    )


@lru_cache(maxsize=16)
def contours(target: TargetTable, pair: tuple[int, int]) -> tuple[Floats, ...]:
    """Return lines around the densest regions that hold `MASSES` of the reference draws."""
    from contourpy import contour_generator

    draws = target.draws[:, list(pair)]
    # Smoothing whitened draws keeps a narrow ridge narrow.
    limits = np.quantile(draws, [0.01, 0.99], axis=0)
    core = draws[((draws >= limits[0]) & (draws <= limits[1])).all(axis=1)]
    centre, scale = core.mean(axis=0), np.where(np.ptp(core, axis=0) > 0, core.std(axis=0), 1)
    scaled = (core - centre) / scale
    root = np.linalg.cholesky(scaled.T @ scaled / len(core) + 1e-12 * np.eye(2)).T * scale
    edges = np.linspace(-_REACH, _REACH, _CELLS + 1)
    white = (draws - centre) @ np.linalg.inv(root)
    counts = np.histogram2d(white[:, 1], white[:, 0], [edges, edges])[0]
    middles = (edges[1:] + edges[:-1]) / 2
    blur = np.exp(-0.5 * ((middles[:, None] - middles) / _BLUR) ** 2)
    density = blur @ counts @ blur
    densest_first = np.argsort(-density, axis=None)
    held = np.cumsum(counts.ravel()[densest_first]) / len(draws)
    last_cells = densest_first[np.searchsorted(held, np.minimum(MASSES, held[-1]))]
    tracer = contour_generator(middles, middles, density)
    return tuple(
        np.asarray(line, dtype=float) @ root + centre
        for level in density.ravel()[last_cells]
        for line in tracer.lines(level)
    )
