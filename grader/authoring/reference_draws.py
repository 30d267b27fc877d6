"""Whether the draws behind a target are numerous and mixed enough."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtri

from grader.arrays import Floats
from grader.assignment.assignment import Assignment
from grader.authoring.finding import Finding
from grader.verdict import Margin
from grader.verdict.ess import r_hat

LEAST_REFERENCE_ESS = 1000
"""Below this, the reference's own error keeps right chains from passing, however long they are."""
GOOD_REFERENCE_ESS = 4000
LARGEST_RHAT = 1.02


def check_reference_draws(assignment: Assignment) -> Iterator[Finding]:
    for name, reference in assignment.key.shared_references().items():
        if not (chains := reference.chains()):
            yield Finding("ok", f"{name}: the target is exact.")
            continue
        target = reference.target
        ess = min(margin.ess for margin in target.margins)
        rhat, worst = max(
            (split_rhat([chain[:, i] for chain in chains], margin), target.names[i])
            for i, margin in enumerate(target.margins)
        )
        facts = (
            f"{name}: {sum(map(len, chains)):,} reference draws in {len(chains)} chain(s), "
            f"effective size {ess:,.0f}, R-hat {rhat:.3f}."
        )
        longer = f"Draw about {np.ceil(GOOD_REFERENCE_ESS / ess):.0f} times as many."
        if rhat > LARGEST_RHAT:
            fix = "Drop more warm-up, or tune the sampler and run it longer."
            yield Finding("problem", f"{facts} They have not mixed in {worst}. {fix}")
        elif ess < LEAST_REFERENCE_ESS:
            yield Finding("problem", f"{facts} That is too few to judge by. {longer}")
        elif ess < GOOD_REFERENCE_ESS:
            yield Finding("note", f"{facts} Students will need longer chains for it. {longer}")
        else:
            yield Finding("ok", facts)


def split_rhat(chains: Sequence[Floats], margin: Margin) -> float:
    """Return the larger split R-hat of the normal scores (location) and their sizes (spread)."""
    half = min(map(len, chains)) // 2
    if half < 2 or all((np.diff(chain) >= 0).all() for chain in chains):
        return 1.0  # Sorted draws have no sampling order.
    halves = np.array([part for chain in chains for part in (chain[:half], chain[-half:])])
    scores = ndtri(np.clip((margin.cdf(halves) + margin.below(halves)) / 2, 1e-6, 1 - 1e-6))
    return max(r_hat(list(x), corrected=True) for x in (scores, abs(scores)))
