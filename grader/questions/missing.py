"""Why an answer is not there, and what the student may have called it."""

from difflib import get_close_matches

from grader.execute.run import CellError, Run, Variable
from grader.i18n import Message, say
from grader.notebook.cells import Notebook
from grader.notebook.code import may_set
from grader.questions.judgement import Judgement
from grader.questions.question import Key

MAX_CANDIDATES = 8


def judge_missing(name: str, notebook: Notebook, run: Run) -> Judgement:
    cell = blamed_cell(name, notebook, run)
    findings = [_why_missing(name, cell, run)]
    others = {other.name.lower(): other.name for other in _unclaimed(run)}
    if cell is None and (near := get_close_matches(name.lower(), others, n=1, cutoff=0.7)):
        findings.append(say("Did you mean `{near}`? Rename it.", near=others[near[0]]))
    return Judgement("missing", tuple(findings))


def _why_missing(name: str, cell: int | None, run: Run) -> Message:
    if cell is not None and cell == run.problem_cell:
        return say("`{name}` was never set, because the run was cut short.", name=name)
    if cell is not None:
        return say("`{name}` was never set, because its cell raised an error.", name=name)
    if name in run.answers:
        return say(
            "`{name}` still holds a placeholder, or a function lacks its `return`. Put your "
            "answer there.",
            name=name,
        )
    return say("The notebook leaves no variable called `{name}`.", name=name)


def blamed_cell(name: str, notebook: Notebook, run: Run) -> int | None:
    """Return the cell whose error or interruption kept the answer from being finished."""
    since = run.answers[name].cell if name in run.answers else 0
    lost = {error.cell: _not_run(notebook, error) for error in run.errors}
    for index, cell in enumerate(notebook.cells[since:], since):
        if cell.kind != "code" or not may_set(cell.source, name):
            continue
        if index == run.problem_cell or may_set(lost.get(index, ""), name):
            return index
        if run.problem_cell is not None and index > run.problem_cell and name not in run.answers:
            return run.problem_cell
    return None


def _not_run(notebook: Notebook, error: CellError) -> str:
    """Return the cell from the top-level statement that raised.

    What stands above it is not at fault.
    """
    lines = notebook.cells[error.cell].source.splitlines()
    raised = next((line for cell, line in error.lines if cell == error.cell), 0)
    if error.name in ("SyntaxError", "IndentationError", "TabError"):
        raised = 0  # Nothing of the cell ran.
    starts = [i for i, line in enumerate(lines[:raised]) if line[:1].isidentifier()]
    return "\n".join(lines[max(starts, default=0) :])


def candidates(name: str, key: Key, run: Run) -> tuple[str, ...]:
    """Return the variables that would fit, the most alike by name first. Values play no part."""
    fitting = [other.name for other in _unclaimed(run) if key.questions[name].fits(other, key)]
    return tuple(get_close_matches(name, fitting, n=MAX_CANDIDATES, cutoff=0))


def _unclaimed(run: Run) -> list[Variable]:
    return [variable for variable in run.variables if variable.name not in run.answers]
