"""The zip that an instructor uploads. It holds the solution: students never see it."""

import io
import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.kept import KEPT
from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE, say
from grader.platforms.environment.kit import Libraries, kit, script
from grader.platforms.gradescope.results import bare_results
from grader.platforms.gradescope.settings import FILE, AutograderSettings
from grader.platforms.plain_feedback import not_graded
from grader.release.wheel import full_wheel

MAX_FOLDER_BYTES = 200 * 2**20
_HERE = Path(__file__).parent
_UNFINISHED = say(
    "The grader did not finish. The fault is on our side, and this is not a zero. Tell your "
    "instructor, who can run it again."
)


def autograder_zip(
    assignment: Assignment, settings: AutograderSettings, libraries: Libraries, out: Path
) -> bytes:
    # A fault shows here, and what a solution run gave is kept in the folder.
    assignment.key.prepare()
    files = kit(settings.language, libraries)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = full_wheel(Path(scratch))
        files[wheel.name] = wheel.read_bytes()
    unfinished = not_graded(assignment.name, _UNFINISHED, settings.locale or DEFAULT_LOCALE)
    files |= {
        "setup.sh": script(_HERE / "setup.sh", wheel=wheel.name),
        "run_autograder": script(_HERE / "run_autograder", seconds=settings.deadline),
        "not-graded.json": bare_results(unfinished).encode(),
        FILE: settings.model_dump_json(indent=1).encode(),
    }
    paths = [path for path in _contents(assignment.folder) if path != out.resolve()]
    if sum(path.stat().st_size for path in paths) > MAX_FOLDER_BYTES:
        raise GraderError(
            f"{assignment.folder} holds more than {MAX_FOLDER_BYTES // 2**20} MB. Move out what "
            "grading does not need."
        )
    for path in paths:
        name = path.relative_to(assignment.folder).as_posix()
        files[f"{settings.assignment}/{name}"] = path.read_bytes()
    return _zipped(files)


def _contents(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_wanted, folders))
        yield from (Path(parent, name) for name in sorted(names) if _is_wanted(name))


def _is_wanted(name: str) -> bool:
    return name == KEPT or not name.startswith((".", "__pycache__"))


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would not be read.
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
