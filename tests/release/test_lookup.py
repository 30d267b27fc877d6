"""Which assignment a check uses, and that the starter's checks do nothing under grading."""

import json
import shutil
from dataclasses import replace

import pytest

from grader.assignment.checks import r_file
from grader.assignment.notebooks import starter
from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.runner import Runner
from grader.grading.pipeline import Pipeline
from grader.notebook.cells import Cell, Notebook
from grader.notebook.markers import StarterMark, starter_marker
from grader.notebook.writing import to_ipynb
from grader.release.lookup import assignment_for
from grader.release.targets_file import StoredKey
from grader.submissions.submission import Submission
from tests.release.samples import filled_in
from tests.support import grader, needs_r, results


def marked(name):
    return Notebook("python", (Cell("markdown", starter_marker(StarterMark(name, "en"))),))


def test_a_starter_of_an_own_assignment_is_checked_without_naming_it(own, tmp_path):
    notebook = grader("starter", own.folder, "-o", tmp_path).stdout.strip()
    record = json.loads(grader("check", notebook, "--json", status=1).stdout)
    assert (record["status"], record["score"]) == ("ok", 0)
    assert {question["status"] for question in record["questions"].values()} == {"missing"}


@pytest.mark.parametrize("name", ["calls", "./calls", "../x/calls", "{folder}/calls", "*"])
def test_a_marker_never_leads_to_a_folder_of_code(name, own, tmp_path, monkeypatch):
    folder = shutil.copytree(own.folder, tmp_path / "x" / "calls").parent
    monkeypatch.chdir(folder)
    with pytest.raises(GraderError, match="put it beside the notebook"):
        assignment_for(marked(name.format(folder=folder)), folder / "a.ipynb", None)


def test_a_folder_named_like_a_targets_file_is_not_opened(own, tmp_path):
    shutil.copytree(own.folder, tmp_path / "calls.targets.npz")
    with pytest.raises(GraderError, match="put it beside the notebook"):
        assignment_for(marked("calls"), tmp_path / "a.ipynb", None)


def test_a_folder_with_a_bundled_name_is_not_taken_for_the_bundled_one(own, tmp_path, monkeypatch):
    shutil.copytree(own.folder, tmp_path / "fish")
    monkeypatch.chdir(tmp_path)
    assert "t_mle" in assignment_for(marked("fish"), tmp_path / "a.ipynb", None).questions


def test_targets_beside_the_notebook_count_unless_the_assignment_is_named(bundle, tmp_path):
    targets = shutil.copy(bundle.targets, tmp_path / "fish.targets.npz")
    shutil.copy(bundle.targets, tmp_path)

    def is_stored(chosen):
        found = assignment_for(marked("fish"), tmp_path / "a.ipynb", chosen)
        return isinstance(found.key, StoredKey)

    assert [is_stored(chosen) for chosen in (None, str(targets), "calls")] == [True] * 3
    assert not is_stored("fish")


def test_targets_are_found_under_a_macs_spelling_of_their_name(bundle, tmp_path):
    shutil.copy(bundle.targets, tmp_path / "exerci\u0301cio.targets.npz")
    assert "bonus" in assignment_for(marked("exerc\u00edcio"), tmp_path / "a.ipynb", None).questions


def test_targets_that_a_student_hands_in_have_no_effect(own, tmp_path):
    forged = shutil.copytree(own.folder, tmp_path / "forger" / "calls")
    (forged / "data.csv").write_text("x\n7\n7\n7\n7\n7\n")
    folder = tmp_path / "class" / "sample-01"
    grader("starter", forged, "-o", folder)
    code = "import glob\nassert not glob.glob('*.npz'), 'calls.targets.npz'\nestimate = 7"
    notebook = replace(marked("calls"), cells=(*marked("calls").cells, Cell("code", code)))
    (folder / "calls.ipynb").write_text(to_ipynb(notebook))
    unconfined = ["--unconfined"] if confinement_problem() else []
    grader("grade", own.folder, folder.parent, "-o", tmp_path / "out", *unconfined)
    record = results(tmp_path / "out")["sample-01"]
    assert (record["status"], record["questions"]["estimate"]["status"]) == ("ok", "fail")


@pytest.mark.parametrize("kernel", ["python", pytest.param("r", marks=needs_r)])
@pytest.mark.parametrize("confined", [True, False])
def test_the_checks_are_silent_and_harmless_under_grading(kernel, confined, own, tmp_path):
    if confined and confinement_problem():
        pytest.skip(confinement_problem())
    notebook = filled_in(starter(own, kernel, "en"), own)
    (tmp_path / "grader.R").write_text(r_file("en", None), encoding="utf-8")
    files = {} if confined else {"grader.R": tmp_path / "grader.R"}
    with Runner(confined) as runner:
        graded = Pipeline(own, runner.run).grade(Submission("a", "a", "a", notebook, files=files))
    assert (graded.record.status, graded.record.score, graded.run.outputs) == ("ok", 6, ())
    assert not [variable for variable in graded.run.variables if "grader" in variable.name]
