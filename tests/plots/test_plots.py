import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from grader.plots.canvas import Axis
from grader.plots.joint import MASSES, contours
from grader.plots.shapes import histogram
from grader.plots.svg import canvas_html
from grader.questions.draws import DrawsEvidence
from grader.questions.function import FunctionEvidence
from grader.questions.judgement import Judgement
from grader.questions.number import NumberEvidence
from grader.report.cohort import StudentDensity, densities_of, overlay
from grader.report.inline import verdict_html
from grader.verdict import Verdict, as_target, judge_draws

NORMAL = as_target(stats.norm(3, 0.5))
COUNTS = as_target(stats.binom(20, 0.3))
PAIR = as_target(stats.multivariate_normal([0, 50], [[1, 9.99], [9.99, 100]]))


def judged(draws, target=NORMAL, **options):
    return judge_draws([np.reshape(draws, (len(draws), -1))], target, **options)


def plots(evidence, reveal):
    evidence = DrawsEvidence(evidence) if isinstance(evidence, Verdict) else evidence
    return Judgement("fail", (), evidence=evidence).plots(reveal)


def drawn(plot, role):
    """The points of a line, back in the units of the data."""
    path = next(mark.path for mark in plot.marks if mark.role == role)
    points = np.array(re.findall(r"-?\d+", path), dtype=int).reshape(-1, 2).cumsum(axis=0) / 1000
    x, y = plot.frame.x, plot.frame.y
    return x.low + points[:, 0] * (x.high - x.low), y.high - points[:, 1] * (y.high - y.low)


def test_the_histogram_and_the_reference_are_densities_in_their_own_places():
    density = plots(judged(np.random.default_rng(0).normal(4, 0.5, 20_000)), "hints")[0]
    for role, mean in (("yours-area", 4), ("reference", 3)):
        x, y = drawn(density, role)
        areas = np.diff(x) * (y[1:] + y[:-1]) / 2
        assert areas.sum() == pytest.approx(1, abs=0.03)
        assert np.average((x[1:] + x[:-1]) / 2, weights=areas) == pytest.approx(mean, abs=0.02)


@pytest.mark.parametrize(
    ("target", "sample"),
    [
        (NORMAL, lambda rng: rng.normal(3.2, 0.5, 5000)),
        (NORMAL, lambda rng: rng.normal(3, 0.5, 5000).round(1)),
        (COUNTS, lambda rng: rng.binomial(20, 0.35, 5000).astype(float)),
    ],
)
def test_the_cdf_difference_shows_the_distance_and_threshold_that_were_judged(target, sample):
    verdict = judged(sample(np.random.default_rng(1)), target, independent=True)
    difference = plots(verdict, "hints")[1]
    evidence = verdict.parameters[0]
    assert np.abs(drawn(difference, "yours")[1]).max() == pytest.approx(evidence.distance, abs=0.01)
    assert drawn(difference, "band")[1].max() == pytest.approx(evidence.threshold, abs=0.001)


@pytest.mark.parametrize("step", [0.1, 0.05, 0.02])
def test_rounded_draws_do_not_look_like_a_comb(step):
    ordered = np.sort((np.random.default_rng(2).uniform(1, 4, 200_000) / step).round() * step)
    assert histogram(ordered, NORMAL.margins[0], 44).heights[1:-1] == pytest.approx(1 / 3, rel=0.1)


def test_the_trace_keeps_a_single_spike_and_shades_the_burn_in():
    draws = np.random.default_rng(3).normal(3, 0.5, 100_000)
    draws[70_001] = 40
    trace = plots(Verdict("pass", NORMAL, (draws[:, None],), burn_in=10_000), "hints")[-1]
    x, y = drawn(trace, "trace")
    assert (x[y.argmax()], y.max()) == pytest.approx((70_001, 40), rel=0.01)
    assert drawn(trace, "band")[0].max() == 10_000


def test_a_stuck_chain_is_not_drawn_inside_a_band_of_chance():
    pictures = plots(judged(np.full(3000, 3.2)), "hints")
    assert [plot.shape for plot in pictures] == ["normal", "wide"]


def test_contours_follow_a_narrow_ridge_and_hold_their_mass():
    law = stats.multivariate_normal([0, 50], [[1, 9.99], [9.99, 100]])
    for line, mass in zip(contours(PAIR, (0, 1)), MASSES, strict=True):
        held = 1 - law.pdf(line) / law.pdf([0, 50])
        assert held.mean() == pytest.approx(mass, abs=0.02)


def test_of_many_parameters_the_wrong_one_is_drawn():
    draws = np.random.default_rng(4).normal(size=(3000, 10))
    draws[:, 7] += 1
    target = as_target(stats.multivariate_normal(np.zeros(10)), tuple("abcdefghij"))
    titles = [str(plot.title) for plot in plots(judged(draws, target, independent=True), "hints")]
    assert len(titles) == 6
    assert {"Your draws of `h` over the reference", "Your CDF of `h` minus the reference's"} < {
        *titles
    }


@given(st.lists(st.floats(), max_size=4))
def test_any_values_get_an_axis_with_a_few_distinct_ticks(values):
    axis = Axis.around(values)
    ticks = axis.ticks(6)
    assert axis.low < axis.high
    assert 1 <= len(set(ticks)) == len(ticks) <= 7


@pytest.mark.filterwarnings("error:::grader.report")
@settings(max_examples=150)
@given(
    st.sampled_from([NORMAL, COUNTS, PAIR]),
    st.lists(st.floats() | st.floats(0, 9), min_size=2, max_size=12),
    st.sampled_from([1, 40]),
)
def test_any_draws_can_be_drawn(target, values, repeats):
    draws = np.resize(values, (len(values) * repeats, len(target.names)))
    verdict = judge_draws([draws], target)
    pictures = [canvas_html(plot, "en") for plot in plots(verdict, "hints")]
    for name, densities in densities_of(verdict).items():
        pictures.append(
            canvas_html(overlay("q", name, [StudentDensity("s", "fail", densities)]), "en")
        )
    assert pictures
    assert not re.search(r"nan|inf|\d{20}", "".join(pictures))
    assert "<svg" in verdict_html(verdict)


@given(st.lists(st.floats(), min_size=1, max_size=5), st.integers(1, 2))
def test_any_values_of_a_function_or_a_vector_can_be_drawn(values, arguments):
    given, expected = np.resize(values, (20, 2)), np.arange(40.0).reshape(20, 2)
    function = FunctionEvidence(("a", "b")[:arguments], expected[:, :arguments], given, expected)
    both = plots(function, "hints") + plots(NumberEvidence(given[:, 0], expected[:, 0]), "hints")
    assert len(both) == 3
    assert not re.search(r"nan|inf|\d{20}", "".join(canvas_html(plot, "en") for plot in both))
