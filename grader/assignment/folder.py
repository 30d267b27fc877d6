"""Loading an assignment from its folder."""

from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION, locate
from grader.assignment.definition import parse_definition
from grader.assignment.model import Model, ModelKey
from grader.assignment.sheet import parse_sheet
from grader.assignment.solution import parse_solution
from grader.errors import GraderError
from grader.submissions.submission import Kernel

DATA = "data.csv"
SOLUTIONS: dict[Kernel, str] = {"python": "solution.py", "r": "solution.R"}


def load(assignment: str | Path) -> Assignment:
    """Load a bundled assignment by its name, or an instructor's own by its path."""
    folder = locate(assignment)
    definition = parse_definition(_text(folder / DEFINITION), folder / DEFINITION)
    questions, mistakes = list(definition.questions), list(definition.mistakes)
    sheets = {
        path.stem.removeprefix("sheet."): parse_sheet(_text(path), path, questions, mistakes)
        for path in sorted(folder.glob("sheet.*.md"))
    }
    if not sheets:
        raise GraderError(f"{folder} has no sheet. Write the questions' text in sheet.en.md.")
    solutions = {
        kernel: parse_solution(_text(path), path, questions)
        for kernel, name in SOLUTIONS.items()
        if (path := folder / name).is_file()
    }
    files = {DATA: (folder / DATA).read_bytes()} if (folder / DATA).is_file() else {}
    key = ModelKey(definition, Model(folder / "model.py"), files.get(DATA))
    return Assignment(folder.name, folder, definition, sheets, solutions, files, key)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")
