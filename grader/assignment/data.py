"""The data: files for the notebook, and the same as values for `model.py`."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.assignment.bundled import DEFINITION
from grader.errors import GraderError
from grader.text import decode

if TYPE_CHECKING:
    import pandas as pd

    from grader.spreadsheets import Table

MAX_BYTES = 200 * 2**20
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True, eq=False)
class Data:
    folder: Path
    files: dict[str, bytes]
    _values: dict[str, Any] = field(default_factory=dict)
    """Of the files that were read so far, or generated."""

    def value(self, name: str) -> Any:
        """Return a table as a DataFrame, a JSON file's content, or any other file's path."""
        if name not in self._values:
            self._values[name] = _read(self.folder / name)
        return self._values[name]

    def for_model(self) -> Any:
        """Return the data as `model.py` takes them: a copy, so that none changes another's."""
        values = {name: copy.deepcopy(self.value(name)) for name in self.files}
        return values if len(values) > 1 else next(iter(values.values()), None)

    def replaced(self, generated: Any) -> Data:
        """Return the data with other values, in the shape of `for_model`, or raise ValueError."""
        new = generated if len(self.files) > 1 else dict.fromkeys(self.files, generated)
        if not (isinstance(new, Mapping) and new and new.keys() <= self.files.keys()):
            raise ValueError(f"it must return a dict with some of the keys {list(self.files)}")
        files, values = dict(self.files), {name: self.value(name) for name in self.files}
        for name, value in new.items():
            match Path(name).suffix.lower():
                case ".json":
                    text = json.dumps(value, default=lambda array: np.asarray(array).tolist())
                    values[name] = json.loads(text)
                case ".csv" | ".tsv":
                    values[name] = _like(values[name], value, name)
                    text = _as_csv(values[name], like=files[name])
                case _:
                    raise ValueError(f"only CSV and JSON files can be generated, not {name}")
            files[name] = text.encode()
        return Data(self.folder, files, values)


def read_data(folder: Path, names: tuple[str, ...] | None) -> Data:
    where = f"{folder / DEFINITION}: data:"
    files = {}
    for name in _usual_names(folder) if names is None else names:
        path = folder / name
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise GraderError(f"{where} {name} is outside the folder. Copy it into {folder}.")
        if not path.is_file():
            raise GraderError(f"{where} there is no file {path}. Add it, or correct the name.")
        if path.stat().st_size > MAX_BYTES:
            raise GraderError(f"{path} is over the limit of {MAX_BYTES >> 20} MB. Make it smaller.")
        files[Path(name).as_posix()] = path.read_bytes()
    return Data(folder, files)


def _usual_names(folder: Path) -> list[str]:
    names = sorted(p.name for p in folder.iterdir() if p.is_file() and p.stem.lower() == "data")
    names = [name for name in names if not name.lower().endswith((".py", ".r"))]
    chosen = [name for name in names if name.lower() == "data.csv"][-1:] or names
    if len(chosen) > 1:
        raise GraderError(
            f"{folder} has {' and '.join(chosen)}. Say at the top of {DEFINITION} which students "
            f'get: data = "{chosen[0]}"'
        )
    return chosen


def _read(path: Path) -> Any:
    if path.suffix.lower() == ".json":
        return read_json(path)
    if path.suffix.lower() not in _TABLES:
        return path
    table = read_headed_table(path)
    frame = table.frame()
    # Blank cells may be missing data. A whole row of them is a line of units or the like.
    for row, is_blank in zip(table.rows, frame.isna().all(axis="columns"), strict=True):
        if is_blank and len(table.header) > 1:
            raise table.error(row, "this row holds no value.")
    return frame


def read_headed_table(path: Path) -> Table:
    from grader.spreadsheets import read_table
    from grader.spreadsheets.table import decimal_marks

    table = read_table(path)
    if all(map(decimal_marks, table.header)):
        raise GraderError(f"{path} starts with numbers. Add a first row that names the columns.")
    if not table.rows:
        raise GraderError(f"{path} has no rows under its header. Add them.")
    return table


def read_json(path: Path) -> Any:
    try:
        return json.loads(decode(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise GraderError(f"{path} is not valid JSON: {error}. Correct that line.") from None


def _like(original: pd.DataFrame, generated: Any, name: str) -> pd.DataFrame:
    import pandas as pd

    frame = pd.DataFrame(generated)
    if "" in original.columns:  # The row names of R's write.csv, or the index of pandas
        frame[""] = np.arange(1, len(frame) + 1)
    if set(frame.columns) != set(original.columns):
        raise ValueError(
            f"{name} has the columns {list(original.columns)}, not {list(frame.columns)}"
        )
    return frame[list(original.columns)]


def _as_csv(frame: pd.DataFrame, like: bytes) -> str:
    """Return the table in the dialect of the instructor's file, which the set-up code reads."""
    separator = next((mark for mark in "\t;" if mark.encode() in like[:1000]), ",")
    if frame.shape[1] == 1:
        separator = ";"  # It is never written, and leaves the comma free.
    decimal = "," if separator != "," and re.search(rb"\d,\d", like) else "."
    return frame.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\n")
