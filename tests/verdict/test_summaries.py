import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.verdict.summaries import CONVENTIONS, histogram_mode, hpd, kernel_mode
from grader.questions.summary import judgement_of_summary
from grader.verdict import Statistic, as_target, judge_draws, judge_summary
from tests.verdict.sampling import gamma_chain

EXACT = stats.gamma(5)
TARGET = as_target(EXACT)
CHAIN = gamma_chain()
KEPT = CHAIN[100:]
ENDS = [0.025, 0.975]


def judged(chain, target=TARGET, **options):
    return judge_draws([np.asarray(chain, dtype=float)[:, None]], target, **options)


DRAWS = judged(CHAIN, burn_in=100)


def judge(value, kind, draws=DRAWS, target=TARGET, above=None, **options):
    return judge_summary(value, Statistic(kind, above=above), 0, target, draws, **options)


@pytest.mark.parametrize("method", CONVENTIONS)
@pytest.mark.parametrize("subset", [KEPT, CHAIN, CHAIN[5000:], CHAIN[777:], CHAIN[1000::50]])
def test_quantiles_pass_by_any_convention_from_any_usual_subset(method, subset):
    interval = np.quantile(subset, ENDS, method=method)
    for value in (interval, interval.round(2), interval[::-1]):
        assert judge(value, "interval").status == "pass"
    assert judge(np.quantile(subset, 0.5, method=method), "median").status == "pass"


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("mean", KEPT.mean()),
        ("mean", 5),
        ("interval", EXACT.ppf(ENDS)),
        ("hpd", hpd(KEPT)),
        ("hpd", hpd(CHAIN, span=round).round(2)),
        ("mode", 4),
        ("mode", kernel_mode(KEPT)),
        *[("mode", histogram_mode(KEPT, bins)) for bins in (10, 33, 100)],
        ("mode", stats.mode(KEPT.round(1)).mode),
    ],
)
def test_usual_estimates_and_exact_values_pass(kind, value):
    assert judge(value, kind).status == "pass"


def test_a_rounded_hpd_interval_may_start_at_the_bound():
    x = stats.expon.rvs(size=4000, random_state=0)
    target = as_target(stats.expon())
    assert judge(hpd(x).round(1), "hpd", judged(x, target), target).status == "pass"


NORMAL, OF_MEAN = "normal-approximation", "interval-of-the-mean"


@pytest.mark.parametrize(
    ("kind", "value", "mistake", "words"),
    [
        ("interval", np.quantile(KEPT, [0.05, 0.95]), "wrong-level", "central 90%"),
        ("interval", np.quantile(CHAIN, [0.05, 0.95]).round(2), "wrong-level", "central 90%"),
        ("interval", EXACT.ppf([0.055, 0.945]), "wrong-level", "central 89%"),
        ("interval", hpd(KEPT, 0.94), "wrong-level", "94% highest-density"),
        ("hpd", hpd(KEPT, 0.94), "wrong-level", "94% highest-density"),
        ("interval", hpd(KEPT), "hpd-for-central", "95% highest-density"),
        ("hpd", np.quantile(KEPT, ENDS), "central-for-hpd", "central 95%"),
        ("median", KEPT.mean(), "wrong-summary", "the mean"),
        ("mode", KEPT.min(), "mode-of-continuous-draws", "not the mode"),
        ("interval", np.percentile(KEPT, ENDS), "fraction-for-percentile", "is not"),
        ("interval", stats.norm.interval(0.95, KEPT.mean(), KEPT.std()), NORMAL, "is not"),
        ("interval", stats.norm.interval(0.95, KEPT.mean(), stats.sem(KEPT)), OF_MEAN, "is not"),
        ("hpd", np.exp(hpd(np.log(KEPT))), "hpd-on-log-scale", "is not"),
        ("mode", 6.5, None, "neither"),
        ("interval", [3, 9], None, "neither"),
        ("median", np.nan, None, "NaN"),
    ],
)
def test_a_wrong_summary_fails_and_is_named_where_it_can_be(kind, value, mistake, words):
    verdict = judge(value, kind)
    assert (verdict.status, verdict.mistake) == ("fail", mistake)
    assert words in str(judgement_of_summary(verdict).findings[0])


def test_central_and_hpd_intervals_of_a_symmetric_posterior_are_not_told_apart():
    x, target = stats.norm.rvs(size=5000, random_state=0), as_target(stats.norm())
    assert judge(np.quantile(x, ENDS), "hpd", judged(x, target), target).status == "pass"


def test_the_overlap_is_the_intersection_over_the_union():
    low, high = EXACT.ppf(ENDS)
    assert judge([low, (low + high) / 2], "interval").overlap == pytest.approx(0.5, abs=1e-3)
    assert judge([20, 30], "interval").overlap == 0


def test_without_draws_only_a_closed_form_passes_and_the_words_give_nothing_away():
    exact = EXACT.ppf(ENDS)
    assert judge(exact, "interval", None, closed_form=True).status == "pass"
    assert judge(exact + 0.1, "interval", None, closed_form=True).status == "fail"
    right, wrong = (judge(value, "median", None) for value in (EXACT.median(), 9))
    assert right.status == wrong.status == "fail"
    assert (
        judgement_of_summary(right).findings[0].template
        == judgement_of_summary(wrong).findings[0].template
    )


def test_a_summary_is_as_good_as_its_draws():
    short = judge(np.quantile(KEPT[:400], ENDS), "interval", judged(KEPT[:400]))
    assert short.status == "inconclusive"
    wrong = judge(np.median(KEPT + 2), "median", judged(KEPT + 2))
    assert (wrong.status, wrong.follows_through, wrong.mistake) == ("fail", True, "shifted")
    frozen = judged(np.full(5000, 4.67))
    assert judge([4.67, 4.67], "interval", frozen).status == "fail"
    assert judge(4.67, "median", frozen).status == "fail"


def test_listed_mistakes_are_named_as_targets_or_as_numbers():
    listed = {
        "prior": lambda: as_target(stats.gamma(2, scale=10)),
        "data": lambda: np.array([1, 30]),
    }
    from_prior = np.quantile(stats.gamma(2, scale=10).rvs(5000, random_state=0), ENDS)
    assert judge(from_prior, "interval", mistakes=listed).mistake == "prior"
    assert judge([1, 30], "interval", mistakes=listed).mistake == "data"
    assert judge([7, 30], "interval", mistakes=listed).mistake is None


def test_discrete_ends_may_be_whole_or_interpolated():
    exact = stats.betabinom(100, 7, 11)
    x, target = exact.rvs(2021, random_state=0), as_target(exact)
    draws = judged(x, target, independent=True)
    for value in (exact.ppf(ENDS), *(np.quantile(x, ENDS, method=m) for m in CONVENTIONS)):
        assert judge(value, "interval", draws, target).status == "pass"
    assert judge(np.quantile(x, [0.05, 0.95]), "interval", draws, target).mistake == "wrong-level"
    off_by_one = exact.ppf(ENDS) + np.array([0, 1])
    assert judge(off_by_one, "interval", None, target, closed_form=True).status == "fail"


def test_the_share_of_wins_is_a_mean():
    target = as_target(stats.bernoulli(1 / 11))
    wins = stats.bernoulli(1 / 11).rvs(5000, random_state=0)
    draws = judged(wins, target, independent=True)
    for value, status in [(wins.mean(), "pass"), (0.09, "pass"), (1 / 19, "fail"), (0, "fail")]:
        assert judge(value, "mean", draws, target).status == status
    rarer = {"joint": lambda: as_target(stats.bernoulli(1 / 99))}
    assert judge(0.00985, "mean", draws, target, mistakes=rarer).mistake == "joint"
    assert judge(100 * wins.mean(), "mean", draws, target).mistake == "percent-for-fraction"


def test_a_probability_is_told_from_its_opposite_and_from_a_percentage():
    share = np.mean(KEPT > 3)
    assert judge(share, "probability", above=3).status == "pass"
    assert judge(1 - share, "probability", above=3).mistake == "opposite-probability"
    assert judge(100 * share, "probability", above=3).mistake == "percent-for-fraction"


def test_digits_follow_the_monte_carlo_error():
    rough = judge(np.median(KEPT[:200]), "median", judged(KEPT[:200]))
    assert rough.digits < judge(np.median(KEPT), "median").digits


POOR = [None, judged(CHAIN[:300]), judged([3.0] * 50), judged([1.0]), judged([np.nan])]


@pytest.mark.filterwarnings("error")
@settings(max_examples=100)
@given(
    st.sampled_from(["mean", "median", "mode", "interval", "hpd"]),
    st.lists(st.floats(), min_size=2, max_size=2),
    st.integers(0, len(POOR) - 1),
)
def test_any_numbers_get_a_verdict_in_words(kind, numbers, which):
    given = numbers[: 1 + Statistic(kind).is_interval]
    verdict = judge(given, kind, POOR[which])
    assert all(map(str, judgement_of_summary(verdict).findings))
    assert verdict.status != "pass" or np.sort(given) == pytest.approx(verdict.expected, abs=0.5)
