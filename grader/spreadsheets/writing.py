"""CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable

# A lone dash (Moodle's "never") and a signed number cannot be formulas.
_FORMULA = r"(?!-$|[-+][\d.,]+$)(?:\s*[-=+@＝＋－＠]|[\t\r])"
_NEEDS_GUARD = re.compile(rf"'*{_FORMULA}")


def write_csv(
    rows: Iterable[Iterable[str | float | None]], *, bom: bool = True, verbatim: bool = False
) -> bytes:
    """Return the rows as UTF-8, with the BOM by which Excel knows it. None is a blank cell.

    `verbatim` leaves out the guard against formulas, for a file that goes back to its program.
    """
    text = io.StringIO()
    csv.writer(text).writerows(rows if verbatim else (map(_cell, row) for row in rows))
    # With a NUL in it, the file would no longer pass for text.
    return (
        text.getvalue().replace("\0", "\ufffd").encode("utf-8-sig" if bom else "utf-8", "replace")
    )


def unguarded(text: str) -> str:
    """Return a cell's text without the quote that `write_csv` put before it."""
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if _NEEDS_GUARD.match(value) else value
    return "" if value is None else f"{value:.15g}"
