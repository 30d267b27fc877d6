"""An output folder through what an instructor may do to it."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from grader.assignment.bundled import locate
from grader.errors import GraderError
from grader.execute.job import Job, Limits
from grader.execute.run import Run
from grader.grading.classroom import current_results, open_stored
from grader.grading.kept_runs import KeptRuns
from grader.notebook.cells import Cell, Notebook
from grader.report.pages import Pages
from tests.support import grader, results, write_notebook

FORMAT_1 = Path(__file__).parent / "format-1"
"""Never write it anew: it is what users' folders hold."""
SCORES = {"sample-01": 10, "sample-02": 0.5}


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "out")


def scores(out):
    return {record.id: record.score for record in current_results(out, 1).submissions}


def notes(out):
    return " ".join(current_results(out, 1).notes)


def grade(out, *arguments, **how):
    return grader("grade", "billiards", *arguments, "-o", out, "--unconfined", **how)


def test_a_folder_of_format_1_opens_and_regrades_without_running_a_notebook(out):
    assert scores(out) == SCORES
    with open_stored(out, 1) as classroom:
        right, marked = classroom.update().submissions
    assert not classroom.runs.executed
    assert scores(out) == SCORES
    assert (right.status, marked.status) == ("ok", "error")
    question = marked.questions["p_frequentist"]
    assert (question.comment, question.mark_outdated) == ("Quase lá.", False)


def test_a_folder_named_like_a_bundled_assignment_does_not_stand_in_for_it(out, monkeypatch):
    shutil.copytree(locate("fish"), out.parent / "billiards")
    monkeypatch.chdir(out.parent)
    with open_stored(out, 1) as classroom:
        assert "bob_wins" in classroom.assignment.questions


def test_a_sheet_that_is_older_than_the_results_is_still_taken_in(out):
    (out / "marks.csv").write_text("id,question,score\nsample-02,p_frequentist,2\n")
    os.utime(out / "marks.csv", (0, 0))
    assert scores(out)["sample-02"] == 2


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{")])
def test_lost_results_are_made_again(out, damage):
    damage(out / "results.json")
    assert scores(out) == SCORES


def test_deleted_marks_are_restored(out):
    (out / "marks.csv").unlink()
    assert scores(out) == SCORES
    assert "restored" in notes(out)


def test_damaged_marks_name_their_last_sound_version(out):
    (out / "marks.csv").write_text("")
    with pytest.raises(GraderError, match="last sound version"):
        scores(out)


def test_marks_that_leave_the_sheet_can_be_had_back(out):
    (out / "marks.csv").write_text("id,question,score\nsample-02,p_frequentist,\n")
    assert scores(out)["sample-02"] == 0
    shutil.copy(out / notes(out).split()[-1].rstrip("."), out / "marks.csv")
    assert scores(out) == SCORES


def test_a_confirmed_name_that_the_notebook_lacks_is_reported(out):
    (out / "names.csv").write_text("id,answer,use\nsample-02,draws_p,mistyped\n")
    assert "names.csv has a row for `draws_p` of `sample-02`" in notes(out)


def test_our_own_fault_in_one_page_is_no_zero_and_spares_the_class(out, monkeypatch):
    def student(pages, graded):
        return str(1 / (graded.record.status != "error"))

    monkeypatch.setattr(Pages, "student", student)
    (out / "results.json").unlink()
    assert scores(out) == {"sample-01": 10, "sample-02": None}
    assert "marks for `sample-02` are kept" in notes(out)


def test_a_late_notebook_joins_the_class_and_one_taken_out_of_its_folder_leaves(out, tmp_path):
    late = write_notebook(tmp_path / "mail/late.ipynb", "p_frequentist = (3 / 8) ** 3")
    assert "same options" in grade(out, late, "--hidden-data", status=2).stderr
    grader("grade", "billiards", late, "-o", out, status=2)  # The others ran unconfined.
    assert "Notebooks run: 1" in grade(out, late).stdout
    assert scores(out) == SCORES | {"late": 2}
    (tmp_path / "class").mkdir()
    (tmp_path / "class/sample-02.ipynb").write_text("{")
    assert "not among the files given this time: sample-01" in grade(out, tmp_path / "class").stderr
    assert scores(out) == {"late": 2, "sample-02": 0.5}  # A mark counts on an unreadable file.
    assert not (out / "feedback/sample-01.html").exists()


def test_a_forgotten_deadline_does_not_lift_penalties_without_a_word(out, tmp_path):
    stored = out / ".grader/class.json"
    stored.write_bytes(stored.read_bytes().replace(b'"late_share":0.0', b'"late_share":0.5'))
    (tmp_path / "sample-02.ipynb").write_text("{")
    done = grade(out, tmp_path / "sample-02.ipynb")
    assert "lose their penalty: `sample-02`." in done.stderr
    assert scores(out) == SCORES | {"sample-01": 5}


def test_no_notebook_is_handed_the_grades_where_they_lie_among_the_class(out):
    notebook = write_notebook(out / "nosy.ipynb", "open('grades.csv'), open('marks.csv')")
    for path in (out, notebook):
        grade(out, path)
        assert "FileNotFoundError" in results(out)["nosy"]["message"]


def test_files_that_are_not_ours_are_left_alone(tmp_path):
    theirs = [tmp_path / "grades.csv", tmp_path / ".download.partial"]
    for path in theirs:
        path.write_text("mine")
    notebook = write_notebook(tmp_path / "a.ipynb", "")
    assert "would be overwritten" in grade(tmp_path, notebook, status=2).stderr
    assert [path.read_text() for path in theirs] == ["mine", "mine"]


def test_an_endless_time_limit_is_refused_before_it_is_stored(out):
    grade(out, out, "--timeout", "inf", status=2)
    assert json.loads((out / ".grader/class.json").read_bytes())["settings"]["limits"]["seconds"]


def job(code=""):
    return Job(Notebook("python", (Cell("code", code),)), {}, 1, {}, Limits())


def test_a_run_that_our_own_stop_cut_short_is_not_used(tmp_path):
    with closing(KeptRuns(tmp_path, lambda job: Run("crashed"), True)) as runs:
        pass
    with pytest.raises(GraderError, match="stopped"):
        runs.run(job())
    assert not list(tmp_path.iterdir())


def test_a_run_is_not_reused_across_confinement_or_once_its_library_is_there(tmp_path):
    def status(run, confined):
        return KeptRuns(tmp_path, lambda job: run, confined).run(job()).status

    assert status(Run("error", missing_libraries=("numpy",)), True) == "error"
    assert status(Run("ok"), True) == status(Run("error"), True) == "ok"
    assert status(Run("error"), False) == "error"


def test_a_run_holds_on_a_machine_that_lacks_its_library(tmp_path, monkeypatch):
    KeptRuns(tmp_path, lambda job: Run("ok"), True).run(job("import scipy"))
    monkeypatch.setattr("grader.execute.libraries.is_installed", lambda name, kernel: False)
    assert (
        KeptRuns(tmp_path, lambda job: Run("error"), True).run(job("import scipy")).status == "ok"
    )
