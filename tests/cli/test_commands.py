import subprocess
import sys

import pytest

from grader.assignment.bundled import bundled
from tests.support import RIGHT, grader, results, write_notebook


def test_list_names_every_bundled_assignment():
    assert [line.split()[0] for line in grader("list").stdout.splitlines()] == list(bundled())


def test_the_command_line_loads_no_heavy_library():
    code = "import sys, grader.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "jinja2", "rich", "nbformat", "reference"} & set(loaded)


def test_the_demo_passes_the_right_sample_and_names_each_mistake(tmp_path):
    assert str(tmp_path / "index.html") in grader("demo", "-o", tmp_path).stdout
    records = results(tmp_path)
    right, untouched = records.pop("sample-right"), records.pop("sample-untouched")
    assert right["score"] + right["pending"] == right["max_score"]
    assert untouched["score"] == untouched["pending"] == 0
    assert len(records) >= 3
    for id, record in records.items():
        assert id.removeprefix("sample-") in {q["mistake"] for q in record["questions"].values()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["exponentail", "."], "Did you mean exponential?"),
        (["exponential", "nowhere"], "nowhere"),
        (["exponential", "."], "no submission"),
        (["exponential", ".", "--memory", "2"], "512M or 2G"),
        (["exponential", ".", "--lang", "xx"], "en, pt-BR"),
    ],
)
def test_bad_arguments_get_a_reason_and_no_traceback(tmp_path, arguments, cause):
    done = grader("grade", *arguments, "-o", "out", status=2, cwd=tmp_path)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_roster_and_a_deadline_reach_the_grades(tmp_path):
    for id, day in {"sample-1": 5, "sample-2": 7}.items():
        folder = write_notebook(tmp_path / f"submitted/{id}/exponential/hw.ipynb", RIGHT).parent
        (folder / "timestamp.txt").write_text(f"2027-03-0{day} 12:00:00.000000 UTC")
    (tmp_path / "roster.csv").write_text("id\nsample-1\nsample-2\nsample-3\n")
    options = "--roster", "roster.csv", "--deadline", "2027-03-05 23:59 UTC"
    done = grader("grade", "exponential", "submitted", "-o", "out", *options, cwd=tmp_path)
    assert "Nothing handed in: sample-3" in done.stderr
    scores = [
        (record["score"], record["late_penalty"]) for record in results(tmp_path / "out").values()
    ]
    assert scores == [(18, 0), (14.4, 3.6)]


@pytest.mark.parametrize("command", ["starter", "release", "repo"])
def test_r_markdown_holds_r(command, tmp_path):
    grader(command, "billiards", "-o", tmp_path, "--rmd")
    text = (tmp_path / "billiards.Rmd").read_text(encoding="utf-8")
    assert "p_bayes <- NULL" in text and "import" not in text


@pytest.mark.parametrize("command", ["starter", "release", "repo", "classroom50"])
def test_r_markdown_in_python_is_refused(command, tmp_path):
    done = grader(command, "billiards", "-o", tmp_path, "--rmd", "--kernel", "python", status=2)
    assert "R Markdown is for R" in done.stderr


@pytest.mark.parametrize(
    ("command", "listed"), [("repo", ".github/grader/apt.txt"), ("classroom50", "apt.txt")]
)
def test_a_kit_for_r_markdown_installs_r(command, listed, tmp_path):
    grader(command, "billiards", "-o", tmp_path, "--rmd")
    assert "r-cran-irkernel" in (tmp_path / listed).read_text(encoding="utf-8")
