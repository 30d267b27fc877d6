"""The case that each refinement of the rule exists for. Each test fails without its own."""

from collections import Counter

import numpy as np
from scipy import stats

from benchmarks.verdict import samplers
from grader.verdict import as_target, judge_draws

NORMAL = stats.norm()


def statuses(chains, distribution):
    target = as_target(distribution)
    return Counter(judge_draws([np.reshape(chain, (-1, 1))], target).status for chain in chains)


def random_walks(distribution, count, step, size):
    rng = np.random.default_rng(0)
    starts = distribution.ppf(rng.random((count, 1)))
    return samplers.random_walk(
        lambda x: distribution.logpdf(x[:, 0]), starts, np.full(count, step), size, rng
    )


def shuffled(chains):
    return np.random.default_rng(0).permuted(chains, axis=1)


def test_a_right_chain_that_lacks_only_the_far_tails_is_not_failed():
    """Where the KS distance is small, a feature needs twice the evidence."""
    rng, heavy = np.random.default_rng(0), stats.t(2)
    chains = samplers.metropolis(
        lambda x: heavy.logpdf(x[:, 0]),
        np.zeros((30, 1)),
        lambda x: 2 * rng.standard_normal(x.shape),  # Right, but slow to reach a heavy tail
        20_000,
        rng,
        lambda x: -((x[:, 0] / 2) ** 2) / 2,
    )
    found = statuses(chains, heavy)
    assert found["fail"] == 0 and found["pass"] >= 25


def test_a_right_chain_that_has_yet_to_find_a_long_tail_is_not_failed():
    """It measures its effective size on the part that it knows, and so overstates it."""
    skewed = stats.lognorm(1)
    assert statuses(random_walks(skewed, 100, 0.5, 5000), skewed) == {"inconclusive": 100}


def test_shuffling_does_not_buy_a_wrong_chain_a_pass():
    """Its lost order spares it a fail, so a pass asks that its features be plausible too."""
    found = statuses(shuffled(random_walks(NORMAL, 40, 2.4, 40_000) + 0.1), NORMAL)
    assert found["pass"] <= 2


def test_a_slow_right_chain_whose_repeats_are_hidden_is_seldom_failed():
    """Once it is rounded and shuffled, only its ragged histogram shows how little it is worth."""
    found = statuses(shuffled(random_walks(NORMAL, 60, 0.2, 15_000).round(2)), NORMAL)
    assert found["fail"] <= 9


def test_walkers_that_mix_too_well_to_be_correlated_are_found_by_their_repeats():
    """Read as one chain, their rejected moves would look like shuffling."""
    rng = np.random.default_rng(0)

    def walker(size=500):
        last_move = np.maximum.accumulate(np.arange(size) * (rng.random(size) < 0.95))
        return rng.normal(size=size)[last_move]

    flat = [np.column_stack([walker() for _ in range(8)]).ravel() for _ in range(30)]
    assert statuses(flat, NORMAL) == {"pass": 30}
