"""The live check in the kernels that students use."""

import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from grader.assignment.checks import setup_code
from grader.assignment.notebooks import starter
from grader.notebook.cells import Cell
from grader.notebook.markers import StarterMark
from grader.notebook.writing import to_rmd
from grader.release.bundle import write_starter
from tests.release.samples import filled_in
from tests.support import needs_r

KERNELS = ["python", pytest.param("r", marks=needs_r)]

LATER_CELLS = {
    "python": {
        "mistake": 'chain = rng.gamma(x[0] + 1, 1, 5000)\ngrader.check("chain", "ci")',
        "typo": 'grader.check("chian")',
        "unquoted": "grader.check(chain)",
        "renamed": 'estimat = estimate\ndel estimate\ngrader.check("estimate")',
        "own summary": (
            "abc_summary, abc_tolerance = max, 0.5\n"
            "abc_samples = rates[rng.poisson(rates, (5, rates.size)).max(axis=0) == 6]\n"
            'grader.check("abc_samples")'
        ),
        "untouched": """
import os, random
calls, kept = 0, [np.random.default_rng(5)]
def log_likelihood(rate):
    global calls, made
    calls, made = calls + 1, True
    print("noise")
    return rng.random() + np.random.normal() + random.random() + kept[0].random()
def state():
    generators = rng.bit_generator.state, kept[0].bit_generator.state, random.getstate()
    return calls, "made" in globals(), generators, str(np.random.get_state()), os.getcwd()
before = state()
grader.check("log_likelihood")
print(state() == before)""",
        "moved": 'os.chdir("..")\ngrader.check("ci")',
    },
    "r": {
        "mistake": 'chain <- rgamma(5000, x[1] + 1, 1)\ngrader.check("chain", "ci")',
        "typo": 'grader.check("chian")',
        "unquoted": "grader.check(chain)",
        "renamed": 'estimat <- estimate\nrm(estimate)\ngrader.check("estimate")',
        "own summary": (
            "abc_summary <- function(set) max(set)\nabc_tolerance <- 0.5\n"
            "abc_samples <- rates[do.call(pmax, replicate(5, rpois(60000, rates), FALSE)) == 6]\n"
            'grader.check("abc_samples")'
        ),
        "untouched": """
calls <- 0
log_likelihood <- function(rate) {
  calls <<- calls + 1
  made <<- TRUE
  print("noise")
  runif(1)
}
state <- function() list(calls, exists("made"), .Random.seed, getwd())
before <- state()
grader.check("log_likelihood")
cat(if (identical(state(), before)) "True")""",
        "moved": 'setwd("..")\nrm(list = setdiff(ls(), c("ci", "chain")))\ngrader.check("ci")',
    },
}


def text_of(outputs):
    return "".join(output.get("text") or output.data["text/plain"] for output in outputs)


@pytest.fixture(scope="module", params=KERNELS)
def shown(request, assignment, run_in_jupyter, tmp_path_factory):
    """What each cell of a finished starter showed, and then each of the later cells."""
    kernel, folder = request.param, tmp_path_factory.mktemp("a student's folder, é")
    write_starter(assignment, folder, kernel, "en", rmd=False, solution=False)
    notebook = filled_in(starter(assignment, kernel, "en"), assignment)
    later = LATER_CELLS[kernel]
    cells = (*notebook.cells, *(Cell("code", code) for code in later.values()))
    outputs = dict(run_in_jupyter(replace(notebook, cells=cells), folder))
    return outputs | {name: outputs[code] for name, code in later.items()}


def test_a_check_shows_the_verdict_and_its_plot(shown):
    (output,) = shown['grader.check("chain")']
    assert "Passed" in output.data["text/html"]
    assert "<svg" in output.data["text/html"]
    assert output.data["text/plain"].startswith("✓ chain: Passed")


def test_all_are_checked_at_once_but_for_written_and_hidden_answers(shown):
    text = text_of(shown["grader.check()"])
    assert "5 of the 5" in text
    assert "Your instructor marks this answer" in text
    assert "Only your instructor can check this answer" in text


def test_a_changed_answer_is_judged_anew_and_its_mistake_named(shown):
    text = text_of(shown["mistake"])
    assert "chain: Failed" in text
    assert "Only one count was used" in text


def test_slips_get_a_helpful_line_and_no_error(shown):
    assert "The answers are: chain," in text_of(shown["typo"])
    assert "in quotes" in text_of(shown["unquoted"])
    assert "Did you mean `estimat`?" in " ".join(text_of(shown["renamed"]).split())


def test_a_summary_of_the_students_own_is_simulated(shown):
    assert "abc_samples: Passed" in text_of(shown["own summary"])


def test_variables_and_random_streams_are_left_as_they_were(shown):
    text = text_of(shown["untouched"])
    assert "log_likelihood: Failed" in text
    assert "noise" not in text
    assert text.strip().endswith("True")


def test_checks_go_on_after_a_change_of_folder(shown):
    assert "ci: " in text_of(shown["moved"])


def test_python_without_the_grader_gets_a_line_from_each_check(assignment, tmp_path):
    notebook = starter(assignment, "python", "en", wheel="engine.whl")
    code = [cell.source for cell in notebook.cells if cell.kind == "code"]
    script = "\n".join(["import sys; sys.modules['grader'] = None", *code])
    (tmp_path / "data.csv").write_bytes(assignment.files["data.csv"])
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("%pip install ./engine.whl") == 6


def rscript(code, folder, **options):
    done = subprocess.run(
        ["Rscript", "-e", code], cwd=folder, capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@needs_r
def test_r_without_its_file_or_without_the_grader_gets_a_line(assignment, tmp_path):
    path = write_starter(assignment, tmp_path, "r", "en", rmd=True, solution=False)
    helper = tmp_path / "grader.R"
    helper.write_text(helper.read_text().replace("known_python <- ", 'known_python <- "" # '))
    knit = f'Sys.setenv(PATH = "", HOME = "."); cat(readLines(knitr::knit("{path.name}")))'
    assert rscript(knit, tmp_path).count("pip install ./") == 7
    helper.unlink()
    assert rscript(knit, tmp_path).count("## To check answers, put grader.R beside") == 6


@needs_r
def test_r_checks_once_its_file_arrives_and_after_the_variables_are_cleared(assignment, tmp_path):
    write_starter(assignment, tmp_path, "r", "en", rmd=False, solution=False)
    (tmp_path / "grader.R").rename(tmp_path / "late.R")
    setup = setup_code(StarterMark("calls", "en"), "r", None)
    check = 'rm(list = ls())\nestimate <- 3.8\ngrader.check("estimate")'
    script = [setup, check, 'file.rename("late.R", "grader.R")', setup, check]
    (tmp_path / "session.R").write_text("\n".join(script))
    said = rscript('source("session.R")', tmp_path)
    assert (said.count("put grader.R beside"), said.count("estimate: Passed")) == (1, 1)


@needs_r
def test_r_markdown_knits_with_checks_in_plain_text(assignment, tmp_path):
    path = write_starter(assignment, tmp_path, "r", "en", rmd=True, solution=False)
    finished = filled_in(starter(assignment, "r", "en"), assignment)
    path.write_text(to_rmd(finished, "Calls"), encoding="utf-8")
    assert "5 of the 5" in rscript(f'cat(readLines(knitr::knit("{path.name}")))', tmp_path)


@needs_r
def test_r_keeps_one_helper_replaces_a_lost_one_and_leaves_none(assignment, tmp_path):
    write_starter(assignment, tmp_path, "r", "en", rmd=False, solution=False)
    (tmp_path / "session.R").write_text("""
        helpers <- function() {
          # Without -ww, a long path to Python pushes the module's name off the line.
          found <- system2("ps", c("-Aww", "-o", "pid=,ppid=,args="), stdout = TRUE)
          rows <- strsplit(trimws(grep("grader.live.helper", found, value = TRUE)), " +")
          shells <- Filter(function(row) row[2] == Sys.getpid(), rows)
          own <- Filter(function(row) row[2] %in% sapply(shells, `[`, 1), rows)
          as.integer(sapply(if (length(own)) own else shells, `[`, 1))
        }
        estimate <- 3.8
        for (run in 1:2) { source("grader.R"); grader.use("calls"); grader.check("estimate") }
        stopifnot(length(helpers()) == 1)
        tools::pskill(helpers())
        grader.check("estimate")
        grader.check("estimate")
        cat("helper", helpers(), "\\n")
    """)
    said = rscript('source("session.R")', tmp_path)
    assert said.count("estimate: Passed") == 3
    assert said.count("The grader stopped") == 1
    pid = int(said.partition("helper ")[2].split()[0])
    if psutil.pid_exists(pid):
        psutil.wait_procs([helper := psutil.Process(pid)], timeout=5)
        assert not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE
