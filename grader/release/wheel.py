"""Wheels of this very installation, made without a build tool or a network."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from grader.assignment.bundled import BUNDLED, bundled
from grader.errors import GraderError
from grader.files import write_whole

_PACKAGE = Path(__file__).parents[1]
_SOLUTIONS = ("grader/bundled/", "grader/authoring/template/")
"""The parts of the package that hold worked solutions."""
_WHEEL = (
    "Wheel-Version: 1.0\nGenerator: posterior-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)


def wheel_name() -> str:
    return f"{_stem()}-py3-none-any.whl"


def full_wheel(folder: Path) -> Path:
    """Write and return the instructor's wheel, which holds the bundled solutions."""
    if not bundled():
        raise GraderError(
            "This is the students' copy of posterior-grader, which has no reference "
            "implementations. Install the whole of it from its repository."
        )
    files = dict(_files(_PACKAGE, "grader"))
    files.update(_files(_PACKAGE.with_name("reference"), "reference"))
    files.update(_files(BUNDLED, "grader/bundled"))
    write_whole(folder / wheel_name(), _packed(files))
    return folder / wheel_name()


@cache
def engine_bytes() -> bytes:
    files = _files(_PACKAGE, "grader")
    return _packed({name: path for name, path in files if not name.startswith(_SOLUTIONS)})


def _stem() -> str:
    return f"posterior_grader-{distribution('posterior-grader').version}"


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        if path.is_file() and not any(
            part.startswith((".", "__pycache__")) for part in inside.parts
        ):
            yield f"{prefix}/{inside.as_posix()}", path


def _packed(files: dict[str, Path]) -> bytes:
    installed, info = distribution("posterior-grader"), f"{_stem()}.dist-info"
    # Without the README that follows the fields, whose examples may be solutions.
    fields = (installed.read_text("METADATA") or "").partition("\n\n")[0]
    contents = {name: files[name].read_bytes() for name in sorted(files)} | {
        f"{info}/METADATA": f"{fields}\n".encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
    }
    record = io.StringIO()
    rows = [(name, _digest(content), len(content)) for name, content in contents.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    contents[f"{info}/RECORD"] = record.getvalue().encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)  # It has no date, so the same files give the same wheel.
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={digest.decode().rstrip('=')}"
