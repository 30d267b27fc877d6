"""Data of each student's own, derived from who they are and the course secret."""

import hashlib
import re
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.i18n import DEFAULT_LANG, languages, say
from grader.submissions.submission import Notebook
from grader.text import caseless
from grader.variation.other_data import on_other_data
from grader.variation.secret import Secret

GENERATOR = "student_data"

_STAMP = re.compile(r"<!-- own data: (\w+) -->")
_YOUR_OWN = say("**Your data are your own.** Every student has other data, and so other answers.")


def for_student(assignment: Assignment, id: str, secret: Secret) -> Assignment:
    """Nothing of it is kept here, so that memory does not grow with the class."""
    own = on_other_data(assignment, GENERATOR, secret.rng(f"student {caseless(id.strip())}"))
    stamp = f"<!-- own data: {stamp_of(own)} -->"
    sheets = {}
    for lang, sheet in own.sheets.items():
        notice = _YOUR_OWN.text(lang if lang in languages() else DEFAULT_LANG)
        sheets[lang] = replace(sheet, story=f"{sheet.story}\n\n{notice}\n\n{stamp}")
    return replace(own, sheets=sheets)


def stamp_of(assignment: Assignment) -> str:
    return hashlib.sha256(b"".join(assignment.files.values())).hexdigest()[:10]


def stamp_in(notebook: Notebook | None) -> str | None:
    """Of the data that its starter came with. Students can edit it, so it only ever warns."""
    cells = notebook.cells if notebook else ()
    return next((found[1] for cell in cells if (found := _STAMP.search(cell.source))), None)
