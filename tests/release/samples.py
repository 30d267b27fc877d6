"""An instructor's own small assignment, with a question of every kind and secrets to look for."""

import zipfile
from dataclasses import replace
from io import BytesIO

SECRETS = ("canary", "271828", "314159")
"""Each stands in something that students must not get."""

DEFINITION = """\
[questions.log_likelihood]
kind = "function"
arguments = { rate = [0.5, 8] }
expected = "canary_likelihood"
log_density = true

[questions.estimate]
kind = "number"
expected = "estimate"

[questions.chain]
kind = "draws"
parameters = ["rate"]
target = "canary_posterior"
independent = true
depends_on = ["log_likelihood"]

[questions.ci]
kind = "interval"
of = "chain"

[questions.comment]
kind = "written"

[questions.bonus]
kind = "number"
expected = 271828.5
hidden = true

[questions.abc_samples]
kind = "abc"
parameters = ["rate"]
problem = "problem"

[mistakes.one-observation]
leads_to = { chain = "first_only" }
edits.python = [["canary_total + 1, 1 / 5", "x[0] + 1, 1"]]

[mistakes.canary-slip]
leads_to = { bonus = 314159.5 }
"""

MODEL = """\
from types import SimpleNamespace

import numpy as np
from scipy import special

from reference import Continuous, Target

EDGES = np.linspace(0, 12, 601)
RATES = (EDGES[1:] + EDGES[:-1]) / 2


def target(weights):
    return Target.of(rate=Continuous(EDGES, weights))


def poisson(count, mean):
    return np.exp(count * np.log(mean) - mean - special.gammaln(count + 1))


def canary_likelihood(data):
    return lambda rate: data.x.sum() * np.log(rate) - len(data) * rate


def estimate(data):
    return data.x.mean()


def canary_posterior(data):
    return target(poisson(data.x.sum(), len(data) * RATES))


def first_only(data):
    return target(poisson(data.x[0], RATES))


def problem(data):
    def posterior(summary, tolerance):
        totals = np.arange(200)
        near = totals[abs(totals - data.x.sum()) / 5 < tolerance]
        return target(poisson(near[:, None], 5 * RATES).sum(axis=0))

    def simulate(n, rng):
        rates = rng.uniform(0, 12, n)
        return rates, rng.poisson(rates[:, None], (n, 5)).astype(float), np.ones(n)

    return SimpleNamespace(
        observed=data.x.to_numpy(float),
        exact=canary_posterior(data),
        summaries={"mean": lambda sets: sets.mean(axis=-1)},
        posterior=posterior,
        simulate=simulate,
    )


def student_data(rng):
    return {"x": rng.poisson(rng.uniform(2, 6), 5)}


def hidden_data(rng):
    return {"x": [271828] * 5}
"""

SHEET = """\
# Counting calls

Five counts from a Poisson distribution with a rate $\\lambda$.

## log_likelihood: The likelihood
Write it down.
### solution
A canary in the prose of the solution.

## estimate: The estimate
Maximise it.

## chain: The posterior
Draw from it.

## ci: The interval
Summarise it.

## comment: In words
What does it mean?
### solution
A canary in the model answer.

## bonus: A bonus
Guess.

## abc_samples: By ABC
Simulate.

## mistake one-observation: Only one count was used
There are five.

## mistake canary-slip: A slip
A canary in the advice for a hidden question.
"""

PYTHON = """\
import numpy as np

rng = np.random.default_rng(1)
x = np.loadtxt("data.csv", skiprows=1)

# %% log_likelihood
canary_total = x.sum()
def log_likelihood(rate):
    return canary_total * np.log(rate) - 5 * rate
# %% estimate
estimate = x.mean()
# %% chain
chain = rng.gamma(canary_total + 1, 1 / 5, 5000)
# %% ci
ci = np.quantile(chain, [0.025, 0.975])
# %% bonus
bonus = 271828.5
# %% abc_samples
abc_summary, abc_tolerance = "mean", 0.5
rates = rng.uniform(0, 12, 60_000)
abc_samples = rates[abs(rng.poisson(5 * rates) / 5 - x.mean()) < abc_tolerance]
"""

R = """\
set.seed(1)
x <- read.csv("data.csv")$x

# %% log_likelihood
canary_total <- sum(x)
log_likelihood <- function(rate) canary_total * log(rate) - 5 * rate
# %% estimate
estimate <- mean(x)
# %% chain
chain <- rgamma(5000, canary_total + 1, 5)
# %% ci
ci <- quantile(chain, c(0.025, 0.975))
# %% bonus
bonus <- 271828.5
# %% abc_samples
abc_summary <- "mean"
abc_tolerance <- 0.5
rates <- runif(60000, 0, 12)
abc_samples <- rates[abs(rpois(60000, 5 * rates) / 5 - mean(x)) < abc_tolerance]
"""


def write_assignment(parent):
    folder = parent / "calls"
    folder.mkdir(parents=True)
    for name, text in {
        "assignment.toml": DEFINITION,
        "model.py": MODEL,
        "sheet.en.md": SHEET,
        "solution.py": PYTHON,
        "solution.R": R,
        "data.csv": "x\n1\n4\n5\n3\n6\n",
    }.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def filled_in(starter, assignment):
    """The starter as a student leaves it: each placeholder replaced, and the check cells kept."""
    answers = dict(assignment.solutions[starter.language].cells)

    def filled(cell):
        blank = cell.kind == "code" and ("..." in cell.source or "NULL" in cell.source)
        owners = [name for name in answers if name in cell.source.replace("(", " ").split()]
        return replace(cell, source=answers[owners[0]]) if blank and owners else cell

    return replace(starter, cells=tuple(map(filled, starter.cells)))


def everything_in(name, content):
    """Each file's name and bytes, inside archives too."""
    if not zipfile.is_zipfile(BytesIO(content)):
        yield name, content
        return
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for inner in archive.namelist():
            yield from everything_in(f"{name}/{inner}", archive.read(inner))
