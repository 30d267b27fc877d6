"""The container of a targets file: an `.npz` of plain arrays, and one JSON document beside them."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from grader.arrays import NamedArrays
from grader.errors import GraderError

FORMAT = 1
MAX_BYTES = 512 * 2**20
"""Of the file, and of its contents once unpacked."""

_DOCUMENT = "assignment.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError)


def pack(document: dict[str, Any], groups: Mapping[str, NamedArrays]) -> bytes:
    """Return the archive. The same content always gives the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def add(name: str, content: str | bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(_DOCUMENT, json.dumps({"format": FORMAT, **document}, indent=1, ensure_ascii=False))
        for group, arrays in groups.items():
            for name, array in arrays.items():
                content = io.BytesIO()
                np.save(content, array, allow_pickle=False)
                add(f"{group}/{name}.npy", content.getvalue())
    return packed.getvalue()


class Archive:
    """Read into memory at once, so that no file stays open. Arrays are unpacked when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise GraderError(f"There is no file {path}. Check the path.")
        self._check_size(path.stat().st_size)
        with self.blamed():
            self._zip = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            self._check_size(sum(entry.file_size for entry in self._zip.infolist()))
            self.document: dict[str, Any] = json.loads(self._zip.read(_DOCUMENT))
            if self.document["format"] > FORMAT:
                raise GraderError(
                    f"{path} was made by a newer posterior-grader. Install the wheel that came "
                    "with it."
                )

    def group(self, group: str) -> NamedArrays:
        with self.blamed():
            arrays = {
                name.removeprefix(f"{group}/").removesuffix(".npy"): np.load(
                    io.BytesIO(self._zip.read(name)), allow_pickle=False
                )
                for name in self._zip.namelist()
                if name.startswith(f"{group}/")
            }
            if not arrays:
                raise LookupError(f"it lacks {group}")
        return arrays

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            cause = str(error).partition("\n")[0]
            raise GraderError(
                f"{self.path} is damaged, or is not a targets file ({cause}). Get it again from "
                "your instructor, and do not unpack or edit it."
            ) from error

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise GraderError(
                f"{self.path} holds more than {MAX_BYTES // 2**20} MB, which no targets file does. "
                "Get it again from your instructor."
            )
