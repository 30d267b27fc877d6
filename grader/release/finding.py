"""The assignment against which students check their own work. Class grading never comes here."""

from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION, bundled
from grader.assignment.markers import origin_of
from grader.errors import GraderError
from grader.release.archive import SUFFIX
from grader.submissions.submission import Notebook
from grader.text import caseless
from grader.variation.own_data import stamp_in, stamp_of


def assignment_for(notebook: Notebook | None, path: Path, chosen: str | None) -> Assignment:
    """The one that the user chose or else the one that the notebook at `path` names."""
    if chosen:
        return _chosen(chosen, path.parent)
    if not (origin := notebook and origin_of(notebook)):
        raise GraderError(f"{path} does not say which assignment it answers. Name it with `-a`.")
    assignment = named(origin.assignment, path.parent)
    if stamp_in(notebook) not in (None, stamp_of(assignment)):
        raise GraderError(
            f"{path} was handed out with data of its own. Put the {origin.assignment}{SUFFIX} that "
            "came with it, and no other student's, beside it."
        )
    return assignment


def named(name: str, folder: Path) -> Assignment:
    """From its targets file in `folder`, or else a bundled one.

    `name` comes from a notebook, so it is only compared with names, and never opened as a path.
    """
    if path := targets_in(folder).get(caseless(name)):
        return _stored(path)
    if home := bundled().get(name):
        return _authored(home)
    raise GraderError(
        f"{name}{SUFFIX} is not in {folder.resolve()}. It came with the starter: put it beside "
        "the notebook. An instructor can name the assignment's folder with `grader check -a`."
    )


def targets_in(folder: Path) -> dict[str, Path]:
    """By caseless name, since a zip made on a Mac spells accents in another way."""
    paths = sorted(folder.glob(f"[!.]*{SUFFIX}"))
    return {caseless(path.name.removesuffix(SUFFIX)): path for path in paths}


def _chosen(chosen: str, folder: Path) -> Assignment:
    """A file beside the notebook never takes the place of an assignment that can be had."""
    path = Path(chosen)
    if path.suffix == ".npz":
        return _stored(path)
    beside = targets_in(folder).get(caseless(chosen))
    if chosen in bundled() or (path / DEFINITION).is_file() or not beside:
        return _authored(chosen)
    return _stored(beside)


def _stored(path: Path) -> Assignment:
    from grader.release.stored import load_targets

    return load_targets(path)


def _authored(assignment: str | Path) -> Assignment:
    from grader.assignment.folder import load

    return load(assignment)
