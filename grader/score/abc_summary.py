"""The student's own ABC summary, which cannot leave the kernel and is known only by probing."""

from functools import partial

import numpy as np

from grader.answers.values import Function
from grader.arrays import Floats
from grader.assignment.key import AbcTrials, Key
from grader.execute.job import Probe
from grader.verdict import TargetTable, weighted_target

FEWEST_ACCEPTED = 30


def summary_probe(key: Key, name: str) -> Probe:
    """A few data sets to recognise the summary by, and many more only if that fails."""
    follow_up = partial(_follow_up, key, name)
    return Probe(key.abc_trials(name).sets, whole_rows=True, follow_up=follow_up)


def _follow_up(key: Key, name: str, summary: Function) -> Floats | None:
    trials = key.abc_trials(name)
    needed = is_usable(summary, trials) and not recognise(summary, trials)
    return key.abc_simulations(name).sets if needed else None


def is_usable(summary: Function, trials: AbcTrials) -> bool:
    """It gave one finite number for each trial data set."""
    given = summary.values[: len(trials.sets)]
    return given.shape == (len(trials.sets), 1) and bool(np.isfinite(given).all())


def recognise(summary: Function, trials: AbcTrials) -> tuple[str, float] | None:
    """The named summary of which this usable one is a linear function, and its slope."""
    given = summary.values[: len(trials.sets), 0]
    moved = given - given[0]
    matches = []
    for name, values in trials.summaries.items():
        known = values - values[0]
        slope = float(moved @ known / (known @ known))
        if slope and np.allclose(moved, slope * known, rtol=1e-6, atol=1e-9 * np.abs(given).max()):
            matches.append((name, abs(slope)))
    return min(matches, key=lambda match: abs(np.log(match[1])), default=None)


def simulated_target(
    summary: Function, tolerance: float, key: Key, name: str, parameters: tuple[str, ...]
) -> TargetTable | None:
    """The ABC posterior from the simulations that were probed; None if too few are accepted."""
    simulations = key.abc_simulations(name)
    simulated = summary.values[len(key.abc_trials(name).sets) :, 0][: len(simulations.sets)]
    with np.errstate(invalid="ignore"):
        accepted = np.flatnonzero(np.abs(simulated - summary.values[0, 0]) < tolerance)
    if len(accepted) < FEWEST_ACCEPTED:
        return None
    return weighted_target(
        simulations.parameter[accepted], simulations.weights[accepted], parameters
    )
