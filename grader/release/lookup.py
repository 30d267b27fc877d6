"""The assignment against which students check their own work. Class grading never comes here.

Finding it needs no heavy import, so that kernels can warm up while it loads.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.bundled import DEFINITION, bundled, locate
from grader.errors import GraderError
from grader.notebook.cells import Notebook
from grader.notebook.markers import starter_mark_of
from grader.text import caseless

if TYPE_CHECKING:
    from grader.assignment.assignment import Assignment

SUFFIX = ".targets.npz"


def assignment_for(notebook: Notebook | None, path: Path, chosen: str | None) -> "Assignment":
    """Return the assignment that the user chose, or else the one that the notebook names."""
    from grader.variation.other_data import stamp_in, stamp_of

    assignment = opened(source_for(notebook, path, chosen))
    if not chosen and stamp_in(notebook) not in (None, stamp_of(assignment)):
        raise GraderError(
            f"{path} was handed out with data of its own. Put the {assignment.name}{SUFFIX} that "
            "came with it, and no other student's, beside it."
        )
    return assignment


def source_for(notebook: Notebook | None, path: Path, chosen: str | None) -> Path:
    """Return the folder or the targets file of the chosen or the named assignment."""
    if chosen:
        return _chosen(chosen, path.parent)
    if origin := notebook and starter_mark_of(notebook):
        return source_named(origin.assignment, path.parent)
    raise GraderError(f"{path} does not say which assignment it answers. Name it with `-a`.")


def source_named(name: str, folder: Path) -> Path:
    """Return a targets file in `folder`, or else a bundled assignment.

    `name` comes from a notebook, so it is only compared with names, and never opened as a path.
    """
    if source := targets_in(folder).get(caseless(name)) or bundled().get(name):
        return source
    raise GraderError(
        f"{name}{SUFFIX} is not in {folder.resolve()}. It came with the starter: put it beside "
        "the notebook. An instructor can name the assignment's folder with `grader check -a`."
    )


def targets_in(folder: Path) -> dict[str, Path]:
    """Return the targets files by caseless name, since a Mac spells accents in another way."""
    paths = filter(Path.is_file, sorted(folder.glob(f"[!.]*{SUFFIX}")))
    return {caseless(path.name.removesuffix(SUFFIX)): path for path in paths}


def opened(source: Path) -> "Assignment":
    if source.suffix == ".npz":
        from grader.release.targets_file import load_targets

        return load_targets(source)
    from grader.assignment.folder import load

    return load(source)


def _chosen(chosen: str, folder: Path) -> Path:
    """Return the chosen assignment, or only failing that a targets file of its name."""
    if Path(chosen).suffix == ".npz":
        return Path(chosen)
    can_be_had = chosen in bundled() or Path(chosen, DEFINITION).is_file()
    return (not can_be_had and targets_in(folder).get(caseless(chosen))) or locate(chosen)
