"""The generated workflow and Classroom 50's autograder, linted and then run for real."""

import json
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.errors import GraderError
from grader.notebook.writing import to_ipynb
from grader.platforms.classroom50.folder import write_autograder
from grader.platforms.environment.kit import Libraries, kit
from grader.platforms.github.repository import WORKFLOW, write_repository
from tests.platforms import checks, machine
from tests.report.samples import exponential
from tests.support import RIGHT, grader, needs_r, write_notebook

PLATFORMS = Path(__file__).parents[2] / "grader" / "platforms"


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """The variables of a job. All jobs here install into one folder, which saves compiling."""
    folder = tmp_path_factory.mktemp("runner")
    return machine.environment(folder) | {"GITHUB_ACTIONS": "true", "RUNNER_TEMP": str(folder)}


def repository(folder, kernel="python"):
    return write_repository(exponential(), folder, kernel, "en", Libraries(), rmd=False)


def push(folder, runner):
    """Run the workflow's commands. Returns the status, the log, the summary and the artifact."""
    workflow = yaml.safe_load((folder / WORKFLOW).read_text(encoding="utf-8"))
    assert workflow[True]["push"] is None  # YAML reads `on` as true. No filter: every push.
    job, summary = workflow["jobs"]["grade"], folder / ".summary"
    variables = {"GITHUB_WORKSPACE": str(folder), "GITHUB_STEP_SUMMARY": str(summary)}
    _, install, grade, upload = job["steps"]
    how = {"cwd": folder, "env": runner | job["env"] | variables, "encoding": "utf-8"}
    subprocess.run(["bash", "-e", "-c", install["run"]], check=True, **how)
    done = subprocess.run(["bash", "-e", "-c", grade["run"]], capture_output=True, **how)
    assert upload["if"] == "${{ !cancelled() }}"
    artifact = Path(upload["with"]["path"].replace("${{ runner.temp }}", runner["RUNNER_TEMP"]))
    files = {path.name: path.read_text(encoding="utf-8") for path in artifact.iterdir()}
    return done.returncode, done.stdout + done.stderr, summary.read_text(encoding="utf-8"), files


def annotated_lines(log, folder):
    return [
        (folder / place["file"]).read_text(encoding="utf-8").split("\n")[int(place["line"]) - 1]
        for level, place, _ in checks.commands_in(log)
        if level == "error"
    ]


@machine.needs("actionlint", "shellcheck")
def test_the_workflow_and_the_scripts_pass_their_linters(tmp_path):
    repository(tmp_path)
    subprocess.run(["actionlint", tmp_path / WORKFLOW], check=True)
    scripts = [*PLATFORMS.rglob("*.sh"), PLATFORMS / "gradescope" / "run_autograder"]
    subprocess.run(["shellcheck", *scripts], check=True)


@machine.needs("uv")
def test_a_failing_push_still_gets_its_summary_annotations_and_page(tmp_path, runner):
    notebook = repository(tmp_path).notebook
    wrong = RIGHT.replace("a_mle = 1 / x.mean()", "a_mle = x.mean()").replace("ci_uniform =", "_ =")
    failing = "y = 1\nraise ValueError('\\n::error::forged\\n##[error]forged')\nci_uniform = 1"
    write_notebook(notebook, wrong, failing)
    status, log, summary, artifact = push(tmp_path, runner)
    assert status == 1, log
    first, second = annotated_lines(log, tmp_path)
    assert "raise ValueError" in first
    assert "a_mle = x.mean()" in second
    assert "Score: " in summary
    assert "a_mle" in artifact["feedback.html"]
    assert "<failure" in artifact["junit.xml"]


@machine.needs("uv")
@needs_r
def test_a_right_notebook_in_r_passes_its_workflow(tmp_path, runner):
    repository(tmp_path, "r").notebook.write_text(
        to_ipynb(solved(exponential(), "r", "en")), "utf-8"
    )
    status, log, summary, _ = push(tmp_path, runner)
    assert status == 0, log
    assert [level for level, _, _ in checks.commands_in(log)] == ["notice"]
    assert "Score: 18 / 20" in summary
    assert "r-cran-irkernel" in Path(runner["RUNNER_TEMP"], "apt.log").read_text()


@machine.needs("uv")
def test_classroom50s_autograder_exits_with_0_exactly_when_there_is_a_grade(tmp_path, runner):
    write_autograder(exponential(), tmp_path / "teacher", "python", "en", Libraries(), rmd=False)
    checkout, result = tmp_path / "checkout", tmp_path / "checkout" / "result.json"
    notebook = write_notebook(checkout / "exponential.ipynb", RIGHT, "a_mle = 7")
    (checkout / "exponential.targets.npz").write_text("A student's own targets are not read.")
    command = [sys.executable, tmp_path / "teacher" / "autograder.py"]
    how = {"cwd": checkout, "env": runner | checks.CLASSROOM_50}
    assert subprocess.run(command, **how).returncode == 0
    graded = json.loads(result.read_bytes())
    checks.assert_classroom50_result(graded)
    assert [test["test-name"] for test in graded["tests"] if not test["passed"]] == ["a_mle"]
    assert "a_mle" in (checkout / "release-body.md").read_text(encoding="utf-8")
    notebook.unlink()
    assert subprocess.run(command, **how).returncode == 1
    assert not result.exists()


def test_what_students_can_fetch_holds_no_solution_and_never_our_bare_name(tmp_path):
    grader("starter", "billiards", "-o", tmp_path / "repo")
    (tmp_path / "repo/README.md").write_text("The course's own.")
    grader("repo", "billiards", "-o", tmp_path / "repo")
    grader("classroom50", "billiards", "-o", tmp_path / "teacher")
    assert (tmp_path / "repo/README.md").read_text() == "The course's own."
    assert (tmp_path / "teacher/autograder.py").exists()
    solution = (load("billiards").folder / "solution.py").read_text(encoding="utf-8")
    telling = max(solution.splitlines(), key=len).strip()
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        if zipfile.is_zipfile(path):
            names = "\n".join(zipfile.ZipFile(path).namelist())
            assert not re.search(r"^reference/|bundled/|/solution\.R", names, re.M)
        else:
            text = path.read_text(encoding="utf-8")
            assert telling not in text
            assert not re.search(r"(^|install )posterior.grader(\s|==|$)", text, re.M)


def test_a_notebook_with_work_in_it_is_never_replaced(tmp_path):
    work = write_notebook(tmp_path / "exponential.ipynb", "a_mle = 1").read_bytes()
    with pytest.raises(GraderError, match="may hold work"):
        repository(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [work]


def test_every_package_is_pinned_with_what_it_needs():
    pins = kit("python", Libraries(python=["Hypothesis"]))["requirements.txt"].decode().split()
    for name in ("numpy", "tornado", "hypothesis", "sortedcontainers"):
        assert f"{name}=={version(name)}" in pins
    assert not any(pin.startswith(("mypy", "distributed", "posterior")) for pin in pins)


@pytest.mark.parametrize(
    "libraries",
    [
        Libraries(python=["sample-absent"]),
        Libraries(python=["numpy==1.0"]),
        Libraries(python=["numpy pandas"]),
        Libraries(apt=["r-cran-coda; ls"]),
    ],
)
def test_a_library_that_cannot_be_pinned_or_named_is_refused(libraries):
    with pytest.raises(GraderError, match=re.escape([*libraries.python, *libraries.apt][0])):
        kit("python", libraries)
