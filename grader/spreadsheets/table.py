"""A table of text, and the numbers in it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.errors import GraderError
from grader.text import words

if TYPE_CHECKING:
    import pandas as pd

_BLANK = {"", "-", "na", "n/a", "nan", "#n/a", "#n/d", "null"}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+|inf)(?:e[-+]?\d+)?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, group in (".,", ",.")
}


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]
    verbatim: tuple[str, ...] = ()
    """The cells with their padding and their guards against formulas. Empty if they have none."""


def decimal_marks(text: str) -> list[str]:
    """Return the decimal marks with which a text is a number: none, one or both."""
    text = text.replace("−", "-")
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]


def heading_key(text: str) -> str:
    return "".join(words(text))


@dataclass(frozen=True)
class Table:
    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    separator: str = ","

    def column(self, *headings: str) -> int | None:
        """Return the column of the first heading there, whatever its case, accents and spacing."""
        keys = [heading_key(heading) for heading in self.header]
        return next((keys.index(key) for key in map(heading_key, headings) if key in keys), None)

    def required_columns(self, *headings: str) -> list[int]:
        """Return the column of each heading, in a table that we wrote and someone has edited."""
        columns = []
        for heading in headings:
            if (column := self.column(heading)) is None:
                raise GraderError(
                    f"{self.path} has no column {heading!r}. Put it back in the header row."
                )
            columns.append(column)
        return columns

    def number(self, row: Row, column: int) -> float | None:
        """Return the number in a cell, or None if it is blank."""
        text = row.cells[column]
        if text.lower() in _BLANK:
            return None
        marks = decimal_marks(text)
        if not marks:
            raise self.error(row, f"{text!r} under {self.header[column]!r} is not a number.")
        if either_way := _EITHER_WAY.fullmatch(text):
            marks = [self._decimal_mark(either_way[1], row, text)]
        digits = re.sub(rf"[^-+\w{marks[0]}]", "", text.replace("−", "-"))
        return float(digits.replace(",", "."))

    def frame(self) -> pd.DataFrame:
        """Return a DataFrame whose columns of mostly numbers are numeric, with NaN for blanks."""
        import pandas as pd

        frame = pd.DataFrame({index: self._values(index) for index in range(len(self.header))})
        return frame.set_axis(list(self.header), axis="columns")

    def error(self, row: Row, cause: str, fix: str = "Correct it and try again.") -> GraderError:
        return GraderError(f"{self.path}, line {row.line}: {cause} {fix}")

    def _values(self, column: int) -> list[str] | list[float] | list[int]:
        texts = [row.cells[column] for row in self.rows]
        joined = "\n".join(texts)
        # The usual case, at the speed that a file of reference draws needs.
        if "_" not in joined and ("." not in joined or self._marks_in_use != {","}):
            for kind in (int, float):
                try:
                    return list(map(kind, texts))
                except ValueError:
                    continue
        filled = [text for text in texts if text.lower() not in _BLANK]
        if 2 * sum(1 for text in filled if decimal_marks(text)) <= len(filled):
            return texts
        numbers = (self.number(row, column) for row in self.rows)
        return [math.nan if number is None else number for number in numbers]

    @cached_property
    def _marks_in_use(self) -> set[str]:
        """The decimal marks of the numbers that can be read in one way only."""
        cells = (cell for row in self.rows[:1000] for cell in row.cells)
        return {marks[0] for marks in map(decimal_marks, cells) if len(marks) == 1}

    def _decimal_mark(self, seen: str, row: Row, text: str) -> str:
        """Return the mark of 1.234 or 1,234: the other numbers', or else the separator's usual."""
        if len(self._marks_in_use) == 1:
            return next(iter(self._marks_in_use))
        if (seen == ",") == (self.separator == ";") or (seen == "," and self.separator == ""):
            return seen
        raise self.error(row, f"the {seen!r} in {text!r} could mark decimals or thousands.")
