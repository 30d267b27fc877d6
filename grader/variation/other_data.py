"""An assignment set on data that its `model.py` generates, such as each student's own."""

import hashlib
import re
from dataclasses import replace

import numpy as np

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION
from grader.assignment.folder_key import FolderKey
from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE, locales, say
from grader.notebook.cells import Notebook
from grader.questions.sources import DrawsFile
from grader.text import caseless
from grader.variation.secret import Secret

STUDENT_DATA = "student_data"

_STAMP = re.compile(r"<!-- own data: (\w+) -->")
_YOUR_OWN = say("**Your data are your own.** Every student has other data, and so other answers.")


def generates(assignment: Assignment, generator: str) -> bool:
    return assignment.model is not None and assignment.model.has(generator)


def on_other_data(assignment: Assignment, generator: str, rng: np.random.Generator) -> Assignment:
    model = assignment.model
    if not assignment.files:
        raise GraderError(f"{assignment.name} has no data, so it cannot be set on other data.")
    if not (model and model.has(generator)):
        raise GraderError(
            f"{assignment.folder / 'model.py'} has no function {generator}. Add "
            f"`def {generator}(rng):`, which returns new data."
        )
    for use in assignment.definition.uses():
        if isinstance(use.origin, DrawsFile):
            raise GraderError(
                f"{assignment.folder / DEFINITION}: {use.field}: A file of draws cannot follow "
                'other data. Name a function of model.py, or "solution".'
            )
    generated = model.call(generator, rng)
    with model.blamed(f"{generator}()"):
        data = assignment.data.replaced(generated)
    key = FolderKey(assignment.definition, model, assignment.solutions, data)
    return replace(assignment, data=data, key=key)


def for_student(assignment: Assignment, id: str, secret: Secret) -> Assignment:
    """Return the assignment on a student's own data. It is not kept, so memory stays flat."""
    own = on_other_data(assignment, STUDENT_DATA, secret.rng(f"student {caseless(id.strip())}"))
    stamp = f"<!-- own data: {stamp_of(own)} -->"
    sheets = {}
    for locale, sheet in own.sheets.items():
        notice = _YOUR_OWN.text(locale if locale in locales() else DEFAULT_LOCALE)
        sheets[locale] = replace(sheet, story=f"{sheet.story}\n\n{notice}\n\n{stamp}")
    return replace(own, sheets=sheets)


def stamp_of(assignment: Assignment) -> str:
    return hashlib.sha256(b"".join(assignment.files.values())).hexdigest()[:10]


def stamp_in(notebook: Notebook | None) -> str | None:
    """Return the stamp of the starter's data. Students can edit it, so it only ever warns."""
    cells = notebook.cells if notebook else ()
    return next((found[1] for cell in cells if (found := _STAMP.search(cell.source))), None)
