import io
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from grader.api import compare
from grader.errors import GraderError
from grader.verdict import TargetTable, as_target, ks_distance, weighted_target
from tests.verdict.sampling import normal_chain, normal_draws

AWKWARD = {
    "singular": stats.gamma(0.05),
    "singular at both ends": stats.beta(0.2, 0.2),
    "singular inside": stats.dgamma(0.3),
    "Cauchy": stats.cauchy(),
    "Pareto": stats.pareto(0.3),
    "far from zero": stats.norm(1e9, 0.1),
    "with a gap": stats.rv_histogram(([1, 0, 3.0], [0, 1, 2, 3.0]), density=True),
    "Bernoulli": stats.bernoulli(1 / 11),
    "Zipf": stats.zipf(3),
    "negative": stats.skellam(3, 9),
}


@pytest.mark.parametrize("distribution", AWKWARD.values(), ids=AWKWARD)
def test_awkward_distributions_are_tabulated_accurately_and_their_draws_pass(distribution):
    x = distribution.rvs(size=4000, random_state=0)
    margin = as_target(distribution).margins[0]
    assert margin.cdf(x) == pytest.approx(distribution.cdf(x), abs=1e-4)
    assert compare(x, distribution).status == "pass"


@settings(max_examples=25)
@given(st.floats(0.1, 500), st.floats(1e-6, 1e6), st.floats(0.001, 0.999))
def test_any_gamma_quantile_is_found(shape, scale, q):
    distribution = stats.gamma(shape, scale=scale)
    assert distribution.cdf(as_target(distribution).margins[0].ppf(q)) == pytest.approx(q, abs=1e-4)


def test_a_margin_knows_its_summaries():
    margin = as_target(stats.gamma(5)).margins[0]
    assert (margin.mean, margin.sd, margin.mode) == pytest.approx((5, 5**0.5, 4), abs=1e-3)
    low, high = margin.hpd(0.95)
    assert stats.gamma(5).cdf(high) - stats.gamma(5).cdf(low) == pytest.approx(0.95, abs=1e-4)
    assert stats.gamma(5).pdf(low) == pytest.approx(stats.gamma(5).pdf(high), rel=0.02)


def test_a_discrete_margin_has_whole_ends():
    margin = as_target(stats.poisson(4)).margins[0]
    assert list(margin.ppf([0.025, 0.975])) == list(stats.poisson(4).ppf([0.025, 0.975]))
    assert list(margin.hpd(0.95)) == [1, 8]
    assert margin.density([2, 2.5]) == pytest.approx([stats.poisson(4).pmf(2), 0])


def test_a_list_of_values_need_not_be_whole_numbers():
    distribution = stats.rv_discrete(values=([0.1, 0.25, 0.7], [0.2, 0.3, 0.5]))
    draws = np.random.default_rng(0).choice([0.1, 0.25, 0.7], 3000, p=[0.2, 0.3, 0.5])
    assert compare(draws.astype(np.float32), distribution).status == "pass"


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="needs SciPy 1.16")
def test_scipys_newer_distributions_are_targets():
    normal = stats.Normal()
    mixture = stats.Mixture([normal, stats.Normal(mu=40)])
    for distribution in (normal, stats.exp(normal), mixture, stats.Binomial(n=10, p=0.3)):
        draws = distribution.sample(3000, rng=0)
        assert compare(draws, distribution).status == "pass"
        assert compare(draws + 1, distribution).status == "fail"


def test_reference_draws_that_are_a_chain_count_for_their_effective_size():
    assert 3500 < as_target(normal_chain()).margins[0].ess < 5500
    assert as_target(np.sort(normal_draws())).margins[0].ess == 5000


def test_too_few_reference_draws_give_no_pass_and_take_the_blame():
    verdict = compare(normal_chain(), normal_draws(300))
    assert verdict.status == "inconclusive"
    assert "The reference has few" in str(verdict)


def test_index_columns_of_reference_draws_are_not_parameters():
    a, b = normal_draws(8000).reshape(2, -1)
    index = {"chain": np.repeat([1, 2], 2000), "draw": np.tile(np.arange(2000), 2)}
    table = pd.DataFrame(index | {"a": a, "b": b + 5, "lp__": -(a**2)})
    assert as_target(table).names == ("a", "b")
    assert as_target(as_target(table), ["b"]).margins[0].mean == pytest.approx(5, abs=0.1)


def test_reference_draws_may_have_an_atom():
    def spike_and_slab(share, seed):
        return np.where(
            normal_draws(8000, seed) < stats.norm.ppf(share), 0, normal_draws(8000, 9 + seed)
        )

    assert compare(spike_and_slab(0.4, 1), spike_and_slab(0.4, 2)).status == "pass"
    assert compare(spike_and_slab(0.1, 1), spike_and_slab(0.4, 2)).status == "fail"


def test_weighted_draws_give_the_weighted_distribution():
    x = 2 * normal_draws(50_000)
    target = weighted_target(x, stats.norm(1).pdf(x) / stats.norm(0, 2).pdf(x), ["a"])
    assert ks_distance(target, as_target(stats.norm(1))) < 0.01
    assert 20_000 < target.margins[0].ess < 40_000


def test_the_distance_between_targets_is_the_largest_gap():
    distance = ks_distance(as_target(stats.norm()), as_target(stats.norm(1)))
    assert distance == pytest.approx(2 * stats.norm.cdf(0.5) - 1, abs=1e-4)


def test_a_stored_target_gives_the_very_same_verdict():
    distribution = stats.multivariate_normal([0, 1], [[1, 0.5], [0.5, 2]])
    target, draws = as_target(distribution), distribution.rvs(1500, random_state=0)
    file = io.BytesIO()
    np.savez(file, **target.to_arrays())
    file.seek(0)
    first = compare(draws, target)
    for copy in (TargetTable.from_arrays(np.load(file)), pickle.loads(pickle.dumps(target))):
        again = compare(draws, copy)
        assert (again.parameters, again.dependence) == (first.parameters, first.dependence)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("norm", "frozen SciPy distribution"),
        (stats.gamma, "needs its parameters"),
        (stats.norm(0, -1), "allowed range"),
        ([1.0, 2.0, 3.0], "3 reference draws"),
        (np.append(normal_draws(), np.nan), "NaN"),
    ],
)
def test_what_is_no_target_is_refused_with_the_reason(target, words):
    with pytest.raises(GraderError, match=words):
        compare(normal_draws(), target)
