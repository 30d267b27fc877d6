import subprocess
import sys
from xml.etree import ElementTree

from tests.platforms.checks import commands_in
from tests.support import RIGHT, write_notebook

COUNTS_RUNS = """\
import grader.platforms.pytest_nodes as nodes

def counted(path, *rest, check=nodes.check_notebook):
    with open("runs", "a") as runs:
        print(path.name, file=runs)
    return check(path, *rest)

nodes.check_notebook = counted
"""


def marker(assignment):
    return f"# <!-- posterior-grader assignment={assignment} lang=en -->"


def run_pytest(folder):
    """The outcome of each test, by file and name, and the log."""
    command = [sys.executable, "-m", "pytest", "--junit-xml=out.xml", "-p", "no:hypothesispytest"]
    how = {"cwd": folder, "encoding": "utf-8"}
    log = subprocess.run(command, capture_output=True, **how).stdout
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {
        (case.get("classname").partition(".")[0], case.get("name")): next(
            (child.tag for child in case if child.tag != "properties"), "passed"
        )
        for case in cases
    }, log


def test_each_question_is_a_test_and_only_a_wrong_answer_is_a_failure(tmp_path):
    failing = "raise ValueError('\\n::error::forged ##[error]forged')\nci_uniform = 1"
    cells = marker("exponential"), RIGHT.replace("ci_uniform =", "_ ="), "a_mle = 7", failing
    work = write_notebook(tmp_path / "hw.ipynb", *cells).read_text()
    write_notebook(tmp_path / ".ipynb_checkpoints/hw-checkpoint.ipynb", *cells)
    write_notebook(tmp_path / "unknown.ipynb", marker("sample-absent"))
    write_notebook(tmp_path / "needy.ipynb", marker("exponential"), "import pyabc\na_mle = 1")
    (tmp_path / "cut.ipynb").write_text(work[:-200])
    (tmp_path / "conftest.py").write_text(COUNTS_RUNS)
    outcomes, log = run_pytest(tmp_path)
    assert outcomes.pop(("unknown", "notebook")) == outcomes.pop(("cut", "notebook")) == "error"
    assert outcomes.pop(("hw", "comment")) == outcomes.pop(("needy", "comment")) == "skipped"
    assert outcomes.pop(("hw", "a_mle")) == outcomes.pop(("hw", "ci_uniform")) == "failure"
    rest = [(file, outcome) for (file, _), outcome in outcomes.items()]
    assert rest == [("hw", "passed")] * 8 + [("needy", "error")] * 10
    assert (tmp_path / "runs").read_text().split().count("hw.ipynb") == 1
    assert "forged" in log
    assert commands_in(log) == []


def test_an_unrelated_project_gets_no_test_and_no_import(tmp_path):
    write_notebook(tmp_path / "analysis.ipynb", "a_mle = 1  # for posterior-grader")
    (tmp_path / "broken.ipynb").write_bytes(b"\xff\x00")
    (tmp_path / "report.Rmd").write_text("```{r}\n1\n```\n")
    (tmp_path / "test_own.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    heavy = ('grader', 'numpy', 'pydantic', 'reference')\n"
        "    loaded = {name for name in sys.modules if name.startswith(heavy)}\n"
        "    assert loaded == {'grader', 'grader.pytest_plugin'}\n"
    )
    assert run_pytest(tmp_path)[0] == {("test_own", "test_light"): "passed"}
