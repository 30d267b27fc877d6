"""Collects a notebook made from a starter as one test for each question.

Every pytest run on the machine loads this module, so it imports nothing until it finds one.
"""

from pathlib import Path

import pytest

_STARTER_MARKER = b"posterior-grader assignment="
_OPENING = 2**20
"""Bytes in which the marker is looked for. It stands in a starter's first cell."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "posterior_grader_assignment",
        "folder of the assignment that the starters here answer, if they cannot find it",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".ipynb", ".rmd", ".qmd"):
        return None
    try:
        with file_path.open("rb") as file:
            if _STARTER_MARKER not in file.read(_OPENING):
                return None
    except OSError:
        return None
    from grader.platforms.pytest_nodes import NotebookFile

    return NotebookFile.from_parent(parent, path=file_path)
