import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import grader
from reference import from_log_density

LEVELS = np.array([0.001, 0.025, 0.3, 0.5, 0.7, 0.975, 0.999])
POSITIVE = (0, np.inf)


def distance(margin, exact):
    return np.abs(margin.cdf(exact.ppf(LEVELS)) - LEVELS).max()


@settings(max_examples=25, deadline=None)
@given(st.floats(-900, 900), st.floats(-5, 1))
def test_a_narrow_peak_is_found_anywhere_in_a_wide_box(mean, log_sd):
    exact = stats.norm(mean, 10**log_sd)
    target = from_log_density(exact.logpdf, {"x": (-1000, 1000)}, vectorised=True)
    assert distance(target.marginals["x"], exact) < 1e-6


@pytest.mark.parametrize(
    ("exact", "box", "accuracy"),
    [
        (stats.expon(), (0, 1000), 1e-6),
        (stats.uniform(2, 3), (2, 5), 1e-6),
        (stats.uniform(2, 3), (-100, 100), 1e-3),
        (stats.laplace(), (-100, 100), 1e-5),
        (stats.cauchy(), (-1e6, 1e6), 1e-5),
        (stats.lognorm(2), (0, 1e7), 1e-3),
        (stats.beta(0.5, 0.5), (0, 1), 1e-3),
        (stats.gamma(0.5), (0, 100), 1e-3),
    ],
    ids=["edge", "flat", "steps", "cusp", "heavy", "skewed", "poles", "pole"],
)
def test_awkward_shapes_are_integrated(exact, box, accuracy):
    support = {"x": exact.support()} if box[0] >= 0 else {}
    target = from_log_density(exact.logpdf, {"x": box}, support=support, vectorised=True)
    assert distance(target.marginals["x"], exact) < accuracy


@pytest.mark.parametrize("names", ["x", "xy"])
def test_two_separate_modes_keep_their_shares(names):
    def log_density(*point):
        left, right = (sum(stats.norm.logpdf(x, at, 0.3) for x in point) for at in (-5, 5))
        return np.logaddexp(left + np.log(0.2), right + np.log(0.8))

    target = from_log_density(log_density, dict.fromkeys(names, (-50, 50)), vectorised=True)
    assert target.marginals["x"].cdf([-5, 0, 5]) == pytest.approx([0.1, 0.2, 0.6], abs=1e-4)


def test_a_curved_ridge_keeps_its_shape():
    def banana(x, y):
        return -(x**2) / 2 - ((y - x**2) / 0.3) ** 2 / 2

    target = from_log_density(banana, {"x": (-20, 20), "y": (-20, 100)}, vectorised=True)
    rng = np.random.default_rng(0)
    x = rng.normal(size=5000)
    assert distance(target.marginals["x"], stats.norm()) < 1e-4
    assert target.marginals["y"].std() == pytest.approx(np.sqrt(2 + 0.3**2), abs=1e-3)
    assert grader.compare(np.c_[x, rng.normal(x**2, 0.3)], target).status == "pass"


@pytest.mark.parametrize(("offset", "n"), [(100, 400), (2000, 400), (100, 12)])
def test_a_plain_regression_in_a_huge_box_matches_its_closed_form(offset, n):
    rng = np.random.default_rng(4)
    design = np.c_[np.ones(n), rng.normal(offset, 15, n)]
    y = rng.normal(design @ [25, 0.6], 18)
    fit, [squares], *_ = np.linalg.lstsq(design, y)
    (ones, sums), (_, products) = gram = design.T @ design

    def log_density(intercept, slope, sigma):
        a, b = intercept - fit[0], slope - fit[1]
        total = squares + ones * a * a + 2 * sums * a * b + products * b * b
        return -(n + 1) * math.log(sigma) - total / (2 * sigma**2)

    box = {"intercept": (-1e4, 1e4), "slope": (-100, 100), "sigma": (0, 1000)}
    target = from_log_density(log_density, box, support={"sigma": POSITIVE})
    covariance = squares / (n - 2) * np.linalg.inv(gram)
    scales = np.sqrt(np.diag(covariance))
    for name, centre, scale in zip(box, fit, scales, strict=False):
        assert distance(target.marginals[name], stats.t(n - 2, centre, scale)) < 1e-4
    variance = target.marginals["sigma"].transformed(np.square)
    assert distance(variance, stats.invgamma(n / 2 - 1, scale=squares / 2)) < 1e-4

    variances = squares / rng.chisquare(n - 2, 20_000)
    noise = rng.multivariate_normal([0, 0], np.linalg.inv(gram), 20_000)
    draws = np.c_[fit + noise * np.sqrt(variances)[:, None], np.sqrt(variances)]
    assert grader.compare(draws, target).status == "pass"
    draws[:, 0] = rng.permutation(draws[:, 0])
    assert grader.compare(draws, target).status == "fail"


def test_a_true_bound_may_cut_through_a_slanted_ridge():
    ridge = stats.multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]])
    box = {"x": (-10, 10), "y": (0, 10)}
    target = from_log_density(
        lambda x, y: ridge.logpdf(np.c_[x, y]), box, support={"y": POSITIVE}, vectorised=True
    )
    assert distance(target.marginals["y"], stats.halfnorm()) < 1e-5
    assert distance(target.marginals["x"], stats.skewnorm(0.95 / np.sqrt(1 - 0.95**2))) < 2e-4
    assert target.marginals["y"].support() == POSITIVE


@pytest.mark.parametrize(
    ("log_density", "bounds", "options", "message"),
    [
        (lambda x: -x * x / 2, {"x": (-10, 2.5)}, {}, "cut off mass at x = 2.5"),
        (lambda x: -x * x / 2, {"x": (50, 60)}, {}, "cut off mass at x = 50"),
        (lambda x: -np.log1p(x * x), {"x": (-50, 1e6)}, {}, "cut off mass at x = -50"),
        (lambda x: -x, {"x": (0, 3)}, {"support": {"x": POSITIVE}}, "cut off mass at x = 3"),
        (lambda x, y: -x * x, {"x": (-9, 9), "y": (0, 1)}, {}, "cut off mass at y"),
        (lambda x: -x, {"x": POSITIVE}, {}, "bounds of x must be finite"),
        (lambda x: -x, {"x": (3, 1)}, {}, "bounds of x must be finite, increasing"),
        (lambda x: -x, {"x": (0, 1)}, {"support": {"y": POSITIVE}}, r"names \['y'\]"),
        (lambda *_: 0, dict.fromkeys("abcd", (0, 1)), {}, "one to three parameters, not 4"),
        (lambda x: -np.inf, {"x": (0, 1)}, {}, "not finite at any point"),
        (np.log, {"x": (-1, 1)}, {}, "is nan at"),
        (lambda x: x - np.ones(3), {"x": (0, 1)}, {}, "one number for each point"),
        (np.sum, {"x": (0, 1)}, {"vectorised": True}, "drop `vectorised=True`"),
    ],
)
def test_a_faulty_definition_is_refused_with_its_cause(log_density, bounds, options, message):
    with pytest.raises(ValueError, match=message):
        from_log_density(log_density, bounds, **options)


def test_a_density_too_sharp_to_integrate_is_refused():
    def thin_ring(x, y):
        return -(((np.hypot(x, y) - 1) / 1e-4) ** 2)

    with pytest.raises(ValueError, match="too sharp"):
        from_log_density(thin_ring, {"x": (-3, 3), "y": (-3, 3)}, vectorised=True)
