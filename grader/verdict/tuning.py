"""What a Metropolis chain's repeats say about its proposal."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from grader.verdict import tabulate
from grader.verdict.rule import Comparison
from grader.verdict.target import TargetTable

_BEST_STEP = 2.38  # in standard deviations, divided by the root of the dimension


@dataclass(frozen=True)
class StepAdvice:
    mistake: str
    factor: float


def acceptance_rate(comparison: Comparison) -> float | None:
    """Return the share of steps that moved, or None where repeats cannot show rejections."""
    tallies = [column.tally for column in comparison.measures.columns if not column.tally.tied]
    if not tallies or not comparison.measures.in_sequence or comparison.size < 2:
        return None
    rate = min(tally.moves for tally in tallies) / (comparison.size - 1)
    return float(rate) if rate < 1 else None


def advise(comparison: Comparison) -> StepAdvice | None:
    """Return a better step, where the acceptance rate and the moves' size point one way."""
    rate = acceptance_rate(comparison)
    if not rate or comparison.size < 100:
        return None
    moves = _move_sizes(comparison)
    if rate > 0.75 and max(moves) < 0.75:
        return StepAdvice("step-too-small", _BEST_STEP / np.sqrt(len(moves)) / max(moves))
    if rate < (0.15 if len(moves) == 1 else 0.08) and max(moves) > 0.7 / np.sqrt(len(moves)):
        if len(moves) == 1:
            step = 2 / np.tan(np.pi * rate / 2)
        else:  # the rate falls as a power of the step, until the dimension is high
            step = max(-2 * ndtri(rate / 2), _BEST_STEP * (0.3 / rate) ** (1 / len(moves)))
        return StepAdvice("step-too-large", float(_BEST_STEP / step))
    return None


def keeps_only_moves(comparison: Comparison) -> bool:
    """Return whether the draws pass as the accepted moves of a normal random walk on the target.

    Those follow the target's density times the chance of leaving each point. The step is the one
    that gives moves of the size seen.
    """
    margin, column = comparison.target.margins[0], comparison.measures.columns[0]
    never_repeats = len(column.tally.values) > 0.995 * comparison.size
    if len(comparison.target.margins) > 1 or margin.discrete or not never_repeats:
        return False
    if not comparison.measures.in_sequence or column.lag_one < 0.1:
        return False
    edges = margin.ppf(ndtr(np.linspace(-4, 4, 241)))
    x, mass = (edges[1:] + edges[:-1]) / 2, np.diff(margin.cdf(edges))
    widths = np.diff(edges)
    flow = np.minimum(np.outer(mass, widths), np.outer(widths, mass))
    gaps = np.abs(x[:, None] - x) / margin.scale
    seen = (
        np.mean(np.abs(np.concatenate([np.diff(c[:, 0]) for c in comparison.chains])))
        / margin.scale
    )
    flows = (flow * np.exp(-((gaps / step) ** 2) / 2) for step in np.geomspace(0.3, 20, 20))
    best = min(flows, key=lambda moves: abs(np.sum(moves * gaps) / moves.sum() - seen))
    leaving = best.sum(axis=1) / best.sum()
    moves = tabulate.from_cells(edges, leaving)
    return comparison.against(TargetTable(comparison.target.names, (moves,))).passes


def _move_sizes(comparison: Comparison) -> list[float]:
    """Return each parameter's typical move, in the target's standard deviations."""
    steps = np.concatenate([np.diff(chain, axis=0) for chain in comparison.chains])
    moved = np.maximum(np.count_nonzero(steps, axis=0), 1)
    scales = [margin.scale or 1.0 for margin in comparison.target.margins]
    return [max(float(size), 1e-12) for size in np.sqrt((steps**2).sum(axis=0) / moved) / scales]
