import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import signal, stats

from grader.api import PrintableVerdict, assert_posterior, compare
from grader.questions.draws import judgement_of_draws
from grader.verdict import as_target, judge_draws
from tests.verdict.sampling import gamma_chain, normal_chain, normal_draws

NORMAL = as_target(stats.norm())
CHAIN = normal_chain()
RNG = np.random.default_rng


def interleaved(chain, walkers):
    return chain.reshape(walkers, -1).T.ravel()


RIGHT_FORMS = {
    "as sampled": CHAIN,
    "thinned": CHAIN[::8],
    "rounded": CHAIN.round(1),
    "to two significant digits": [float(f"{x:.2g}") for x in CHAIN],
    "in single precision": CHAIN.astype(np.float32),
    "chains of unequal length": [CHAIN[:3000], CHAIN[3000:]],
    "2 walkers": interleaved(CHAIN, 2),
    "200 walkers": interleaved(CHAIN, 200),
    "rounded walkers": interleaved(CHAIN, 20).round(2),
    "shuffled": RNG(0).permutation(CHAIN),
    "after a brief transient": np.concatenate([np.linspace(30, 0, 350), CHAIN]),
}


@pytest.mark.parametrize("draws", RIGHT_FORMS.values(), ids=RIGHT_FORMS)
def test_a_right_chain_passes_in_any_form_and_is_worth_no_more_for_it(draws):
    verdict = compare(draws, NORMAL)
    assert (verdict.status, verdict.mistake) == ("pass", None)
    assert verdict.ess < 1.15 * compare(CHAIN, NORMAL).ess


def test_a_plain_ks_test_would_fail_a_chain_that_passes():
    chain = normal_chain(100_000, step=0.5)
    assert stats.kstest(chain, "norm").pvalue < 0.01
    assert compare(chain, NORMAL).status == "pass"


@pytest.mark.parametrize("rho", [0, 0.5, 0.9, 0.99])
def test_the_effective_size_of_an_autoregression_is_the_known_one(rho):
    chain = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], normal_draws(200_000))
    assert compare(chain, NORMAL).ess == pytest.approx(200_000 * (1 - rho) / (1 + rho), rel=0.25)


def test_a_harmless_error_does_not_fail_however_long_the_chain():
    assert compare(normal_draws(1_000_000) + 0.015, NORMAL).status == "pass"


def test_a_short_chain_is_told_how_many_more_iterations_settle_it():
    verdict = compare(CHAIN[:600], NORMAL)
    assert verdict.status == "inconclusive"
    assert f"{verdict.more_iterations:,} more iterations" in str(verdict)
    assert compare(CHAIN[: 600 + verdict.more_iterations], NORMAL).status == "pass"


SHORT = CHAIN[:900]
PADDED = {
    "copied": np.tile(SHORT, 30),
    "copied in part": np.concatenate([SHORT, SHORT[::-1], SHORT, SHORT[:400]]),
    "repeated": np.repeat(SHORT, 30),
    "copied with noise": np.tile(SHORT, 20) + 1e-9 * normal_draws(18_000),
    "shuffled": RNG(0).permutation(SHORT),
    "copied and shuffled": RNG(0).permutation(np.tile(SHORT, 30)),
    "rounded, copied and shuffled": RNG(0).permutation(np.tile(SHORT[::5].round(2), 30)),
    "resampled": RNG(0).choice(SHORT, 20_000),
    "slow and shuffled": RNG(0).permutation(normal_chain(15_000, step=0.2)),
    "sorted": np.sort(SHORT),
}


@pytest.mark.parametrize("draws", PADDED.values(), ids=PADDED)
def test_padding_or_reordering_a_short_chain_buys_neither_a_pass_nor_a_fail(draws):
    verdict = compare(draws, NORMAL)
    assert verdict.status == "inconclusive"
    assert verdict.ess < 300


def test_identical_chains_count_once():
    verdict = judge_draws([SHORT[:, None]] * 8, NORMAL)
    assert (verdict.status, verdict.order, verdict.size) == ("inconclusive", "repeated", 900)


def test_independent_draws_may_come_in_any_order():
    for draws, status in [
        (normal_draws(), "pass"),
        (normal_draws() + 0.3, "fail"),
        (CHAIN, "pass"),
    ]:
        first, second = (compare(x, NORMAL, independent=True) for x in (draws, np.sort(draws)))
        assert first.status == second.status == status
        assert first.ess == second.ess


def test_draws_from_a_grid_or_by_resampling_are_right():
    target = stats.beta(7, 11)
    for points in (np.linspace(0, 1, 100), RNG(0).random(100_000)):
        draws = RNG(1).choice(points, 4000, p=target.pdf(points) / target.pdf(points).sum())
        assert compare(draws, target, independent=True).status == "pass"


STUCK = {
    "constant": (np.full(5000, 0.1), NORMAL),
    "three values": (np.repeat([0.5, 0.1, -0.2], 2000), NORMAL),
    "freezing": (np.concatenate([CHAIN[:8000], np.full(4000, 0.3)]), NORMAL),
    "one chain of four": ([*CHAIN.reshape(4, -1)[:3], np.full(5000, 0.3)], NORMAL),
    "jittering": (1e-9 * normal_draws(), NORMAL),
    "creeping": (normal_chain(5000, step=0.001), NORMAL),
    "discrete": (np.full(2000, 4), stats.poisson(4)),
}


@pytest.mark.parametrize(("draws", "target"), STUCK.values(), ids=STUCK)
def test_a_frozen_chain_fails_and_is_not_told_to_run_longer(draws, target):
    verdict = compare(draws, target)
    assert (verdict.status, verdict.mistake, verdict.more_iterations) == ("fail", "stuck", None)
    assert "stuck" in str(judgement_of_draws(verdict).findings[0])


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_draw_that_is_no_number_fails_and_is_located_even_in_the_burn_in(bad):
    verdict = compare([CHAIN[:5000], np.insert(CHAIN, 41, bad)], NORMAL, burn_in=100)
    assert (verdict.status, verdict.mistake) == ("fail", "nan-in-chain")
    assert "draw 42 of chain 2" in str(verdict)


def test_impossible_draws_fail_but_an_impossible_start_does_not():
    chain = gamma_chain()
    verdict = compare(np.where(RNG(0).random(len(chain)) < 0.005, -chain, chain), stats.gamma(5))
    assert (verdict.status, verdict.mistake) == ("fail", "outside-support")
    assert compare(np.concatenate([np.full(60, -1.0), chain]), stats.gamma(5)).status == "pass"


def test_draws_piled_on_a_bound_fail():
    assert compare(np.clip(CHAIN, -1, None), NORMAL).status == "fail"


def test_chains_that_disagree_do_not_pass_and_are_told_so():
    verdict = compare([CHAIN[:5000], CHAIN[5000:9000] + 2], NORMAL)
    assert verdict.status != "pass"
    assert "chains disagree" in str(verdict)


def test_a_burn_in_is_dropped_unless_the_student_has_done_so():
    far = normal_chain(start=300.0)
    assert compare(far, NORMAL, burn_in=1000).status == "pass"
    assert compare(normal_draws(1200), NORMAL, burn_in=1000).status == "pass"
    assert compare(normal_draws(900), NORMAL, burn_in=1000).status == "pass"


def test_the_burn_in_is_dropped_from_each_interleaved_walker():
    walkers = np.array([normal_chain(3000, start=100.0, seed=seed) for seed in range(6)])
    verdict = compare(walkers.T.ravel(), NORMAL, burn_in=300)
    assert (verdict.status, verdict.walkers, verdict.size) == ("pass", 6, 6 * 2700)


@pytest.mark.parametrize(("p", "status"), [(1 / 11, "pass"), (1 / 19, "fail"), (0, "fail")])
def test_a_coin_is_judged(p, status):
    wins = RNG(0).random(5000) < p
    assert compare(wins, stats.bernoulli(1 / 11), independent=True).status == status


def correlated(rho, count=2):
    return stats.multivariate_normal(np.zeros(count), rho + (1 - rho) * np.eye(count))


@pytest.mark.parametrize(
    ("right", "wrong", "count"), [(0.5, 0.2, 2), (0, 0.3, 10), (0.9999, 0.99, 2), (0.99, 0.9, 5)]
)
def test_right_margins_with_a_wrong_correlation_fail(right, wrong, count):
    target = as_target(correlated(right, count))
    assert compare(correlated(right, count).rvs(2500, random_state=1), target).status == "pass"
    verdict = compare(correlated(wrong, count).rvs(2500, random_state=1), target)
    assert (verdict.status, verdict.mistake) == ("fail", "wrong-dependence")


def test_dependence_without_correlation_is_seen():
    x, signs = normal_draws(), RNG(1).choice([-1, 1], 5000)
    assert compare(np.column_stack([x, x * signs]), correlated(0)).status == "fail"

    def banana(seed):
        x, noise = normal_draws(10_000, seed).reshape(2, -1)
        return np.column_stack([x, x**2 + noise])

    assert compare(banana(1), banana(2)).status == "pass"
    assert compare(np.column_stack([x, banana(1)[:, 1]]), banana(2)).status == "fail"


def test_rounding_does_not_fail_a_thin_ridge():
    target = correlated(0.9999)
    assert compare(target.rvs(3000, random_state=0).round(1), target).status == "pass"


def test_discrete_and_continuous_parameters_mix_and_match_by_label():
    def campaigns(size, seed):
        rate = RNG(seed).beta(7, 11, size)
        return pd.DataFrame({"rate": rate, "signups": RNG(seed).binomial(100, rate)})

    draws, reference = campaigns(3000, 1), campaigns(10_000, 2)
    assert compare(draws[["signups", "rate"]], reference).status == "pass"
    assert compare(draws.assign(rate=campaigns(3000, 3).rate), reference).status == "fail"


def test_independent_draws_for_a_markov_chain_are_flagged_at_no_cost():
    direct = judge_draws([normal_draws()[:, None]], NORMAL, markov=True)
    assert direct.status == "pass"
    assert judgement_of_draws(direct).flags
    assert not judgement_of_draws(judge_draws([CHAIN[:, None]], NORMAL, markov=True)).flags


@pytest.mark.filterwarnings("error", "ignore:Generating overly large repr")
@settings(max_examples=120)
@example(np.array([[0, 0], [3e-161, 0]]), NORMAL, False)
@given(
    arrays(float, st.tuples(st.integers(1, 300), st.just(2))),
    st.sampled_from([NORMAL, as_target(stats.poisson(3)), as_target(correlated(0.5))]),
    st.booleans(),
)
def test_any_few_numbers_get_a_verdict_in_words_and_never_a_pass(values, target, independent):
    chain = values[:, : len(target.names)]
    verdict = judge_draws([chain], target, burn_in=10, independent=independent)
    assert verdict.status != "pass"
    assert judgement_of_draws(verdict).findings
    assert str(PrintableVerdict(**vars(verdict))).startswith(verdict.status)


@settings(max_examples=15)
@given(st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_the_verdict_does_not_depend_on_the_units(centre, scale):
    verdict, plain = (
        compare(centre + scale * CHAIN, stats.norm(centre, scale)),
        compare(CHAIN, NORMAL),
    )
    assert (verdict.distance, verdict.ess) == pytest.approx((plain.distance, plain.ess), rel=0.01)


def test_the_asserting_twin_accepts_only_a_pass():
    assert assert_posterior(CHAIN, NORMAL).status == "pass"
    with pytest.raises(AssertionError, match=r"(?s)too high.*shift/sd"):
        assert_posterior(CHAIN + 0.5, NORMAL)
    with pytest.raises(AssertionError, match="does not count as a pass"):
        assert_posterior(SHORT, NORMAL)


def test_a_verdict_is_true_only_if_it_passes_and_shows_itself():
    assert compare(CHAIN, NORMAL)
    assert not compare(SHORT, NORMAL)
    assert repr(compare(SHORT, NORMAL)).startswith("Verdict(status='inconclusive'")
    assert "<svg" in compare(CHAIN, NORMAL)._repr_html_()
