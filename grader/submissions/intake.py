"""The two ways in: a whole class, and one student's notebook."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from pathlib import Path

from grader.errors import GraderError
from grader.submissions import helpers, ids
from grader.submissions.layout import ClassReader
from grader.submissions.student_files import StudentFiles, read_student_files, submission_of
from grader.submissions.submission import Intake, Submission
from grader.submissions.tree import Tree, entry_at
from grader.submissions.works import Reader


def find(
    paths: Iterable[Path],
    scratch: Path,
    *,
    assignment: str,
    answer_names: Collection[str],
    known: Mapping[str, str] | None = None,
    skip: Collection[Path] = (),
) -> Intake:
    """Return every submission in some notebooks, folders and zips, by id.

    Helper files from zips are unpacked into `scratch`. `known` gives the ids of an earlier run by
    origin, and `skip` the folders that hold no submissions.
    """
    given = list({entry.path: entry for entry in map(entry_at, paths)}.values())
    containers = {entry.path for entry in given if entry.is_folder}
    given = [entry for entry in given if containers.isdisjoint(entry.path.parents)]
    with closing(Tree(scratch)) as tree:
        found = ClassReader(Reader(tree, assignment, answer_names), skip)
        found.read_paths(given)
    submissions, notes = ids.assign(found.submissions, known or {})
    return Intake(tuple(submissions), (*found.notes, *notes))


def read_submission(
    path: Path,
    scratch: Path | None = None,
    *,
    assignment: str = "",
    answer_names: Collection[str] = (),
) -> Submission:
    """Return one notebook with the files that it names, or one student's folder or zip."""
    entry = entry_at(path)
    if entry.is_container and scratch is None:
        raise GraderError(f"{path} is a folder or a zip. Give the path of the notebook in it.")
    name = ids.safe(entry.title)
    with closing(Tree(scratch)) as tree:
        reader = Reader(tree, assignment, answer_names)
        if entry.is_container:
            return read_student_files(
                StudentFiles(name, name, entry.origin, [entry], from_lms=True), reader
            )
        work = reader.work(entry)
        beside = [e for e in reader.contents(entry_at(path.parent)) if e.path != entry.path]
        wanted = helpers.used_by(work, beside, reader)
        return submission_of(work, wanted, reader, Submission(name, name, "", None), [])
