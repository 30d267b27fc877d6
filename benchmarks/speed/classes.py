"""Sample classes on the exponential exercise: every notebook right, and no two alike."""

from pathlib import Path

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

DATA = (Path(__file__).parents[2] / "assignments/exponential/data.csv").read_text().split()[1:]

SETUP = """\
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from scipy import stats

rng = np.random.default_rng({seed})
x = np.array([{data}])
n, total = len(x), x.sum()
---
def log_likelihood(a):
    return n * np.log(a) - a * total

def log_prior_gaussian(a):
    return -0.5 * ((a - 2) / 2) ** 2

a_mle = 1 / x.mean()
"""

SUMMARIES = """\
median_uniform, median_gaussian = np.median(chain_uniform[100:]), np.median(chain_gaussian[100:])
ci_uniform = np.quantile(chain_uniform[100:], [0.025, 0.975])
ci_gaussian = np.quantile(chain_gaussian[100:], [0.025, 0.975])
comment = "Sample answer: the priors differ little where the likelihood is high."
pd.DataFrame(dict(uniform=ci_uniform, gaussian=ci_gaussian))
"""

TYPICAL = f"""\
{SETUP}---
def metropolis(log_prior, steps={{steps}}, width={{width}}):
    chain = np.empty(steps)
    a = {{start}}
    here = log_likelihood(a) + log_prior(a)
    for i in range(steps):
        proposal = a + width * rng.normal()
        there = log_likelihood(proposal) + log_prior(proposal) if proposal > 0 else -np.inf
        if np.log(rng.uniform()) < there - here:
            a, here = proposal, there
        chain[i] = a
    return chain

chain_uniform = metropolis(lambda a: 0.0 if a < 10 else -np.inf)
chain_gaussian = metropolis(log_prior_gaussian)
---
plt.plot(chain_uniform[:2000])
plt.xlabel("iteration")
plt.show()
---
{SUMMARIES}---
grid = np.linspace(0.3, 2.2, 200)
plt.hist(chain_uniform[100:], 40, density=True, alpha=0.5, label="uniform")
plt.hist(chain_gaussian[100:], 40, density=True, alpha=0.5, label="Gaussian")
plt.plot(grid, stats.gamma.pdf(grid, n + 1, scale=1 / total))
plt.legend()
plt.show()
---
abc_summary, abc_tolerance = "mean", {{tolerance}}
rates = rng.uniform(0, 10, 150_000)
means = rng.exponential(1 / rates[:, None], (rates.size, n)).mean(axis=1)
abc_samples = rates[np.abs(means - x.mean()) < abc_tolerance]
---
plt.hist(abc_samples, 40, density=True)
plt.show()
"""

LIGHT = f"""\
{SETUP}---
chain_uniform = stats.gamma.rvs(n + 1, scale=1 / total, size={{steps}} // 4, random_state=rng)
offers = rng.gamma(n + 1, 1 / total, {{steps}} // 4)
chain_gaussian = offers[np.log(rng.random(offers.size)) < log_prior_gaussian(offers)]
---
{SUMMARIES}---
abc_summary, abc_tolerance = "mean", {{tolerance}}
rates = rng.uniform(0, 10, 150_000)
abc_samples = rates[np.abs(rng.gamma(n, 1 / rates) / n - x.mean()) < abc_tolerance]
"""

R = """\
set.seed({seed})
x <- c({data})
log_likelihood <- function(a) length(x) * log(a) - a * sum(x)
log_prior_gaussian <- function(a) -0.5 * ((a - 2) / 2)^2
a_mle <- 1 / mean(x)
---
metropolis <- function(log_prior, steps = {steps}, width = {width}) {{
  chain <- numeric(steps)
  a <- {start}
  here <- log_likelihood(a) + log_prior(a)
  for (i in seq_len(steps)) {{
    proposal <- rnorm(1, a, width)
    there <- if (proposal > 0) log_likelihood(proposal) + log_prior(proposal) else -Inf
    if (log(runif(1)) < there - here) {{ a <- proposal; here <- there }}
    chain[i] <- a
  }}
  chain
}}
chain_uniform <- metropolis(function(a) if (a < 10) 0 else -Inf)
chain_gaussian <- metropolis(log_prior_gaussian)
---
plot(chain_uniform[1:2000], type = "l")
---
median_uniform <- median(chain_uniform[-(1:100)])
median_gaussian <- median(chain_gaussian[-(1:100)])
ci_uniform <- quantile(chain_uniform[-(1:100)], c(0.025, 0.975))
ci_gaussian <- quantile(chain_gaussian[-(1:100)], c(0.025, 0.975))
comment <- "Sample answer: the priors differ little where the likelihood is high."
rbind(ci_uniform, ci_gaussian)
---
hist(chain_gaussian[-(1:100)], breaks = 40)
---
abc_summary <- "mean"
abc_tolerance <- {tolerance}
rates <- runif(150000, 0, 10)
means <- rowMeans(matrix(rexp(20 * length(rates), rates), ncol = 20))
abc_samples <- rates[abs(means - mean(x)) < abc_tolerance]
---
hist(abc_samples, breaks = 40)
"""

FAULTS = {
    "loop": "while True:\n    pass",
    "deaf-loop": "from signal import *\nsignal(SIGINT, SIG_IGN)\nwhile True:\n    pass",
    "memory": "hoard = []\nwhile True:\n    hoard.append(np.ones(5_000_000))",
    "segfault": "import ctypes\nctypes.string_at(0)",
    "exit": "import os\nos._exit(3)",
    "input": "input('name? ')",
    "output": "for _ in range(200):\n    print('x' * 1_000_000)",
    "daemon": "import os, time\nif not os.fork():\n    os.setsid(); time.sleep(300); os._exit(0)",
    "builtins": "import builtins\nbuiltins.len = builtins.open = builtins.isinstance = None",
    "cut-off": "",
}


def notebook(template: str, number: int) -> nbformat.NotebookNode:
    rng = np.random.default_rng(number)
    source = template.format(
        seed=number,
        data=", ".join(DATA),
        steps=1000 * rng.integers(18, 26),
        width=round(rng.uniform(0.45, 0.65), 2),
        start=round(rng.uniform(0.5, 2.5), 1),
        tolerance=round(rng.uniform(0.07, 0.12), 3),
    )
    kernel = ("ir", "R") if template is R else ("python3", "python")
    spec = {"name": kernel[0], "language": kernel[1], "display_name": kernel[1]}
    cells = [new_code_cell(cell.strip()) for cell in source.split("---\n")]
    return new_notebook(cells=cells, metadata={"kernelspec": spec})


def write_class(folder: Path, template: str, size: int, faulty_every: int = 0) -> Path:
    folder.mkdir(parents=True)
    for number in range(size):
        made = notebook(template, number)
        if not faulty_every or number % faulty_every:
            nbformat.write(made, folder / f"sample-{number:04}.ipynb")
            continue
        fault = list(FAULTS)[number // faulty_every % len(FAULTS)]
        made.cells.append(new_code_cell(FAULTS[fault]))
        text = nbformat.writes(made)
        path = folder / f"sample-{number:04}-{fault}.ipynb"
        path.write_text(text[: len(text) // 2] if fault == "cut-off" else text)
    return folder
