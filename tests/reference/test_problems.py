from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grader
from reference import intervals
from reference.problems import (
    beta_binomial,
    billiards,
    exponential,
    fish,
    gaussian_abc,
    lighthouse,
    normal_mean,
    swedish_fish,
    xray,
)
from reference.problems.beta_binomial import Beta
from tests.reference.truth import (
    TRUTH,
    assert_agrees,
    assert_same_up_to_a_constant,
    column,
    exactly,
)

WAITS, FLASHES = column("exponential"), column("lighthouse")
VALUES, TEN_VALUES = column("normal-mean"), column("gaussian-abc")
SPECTRUM = xray.Spectrum(column("xray", "energy"), column("xray", "counts"))
GAME, SURVEY, PILOT = billiards.Game(), fish.Survey(), swedish_fish.Pilot()
INFORMED = Beta.from_moments(0.6, 0.2)
ABC = exponential.Abc(WAITS)

TARGETS = {
    **{
        f"normal-mean/first_{n}": normal_mean.joint(VALUES[:n]).target
        for n in (1, 2, 10, 100, 1000)
    },
    "billiards/p": lambda: billiards.posterior(GAME),
    "billiards/bob_wins": lambda: billiards.outcome(billiards.bayesian(GAME)),
    "beta-binomial/uniform": beta_binomial.posterior(735, 1000).target,
    "beta-binomial/informed": beta_binomial.posterior(735, 1000, INFORMED).target,
    "beta-binomial/prior": INFORMED.target,
    "lighthouse/flat": lambda: lighthouse.posterior(FLASHES),
    "xray/poisson": lambda: xray.posterior(SPECTRUM),
    "xray/least_squares": lambda: xray.least_squares_posterior(SPECTRUM),
    "fish/exact": lambda: fish.posterior(SURVEY),
    "gaussian-abc/abc": lambda: gaussian_abc.abc_posterior(TEN_VALUES),
    "gaussian-abc/exact": lambda: gaussian_abc.exact_posterior(TEN_VALUES),
    "swedish-fish/rate": lambda: swedish_fish.posterior(PILOT),
    "swedish-fish/signups": lambda: swedish_fish.predictive(PILOT),
    "exponential/uniform": lambda: exponential.posterior_uniform(WAITS),
    "exponential/gaussian": lambda: exponential.posterior_gaussian(WAITS),
    "exponential/prior_variance_2": lambda: exponential.posterior_gaussian(WAITS, sd=2**0.5),
    "exponential/abc_median_0.05": lambda: ABC.posterior("median", 0.05),
    **{
        f"exponential/abc_mean_{tolerance}": partial(ABC.posterior, "mean", tolerance)
        for tolerance in (0.01, 0.05, 0.1, 0.3)
    },
}

SAMPLERS = {
    "billiards/p": lambda rng: billiards.simulate(GAME, 5000, rng)[0],
    "billiards/bob_wins": lambda rng: billiards.simulate(GAME, 20_000, rng)[1],
    "lighthouse/flat": lambda rng: lighthouse.sample(FLASHES, 25_000, rng),
    "xray/poisson": lambda rng: xray.sample(SPECTRUM, 25_000, rng),
    "fish/exact": lambda rng: fish.sample_abc(SURVEY, 10_000, rng),
    "gaussian-abc/abc": lambda rng: gaussian_abc.sample(TEN_VALUES, 300_000, rng),
    "swedish-fish/rate": lambda rng: swedish_fish.sample_abc(PILOT, 5000, rng),
    "swedish-fish/signups": lambda rng: swedish_fish.sample_predictive(
        swedish_fish.sample_abc(PILOT, 5000, rng), rng
    ),
    "exponential/uniform": partial(
        exponential.sample_metropolis, WAITS, exponential.log_prior_uniform, 20_000
    ),
    "exponential/gaussian": partial(
        exponential.sample_metropolis, WAITS, exponential.log_prior_gaussian, 20_000
    ),
    "exponential/abc_mean_0.3": partial(exponential.sample_abc, WAITS, "mean", 0.3, 5000),
    "exponential/abc_median_0.05": partial(exponential.sample_abc, WAITS, "median", 0.05, 4000),
}


def answers(assignment):
    return TRUTH[assignment]["answers"]


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_agrees_with_the_independent_figures(name):
    assignment, entry = name.split("/")
    figures = TRUTH[assignment]["posteriors"] | TRUTH[assignment].get("wrong", {})
    assert_agrees(TARGETS[name](), figures[entry])


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_sampler_follows_its_own_target(name):
    draws = SAMPLERS[name](np.random.default_rng(1))
    assert grader.compare(draws, TARGETS[name]()).status == "pass"


@pytest.mark.parametrize(
    ("assignment", "name", "function"),
    [
        ("lighthouse", "log_likelihood", partial(lighthouse.log_likelihood, FLASHES)),
        ("xray", "log_likelihood", SPECTRUM.log_likelihood),
        ("exponential", "log_likelihood", partial(exponential.log_likelihood, WAITS)),
        ("exponential", "log_prior_gaussian", exponential.log_prior_gaussian),
    ],
)
def test_a_log_density_has_the_right_differences(assignment, name, function):
    assert_same_up_to_a_constant(function, answers(assignment)[name])


@given(
    st.lists(st.floats(-100, 100), max_size=30),
    st.builds(normal_mean.Normal, st.floats(-10, 10), st.floats(0.1, 10)),
    st.floats(0.1, 10),
)
def test_one_value_at_a_time_equals_all_at_once(values, prior, sigma):
    x = np.array(values)
    assert normal_mean.sequential(x, prior, sigma) == exactly(normal_mean.joint(x, prior, sigma))


def test_one_update_of_a_normal_mean():
    for probe in answers("normal-mean")["update"]:
        mean, sd, value = probe["at"]
        assert normal_mean.update(normal_mean.Normal(mean, sd), value) == exactly(probe["value"])


def test_the_two_schools_give_bob_different_chances():
    assert billiards.frequentist(GAME) == exactly(27 / 512)
    assert billiards.bayesian(GAME) == exactly(1 / 11)


def test_a_level_game_of_billiards_is_even():
    level = billiards.Game(alice=2, bob=2)
    assert [billiards.frequentist(level), billiards.bayesian(level)] == exactly([0.5, 0.5])


def test_a_beta_prior_comes_from_a_mean_and_an_sd():
    expected = answers("beta-binomial")
    assert list(INFORMED) == exactly(expected["prior_shape"])
    assert beta_binomial.posterior(735, 1000, INFORMED).mode == exactly(expected["mode_informed"])
    with pytest.raises(ValueError, match="No beta distribution"):
        Beta.from_moments(0.6, 0.5)


def test_the_lake_holds_46_fish_at_best_guess_and_at_least_24():
    probabilities = fish.probabilities(SURVEY)
    margin = fish.posterior(SURVEY).marginals["T"]
    assert probabilities == pytest.approx(answers("fish")["posterior"], rel=1e-6)
    assert SURVEY.maximum_likelihood() == fish.PRIOR[probabilities.argmax()] == 46
    assert SURVEY.ratio_estimate() == exactly(answers("fish")["t_mle"])
    assert margin.support() == (24, 400)
    assert list(intervals.central(margin.ppf)) == [32, 288]


def test_the_brochure_probably_beats_telemarketing():
    assert swedish_fish.chance_above(PILOT) == exactly(answers("swedish-fish")["p_better"])


def test_the_exponential_rate_is_estimated_by_the_inverse_mean():
    assert exponential.maximum_likelihood(WAITS) == exactly(answers("exponential")["a_mle"])


@pytest.mark.parametrize("size", [1, 2, 5, 20])
@pytest.mark.parametrize("summary", exponential.SUMMARIES)
def test_the_cdf_of_a_summary_matches_simulation(summary, size):
    simulated = exponential.SUMMARIES[summary](
        exponential.simulate(np.ones(40_000), size, np.random.default_rng(2))
    )
    levels = np.array([0.05, 0.3, 0.7, 0.95])
    cdf = exponential.summary_cdf(summary, size, np.quantile(simulated, levels))
    assert cdf == pytest.approx(levels, abs=0.01)


@pytest.mark.parametrize("summary", exponential.SUMMARIES)
def test_an_endless_tolerance_gives_the_prior(summary):
    margin = ABC.posterior(summary, np.inf).marginals["a"]
    assert margin.ppf([0.1, 0.5]) == pytest.approx([1, 5], abs=1e-4)


def test_a_vanishing_tolerance_on_the_mean_gives_the_exact_posterior():
    assert_agrees(ABC.posterior("mean", 1e-15), TRUTH["exponential"]["posteriors"]["uniform"])


def test_weighted_simulations_restore_the_prior_and_the_abc_posterior():
    rates, sets, weights = ABC.simulate(100_000, np.random.default_rng(3))
    accepted = np.abs(np.median(sets, axis=1) - np.median(WAITS)) < 0.05
    expected = TRUTH["exponential"]["posteriors"]["abc_median_0.05"]["a"]["mean"]
    assert np.average(rates, weights=weights) == pytest.approx(5, abs=0.06)
    assert np.average(rates, weights=weights * accepted) == pytest.approx(expected, abs=0.02)
