"""Confirmed names, hidden data and ABC summaries all run a notebook again in one way."""

import json

import numpy as np
import pytest

from grader.execute.run import Run
from grader.grading.names import ConfirmedNames, owners_of
from grader.grading.pipeline import Pipeline
from grader.i18n import say
from grader.notebook.cells import Notebook
from grader.submissions import Submission
from grader.variation.variation import Variation
from tests.questions.answers import abc_draws, bundled, posterior_draws, run_of
from tests.support import OWN_SUMMARY, RIGHT, grader, results, write_notebook

EXPONENTIAL = bundled("exponential")
SUBMISSION = Submission("sample", "sample", "", Notebook("python", ()))
OWN_ABC = {
    "abc_summary": np.std,
    "abc_tolerance": 0.1,
    "abc_samples": abc_draws(lambda sets: sets.std(axis=1), 0.1),
}


def confirming(answer, use):
    return ConfirmedNames({("sample", answer): use}, owners=owners_of(EXPONENTIAL))


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        (OWN_ABC, {}),
        ({"cadeia": posterior_draws()}, {"names": confirming("chain_uniform", "cadeia")}),
        ({"a_mle": 1.0366}, {"variation": Variation.of(EXPONENTIAL, None, rerun=True)}),
    ],
    ids=["summary", "names", "hidden data"],
)
def test_a_follow_up_that_the_machine_fails_is_nobodys_zero(variables, options):
    jobs = []

    def execute(job):
        jobs.append(job)
        return Run("not_graded", problem=say("No kernel.")) if jobs[1:] else run_of(variables, job)

    record = Pipeline(EXPONENTIAL, execute, **options).grade(SUBMISSION).record
    assert (len(jobs), record.status, record.score) == (2, "not_graded", None)
    assert record.message == "No kernel."


def test_a_confirmed_name_holds_in_every_later_run():
    variables, jobs = OWN_ABC | {"resumo": np.std, "abc_summary": None}, []

    def execute(job):
        jobs.append(job)
        return run_of(variables, job)

    pipeline = Pipeline(EXPONENTIAL, execute, names=confirming("abc_summary", "resumo"))
    judgement = pipeline.grade(SUBMISSION).judgements["abc_samples"]
    assert (len(jobs), judgement.status) == (3, "pass")
    assert "confirmed `resumo`" in str(judgement.reading[0])


def test_a_follow_up_is_kept_and_resumed_and_check_agrees(tmp_path):
    notebook = write_notebook(tmp_path / "class/a.ipynb", RIGHT, OWN_SUMMARY)
    command = "grade", "exponential", notebook.parent, "-o", tmp_path / "out"
    assert "Notebooks run: 2." in grader(*command).stdout
    first = results(tmp_path / "out")["a"]["questions"]
    assert first["abc_samples"]["status"] == "pass"
    assert "Notebooks run: 0." in grader(*command).stdout

    # As if grading had been stopped between the two runs.
    max((tmp_path / "out/.grader/runs").iterdir(), key=lambda path: path.stat().st_mtime).unlink()
    assert "Notebooks run: 1." in grader(*command).stdout
    assert results(tmp_path / "out")["a"]["questions"] == first
    checked = grader("check", notebook, "-a", "exponential", "--json").stdout
    assert json.loads(checked)["questions"] == first
