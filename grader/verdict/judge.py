"""From chains to a verdict."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grader.arrays import Floats
from grader.verdict import defects, diagnosis, tuning
from grader.verdict.layout import Layout, untangle
from grader.verdict.results import Verdict
from grader.verdict.rule import Comparison, compare_with
from grader.verdict.target import TargetTable

ENOUGH_ESS = 2000
"""What `inconclusive` asks for: right draws of this effective size all but always pass."""
_HARMLESS_START = 0.02
_TRIES = 5


def judge_draws(
    chains: Sequence[Floats],
    target: TargetTable,
    *,
    burn_in: int = 0,
    independent: bool = False,
    markov: bool = False,
    likelihood_free: bool = False,
    mistakes: Mapping[str, Callable[[], TargetTable]] | None = None,
    prior: Callable[[], TargetTable] | None = None,
) -> Verdict:
    """Return the verdict on (draws, parameters) chains, in sampling order unless `independent`.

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
    comparison = _after_burn_in(layout.chains, target, burn_in, independent)

    settled = _after_transient(comparison)
    if settled and _stands_for(settled, comparison):
        comparison, settled = settled, None

    verdict = _verdict(comparison, layout, markov)
    if comparison.passes:
        return verdict
    listed = {**({"prior-for-posterior": prior} if prior else {}), **(mistakes or {})}
    finding = diagnosis.diagnose(comparison, settled, listed)
    verdict = replace(verdict, mistake=finding.mistake, notes=finding.notes)
    inconclusive = comparison.status == "inconclusive"
    if inconclusive:
        rest = settled if settled and finding.mistake == "burn-in-left-in" else comparison
        verdict = replace(verdict, more_iterations=0 if rest.passes else _more_iterations(rest))
    untuned = finding.mistake == "stuck" or (inconclusive and not finding.mistake)
    if untuned and not likelihood_free and (advice := tuning.advise(comparison)):
        mistake = finding.mistake or advice.mistake
        verdict = replace(verdict, mistake=mistake, step_factor=advice.factor)
    return verdict


def _after_burn_in(
    chains: tuple[Floats, ...], target: TargetTable, burn_in: int, independent: bool
) -> Comparison:
    """Return the comparison after the burn-in. A student who dropped it already loses nothing."""
    longest = max(map(len, chains))
    if not burn_in or longest < burn_in + 20:
        return compare_with(chains, target, independent=independent)
    comparison = compare_with(chains, target, burn_in, independent=independent)
    if comparison.status == "inconclusive" and burn_in > longest / 20:
        whole = compare_with(chains, target, independent=independent)
        return whole if whole.passes else comparison
    return comparison


def _after_transient(comparison: Comparison) -> Comparison | None:
    if comparison.passes or not comparison.measures.in_sequence:
        return None
    start = diagnosis.transient(comparison)
    return comparison.without(start) if start else None


def _stands_for(settled: Comparison, comparison: Comparison) -> bool:
    """Return whether to judge without the transient: it is brief, or it hides a clear error."""
    if settled.passes:
        return settled.size >= (1 - _HARMLESS_START) * comparison.size
    return any(parameter.p_value < 1e-6 for parameter in settled.ruling.parameters)


def _verdict(comparison: Comparison, layout: Layout, markov: bool) -> Verdict:
    measures, order = comparison.measures, comparison.measures.caps.order
    if comparison.status != "inconclusive" and np.isinf(measures.caps.to_fail):
        order = "kept"
    if (
        comparison.status == "inconclusive"
        and measures.caps.suspect
        and comparison.ruling.misfit > 3.5
    ):
        order = "shuffled"
    if layout.had_copies or (measures.caps.copies > 1 and not comparison.defect):
        order = "repeated"
    unordered = not measures.in_sequence and order == "kept" and comparison.size >= 200
    parameters = list(comparison.ruling.parameters)
    if comparison.defect:
        parameters[comparison.defect.parameter] = replace(
            parameters[comparison.defect.parameter], status="fail"
        )
    return Verdict(
        comparison.status,
        comparison.target,
        layout.chains,
        comparison.burn_in,
        tuple(parameters),
        comparison.ruling.dependence,
        acceptance_rate=tuning.acceptance_rate(comparison),
        order="ignored" if comparison.independent and order == "kept" else order,
        walkers=layout.walkers,
        looks_independent=markov and unordered,
    )


def _more_iterations(comparison: Comparison) -> int:
    return rounded_up(comparison.size * max(1.0, ENOUGH_ESS / comparison.ess - 1))


def can_tell(wrong: TargetTable, right: TargetTable) -> bool:
    """Return whether enough draws from the wrong target fail, try after try."""
    samples = (enough_draws(wrong, seed) for seed in range(_TRIES))
    return all(judge_draws([x], right, independent=True).status == "fail" for x in samples)


def enough_draws(target: TargetTable, seed: int) -> Floats:
    """Return independent draws of a target, as many as a student is asked for."""
    rng = np.random.default_rng(seed)
    if len(target.margins) == 1:
        return target.margins[0].ppf(rng.random(ENOUGH_ESS))[:, None]
    return rng.choice(target.draws, min(ENOUGH_ESS, len(target.draws)), replace=False)


def rounded_up(count: float) -> int:
    """Return the count to two digits, which is more than an effective size is known to."""
    unit = 10 ** max(0, int(math.log10(count)) - 1)
    return int(math.ceil(count / unit) * unit)
