import numpy as np
import pytest

import grader
from reference import intervals
from reference.problems.random_effects import chains, likelihood
from reference.problems.random_effects.likelihood import Blocks
from reference.problems.random_effects.posterior import Prior, posterior
from tests.reference.truth import TRUTH, assert_agrees, column, exactly

FIGURES = TRUTH["random-effects"]
LABELS, Y = column("random-effects", "block"), column("random-effects", "y")
BLOCKS = Blocks(LABELS, Y)
UNEQUAL = Blocks(LABELS[15:-70], Y[15:-70])
LIKELIHOODS = [likelihood.by_integration, likelihood.by_block_normal, likelihood.log_likelihood]


@pytest.mark.parametrize("form", LIKELIHOODS)
def test_each_form_of_the_likelihood_gives_the_same_values(form):
    for probe in FIGURES["answers"]["log_likelihood"]:
        assert form(BLOCKS, *probe["at"]) == exactly(probe["value"])
        assert form(UNEQUAL, *probe["at"]) == exactly(LIKELIHOODS[1](UNEQUAL, *probe["at"]))


@pytest.mark.parametrize("form", LIKELIHOODS)
def test_each_form_gives_the_fit_of_a_mixed_model_package(form):
    fit = likelihood.maximise(BLOCKS, form)
    assert fit.estimates == exactly(FIGURES["answers"]["ml_estimates"])
    assert fit.log_likelihood == exactly(FIGURES["facts"]["max_log_likelihood"])


def test_reml_gives_a_larger_tau():
    fit = likelihood.maximise(BLOCKS, likelihood.restricted)
    assert fit.estimates == exactly(FIGURES["facts"]["reml_estimates"])


def test_standard_errors_match_the_information_of_a_balanced_design():
    fit = likelihood.maximise(BLOCKS)
    _, tau, sigma = fit.estimates
    of_a_mean = tau**2 + sigma**2 / 20
    of_tau2 = 2 * of_a_mean**2 / 10 + 2 * (sigma**2 / 20) ** 2 / 190
    expected = np.sqrt([of_a_mean / 10, of_tau2 / (2 * tau) ** 2, sigma**2 / (2 * 190)])
    assert fit.standard_errors == pytest.approx(expected, rel=1e-4)


def test_the_posterior_agrees_with_the_independent_figures_under_both_priors():
    assert_agrees(posterior(BLOCKS), FIGURES["posteriors"]["text_prior"])
    assert_agrees(posterior(BLOCKS, Prior(log_tau2=(0, 1))), FIGURES["wrong"]["code_prior"])


def test_highest_density_intervals_come_from_the_margins_or_from_draws():
    target = posterior(BLOCKS)
    draws = target.sample(100_000, np.random.default_rng(0))
    for values, (name, margin) in zip(draws.T, target.marginals.items(), strict=True):
        expected = FIGURES["answers"][f"hpd_{name}"]
        assert intervals.highest_density(margin.ppf) == pytest.approx(expected, abs=2e-4)
        estimated = intervals.highest_density(intervals.quantiles_of(values))
        assert estimated == pytest.approx(expected, abs=0.1 * margin.std())


@pytest.mark.parametrize(
    ("sampler", "n"), [(chains.sample_marginal, 30_000), (chains.sample_augmented, 10_000)]
)
def test_both_samplers_follow_the_posterior_even_with_unequal_blocks(sampler, n):
    chain = sampler(UNEQUAL, n, np.random.default_rng(1))
    assert grader.compare(chain, posterior(UNEQUAL)).status == "pass"
