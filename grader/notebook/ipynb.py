"""Jupyter notebooks, format 3 or 4, read for their source whether or not they fit the schema."""

import json
import re
from typing import Any

from grader.i18n import Message, say
from grader.notebook.cells import Cell, Notebook
from grader.notebook.language import choose_language
from grader.notebook.limits import Unreadable

_R_MAGIC = re.compile(r"\s*%%R\b.*")


def read(text: str) -> tuple[Notebook, list[Message]]:
    document = _parse(text)
    cells = [_cell(cell) for cell in _cells(document)]
    code = [cell.source for cell in cells if cell.kind == "code"]
    in_magics = sum(len(source) for source in code if _R_MAGIC.match(source))
    if 2 * in_magics > sum(map(len, code)):
        note = say("The `%%R` cells were run as an R notebook. The Python cells were not run.")
        return Notebook("r", tuple(map(_as_r, cells))), [note]
    labels = [
        _field(document, "metadata", *keys)
        for keys in (
            ("kernelspec", "language"),
            ("language_info", "name"),
            ("kernelspec", "name"),
            ("language",),
        )
    ]
    language = choose_language(
        "\n".join(code), *(label for label in labels if isinstance(label, str))
    )
    return Notebook(language, tuple(cells)), []


def _parse(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable(say("It is nested too deeply to be a notebook.")) from None
    except ValueError as error:
        raise Unreadable(_why_not_json(text, error)) from None


def _why_not_json(text: str, error: ValueError) -> Message:
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return say("It holds an unresolved Git merge conflict. Resolve it and hand it in again.")
    if text.startswith("version https://git-lfs"):
        return say("It is a Git LFS pointer. Run `git lfs pull` to fetch the notebook itself.")
    if text.lstrip().startswith("<"):
        return say("It is a web page, not a notebook. Download the notebook as `.ipynb`.")
    if not text.lstrip().startswith("{") or not isinstance(error, json.JSONDecodeError):
        return say("It is not a Jupyter notebook. Save the notebook as `.ipynb` and hand that in.")
    if error.msg.startswith("Unterminated") or len(text.rstrip("\0 \n")) - error.pos < 6:
        return say("It is cut off before its end. Save the notebook and hand it in again.")
    return say(
        "It is damaged at line {line}. Save the notebook and hand it in again.", line=error.lineno
    )


def _cells(document: object) -> list[Any]:
    sheets = _field(document, "worksheets")  # Format 3
    lists = [
        _field(sheet, "cells") for sheet in (sheets if isinstance(sheets, list) else [document])
    ]
    if not any(isinstance(cells, list) for cells in lists):
        raise Unreadable(say("It is JSON, but not a Jupyter notebook: it has no list of cells."))
    return [cell for cells in lists if isinstance(cells, list) for cell in cells]


def _cell(cell: object) -> Cell:
    """Return the cell. A raw or broken one stays as text, so that all keep their numbers."""
    source = _field(cell, "source") or _field(cell, "input") or ""
    if isinstance(source, list):
        source = "".join(line for line in source if isinstance(line, str))
    # JSON can spell half a surrogate pair, which no later step could encode.
    text = source.encode(errors="replace").decode() if isinstance(source, str) else ""
    kind = _field(cell, "cell_type")
    return Cell("code" if kind == "code" else "markdown", text.replace("\r\n", "\n"))


def _as_r(cell: Cell) -> Cell:
    if cell.kind != "code":
        return cell
    magic = _R_MAGIC.match(cell.source)
    return Cell("code", cell.source[magic.end() :] if magic else "")


def _field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
