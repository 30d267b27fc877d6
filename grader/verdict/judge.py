"""From chains to a verdict."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grader.answers.values import Floats
from grader.verdict import defects, diagnosis, tuning
from grader.verdict.layout import Layout, untangle
from grader.verdict.results import Verdict
from grader.verdict.target import Target
from grader.verdict.trial import Trial, attempt

ENOUGH_ESS = 2000
"""What `inconclusive` asks for: right draws of this effective size all but always pass."""
_HARMLESS_START = 0.02


def judge_draws(
    chains: Sequence[Floats],
    target: Target,
    *,
    burn_in: int = 0,
    independent: bool = False,
    markov: bool = False,
    likelihood_free: bool = False,
    mistakes: Mapping[str, Callable[[], Target]] | None = None,
    prior: Callable[[], Target] | None = None,
) -> Verdict:
    """Judge (draws, parameters) chains, each in sampling order unless `independent`.

    `markov` says that a Markov chain was asked for. `mistakes` and `prior` are called only for
    draws that do not pass. A `likelihood_free` chain rejects most proposals whatever its step.
    """
    chains = tuple(np.asarray(chain, dtype=float) for chain in chains if len(chain))
    if not chains:
        return Verdict("inconclusive", target, chains, more_iterations=ENOUGH_ESS)
    if defect := defects.not_finite(chains, target):
        return Verdict("fail", target, chains, mistake=defect.mistake, notes=(defect.note,))
    # Squares of the largest numbers would overflow, and any target is left far behind by here.
    chains = tuple(np.clip(chain, -1e150, 1e150) for chain in chains)
    layout = Layout(chains) if independent else untangle(chains)
    trial = _after_burn_in(layout.chains, target, burn_in, independent)

    settled = _after_transient(trial)
    if settled and _stands_for(settled, trial):
        trial, settled = settled, None

    verdict = _verdict(trial, layout, markov)
    if trial.passes:
        return verdict
    listed = {**({"prior-for-posterior": prior} if prior else {}), **(mistakes or {})}
    finding = diagnosis.diagnose(trial, settled, listed)
    verdict = replace(verdict, mistake=finding.mistake, notes=finding.notes)
    inconclusive = trial.status == "inconclusive"
    if inconclusive:
        rest = settled if settled and finding.mistake == "burn-in-left-in" else trial
        verdict = replace(verdict, more_iterations=0 if rest.passes else _more_iterations(rest))
    untuned = finding.mistake == "stuck" or (inconclusive and not finding.mistake)
    if untuned and not likelihood_free and (advice := tuning.advise(trial)):
        mistake = finding.mistake or advice.mistake
        verdict = replace(verdict, mistake=mistake, step_factor=advice.factor)
    return verdict


def _after_burn_in(
    chains: tuple[Floats, ...], target: Target, burn_in: int, independent: bool
) -> Trial:
    """The student may have dropped the burn-in already, and must lose nothing by it."""
    longest = max(map(len, chains))
    if not burn_in or longest < burn_in + 20:
        return attempt(chains, target, independent=independent)
    trial = attempt(chains, target, burn_in, independent=independent)
    if trial.status == "inconclusive" and burn_in > longest / 20:
        whole = attempt(chains, target, independent=independent)
        return whole if whole.passes else trial
    return trial


def _after_transient(trial: Trial) -> Trial | None:
    if trial.passes or not trial.measures.in_sequence:
        return None
    start = diagnosis.transient(trial)
    return trial.without(start) if start else None


def _stands_for(settled: Trial, trial: Trial) -> bool:
    """A brief transient should not cost a pass, nor should a long one hide a clear error."""
    if settled.passes:
        return settled.size >= (1 - _HARMLESS_START) * trial.size
    return any(parameter.p_value < 1e-6 for parameter in settled.ruling.parameters)


def _verdict(trial: Trial, layout: Layout, markov: bool) -> Verdict:
    measures, order = trial.measures, trial.measures.trust.order
    if trial.status != "inconclusive" and np.isinf(measures.trust.to_fail):
        order = "kept"
    if trial.status == "inconclusive" and measures.trust.suspect and trial.ruling.misfit > 3.5:
        order = "shuffled"
    if layout.had_copies or (measures.trust.copies > 1 and not trial.defect):
        order = "repeated"
    unordered = not measures.in_sequence and order == "kept" and trial.size >= 200
    parameters = list(trial.ruling.parameters)
    if trial.defect:
        parameters[trial.defect.parameter] = replace(
            parameters[trial.defect.parameter], status="fail"
        )
    return Verdict(
        trial.status,
        trial.target,
        layout.chains,
        trial.burn_in,
        tuple(parameters),
        trial.ruling.dependence,
        acceptance_rate=tuning.acceptance_rate(trial),
        order="ignored" if trial.independent and order == "kept" else order,
        walkers=layout.walkers,
        looks_independent=markov and unordered,
    )


def _more_iterations(trial: Trial) -> int:
    """Rounded up to two digits, which is more than the effective size is known to."""
    more = trial.size * max(1.0, ENOUGH_ESS / trial.ess - 1)
    unit = 10 ** max(0, int(math.log10(more)) - 1)
    return int(math.ceil(more / unit) * unit)
