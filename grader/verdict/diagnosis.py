"""Naming what went wrong. A cause is named only if the draws pass once it is allowed for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from grader.answers.values import Floats
from grader.i18n import Message, say
from grader.verdict import description, tuning
from grader.verdict.target import Target
from grader.verdict.trial import Trial

Mistakes = Mapping[str, Callable[[], Target]]

_SUSPECT = 3.5  # standard errors: an inconclusive answer this far off may have its cause named
_MENDS: list[tuple[str, Callable[[Floats], Floats]]] = [
    ("percent-for-fraction", lambda x: x / 100),
    ("log-scale", lambda x: np.exp(np.clip(x, -300, 300))),
    ("log-scale", lambda x: np.exp(np.clip(x, -300, 300) / 2)),  # of a variance
    ("log-scale", lambda x: 10 ** np.clip(x, -100, 100)),
]


@dataclass(frozen=True)
class Finding:
    mistake: str | None
    notes: tuple[Message, ...] = ()


def diagnose(trial: Trial, settled: Trial | None, mistakes: Mistakes) -> Finding:
    """`settled` is the trial without the chains' opening transient, if they have one."""
    if trial.defect and trial.defect.mistake == "stuck":
        return Finding(trial.defect.mistake, (trial.defect.note,))
    if settled and (settled.passes or (settled.status != "fail" and settled.ess > 2 * trial.ess)):
        note = say(
            "The start of the chain lies far from the rest. Drop about {draws:,} more draws from "
            "the start of each chain.",
            draws=settled.burn_in - trial.burn_in,
        )
        return Finding("burn-in-left-in", (note,))
    if cause := _cause(trial, mistakes):
        return Finding(cause)
    if trial.defect:
        return Finding(trial.defect.mistake, (trial.defect.note,))
    mistake, notes = description.describe(trial) if trial.status == "fail" else (None, ())
    return Finding(mistake, notes + description.disagreement(trial))


def _cause(trial: Trial, mistakes: Mistakes) -> str | None:
    if trial.status != "fail" and trial.ruling.misfit < _SUSPECT:
        return None
    if listed := _best_listed(trial, mistakes):
        return listed
    if tuning.keeps_only_moves(trial):
        return "only-accepted-moves"
    return next((name for name, mend in _repairs(trial) if trial.mended(mend).passes), None)


def transient(trial: Trial) -> int:
    """How many draws to drop so that no chain starts far outside where it later stays."""
    needed = 0
    later = np.concatenate([chain[len(chain) // 2 :] for chain in trial.chains])
    if len(later) < 50:
        return 0
    low, inner_low, inner_high, high = np.quantile(later, [0.001, 0.25, 0.75, 0.999], axis=0)
    room = (inner_high - inner_low) / 2
    for chain in trial.chains:
        for i in np.flatnonzero((chain[0] < low - room) | (chain[0] > high + room)):
            arrived = (inner_low[i] <= chain[:, i]) & (chain[:, i] <= inner_high[i])
            needed = max(needed, int(np.argmax(arrived)))
    # A few draws sway nothing, and more than half leaves no chain to speak of.
    longest = max(map(len, trial.chains))
    return needed if max(3, longest / 1000) < needed <= longest / 2 else 0


def _best_listed(trial: Trial, mistakes: Mistakes) -> str | None:
    fits = {}
    for mistake, build in mistakes.items():
        other = trial.against(build())
        if other.passes and (
            trial.status == "fail" or other.ruling.misfit < trial.ruling.misfit - 1
        ):
            fits[mistake] = other.ruling.misfit
    return min(reversed(fits), key=fits.__getitem__, default=None)


def _repairs(trial: Trial) -> Iterator[tuple[str, Callable[[Floats], Floats]]]:
    """Changes of scale or of column order that bring the draws' quartiles near the target's."""
    levels = [0.25, 0.5, 0.75]
    tallies = [column.tally for column in trial.measures.columns]
    quartiles = [tally.values[tally.positions(levels)] for tally in tallies]
    margins = trial.target.margins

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
