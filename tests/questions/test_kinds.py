"""A new kind is one file and one line, and what it leaves out fails at once."""

import re
import shutil
from pathlib import Path
from typing import Literal

import pytest

import grader as package
from grader.execute.confine.support import confinement_problem
from grader.questions.kinds import CLASSES, complete
from grader.questions.question import PUBLIC, AutomaticQuestion, Public
from tests.assignment.folders import write_folder
from tests.questions.guess import GuessQuestion
from tests.support import grader, results, write_notebook

PACKAGE = Path(package.__file__).parent


def test_a_kind_that_lacks_a_method_is_refused_by_that_name():
    class Unfinished(AutomaticQuestion[float]):
        kind: Public[Literal["unfinished"]]

    with pytest.raises(TypeError, match=r"Unfinished lacks .*dump.*judge"):
        complete(Unfinished)


def test_a_field_must_say_whether_students_get_it():
    class Careless(GuessQuestion):
        answer: str = ""

    with pytest.raises(TypeError, match="Public or Private on its field answer"):
        complete(Careless)


def test_no_source_of_an_answer_is_public():
    private = {
        name
        for kind in CLASSES
        for name, field in kind.model_fields.items()
        if PUBLIC not in field.metadata
    }
    assert private >= {"target", "expected", "also", "problem"}


def test_nothing_outside_the_package_of_questions_names_a_kind():
    classes = "|".join(kind.__name__ for kind in CLASSES)
    names_one = re.compile(rf"\b({classes})\b|question\.kind\b")
    outside = (path for path in PACKAGE.rglob("*.py") if path.parent.name != "questions")
    assert not [path for path in outside if names_one.search(path.read_text(encoding="utf-8"))]


def test_one_file_and_one_line_make_a_kind_that_every_command_knows(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "grader")
    shutil.copy(Path(__file__).with_name("guess.py"), copy / "questions")
    kinds = copy / "questions/kinds.py"
    listing = kinds.read_text(encoding="utf-8")
    kinds.write_text(listing.replace("_LISTED = (", '_LISTED = ("guess.GuessQuestion",'))
    (tmp_path / "own").mkdir()
    write_folder(
        tmp_path / "own",
        '[questions.n]\nkind = "guess"\nexpected = 7',
        solution_py="# %% n\nscale, n = 2, 14",
    )

    def run(*arguments, status=0):
        return grader(*arguments, status=status, cwd=tmp_path).stdout  # It imports the copy.

    assert "7 times the scale" in run("show", "own")
    assert "is fit to release" in run("validate", "own", "--seeds", 1)
    run("release", "own", "-o", "handout")
    assert "scale = ...\\n" in (tmp_path / "handout/own.ipynb").read_text(encoding="utf-8")

    lucky = "import random\nscale = random.random()\nn = 7 * scale"
    for id, code in {
        "right": "scale, n = 3, 21",
        "wrong": "scale, n = 3, 7",
        "lucky": lucky,
    }.items():
        write_notebook(tmp_path / f"class/{id}.ipynb", code)
    targets = ("-a", "handout/own.targets.npz")
    assert "Every automatic check passed" in run("check", "class/right.ipynb", *targets)
    assert "A wrong guess." in run("check", "class/wrong.ipynb", *targets, status=1)

    unconfined = ["--unconfined"] if confinement_problem() else []
    assert "Notebooks run: 5." in run("grade", "own", "class", "-o", "out", *unconfined)
    assert "Notebooks run: 0." in run("grade", "own", "class", "-o", "out", *unconfined)
    assert {
        id: one["questions"]["n"]["message"] for id, one in results(tmp_path / "out").items()
    } == {
        "lucky": "A lucky guess.",
        "right": "A right guess.",
        "wrong": "A wrong guess.",
    }
