"""Writing the students' files into a folder."""

import sys
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION, bundled
from grader.assignment.checks import R_FILE, r_file
from grader.errors import GraderError
from grader.files import write_whole
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.cells import Language, Notebook
from grader.notebook.writing import to_ipynb, to_rmd
from grader.release.lookup import SUFFIX
from grader.release.targets_file import dump_targets
from grader.release.wheel import engine_bytes, wheel_name


@dataclass(frozen=True)
class Bundle:
    notebook: Path
    targets: Path
    wheel: Path
    files: tuple[Path, ...]
    """All that was written: those three, the data and, for R, its way to the grader."""


def release(
    assignment: Assignment,
    folder: Path,
    language: Language = "python",
    locale: str = DEFAULT_LOCALE,
    *,
    rmd: bool = False,
) -> Bundle:
    """Write and return all that a student needs, on a machine that has nothing of ours."""
    for secret in (DEFINITION, f"{assignment.name}-solution.*"):
        if found := next(folder.glob(secret), None):
            raise GraderError(f"{found} is not for students. Choose another folder for theirs.")
    wheel, targets = wheel_name(), assignment.name + SUFFIX
    starter = notebooks.starter(assignment, language, locale, wheel)
    name, text = _as_file(starter, assignment.name, assignment.sheet(locale).title, rmd)
    theirs = _unless_in_the_way({name: text, **assignment.files}, folder)
    ours = {targets: dump_targets(assignment), wheel: engine_bytes()}
    if language == "r":
        ours[R_FILE] = r_file(locale, wheel).encode()
    return Bundle(folder / name, folder / targets, folder / wheel, _write(ours | theirs, folder))


def write_starter(
    assignment: Assignment,
    folder: Path,
    language: Language,
    locale: str,
    *,
    rmd: bool,
    solution: bool,
) -> Path:
    """Write a notebook for someone who has this installation, and return its path."""
    notebook = (notebooks.solved if solution else notebooks.starter)(assignment, language, locale)
    stem = f"{assignment.name}-solution" if solution else assignment.name
    name, text = _as_file(notebook, stem, assignment.sheet(locale).title, rmd)
    theirs = _unless_in_the_way({name: text, **assignment.files}, folder)
    ours = {}
    if assignment.folder not in (home.resolve() for home in bundled().values()):
        ours[assignment.name + SUFFIX] = dump_targets(assignment)
    if language == "r" and not solution:
        ours[R_FILE] = r_file(locale, None, sys.executable).encode()
    _write(ours | theirs, folder)
    return folder / name


def _as_file(notebook: Notebook, stem: str, title: str, rmd: bool) -> tuple[str, bytes]:
    if rmd:
        return f"{stem}.Rmd", to_rmd(notebook, title).encode()
    return f"{stem}.ipynb", to_ipynb(notebook).encode()


def _unless_in_the_way(files: dict[str, bytes], folder: Path) -> dict[str, bytes]:
    """Return the files, or raise if one would replace what a student may have changed."""
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise GraderError(
                f"{folder / name} exists and may hold work. Choose another folder, or move it away."
            )
    return files


def _write(files: dict[str, bytes], folder: Path) -> tuple[Path, ...]:
    for name, content in files.items():
        write_whole(folder / name, content)
    return tuple(folder / name for name in files)
