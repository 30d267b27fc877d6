import numpy as np
import pytest
from scipy import stats

from grader.api import compare
from grader.questions.draws import judgement_of_draws
from grader.questions.mistakes import GENERIC_MISTAKES
from grader.verdict import as_target, judge_draws
from tests.verdict.sampling import gamma_chain, normal_chain, normal_draws

NORMAL, GAMMA = as_target(stats.norm()), as_target(stats.gamma(5))
CHAIN = normal_chain()
LONG = normal_chain(60_000)
PAIR = stats.multivariate_normal([0, 3], [[1, 0.5], [0.5, 1]])
TWO_PEAKS = np.concatenate([normal_draws(6000, 1), 9 + normal_draws(4000, 2)])

GENERIC = {
    "shifted": (CHAIN + 0.4, NORMAL),
    "too-wide": (1.5 * CHAIN, NORMAL),
    "too-narrow": (0.6 * CHAIN, NORMAL),
    "burn-in-left-in": (normal_chain(step=1.0, start=900.0), NORMAL),
    "only-accepted-moves": (LONG[np.diff(LONG, prepend=9) != 0], NORMAL),
    "step-too-small": (normal_chain(step=0.1), NORMAL),
    "step-too-large": (normal_chain(step=100), NORMAL),
    "not-converged": (np.cumsum(1 + normal_draws()), NORMAL),
    "coarse-draws": (CHAIN.astype(int), NORMAL),
    "log-scale": (np.log(gamma_chain()), GAMMA),
    "percent-for-fraction": (100 * stats.beta(7, 11).rvs(3000, random_state=0), stats.beta(7, 11)),
    "columns-swapped": (PAIR.rvs(3000, random_state=0)[:, ::-1], PAIR),
    "missed-mode": (CHAIN, np.random.default_rng(0).permutation(TWO_PEAKS)),
}


@pytest.mark.parametrize("mistake", GENERIC)
def test_a_generic_mistake_is_named_with_its_hint(mistake):
    verdict = compare(*GENERIC[mistake])
    assert verdict.status != "pass"
    assert verdict.mistake == mistake
    assert judgement_of_draws(verdict).hint == GENERIC_MISTAKES[mistake].hint


@pytest.mark.parametrize("step", [0.1, 100])
def test_the_advised_step_is_a_good_one(step):
    verdict = compare(normal_chain(step=step), NORMAL)
    assert 1.6 < step * verdict.step_factor < 3.4
    assert f"accepts {verdict.acceptance_rate:.1%}" in str(verdict)


def test_a_listed_mistake_is_named_only_if_the_draws_pass_against_it():
    listed = {"one-more": stats.gamma(6), "many-more": stats.gamma(12)}
    assert compare(gamma_chain(6), GAMMA, mistakes=listed).mistake == "one-more"
    assert compare(gamma_chain(8), GAMMA, mistakes=listed).mistake == "shifted"
    assert compare(gamma_chain(12)[:400], GAMMA, mistakes=listed).mistake not in listed


def test_of_two_mistakes_that_fit_the_closer_is_named():
    listed = {"near": stats.norm(1.04), "nearest": stats.norm(1), "also-near": stats.norm(0.96)}
    assert compare(normal_draws(10_000) + 1, NORMAL, mistakes=listed).mistake == "nearest"


def test_the_prior_is_recognised():
    assert compare(5 * CHAIN, NORMAL, prior=stats.norm(0, 5)).mistake == "prior-for-posterior"


def test_a_transient_does_not_hide_a_wrong_target():
    verdict = compare(normal_chain(step=1.0, start=900.0) + 1, NORMAL)
    assert (verdict.status, verdict.mistake) == ("fail", "shifted")


def test_mistakes_are_not_built_for_draws_that_pass():
    def never():
        pytest.fail("A mistake's target was built.")

    assert judge_draws([CHAIN[:, None]], NORMAL, mistakes={"any": never}, prior=never)


def test_only_the_reference_gives_the_posterior_away():
    words = judgement_of_draws(compare(CHAIN + 700, stats.norm(731, 1)))
    assert "731" in str(words.reference)
    assert "731" not in " ".join(map(str, (*words.findings, words.hint, *words.reading)))
