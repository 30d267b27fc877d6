"""The folder `CLASSROOM/autograders/ASSIGNMENT`. It is public, so it holds what students have."""

import tempfile
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.files import write_whole
from grader.notebook.cells import Language
from grader.platforms.environment.kit import Libraries, kit, script
from grader.release.bundle import release

MAX_BYTES = 10 * 2**20


def write_autograder(
    assignment: Assignment,
    folder: Path,
    language: Language,
    locale: str,
    libraries: Libraries,
    rmd: bool,
) -> Path:
    files = kit(language, libraries)
    with tempfile.TemporaryDirectory() as scratch:
        bundle = release(assignment, Path(scratch), language, locale, rmd=rmd)
        files |= {path.name: path.read_bytes() for path in (bundle.targets, bundle.wheel)}
    files["autograder.py"] = script(
        Path(__file__).with_name("autograder.py.in"),
        notebook=repr(f"./{bundle.notebook.name}"),
        targets=repr(bundle.targets.name),
        wheel=repr(bundle.wheel.name),
    )
    if sum(map(len, files.values())) > MAX_BYTES:
        raise GraderError(
            f"{bundle.targets.name} and the wheel exceed the {MAX_BYTES // 2**20} MB that "
            "Classroom 50 fetches. Use less data, or grade with the workflow of `grader repo`."
        )
    for name, content in files.items():
        write_whole(folder / name, content)
    return folder / "autograder.py"
