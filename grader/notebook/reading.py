"""From a file's bytes to its cells."""

import re

from grader.i18n import Message, say
from grader.notebook import ipynb, limits, rmarkdown, script
from grader.notebook.cells import Notebook
from grader.notebook.limits import Unreadable
from grader.text import decode

_NOTEBOOK_START = re.compile(r'\s*\{\s*"(?:cells|nbformat|nbformat_minor|metadata|worksheets)"')
_CHUNK = re.compile(r"^```+ ?\{(?:r|python)[ ,}]", re.MULTILINE)


def looks_like_a_notebook(head: bytes) -> bool:
    return _NOTEBOOK_START.match(head.decode("ascii", "ignore")) is not None


def read_notebook(data: bytes, extension: str) -> tuple[Notebook, list[Message]]:
    """Return the notebook and what was left out of it. Content outweighs a wrong extension."""
    text = _text(data)
    is_markdown = extension in (".rmd", ".qmd")
    if _NOTEBOOK_START.match(text) or not (is_markdown or extension in (".py", ".r")):
        notebook, notes = ipynb.read(text)
    else:
        _check_size(len(text))
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if is_markdown or (extension == ".r" and _CHUNK.search(text)):
            notebook, notes = rmarkdown.read(text)
        else:
            notebook, notes = script.read(text, "r" if extension == ".r" else "python")
    _check_size(sum(map(len, notebook.code)))
    if len(notebook.cells) > limits.MAX_CELLS:
        raise Unreadable(say("It has more than {limit:,} cells.", limit=limits.MAX_CELLS))
    if not any(cell.source.strip() for cell in notebook.cells) and not notes:
        notes = [say("All its cells are empty. Save the work and hand it in again.")]
    return notebook, notes


def _text(data: bytes) -> str:
    if data.startswith(b"%PDF"):
        raise Unreadable(say("It is a PDF under another name. Hand in the notebook itself."))
    text = decode(data)
    if not data or text.isspace():
        raise Unreadable(say("It is empty. Save the work and hand it in again."))
    if not text or "\0" in text[:1000]:
        raise Unreadable(say("It is not a text file. Hand in the notebook itself."))
    return text


def _check_size(characters: int) -> None:
    if characters > limits.MAX_CODE_BYTES:
        raise limits.too_large(characters, limits.MAX_CODE_BYTES)
