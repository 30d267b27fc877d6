"""The two pages: one for each student, and one for the class."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from grader.assignment.assignment import Assignment
from grader.questions.reveal import Reveal
from grader.records import ClassRecord, Graded
from grader.report.cohort import DrawsOutline
from grader.report.feedback import feedback
from grader.report.listing import listing
from grader.report.overview import overview
from grader.report.templating import Templates


class Pages:
    """Make one for a class: it compiles its templates once. Threads may share it."""

    def __init__(
        self,
        assignment: Assignment,
        locale: str,
        reveal: Reveal = "hints",
        templates: Path | None = None,
    ) -> None:
        self._assignment = assignment
        self._locale = locale
        self._reveal: Reveal = reveal
        self._templates = Templates(locale, templates)

    def student(self, graded: Graded) -> str:
        notebook, run = graded.notebook, graded.run
        return self._templates.render(
            "student.html",
            feedback=feedback(graded, self._assignment, self._locale, self._reveal),
            plots={name: j.plots(self._reveal) for name, j in graded.judgements.items()},
            tables={name: j.tables(self._reveal) for name, j in graded.judgements.items()},
            listing=listing(notebook, run, self._locale) if notebook and run else None,
        )

    def overview(self, record: ClassRecord, outlines: Mapping[str, DrawsOutline]) -> str:
        names = Counter(one.name for one in record.submissions)
        return self._templates.render(
            "class.html",
            record=record,
            overview=overview(record, outlines, self._assignment, self._locale),
            names={
                one.id: one.name if names[one.name] == 1 else f"{one.name} ({one.id})"
                for one in record.submissions
            },
            links={one.id: _link(one.id) for one in record.submissions},
        )


def _link(id: str) -> str:
    return f"feedback/{quote(id, safe='', errors='surrogateescape')}.html"
