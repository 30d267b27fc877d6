"""Loading an assignment from its folder."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION, locate
from grader.assignment.data import read_data
from grader.assignment.definition import Definition
from grader.assignment.folder_key import FolderKey
from grader.assignment.model import Model
from grader.assignment.parsing import parse_definition
from grader.assignment.sheet import Sheet, parse_sheet
from grader.assignment.solution import Solution, parse_solution
from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE, locales
from grader.notebook.cells import Language
from grader.notebook.limits import Unreadable
from grader.notebook.reading import read_notebook
from grader.questions.mistakes import reported_as
from grader.text import decode

_SHEET = re.compile(r"sheet(?:\.([a-z]{2,3}(?:[-_]\w+)?))?\.md", re.IGNORECASE)
_SOLUTION = re.compile(r"solution(?:\.(?:python|r))?\.(?:py|r|ipynb|rmd|qmd)", re.IGNORECASE)
_SCRIPTS: dict[str, Language] = {".py": "python", ".r": "r"}
_CODE = (*_SCRIPTS, ".stan", ".jags", ".bug", ".cpp")


def load(assignment: str | Path) -> Assignment:
    """Load a bundled assignment by its name, or an instructor's own by its path."""
    folder = locate(assignment)
    definition = parse_definition(_text(folder / DEFINITION), folder / DEFINITION)
    sheets = _sheets(folder, definition)
    data = read_data(folder, definition.data)
    solutions = _solutions(folder, list(definition.questions), data.files)
    model = Model(folder, definition)
    key = FolderKey(definition, model, solutions, data)
    return Assignment(folder.name, folder, definition, sheets, solutions, data, key, model)


def _sheets(folder: Path, definition: Definition) -> dict[str, Sheet]:
    questions = list(definition.questions)
    mistakes = list(dict.fromkeys(map(reported_as, definition.mistakes)))
    spellings = {locale.lower(): locale for locale in locales()}
    sheets = {}
    for path in sorted(folder.iterdir()):
        if found := _SHEET.fullmatch(path.name):
            locale = (found[1] or DEFAULT_LOCALE).replace("_", "-")
            if (locale := spellings.get(locale.lower(), locale)) in sheets:
                raise GraderError(f"{path} is a second sheet in the language {locale}. Keep one.")
            sheets[locale] = parse_sheet(_text(path), path, questions, mistakes)
    if not sheets:
        raise GraderError(f"{folder} has no sheet. Write the questions' text in sheet.en.md.")
    return sheets


def _solutions(
    folder: Path, questions: list[str], data: Collection[str]
) -> dict[Language, Solution]:
    solutions: dict[Language, Solution] = {}
    for path in sorted(folder.iterdir()):
        if not _SOLUTION.fullmatch(path.name):
            continue
        language, cells = _code(path)
        if language in solutions:
            raise GraderError(
                f"{folder} has two solutions in one language, {solutions[language].file} and "
                f"{path.name}. Keep one."
            )
        helpers = {
            other.name: other.read_bytes()
            for other in sorted(folder.iterdir())
            if other != path and other.name not in data and _is_used(other, "\n".join(cells))
        }
        solutions[language] = replace(parse_solution(cells, path, questions), helpers=helpers)
    return dict(sorted(solutions.items()))


def _code(path: Path) -> tuple[Language, list[str]]:
    extension = path.suffix.lower()
    if extension in _SCRIPTS:
        return _SCRIPTS[extension], [_text(path)]
    try:
        notebook = read_notebook(path.read_bytes(), extension)[0]
    except Unreadable as error:
        raise GraderError(f"{path} cannot be read. {error.message}") from None
    return notebook.language, notebook.code


def _is_used(path: Path, code: str) -> bool:
    named = rf"[\"'/]{re.escape(path.name)}[\"']|^\s*(from|import) +{re.escape(path.stem)}\b"
    return path.suffix.lower() in _CODE and bool(re.search(named, code, re.MULTILINE))


def _text(path: Path) -> str:
    return re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
