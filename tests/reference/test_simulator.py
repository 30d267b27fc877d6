import numpy as np
import pytest
from scipy import stats

import grader
from reference import from_simulator, rejection_abc
from reference.problems import exponential
from tests.reference.truth import column


def uniform(n, rng):
    return rng.random(n)


def test_an_exact_match_of_a_count_gives_the_exact_posterior_every_time():
    def build():
        return from_simulator(
            uniform, lambda rate, rng: rng.binomial(4, rate), 1, names=["rate"], draws=4000
        )

    draws = build()
    assert grader.compare(draws, stats.beta(2, 4)).status == "pass"
    assert draws.shape == (4000, 1)
    assert draws.equals(build())


def test_a_vectorised_simulator_gives_the_posterior_that_its_tolerance_implies():
    x = column("exponential")
    draws = from_simulator(
        lambda n, rng: rng.uniform(0, 10, n),
        lambda a, rng: exponential.simulate(a, x.size, rng),
        x,
        names=["a"],
        summary=lambda sets: sets.mean(axis=1),
        tolerance=0.3,
        vectorised=True,
    )
    assert grader.compare(draws, exponential.Abc(x).posterior("mean", 0.3)).status == "pass"
    assert grader.compare(draws, exponential.Abc(x).exact).status == "fail"


def test_each_summary_has_its_own_tolerance():
    draws = from_simulator(
        lambda n, rng: rng.random((n, 2)),
        lambda a, b, rng: np.c_[a, b],
        [0.5, 0.5],
        names=["a", "b"],
        tolerance=[0.1, 0.3],
        vectorised=True,
    )
    assert list(draws.max()) == pytest.approx([0.6, 0.8], abs=0.001)


def test_a_prior_or_a_summary_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="a column for each of"):
        from_simulator(uniform, lambda a, b, rng: a, 1, names=["a", "b"])
    with pytest.raises(ValueError, match="Check `simulate` and `summary`"):
        from_simulator(uniform, lambda a, rng: a, 1, names=["a"], summary=np.mean, vectorised=True)


def test_rejection_gives_up_when_nothing_matches():
    with pytest.raises(ValueError, match="Only 0 of 40000 simulations"):
        rejection_abc(np.zeros, lambda values: values > 1, 10, max_trials=40_000)
