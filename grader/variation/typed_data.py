"""Putting other data where a student has typed the data in, or keeps a copy of their file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grader.assignment.data import Data
from grader.notebook.cells import Notebook

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_FEWEST_VALUES = 3
"""Fewer could stand in the code by chance."""


def with_copies_replaced(files: Mapping[str, bytes], old: Data, new: Data) -> dict[str, bytes]:
    """Return a job's files with the new data, also where the old stood under another name."""
    copies = {tuple(old.files[name].split()): new.files[name] for name in old.files}
    return {name: copies.get(tuple(content.split()), content) for name, content in files.items()}


def with_typed_data_replaced(notebook: Notebook, old: Data, new: Data) -> Notebook:
    cells = notebook.cells
    for name in old.files:
        replacements = dict(_columns(new.value(name)))
        for label, values in _columns(old.value(name)):
            cells = tuple(
                replace(cell, source=_swapped(cell.source, values, replacements.get(label, values)))
                if cell.kind == "code"
                else cell
                for cell in cells
            )
    return replace(notebook, cells=cells)


def _columns(value: object) -> Iterator[tuple[str, list[float]]]:
    for label, column in value.items() if hasattr(value, "items") else [("", value)]:
        array = np.asarray(column, dtype=object)
        if array.ndim == 1 and all(isinstance(item, int | float) for item in array):
            yield label, array.tolist()


def _swapped(code: str, old: Sequence[float], new: Sequence[float]) -> str:
    """Return the code with each unbroken run of the old values, in any order, made new."""
    found, count, wanted = list(_NUMBER.finditer(code)), len(old), sorted(old)
    if count < _FEWEST_VALUES or sorted(new) == wanted:
        return code
    numbers = [float(number[0]) for number in found]
    # A running count of the other numbers keeps this linear in the length of the code.
    known = set(old)
    others = np.cumsum([0, *(number not in known for number in numbers)])
    pieces, done, start = [], 0, 0
    while (end := start + count) <= len(found):
        if others[end] == others[start] and sorted(numbers[start:end]) == wanted:
            gaps = [code[found[i].end() : found[i + 1].start()] for i in range(start, end - 1)]
            pieces += [code[done : found[start].start()], _joined(new, gaps)]
            done, start = found[end - 1].end(), end
        else:
            start += 1
    return "".join(pieces) + code[done:]


def _joined(values: Sequence[float], gaps: list[str]) -> str:
    """Return the values with the student's own commas, brackets and line breaks between."""
    gaps = (gaps[:1] * len(values) + gaps)[len(gaps) + 1 :]
    return "".join(f"{value!r}{gap}" for value, gap in zip(values, [*gaps, ""], strict=True))
