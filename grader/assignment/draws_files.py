"""Reference draws in a file, as CmdStan, ArviZ, R or NumPy save them."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from grader.answers import labels
from grader.answers.python import to_value
from grader.answers.values import Array, Items, Value
from grader.assignment.data import read_headed_table, read_json
from grader.errors import GraderError
from grader.notebook.cells import Cell, Notebook
from grader.spreadsheets.reading import MAX_BYTES


def read_draws_files(folder: Path, pattern: str, parameters: tuple[str, ...]) -> Value:
    """Return the draws in one file, or in several with a chain each, or raise ValueError."""
    named = folder / pattern
    paths = [named] if named.is_file() else sorted(named.parent.glob(named.name))
    if not paths:
        raise ValueError(f"there is no file {named}. Add it, or correct the name.")
    parts = []
    for path in paths:
        if path.suffix.lower() not in _READERS:
            raise ValueError(f"{path.name} is of no known kind. Use: {', '.join(_READERS)}.")
        parts.append(_READERS[path.suffix.lower()](path))
        _check_columns(parts[-1], parameters, path)
    return parts[0] if len(parts) == 1 else Items(tuple(parts))


def _check_columns(value: Value, parameters: tuple[str, ...], path: Path) -> None:
    """Raise ValueError if a parameter has no column: a reference must leave no doubt."""
    columns = value.labels if isinstance(value, Array) else ()
    found = labels.match(parameters, columns)
    absent = [name for name in parameters if name not in found]
    if absent and sum(not labels.is_automatic(column) for column in columns) > 1:
        raise ValueError(
            f"{path.name} has no column {absent[0]}. Give `parameters` the names of its columns: "
            f"{', '.join(columns[:30])}."
        )


def _table(path: Path) -> Value:
    table, warmup = read_headed_table(path), _last_warmup_line(path)
    table = replace(table, rows=tuple(row for row in table.rows if row.line > warmup))
    frame = table.frame()
    return to_value(frame.drop(columns=[""], errors="ignore"))  # R's row names


def _last_warmup_line(path: Path) -> int:
    """Return the last line of the warm-up that CmdStan writes with `save_warmup`, or 0."""
    content = path.read_bytes()
    found = re.search(rb"# Adaptation terminated", content)
    return len(content[: found.start()].splitlines()) if found else 0


def _compressed_table(path: Path) -> Value:
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise GraderError(f"{path} cannot be unpacked ({error}). Save it again.") from None
    with tempfile.TemporaryDirectory() as scratch:
        unpacked = Path(scratch, path.stem)
        unpacked.write_bytes(content)
        try:
            return _table(unpacked)
        except GraderError as error:
            raise GraderError(str(error).replace(str(unpacked), str(path))) from None


def _numpy(path: Path) -> Value:
    try:
        with path.open("rb") as file:
            return to_value(np.load(file, allow_pickle=False))
    except (ValueError, OSError, EOFError):
        raise GraderError(f"{path} holds no plain arrays. Save it with numpy.save.") from None


def _netcdf(path: Path) -> Value:
    try:
        import xarray

        with xarray.open_dataset(path, group="posterior", engine="h5netcdf") as posterior:
            return to_value(posterior)
    except (ImportError, ValueError, OSError) as error:
        raise GraderError(
            f"{path} cannot be read ({error}). It needs a `posterior` group, as ArviZ writes, and "
            "`pip install xarray h5netcdf h5py`. Or save the draws as CSV."
        ) from None


def _rds(path: Path) -> Value:
    from grader.assignment.kept import authors_run

    notebook = Notebook("r", (Cell("code", 'draws <- readRDS("draws.rds")'),))
    run = authors_run(path, "", notebook, {"draws": None}, {"draws.rds": path.read_bytes()}, {})
    return run.answers["draws"].value


_READERS: dict[str, Callable[[Path], Value]] = {
    ".csv": _table,
    ".tsv": _table,
    ".txt": _table,
    ".gz": _compressed_table,
    ".json": lambda path: to_value(read_json(path)),
    ".nc": _netcdf,
    ".npy": _numpy,
    ".npz": _numpy,
    ".rds": _rds,
}
