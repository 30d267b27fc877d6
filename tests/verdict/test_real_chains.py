"""Chains from R samplers on the bundled assignments' data, to six significant digits.

A plain KS test rejects seven of the nine against their own targets.
"""

import runpy
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

from grader.api import compare
from grader.verdict import as_target

ASSIGNMENTS = Path(__file__).parents[2] / "assignments"
ENOUGH, TOO_FEW = {"pass"}, {"pass", "inconclusive"}


@cache
def target(assignment, function):
    folder = ASSIGNMENTS / assignment
    data = pd.read_csv(folder / "data.csv") if (folder / "data.csv").exists() else None
    return as_target(runpy.run_path(str(folder / "model.py"))[function](data))


@pytest.mark.parametrize(
    ("chain", "burn_in", "assignment", "right", "statuses", "wrong"),
    [
        ("lighthouse", 1000, "lighthouse", "posterior", TOO_FEW, None),
        ("xray-least-squares", 1000, "xray", "least_squares_posterior", ENOUGH, "posterior"),
        ("xray-poisson", 1000, "xray", "posterior", ENOUGH, "least_squares_posterior"),
        ("fish-abc", 0, "fish", "posterior", ENOUGH, "binomial_posterior"),
        ("gaussian-abc", 0, "gaussian-abc", "posterior", ENOUGH, None),
        ("swedish-fish", 0, "swedish-fish", "posterior", TOO_FEW, None),
        ("swedish-fish", 0, "swedish-fish", "predictive", TOO_FEW, "plug_in_mean"),
        ("random-effects-marginal", 0, "random-effects", "prior_sd_1", TOO_FEW, "posterior"),
        (
            "random-effects-augmented",
            0,
            "random-effects",
            "tied_posterior_sd_1",
            TOO_FEW,
            "posterior",
        ),
        (
            "random-effects-marginal-text-prior",
            0,
            "random-effects",
            "posterior",
            ENOUGH,
            "prior_sd_1",
        ),
    ],
)
def test_a_real_chain_fits_its_own_target_and_fails_against_another(
    chain, burn_in, assignment, right, statuses, wrong
):
    draws = pd.read_csv(Path(__file__).parent / "chains" / f"{chain}.csv.gz")
    assert compare(draws, target(assignment, right), burn_in=burn_in).status in statuses
    if wrong:
        assert compare(draws, target(assignment, wrong), burn_in=burn_in).status == "fail"
