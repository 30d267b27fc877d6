"""Everything that the rule needs to know of some draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.arrays import Floats
from grader.verdict import order
from grader.verdict.dependence import Joint, joint_features
from grader.verdict.ess import Averages, average, lag_one
from grader.verdict.tally import Tally, standard_features, tally
from grader.verdict.target import Margin, TargetTable

_MOST_UNSEEN = 3.0


@dataclass(frozen=True, eq=False)
class Column:
    """One parameter's draws."""

    tally: Tally
    averages: Averages
    ess: float
    """Of the slowest feature, or of the ranks."""
    lag_one: float
    """The correlation of successive ranks."""
    unseen: float
    """By how much the effective size may be overstated because a tail has not been visited."""


@dataclass(frozen=True, eq=False)
class Measures:
    size: int
    columns: tuple[Column, ...]
    joint: Joint | None
    caps: order.EssCaps
    in_sequence: bool
    """The draws show autocorrelation, from which their effective size was estimated."""


def measure(
    chains: Sequence[Floats], target: TargetTable, *, independent: bool = False
) -> Measures:
    """Return the measures of finite chains, laid end to end. There must be one draw at least."""
    draws = np.concatenate(chains)
    size, count = draws.shape
    tallies = [tally(x, margin) for x, margin in zip(draws.T, target.margins, strict=True)]
    columns = [_column(*pair) for pair in zip(tallies, target.margins, strict=True)]
    joint = None
    if count > 1 and size > 1:
        grids = tuple((t.grid, t.values[len(t.values) // 2] if t.grid else 0.0) for t in tallies)
        joint = joint_features(draws, target, grids)

    was_sorted = any(map(order.is_sorted, tallies))
    noise = 3.5 / np.sqrt(size)
    in_sequence = not (independent or was_sorted) and any(
        abs(column.lag_one) > noise or column.ess < size / 2 or order.has_runs(column.tally)
        for column in columns
    )
    if in_sequence:
        caps = _least([order.caps_in_sequence(t) for t in tallies])
    elif independent:
        caps = _least([order.caps_as_independent(t) for t in tallies])
    else:
        pairs = zip(tallies, target.margins, strict=True)
        caps = _least([order.caps_without_sequence(t, count, m.ess) for t, m in pairs])
    if was_sorted and not independent:
        caps = order.EssCaps("sorted", min(size, order.UNKNOWN_ESS), order.UNKNOWN_ESS)
    if independent or was_sorted:
        columns = [
            replace(column, averages=_full(column.averages, size), ess=size, lag_one=0, unseen=1)
            for column in columns
        ]
        joint = joint and replace(joint, averages=_full(joint.averages, size))
    return Measures(size, tuple(columns), joint, caps, in_sequence)


def _column(tally: Tally, margin: Margin) -> Column:
    # Ranks show how a chain mixes even where it is so far off that its features never change.
    ranks = (np.cumsum(tally.counts) - tally.counts / 2) / tally.size
    by_value = np.vstack([standard_features(tally.low, tally.high, margin), ranks])
    rows = by_value.take(tally.index, axis=1)
    found = average(rows)
    averages = Averages(found.mean[:3], found.variance[:3], found.ess[:3])
    ess = float(found.ess.min())
    unseen = min(_unseen(tally, margin), tally.size / ess)
    return Column(tally, averages, ess, lag_one(rows[3]), unseen)


def _unseen(tally: Tally, margin: Margin) -> float:
    """Return by how much a chain that has not found a long tail may overstate its ESS.

    One that has yet to find a long tail measures its time on the part that it knows.
    """
    points = margin.ppf(np.linspace(0.005, 0.995, 199))
    own = np.clip(tally.values, points[0], points[-1])
    own = own - own @ tally.counts / tally.size
    variance = (own * own) @ tally.counts / tally.size
    with np.errstate(over="ignore"):
        return float(np.clip(points.var() / variance, 1, _MOST_UNSEEN)) if variance > 0 else 1.0


def _full(averages: Averages, size: int) -> Averages:
    return replace(averages, ess=np.full(len(averages.ess), float(size)))


def _least(each: list[order.EssCaps]) -> order.EssCaps:
    return replace(
        min(each, key=lambda caps: caps.to_pass),
        to_fail=min(caps.to_fail for caps in each),
        suspect=any(caps.suspect for caps in each),
        copies=min(caps.copies for caps in each),
    )
