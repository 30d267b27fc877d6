from dataclasses import replace

import nbformat
import pytest

from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.assignment.notebooks import solved, starter
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.i18n import locales
from grader.notebook.cells import Cell
from grader.notebook.code import answers_assigned, code_of
from grader.notebook.markers import StarterMark, starter_mark_of
from grader.notebook.writing import to_ipynb, to_rmd
from grader.questions.question import Attempt
from grader.questions.written import WRITE_HERE
from grader.submissions import read_submission
from tests.release.samples import SECRETS, write_assignment


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return load(write_assignment(tmp_path_factory.mktemp("instructor")))


def read_back(path, text):
    path.write_text(text, encoding="utf-8")
    return read_submission(path).notebook


@pytest.mark.parametrize("name", bundled())
@pytest.mark.parametrize("kernel", ["python", "r"])
def test_every_starter_is_valid_remembers_itself_and_answers_nothing(name, kernel, tmp_path):
    assignment = load(name)
    for lang in locales():
        text = to_ipynb(starter(assignment, kernel, lang))
        nbformat.validate(nbformat.reads(text, nbformat.NO_CONVERT))
        notebook = read_back(tmp_path / "renamed.ipynb", text)
        assert (notebook.language, starter_mark_of(notebook)) == (kernel, StarterMark(name, lang))
        automatic = [n for n, q in assignment.questions.items() if q.kind != "written"]
        assigned = answers_assigned(code_of(notebook), assignment.questions)
        assert assigned == dict.fromkeys(automatic, False)


@pytest.mark.parametrize("kernel", ["python", "r"])
def test_a_starter_has_a_check_for_each_visible_answer_and_no_solution(own, kernel):
    sources = [cell.source for cell in starter(own, kernel, "en").cells]
    visible = ["log_likelihood", "estimate", "chain", "ci", "abc_samples"]
    checks = [source for source in sources if source.startswith("grader.check")]
    assert checks == [*(f'grader.check("{name}")' for name in visible), "grader.check()"]
    assert not [secret for secret in SECRETS if secret in "".join(sources)]


def comment_in(assignment, notebook):
    attempt = Attempt(assignment.key, Job(notebook, {}, 0), Run("ok"))
    return assignment.questions["comment"].judge(attempt)


def test_r_markdown_holds_the_notebooks_code_and_its_written_answer(own, tmp_path):
    notebook = starter(own, "r", "en")
    text = to_rmd(notebook, 'A "title": with marks')
    untouched = read_back(tmp_path / "calls.Rmd", text)
    assert code_of(untouched) == code_of(notebook)
    assert starter_mark_of(untouched) == StarterMark("calls", "en")
    assert comment_in(own, untouched).status == "missing"
    answer = "It is small:\n\n```{r}\nplot(1)\n```\n\nas the plot shows."
    answered = read_back(tmp_path / "calls.Rmd", text.replace(WRITE_HERE.text(), answer))
    collected = comment_in(own, answered)
    assert collected.written == "It is small:\n\nas the plot shows."


def test_a_written_answer_survives_typing_over_its_whole_cell(own):
    notebook = starter(own, "python", "en")
    assert comment_in(own, notebook).status == "missing"
    cells = tuple(
        Cell("markdown", "Mine.") if WRITE_HERE.text() in cell.source else cell
        for cell in notebook.cells
    )
    assert comment_in(own, replace(notebook, cells=cells)).written == "Mine."


def test_the_solution_has_the_model_answer_and_takes_a_mistakes_edits(own):
    notebook = solved(own, "python", "en", "one-observation")
    assert "x[0] + 1, 1" in code_of(notebook)
    assert comment_in(own, notebook).written.endswith("the model answer.")


def test_a_solution_in_a_kernel_that_lacks_one_is_refused(own):
    with pytest.raises(GraderError, match="no solution for the r kernel"):
        solved(replace(own, solutions={}), "r", "en")
