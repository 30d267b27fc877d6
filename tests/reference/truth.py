"""Figures computed apart from this project, by closed forms and by quadrature checked in R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

TRUTH = json.loads(Path(__file__).with_name("truth.json").read_text(encoding="utf-8"))
ASSIGNMENTS = Path(__file__).parents[2] / "assignments"


def column(assignment, name="x"):
    return pd.read_csv(ASSIGNMENTS / assignment / "data.csv")[name].to_numpy(dtype=float)


def exactly(expected):
    """To 1e-6; the relative part covers figures above 10, which are stored with eight digits."""
    return pytest.approx(expected, abs=1e-6, rel=1e-7)


def assert_agrees(target, figures):
    for name, margin in target.marginals.items():
        quantiles = figures[name]["quantiles"]
        assert margin.mean() == exactly(figures[name]["mean"])
        assert margin.std() == exactly(figures[name]["sd"])
        assert margin.ppf(list(map(float, quantiles))) == exactly(list(quantiles.values()))
    names, draws = list(target.marginals), target.sample(40_000, np.random.default_rng(0))
    for pair, correlation in figures.get("correlations", {}).items():
        a, b = (draws[:, names.index(name)] for name in pair.split(","))
        assert np.corrcoef(a, b)[0, 1] == pytest.approx(correlation, abs=0.025)


def assert_same_up_to_a_constant(function, probes):
    gaps = [float(function(*probe["at"])) - probe["value"] for probe in probes]
    assert np.ptp(gaps) < 1e-7 * max(abs(probe["value"]) for probe in probes) + 1e-6
