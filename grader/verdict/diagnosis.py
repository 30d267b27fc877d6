"""Naming what went wrong: a cause if the draws pass once it is allowed for, else a symptom."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message, say
from grader.verdict import tuning
from grader.verdict.ess import r_hat
from grader.verdict.results import ParameterEvidence
from grader.verdict.rule import Comparison
from grader.verdict.tally import Tally
from grader.verdict.target import Margin, TargetTable

MistakenTargets = Mapping[str, Callable[[], TargetTable]]

_SUSPECT = 3.5  # standard errors: an inconclusive answer this far off may have its cause named
_MENDS: list[tuple[str, Callable[[Floats], Floats]]] = [
    ("percent-for-fraction", lambda x: x / 100),
    ("log-scale", lambda x: np.exp(np.clip(x, -300, 300))),
    ("log-scale", lambda x: np.exp(np.clip(x, -300, 300) / 2)),  # of a variance
    ("log-scale", lambda x: 10 ** np.clip(x, -100, 100)),
]


@dataclass(frozen=True)
class Diagnosis:
    mistake: str | None
    notes: tuple[Message, ...] = ()


def diagnose(
    comparison: Comparison, settled: Comparison | None, mistakes: MistakenTargets
) -> Diagnosis:
    """Return what went wrong. `settled` is the comparison without any opening transient."""
    if comparison.defect and comparison.defect.mistake == "stuck":
        return Diagnosis(comparison.defect.mistake, (comparison.defect.note,))
    if settled and (
        settled.passes or (settled.status != "fail" and settled.ess > 2 * comparison.ess)
    ):
        note = say(
            "The start of the chain lies far from the rest. Drop about {draws:,} more draws from "
            "the start of each chain.",
            draws=settled.burn_in - comparison.burn_in,
        )
        return Diagnosis("burn-in-left-in", (note,))
    if cause := _cause(comparison, mistakes):
        return Diagnosis(cause)
    if comparison.defect:
        return Diagnosis(comparison.defect.mistake, (comparison.defect.note,))
    mistake, notes = _symptom(comparison) if comparison.status == "fail" else (None, ())
    return Diagnosis(mistake, notes + _disagreement(comparison))


def _cause(comparison: Comparison, mistakes: MistakenTargets) -> str | None:
    if comparison.status != "fail" and comparison.ruling.misfit < _SUSPECT:
        return None
    if listed := _best_listed(comparison, mistakes):
        return listed
    if tuning.keeps_only_moves(comparison):
        return "only-accepted-moves"
    return next(
        (name for name, mend in _repairs(comparison) if comparison.mended(mend).passes), None
    )


def transient(comparison: Comparison) -> int:
    """Return how many draws to drop so that no chain starts far outside where it later stays."""
    needed = 0
    later = np.concatenate([chain[len(chain) // 2 :] for chain in comparison.chains])
    if len(later) < 50:
        return 0
    low, inner_low, inner_high, high = np.quantile(later, [0.001, 0.25, 0.75, 0.999], axis=0)
    room = (inner_high - inner_low) / 2
    for chain in comparison.chains:
        for i in np.flatnonzero((chain[0] < low - room) | (chain[0] > high + room)):
            arrived = (inner_low[i] <= chain[:, i]) & (chain[:, i] <= inner_high[i])
            needed = max(needed, int(np.argmax(arrived)))
    # A few draws sway nothing, and more than half leaves no chain to speak of.
    longest = max(map(len, comparison.chains))
    return needed if max(3, longest / 1000) < needed <= longest / 2 else 0


def _best_listed(comparison: Comparison, mistakes: MistakenTargets) -> str | None:
    fits = {}
    for mistake, build in mistakes.items():
        other = comparison.against(build())
        if other.passes and (
            comparison.status == "fail" or other.ruling.misfit < comparison.ruling.misfit - 1
        ):
            fits[mistake] = other.ruling.misfit
    return min(reversed(fits), key=fits.__getitem__, default=None)


def _repairs(comparison: Comparison) -> Iterator[tuple[str, Callable[[Floats], Floats]]]:
    """Yield each change of scale or column order that brings the quartiles near the target's."""
    levels = [0.25, 0.5, 0.75]
    tallies = [column.tally for column in comparison.measures.columns]
    quartiles = [tally.values[tally.positions(levels)] for tally in tallies]
    margins = comparison.target.margins

    def gap(x: Floats, parameter: int) -> float:
        margin = margins[parameter]
        return float(np.maximum(margin.below(x) - levels, levels - margin.cdf(x)).max())

    columns = range(len(margins))
    wrong = [i for i in columns if gap(quartiles[i], i) > 0.08]
    order = list(columns)
    free = list(wrong)
    for parameter in wrong:
        order[parameter] = min(free, key=lambda i: gap(quartiles[i], parameter))
        free.remove(order[parameter])
    if wrong and all(gap(quartiles[order[i]], i) <= 0.08 for i in wrong):
        yield "columns-swapped", lambda chain: chain[:, order]
    for mistake, mend in _MENDS:
        if wrong and all(gap(mend(quartiles[i]), i) <= 0.08 for i in wrong):
            yield mistake, partial(_in_columns, mend, wrong)


def _in_columns(mend: Callable[[Floats], Floats], columns: list[int], chain: Floats) -> Floats:
    mended = chain.copy()
    mended[:, columns] = mend(chain[:, columns])
    return mended


def _symptom(comparison: Comparison) -> tuple[str | None, tuple[Message, ...]]:
    parameters = comparison.ruling.parameters
    failed = [i for i, parameter in enumerate(parameters) if parameter.status == "fail"]
    if not failed:
        # Margins that are off by too little to fail alone also move the joint features.
        plain = all(parameter.distance < parameter.threshold / 1.5 for parameter in parameters)
        return "wrong-dependence" if plain else None, ()
    worst = max(failed, key=lambda i: parameters[i].distance)
    evidence, margin = parameters[worst], comparison.target.margins[worst]
    tally = comparison.measures.columns[worst].tally
    if _misses_a_mode(tally, margin):
        return "missed-mode", ()
    return _location_and_spread(evidence, tally, margin)


def _disagreement(comparison: Comparison) -> tuple[Message, ...]:
    """Return a note if the chains differ far more than their own wandering explains."""
    lengths = np.array([len(chain) for chain in comparison.chains])
    if len(lengths) < 2 or lengths.min() < 50:
        return ()
    for name, column in zip(comparison.target.names, comparison.measures.columns, strict=True):
        tally = column.tally
        ranks = (np.cumsum(tally.counts) - tally.counts / 2)[tally.index]
        parts = np.split(ranks, np.cumsum(lengths)[:-1])
        if any(np.ptp(part) for part in parts) and (found := r_hat(parts)) > 1.1:
            note = say(
                "The chains disagree about `{name}`: R-hat is {r_hat:.2f}, and should be near 1.",
                name=name,
                r_hat=found,
            )
            return (note,)
    return ()


def _location_and_spread(
    evidence: ParameterEvidence, tally: Tally, margin: Margin
) -> tuple[str | None, tuple[Message, ...]]:
    """Return the symptom and notes, where moving and stretching removes most of the distance."""
    name = evidence.name
    if len(margin.knots) < 6 or evidence.spread == 0:
        return None, ()
    # The KS distance that each would cause alone, on a normal target.
    by_shift = min(0.4 * abs(evidence.shift) / max(1, evidence.spread), 1)
    by_spread = min(0.24 * abs(np.log(evidence.spread)), 0.5)
    least = max(1.2 / np.sqrt(evidence.ess), 0.02, max(by_shift, by_spread) / 3)
    notes = []
    if by_shift > least and evidence.shift > 0:
        notes.append(say("On the whole, `{name}` comes out too high.", name=name))
    elif by_shift > least:
        notes.append(say("On the whole, `{name}` comes out too low.", name=name))
    if by_spread > least and evidence.spread > 1:
        notes.append(say("The spread of `{name}` is too wide.", name=name))
    elif by_spread > least:
        notes.append(say("The spread of `{name}` is too narrow.", name=name))

    median = margin.ppf(0.5)
    moved = median + (tally.values - median - evidence.shift * margin.scale) / evidence.spread
    reached = (np.cumsum(tally.counts) - tally.counts / 2) / tally.size
    left = np.maximum(margin.below(moved) - reached, reached - margin.cdf(moved)).max()
    if not notes or left > max(evidence.distance / 2, 1.3 / np.sqrt(evidence.ess)):
        return None, tuple(notes)
    if by_shift > by_spread:
        return "shifted", tuple(notes)
    return "too-wide" if evidence.spread > 1 else "too-narrow", tuple(notes)


def _misses_a_mode(tally: Tally, margin: Margin) -> bool:
    """Return whether the draws all but avoid a part that deep valleys cut from the target."""
    if margin.discrete:
        return False
    levels = np.linspace(0.01, 0.99, 50)
    widths = np.diff(margin.ppf(levels))
    narrowest = np.maximum(np.minimum.accumulate(widths), np.minimum.accumulate(widths[::-1])[::-1])
    deep = np.flatnonzero(widths > 3 * narrowest)
    if not len(deep):
        return False
    valleys = np.split(deep, np.flatnonzero(np.diff(deep) > 1) + 1)
    cuts = np.array([0, *(levels[v[np.argmax(widths[v])]] + 0.01 for v in valleys), 1])
    shares = np.histogram(tally.high.clip(0, 1), cuts, weights=tally.counts)[0] / tally.size
    inside = 0.001 < tally.high[tally.positions([0.5])[0]] < 0.999
    return bool(inside and (shares < 0.15 * np.diff(cuts)).any())
