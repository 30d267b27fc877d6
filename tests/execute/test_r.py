import base64

import numpy as np
import pytest

from grader.answers.values import Fields, Items, Opaque, Placeholder, Text
from grader.execute import installation
from grader.execute.job import Probe
from grader.execute.run import Variable
from tests.execute.notebooks import AT_1_2_3, MB, needs_r, plain, printed, r_job, script

pytestmark = needs_r
CHAINS = ("chain", "draw", "parameter")
ARRAYS = {
    "number": ("2L", 2, (), ()),
    "vector": ("c(1, NA, Inf)", [1, np.nan, np.inf], (), ()),
    "logical": ("c(TRUE, FALSE)", [1, 0], (), ()),
    "factor": ("factor(c(1, 0, 5))", [1, 0, 5], (), ()),
    "named": ("c(média = 1, sd = 2)", [1, 2], ("média", "sd"), ()),
    "matrix": ("cbind(mu = 1:3, s = 4:6)", [[1, 4], [2, 5], [3, 6]], ("mu", "s"), ()),
    "rows": ("rbind(mu = 1:3, s = 4:6)", [[1, 4], [2, 5], [3, 6]], ("mu", "s"), ()),
    "cube": ("array(1:4, c(2, 1, 2))", [[[1, 3]], [[2, 4]]], (), ()),
    "frame": ("data.frame(x = 1:2, t = 'a', f = factor('b'))", [[1], [2]], ("x",), ()),
    "chained": ("data.frame(chain = c('a', 'b'), x = 3:4)", [[1, 3], [2, 4]], ("chain", "x"), ()),
    "counts": ("table(c(5, 5, 7))", [2, 1], ("5", "7"), ()),
    "scalars": ("list(lo = 1, hi = 2)", [1, 2], ("lo", "hi"), ()),
    "points": ("list(c(m = 1, s = 2), c(m = 3, s = 4))", [[1, 2], [3, 4]], ("m", "s"), ()),
    "mcmc": ("coda::mcmc(cbind(mu = 1:2))", [[1], [2]], ("mu",), ()),
    "mcmcs": ("coda::mcmc.list(mcmc, mcmc + 2)", [[[1], [2]], [[3], [4]]], ("mu",), CHAINS),
    "draws": (
        "structure(array(1:2, c(2, 1, 1), list(iteration = 1:2, chain = 1, variable = 'mu')),"
        " class = c('draws_array', 'draws', 'array'))",
        [[[1]], [[2]]],
        ("mu",),
        ("draw", "chain", "parameter"),
    ),
}
OTHERS = {"nothing": "NULL", "text": "c('não', 'b')", "place": "new.env()"}
NESTED = {"record": "list(x = 1:2, note = 'a')", "ragged": "list(1:2, 3:5)"}


@pytest.fixture(scope="module")
def containers(runner):
    codes = {name: case[0] for name, case in ARRAYS.items()} | OTHERS | NESTED
    cell = "\n".join(f"{name} <- {code}" for name, code in codes.items())
    run = runner.run(r_job(cell, want=" ".join([*codes, "comment"])))
    assert run.errors == ()
    return {name: answer.value for name, answer in run.answers.items()}


@pytest.mark.parametrize("name", ARRAYS)
def test_numbers_keep_their_shape_and_labels(containers, name):
    _, values, labels, axes = ARRAYS[name]
    np.testing.assert_array_equal(containers[name].values, np.array(values, float), strict=True)
    assert (containers[name].labels, containers[name].axes) == (labels, axes)


def test_other_objects_become_the_same_values_as_in_python(containers):
    expected = [Placeholder(), Text("não\nb"), Opaque("environment")]
    assert [containers[name] for name in OTHERS] == expected
    record, ragged = containers["record"], containers["ragged"]
    assert isinstance(record, Fields) and record.fields["note"] == Text("a")
    assert isinstance(ragged, Items) and ragged.items[1].values.tolist() == [3, 4, 5]
    assert "comment" not in containers


def test_changes_errors_figures_and_variables_are_reported(runner):
    run = runner.run(
        r_job(
            "a <- c(1, 2); gone <- 1",
            "a[2] <- 5; rm(gone)\n\n# Now a slip.\nlog('x')\na <- 0",
            "x <- 1\ny <- )",
            "plot(1:3); print('shown'); warning('careful')",
            "library(brms)",
            "require(EasyABC); ABC_rejection()",
            "library(myhelpers)",
            "c <- length <- list <- function(x, y) stop('shadowed'); b <- 3",
            want="a b gone",
        )
    )
    assert (run.status, plain(run), run.answers["a"].cell) == ("error", {"a": [1, 5], "b": 3}, 1)
    assert [error.lines for error in run.errors[:2]] == [((1, 4),), ((2, 2),)]
    assert "non-numeric argument" in run.errors[0].text
    assert run.missing_libraries == tuple(
        name for name in ("brms", "EasyABC") if not installation.find_r().has(name)
    )
    [figure] = [output for output in run.outputs if output.mime == "image/png"]
    assert figure.cell == 3 and base64.b64decode(figure.data, validate=True).startswith(b"\x89PNG")
    assert "shown" in printed(run) and "careful" in printed(run)
    assert {Variable("a", "numbers", (2,)), Variable("c", "function", (2,))} <= set(run.variables)


def test_functions_are_probed_in_the_forms_that_students_write(runner):
    cell = """
later <- function(x, y) { cat("called"); x * y * scale }
vector <- function(theta) prod(theta)
obs <- rep(1, 9)
data_first <- function(obs, x, y) x * y * obs[9]
vector_and_data <- function(theta, obs) theta[1] * theta[2] * obs[9]
same_name <- function(obs, y) obs * y
named <- function(x, y) c(mean = x, sd = y)
listed <- function(x, y) list(mean = x, sd = y)
blank <- function(x, y) NULL
fussy <- function(x) if (x == 2) stop("not two") else x
largest <- max
"""
    pairs = Probe(np.array([[1.0, 2.0], [3.0, 4.0]]))
    data = np.random.default_rng(1).exponential(size=(20_003, 20))
    products = ["later", "vector", "data_first", "vector_and_data", "same_name"]
    probes = dict.fromkeys([*products, "named", "listed", "blank"], pairs)
    probes |= {"fussy": AT_1_2_3, "largest": Probe(data, whole_rows=True)}
    run = runner.run(r_job(cell, "scale <- 1", probes=probes))
    np.testing.assert_equal(
        plain(run),
        dict.fromkeys(products, ((2,), (12,)))
        | dict.fromkeys(["named", "listed"], ((1, 2), (3, 4)))
        | {"blank": Placeholder(), "fussy": [[1], [np.nan], [3]]}
        | {"largest": data.max(axis=1, keepdims=True).tolist()},
    )
    assert (run.answers["fussy"].value.error, printed(run)) == ("not two", "")


def test_rstudio_habits_do_no_harm_and_unseeded_draws_repeat(runner, portable):
    habits = """
old <- 1
rm(list = ls(all.names = TRUE))
setwd("C:/Users/sample/Documents")
setwd(dirname(rstudioapi::getActiveDocumentContext()$path))
install.packages("coda")
d <- read.csv(file.choose())
View(d); x11(); grader.check("a")
(function() { inner <- 1; rm(inner); stopifnot(!exists("inner")) })()
a <- c(d$x, exists("old"), Sys.getenv("POSTERIOR_GRADER") == "grading")
b <- runif(1); set.seed(NULL); b <- c(b, runif(1))
"""
    cells = habits, "readline('n?')", "quit('no')", "base::readline()", "a <- c(a, 9)"
    files = {"data.csv": b"x\n7\n"}
    run, again = (each.run(r_job(*cells, files=files)) for each in (runner, portable))
    assert [error.cell for error in run.errors] == [1, 2, 3]
    assert plain(run)["a"] == [7, 0, 1, 9] and plain(run) == plain(again)


def test_a_loop_in_a_cell_or_a_function_costs_only_what_it_touches(runner):
    cells = "a <- 1; f <- function(x) { while (x > 1) {}; x }", "b <- 2; repeat {}", "d <- 3"
    run = runner.run(r_job(*cells, want="a b d", probes={"f": AT_1_2_3}, seconds=1))
    assert (run.status, run.problem_cell) == ("timeout", 1)
    assert plain(run) == {"a": 1, "b": 2, "d": 3, "f": [[1]]}


def test_memory_a_crash_and_a_flood_of_output_cost_only_their_cells(runner):
    cells = (
        "a <- 1",
        "big <- numeric(3e8)",
        "tools::pskill(Sys.getpid(), 9L)",
        "cat(strrep('x', 2e7)); b <- a + 1",
    )
    run = runner.run(r_job(*cells, memory=300 * MB))
    assert (run.status, run.problem_cell, plain(run)) == ("memory", 1, {"a": 1, "b": 2})
    assert "cell 3" in str(run.problem) and len(printed(run)) < 30_000


def test_a_cell_behaves_as_in_the_console(runner):
    cells = (
        "print.mine <- function(x) cat('média\\n'); structure(1, class = 'mine'); invisible(2)",
        "for (i in 1:2) hist(rnorm(9)); dev.off(); pdf('own.pdf'); plot(1); dev.off(); plot(2)",
        "dev.off(); sink('log.txt'); options(OutDec = ',')",
        "closeAllConnections(); a <- 2.5",
        "for (i in 1:2e5) cat(i, '\\n'); b <- i",
    )
    run = runner.run(r_job(*cells, seconds=20))
    assert (run.status, plain(run)) == ("ok", {"a": 2.5, "b": 2e5})
    assert run.outputs[0].data == "média\n" and printed(run).endswith("[…]\n")
    assert [output.cell for output in run.outputs if output.mime == "image/png"] == [1, 1, 1]


def test_the_statements_of_a_script_draw_on_one_figure(runner):
    run = runner.run(script("hist(1:3)", "abline(v = 1) # A line.", "a <- 1", kernel="r"))
    assert (run.status, [(o.cell, o.mime) for o in run.outputs]) == ("ok", [(2, "image/png")])


def test_without_r_the_notebook_is_not_graded_and_the_command_is_given(
    runner, monkeypatch, request
):
    monkeypatch.setenv("PATH", "")
    installation.find_r.cache_clear()
    request.addfinalizer(installation.find_r.cache_clear)
    run = runner.run(r_job("a <- 1"))
    assert run.status == "not_graded" and "r-cran-irkernel" in str(run.problem)
