"""Everything that `grader check` may be asked to write.

It is loaded before the kernel starts, which must not wait for the writers' imports.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from grader.errors import GraderError
from grader.files import write_whole
from grader.platforms.classroom50.result import identity, result_json
from grader.questions.reveal import Reveal

if TYPE_CHECKING:
    from grader.grading.single import Checked
    from grader.platforms.plain_feedback import PlainFeedback

_WORK = (".ipynb", ".rmd", ".qmd", ".py", ".r")


@dataclass(frozen=True)
class ReportFiles:
    """Making one checks the request, so that a slip shows before the notebook runs."""

    notebook: Path
    reveal: Reveal
    junit: Path | None
    markdown: Path | None
    html: Path | None
    classroom50: Path | None
    annotations: TextIO | None
    """Where GitHub's runner reads commands. It brings the step summary with it."""

    def __post_init__(self) -> None:
        for path in filter(None, (self.junit, self.markdown, self.html, self.classroom50)):
            if path.suffix.lower() in _WORK or path.resolve() == self.notebook.resolve():
                raise GraderError(f"{path} may hold work. Give the report another name.")
            if path.is_dir():
                raise GraderError(f"{path} is a folder. Name a file for the report.")
        if self.classroom50:
            identity(os.environ)

    def write(self, told: PlainFeedback, checked: Checked | None = None) -> None:
        from grader.platforms.github import commands
        from grader.platforms.junit import junit_xml
        from grader.platforms.markdown import markdown

        if self.junit:
            write_whole(self.junit, junit_xml(told))
        if self.markdown:
            write_whole(self.markdown, markdown(told))
        if self.classroom50:
            _replace(self.classroom50, result_json(told, identity(os.environ)))
        if self.html:
            _replace(self.html, self._page(checked) if checked else None)
        if self.annotations:
            commands.add_step_summary(told)
            graded = checked.graded if checked else None
            lines = commands.annotations(told, graded, self.notebook)
            print(*lines, sep="\n", file=self.annotations, flush=True)

    def _page(self, checked: Checked) -> str:
        from grader.report.pages import Pages

        return Pages(checked.assignment, checked.locale, self.reveal).student(checked.graded)


def _replace(path: Path, content: str | None) -> None:
    """Write the file or remove it, so that an earlier run's cannot pass for this one's."""
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_whole(path, content)
