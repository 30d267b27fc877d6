"""Files as they arrive, through `grader grade` and real kernels."""

import json

from tests.submissions.files import notebook, write, zipped
from tests.support import grader, needs_r, results

PYTHON = "import numpy as np\nx = np.loadtxt({path!r}, skiprows=1)\na_mle = 1 / x.mean()\n"
MLE = PYTHON.format(path="data.csv")

HABITS = """\
---
title: "Exercício"
params:
  power: 1
---
```{r setup, include=FALSE}
stopifnot(params$power + 1 == 2)
rm(list = ls())
install.packages("coda")
setwd("C:/Users/Sample Student/Área de Trabalho")
dados <- read.csv("C:/Users/Sample Student/Área de Trabalho/data.csv")
View(dados)
```
A média é `r média <- mean(dados[[1]])`.
```{r}
a_mle <- 1 / média
```
```{r, eval=FALSE}
a_mle <- 0
```
```{r, eval=nrow(dados) > 100}
a_mle <- 0
```
<!-- answer: comment -->
As prioris pouco diferem.
"""
R_SCRIPT = """\
x <- read.csv("~/Downloads/data.csv")[[1]]
par(mfrow = c(1, 2))
hist(x, freq = FALSE)
source("funcoes.R")
a_mle <- estimate(x)
curve(dexp(x, a_mle), add = TRUE)
"""


def graded(tmp_path, files):
    folder = write(tmp_path / "class", files)
    grader("grade", "exponential", folder, "-o", folder / "out")
    return results(folder / "out")


def outcomes(records):
    return {id: (r["status"], r["questions"]["a_mle"]["status"]) for id, r in records.items()}


def test_python_is_graded_in_every_form(tmp_path):
    old = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": [MLE]}]}]}
    drive = PYTHON.format(path="/content/drive/MyDrive/Aulas/data.csv")
    files = {
        "João.IPYNB": notebook(f"# média\n{drive}").encode("cp1252"),
        "kernel.ipynb.txt": "\ufeff" + notebook(MLE, kernelspec={"name": "my-env"}),
        "old.ipynb": json.dumps(old),
        "script.py": f"1 / 0\nprint('open\n{MLE}",
        "quarto.qmd": f"```{{python}}\n1 / 0\n```\n```{{python}}\n{MLE}```\n",
        "nested.zip": zipped({"a.zip": zipped({"a.ipynb": notebook("%run b.py"), "b.py": MLE})}),
        "blank.ipynb": notebook(),
        "cut.ipynb": notebook(MLE)[:80],
    }
    records = graded(tmp_path, files)
    assert outcomes(records) == {
        **dict.fromkeys(["João", "kernel", "old", "nested"], ("ok", "pass")),
        **dict.fromkeys(["script", "quarto"], ("error", "pass")),
        "blank": ("ok", "missing"),
        "cut": ("unreadable", "missing"),
    }
    assert graded(tmp_path, {}) == records


@needs_r
def test_the_habits_of_a_course_in_r_do_no_harm(tmp_path):
    files = {
        "ana.Rmd": HABITS.encode("cp1252"),
        "ana.html": "<html>",
        "bo.R": R_SCRIPT,
        "funcoes.R": "estimate <- function(x) 1 / mean(x)",
    }
    records = graded(tmp_path, files)
    assert outcomes(records) == dict.fromkeys(["ana", "bo"], ("ok", "pass"))
    assert "As prioris pouco diferem." in (tmp_path / "class/out/marks.csv").read_text("utf-8")
