"""`grader demo`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.grade import grade_class
from grader.files import write_whole
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.writing import to_ipynb

_ASSIGNMENT = "exponential"


def demo(
    out: Annotated[Path, typer.Option("-o", "--out", help="The folder to write to.")] = Path(
        "demo-report"
    ),
    lang: options.Lang = None,
) -> None:
    """Grade a sample class: a right solution, some with a mistake, and an untouched starter."""
    from grader.assignment import notebooks
    from grader.assignment.folder import load
    from grader.execute.confine.support import confinement_problem
    from grader.grading.settings import HandIn, Settings

    assignment, lang = load(_ASSIGNMENT), lang or DEFAULT_LOCALE
    samples = {
        "right": notebooks.solved(assignment, "python", lang),
        "untouched": notebooks.starter(assignment, "python", lang),
        **{
            id: notebooks.solved(assignment, "python", lang, id)
            for id, mistake in assignment.definition.mistakes.items()
            if "python" in mistake.edits and "." not in id  # One form of each mistake is enough.
        },
    }
    paths = [out / "samples" / f"sample-{name}.ipynb" for name in samples]
    for path, notebook in zip(paths, samples.values(), strict=True):
        write_whole(path, to_ipynb(notebook))
    # The samples are our own code, so they may run where confinement cannot be had.
    settings = Settings(assignment=_ASSIGNMENT, confined=not confinement_problem())
    record = grade_class(HandIn(paths, settings), out, jobs=None)
    print()
    for submission in record.submissions:
        print(f"{submission.id:36}{submission.score:5g} / {submission.max_score:g}")
