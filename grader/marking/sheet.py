"""What the two spreadsheets that an instructor edits have in common."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import GraderError
from grader.spreadsheets import Row, Table
from grader.text import caseless


def columns(table: Table, path: Path, *names: str) -> Iterator[int]:
    for name in names:
        if (column := table.column(name)) is None:
            raise GraderError(f"{path} has no column {name!r}. Put it back in the header row.")
        yield column


def known_spelling(cell: str, known: Collection[str]) -> str:
    """The id or name that `cell` means, though a spreadsheet changed its case or ate its zeros."""
    if cell in known:
        return cell
    alike = [name for name in known if caseless(name).lstrip("0") == caseless(cell).lstrip("0")]
    return alike[0] if len(alike) == 1 else cell


def bad_row(path: Path, row: Row, problem: str) -> GraderError:
    return GraderError(f"{path}, line {row.line}: {problem}")
