"""Finding the table in a file: its separator, its header and its rows."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.spreadsheets.table import Row, Table, decimal_marks, heading_key
from grader.spreadsheets.writing import unguarded
from grader.text import decode

if TYPE_CHECKING:
    from _csv import Reader

MAX_BYTES = 200 * 2**20
_SAMPLE_ROWS = 200
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ("\t", ";", ",", "|")
_MAY_NEED_TRIMMING = re.compile(r"[\s']")


def read_table(path: Path, *, expect: Collection[str] = ()) -> Table:
    """Read CSV or the like, or a workbook's first sheet that is not empty.

    The header is the first row that holds one of the `expect`ed headings, or else the first that
    is as wide as the rows below it. Titles above it, comments and empty rows are passed over.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GraderError(f"{path} is over the limit of {MAX_BYTES >> 20} MB. Make it smaller.")
        data = path.read_bytes()
    except OSError as error:
        raise GraderError(f"{path}: {error.strerror}. Check the path.") from error
    expected = set(map(heading_key, expect))
    if data.startswith(_WORKBOOKS):
        separator, rows = ",", _workbook_rows(path, data)
    else:
        separator, rows = _text_rows(path, decode(data), expected)
    if not rows:
        raise GraderError(f"{path} holds no table. Save it as CSV, with a header row.")
    start = _header_index(rows, expected)
    table = Table(path, rows[start].cells[: _width(rows[start])], (), separator)
    return Table(path, table.header, tuple(_fitted(table, rows[start + 1 :])), separator)


def _workbook_rows(path: Path, data: bytes) -> list[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            values = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            if rows := _filled(enumerate(([*map(_shown, row)] for row in values), 1)):
                return rows
    except CalamineError as error:
        raise GraderError(f"{path} is not a readable workbook. Save it as CSV.") from error
    return []


def _shown(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _text_rows(path: Path, text: str, expected: set[str]) -> tuple[str, list[Row]]:
    if "\0" in text:
        raise GraderError(f"{path} is not a text file. Save it as CSV.")
    text = re.sub(r'\A"?sep=."?(?=[\r\n])', "", text)  # A hint that Excel reads and writes
    lines = io.StringIO(text, newline="").readlines()
    csv.field_size_limit(MAX_BYTES)  # Moodle puts whole texts, images included, into a cell.
    try:
        samples = {s: _split(lines, s, expected, _SAMPLE_ROWS) for s in _SEPARATORS}
        fits = {s: _fit(rows, expected) for s, rows in samples.items() if rows}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else ""
        return separator, _split(lines, separator, expected)
    except csv.Error as error:
        raise GraderError(f"{path} is not CSV ({error}). Check its quotes.") from error


def _split(
    lines: list[str], separator: str, expected: set[str], most: int | None = None
) -> list[Row]:
    """Return the rows of the lines. With no separator, each line is one cell."""
    # Spaces before a quote are padding. Elsewhere they are kept, for `Row.verbatim`.
    padded = any(f'{separator} "' in line for line in lines[:_SAMPLE_ROWS])
    reader = csv.reader(lines, delimiter=separator or "\0", skipinitialspace=padded)
    numbered = ((start, cells) for start, cells in _numbered(reader) if cells)
    uncommented = ((n, cells) for n, cells in numbered if not _is_comment(cells, bool(expected)))
    rows = _filled(islice(uncommented, most))
    if most is None and rows and "\n" in rows[-1].cells[-1] and "".join(lines).count('"') % 2:
        raise csv.Error(f"a quote in line {rows[-1].line} is never closed")
    return rows


def _numbered(reader: Reader) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line on which it starts."""
    start = 1
    for cells in reader:
        yield start, cells
        start = reader.line_num + 1


def _is_comment(cells: list[str], has_names: bool) -> bool:
    """Return whether a row is a comment. A name, or the heading of row numbers, may be a #."""
    first = cells[0]
    return first[:1] == "#" and (not any(cells[1:]) or (first[1:2] == " " and not has_names))


def _filled(numbered: Iterable[tuple[int, list[str]]]) -> list[Row]:
    rows = (_row(line, tuple(cells)) for line, cells in numbered)
    return [row for row in rows if any(row.cells)]


def _row(line: int, cells: tuple[str, ...]) -> Row:
    if not _MAY_NEED_TRIMMING.search("".join(cells)):
        return Row(line, cells)
    return Row(line, tuple(map(_trimmed, cells)), cells)


def _trimmed(cell: str) -> str:
    """Return the cell without padding. Around several lines, spaces are indentation and stay."""
    return unguarded(cell if "\n" in cell.strip() else cell.strip())


def _fit(rows: list[Row], expected: set[str]) -> float:
    """Return the share of rows that a separator cuts as it cuts the header; 0 if it is not one."""
    start = _header_index(rows, expected)
    header = rows[start]
    width = len(header.cells)
    # With decimal commas, a column of numbers splits in two under a header that does not.
    if width < 2 or (start > 0 and all(map(decimal_marks, header.cells))):
        return 0
    return sum(_width(header) <= len(row.cells) <= width for row in rows[start:]) / len(rows)


def _header_index(rows: list[Row], expected: set[str]) -> int:
    sample = rows[:_SAMPLE_ROWS]
    matches = [
        (len(expected.intersection(heading_key(cell[:100]) for cell in row.cells)), _width(row))
        for row in sample[:20]
    ]
    if max(matches)[0]:
        return matches.index(max(matches))
    usual = Counter(map(_width, sample[::-1])).most_common(1)[0][0]
    start = next(i for i, row in enumerate(sample) if _width(row) >= usual)
    # Above a column of numbers, the header is the last of the lines of text.
    first_numbers = next(
        (i for i, row in enumerate(sample) if all(map(decimal_marks, row.cells))), 0
    )
    return max(start, first_numbers - 1) if usual == 1 else start


def _width(row: Row) -> int:
    """Return the number of cells up to the last that is filled."""
    return next(n for n in range(len(row.cells), 0, -1) if row.cells[n - 1])


def _fitted(table: Table, rows: list[Row]) -> Iterable[Row]:
    width = len(table.header)
    for row in rows:
        cells = row.cells
        if any(cells[width:]):
            raise table.error(
                row,
                f"there are {_width(row)} cells under {width} headings. A decimal comma or a comma "
                "in a name needs quotes around it, and every column needs a heading.",
            )
        if len(cells) != width:
            blanks = ("",) * width
            verbatim = row.verbatim and (row.verbatim + blanks)[:width]
            row = Row(row.line, (cells + blanks)[:width], verbatim)
        if row.cells != table.header:  # Files that were joined repeat it.
            yield row
