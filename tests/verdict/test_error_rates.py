"""A quick seeded slice of the benchmarks, held to the published limits."""

from collections import Counter

import numpy as np

from benchmarks.verdict.corpus import submissions
from benchmarks.verdict.diagnosis import diagnosis_results
from benchmarks.verdict.problems import JOINTS, SINGLES
from benchmarks.verdict.summaries import notebook_losses
from grader.api import compare
from grader.verdict import as_target

SLICE = ("gamma(21)", "two modes", "fish", "normal, 2, near-singular", "funnel")


def test_the_error_rates_hold_on_a_slice_of_the_corpus():
    singles, joints = ([p for p in problems if p.name in SLICE] for problems in (SINGLES, JOINTS))
    outcomes, totals, source, target = Counter(), Counter(), None, None
    for case in submissions(0, singles, joints, steps=10_000):
        if case.target is not source:
            source, target = case.target, as_target(case.target)
        outcomes[case.label, compare(case.draws, target).status] += 1
        totals[case.label] += 1

    def rate(label, status):
        return outcomes[label, status] / totals[label]

    assert min(totals.values()) >= 30
    assert rate("right", "fail") <= 0.001
    assert rate("right", "pass") >= 0.97
    assert rate("short", "fail") <= 0.005
    assert rate("gross", "pass") <= 0.001
    assert rate("gross", "fail") >= 0.97
    assert rate("subtle", "pass") <= 0.02
    assert rate("stuck", "fail") == 1


def test_hardly_any_name_is_wrong():
    _, wrong = diagnosis_results(np.random.default_rng(0), count=8)
    assert len(wrong) > 100
    assert np.mean(wrong) <= 0.01


def test_right_notebooks_lose_no_points():
    assert not any(notebook_losses(np.random.default_rng(0), ess=2000, count=60))
