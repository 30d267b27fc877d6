"""Saying how failed draws differ from the target, where no cause can be named."""

import numpy as np

from grader.i18n import Message, say
from grader.verdict.margin import Margin
from grader.verdict.results import ParameterEvidence
from grader.verdict.tally import Tally
from grader.verdict.trial import Trial


def describe(trial: Trial) -> tuple[str | None, tuple[Message, ...]]:
    parameters = trial.ruling.parameters
    failed = [i for i, parameter in enumerate(parameters) if parameter.status == "fail"]
    if not failed:
        # Margins that are off by too little to fail alone also move the joint features.
        plain = all(parameter.distance < parameter.threshold / 1.5 for parameter in parameters)
        return "wrong-dependence" if plain else None, ()
    worst = max(failed, key=lambda i: parameters[i].distance)
    evidence, margin = parameters[worst], trial.target.margins[worst]
    tally = trial.measures.columns[worst].tally
    if _misses_a_mode(tally, margin):
        return "missed-mode", ()
    return _location_and_spread(evidence, tally, margin)


def disagreement(trial: Trial) -> tuple[Message, ...]:
    """A note if the chains differ far more than their own wandering explains."""
    lengths = np.array([len(chain) for chain in trial.chains])
    if len(lengths) < 2 or lengths.min() < 50:
        return ()
    for name, column in zip(trial.target.names, trial.measures.columns, strict=True):
        tally = column.tally
        ranks = (np.cumsum(tally.counts) - tally.counts / 2)[tally.index]
        parts = np.split(ranks, np.cumsum(lengths)[:-1])
        within = np.average([part.var() for part in parts], weights=lengths)
        if within > 0 and (r_hat := float(np.sqrt(ranks.var() / within))) > 1.1:
            note = say(
                "The chains disagree about `{name}`: R-hat is {r_hat:.2f}, and should be near 1.",
                name=name,
                r_hat=r_hat,
            )
            return (note,)
    return ()


def _location_and_spread(
    evidence: ParameterEvidence, tally: Tally, margin: Margin
) -> tuple[str | None, tuple[Message, ...]]:
    """Named where moving and stretching the draws takes away most of their distance."""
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
    """The draws all but avoid one of the parts into which deep valleys cut the target."""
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
