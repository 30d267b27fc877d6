"""Running the real command on small classes."""

import csv
import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

GRADER = [sys.executable, "-m", "grader"]

needs_r = pytest.mark.skipif(
    not shutil.which("Rscript") and not os.environ.get("CI"), reason="R is not installed"
)

RIGHT = """\
import numpy as np
rng = np.random.default_rng(1)
x = np.loadtxt("data.csv", skiprows=1)
def log_likelihood(a):
    return len(x) * np.log(a) - a * x.sum()
def log_prior_gaussian(a):
    return -((a - 2) ** 2) / 8
a_mle = 1 / x.mean()
chain_uniform = rng.gamma(len(x) + 1, 1 / x.sum(), 6000)
offers = rng.gamma(len(x) + 1, 1 / x.sum(), 6000)
chain_gaussian = offers[np.log(rng.random(6000)) < log_prior_gaussian(offers)]
median_uniform, median_gaussian = np.median(chain_uniform), np.median(chain_gaussian)
ci_uniform = np.quantile(chain_uniform, [0.025, 0.975])
ci_gaussian = np.quantile(chain_gaussian, [0.025, 0.975])
abc_summary, abc_tolerance = "mean", 0.1
rates = rng.uniform(0, 10, 150_000)
abc_samples = rates[abs(rng.gamma(len(x), 1 / rates) / len(x) - x.mean()) < abc_tolerance]
comment = "The priors hardly differ."
"""
"""A quick, right solution of the exponential exercise."""


OWN_SUMMARY = """\
abc_summary, abc_tolerance = max, 0.4
sets = rng.exponential(1 / rates[:, None], (len(rates), len(x)))
abc_samples = rates[abs(sets.max(axis=1) - x.max()) < abc_tolerance]
"""
"""To follow it: an ABC summary that is none of the named ones."""


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), path
    )
    return path


def grader(*arguments, status=0, **options):
    done = subprocess.run(
        [*GRADER, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def results(out):
    return {
        record["id"]: record
        for record in json.loads((out / "results.json").read_bytes())["submissions"]
    }


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
