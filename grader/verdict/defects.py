"""Faults that fail a chain whatever the tests say: NaN, impossible values, and standing still."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message, say
from grader.verdict.measure import Column, Measures
from grader.verdict.order import distinct_draws
from grader.verdict.target import TargetTable

_TOLERATED_OUTSIDE = 0.001
_LONG_ENOUGH = 200  # draws, to say where a chain does not go


@dataclass(frozen=True)
class Defect:
    mistake: str
    note: Message
    parameter: int


def not_finite(chains: Sequence[Floats], target: TargetTable) -> Defect | None:
    count = sum(np.count_nonzero(~np.isfinite(chain).all(axis=1)) for chain in chains)
    if not count:
        return None
    which = next(i for i, chain in enumerate(chains) if not np.isfinite(chain).all())
    row, column = np.argwhere(~np.isfinite(chains[which]))[0]
    note = say(
        "Draws that are NaN or infinite: {count:,} of {size:,}. The first is draw {draw:,} of "
        "chain {chain}, in `{name}`.",
        count=int(count),
        size=sum(map(len, chains)),
        draw=int(row) + 1,
        chain=which + 1,
        name=target.names[column],
    )
    return Defect("nan-in-chain", note, int(column))


def find(
    chains: Sequence[Floats], measures: Measures, target: TargetTable, independent: bool
) -> Defect | None:
    """Return the first defect of finite draws, if they have one."""
    return (
        _stuck(chains, measures, target, independent)
        or _outside_support(chains, measures, target, independent)
        or _astray(measures, target)
    )


def _stuck(
    chains: Sequence[Floats], measures: Measures, target: TargetTable, independent: bool
) -> Defect | None:
    for i, (name, column) in enumerate(zip(target.names, measures.columns, strict=True)):
        tally = column.tally
        if _has_few_values(column) and tally.moves > max(50, tally.size / 20) and not independent:
            note = say(
                "`{name}` is continuous, but nearly all its draws fall on a few values.", name=name
            )
            return Defect("coarse-draws", note, i)
        if _has_few_values(column):
            note = say(
                "The chain is stuck. Distinct values of `{name}` in {size:,} draws: {count:,}.",
                name=name,
                size=tally.size,
                count=len(tally.values),
            )
        elif not independent and (frozen := _frozen_draws(chains, i, column)):
            note = say(
                "The chain is stuck: `{name}` stops moving for good, and {share:.0%} of the draws "
                "come after that.",
                name=name,
                share=frozen / tally.size,
            )
        elif _creeps(column, target.margins[i].scale):
            note = say(
                "The chain is stuck: `{name}` hardly moves, and reaches almost none of the "
                "posterior.",
                name=name,
            )
        else:
            continue
        return Defect("stuck", note, i)
    return None


def _outside_support(
    chains: Sequence[Floats], measures: Measures, target: TargetTable, independent: bool
) -> Defect | None:
    starts = np.cumsum([len(chain) for chain in chains])[:-1]
    for i, (name, column) in enumerate(zip(target.names, measures.columns, strict=True)):
        tally = column.tally
        if not tally.impossible.any():
            continue
        parts = np.split(tally.impossible[tally.index], starts)
        # A chain may start at an impossible point, and stay until its first move.
        count = sum(
            np.count_nonzero(part[0 if independent else np.argmin(part) :]) for part in parts
        )
        if count > max(2, _TOLERATED_OUTSIDE * tally.size):
            note = say(
                "{count:,} of the {size:,} draws of `{name}` have values that it cannot take, "
                "such as {value:.4g}.",
                count=int(count),
                size=tally.size,
                name=name,
                value=float(tally.values[np.argmax(tally.counts * tally.impossible)]),
            )
            return Defect("outside-support", note, i)
    return None


def _astray(measures: Measures, target: TargetTable) -> Defect | None:
    """Return the defect of a chain that drifts far off, whose ESS is too small for any test."""
    for i, (name, column) in enumerate(zip(target.names, measures.columns, strict=True)):
        tally = column.tally
        if column.ess > 100 or tally.size < _LONG_ENOUGH:
            continue
        remote = (tally.high < 1e-4) | (tally.low > 1 - 1e-4)
        if remote[tally.index[tally.size // 2 :]].mean() > 0.75:
            note = say("The chain wanders where the posterior of `{name}` has no mass.", name=name)
            return Defect("not-converged", note, i)
    return None


def _has_few_values(column: Column) -> bool:
    tally = column.tally
    if len(tally.values) == 1:
        chance = float(tally.high[0] - tally.low[0]) ** tally.size
        return tally.size >= 10 and chance < 1e-9
    worth = distinct_draws(tally)
    return (tally.size >= 100 and worth < 6) or (worth < 15 and worth < 0.002 * tally.size)


def _frozen_draws(chains: Sequence[Floats], parameter: int, column: Column) -> int:
    """Return how many draws lie in final runs far longer than the others, if many do."""
    runs = 1 + column.tally.moves
    least = max(100, 100 * column.tally.size / runs)
    frozen = 0
    for chain in chains:
        x = chain[::-1, parameter]
        length = int(np.argmax(x != x[0])) or len(x)
        frozen += length if length >= least else 0
    return frozen if frozen >= 0.2 * column.tally.size else 0


def _creeps(column: Column, scale: float) -> bool:
    tally = column.tally
    first, last = tally.positions([0.05, 0.95])
    if tally.size < _LONG_ENOUGH or tally.high[last] - tally.low[first] > 0.15:
        return False
    width = (tally.values[last] - tally.values[first]) / scale
    return bool(width < 0.003 or (width < 0.5 and column.ess < 20))
