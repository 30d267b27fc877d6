"""Opening an output folder for work: its lock, its class, and its kernels."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.assignment.folder import load
from grader.errors import GraderError
from grader.grading.classroom import Classroom
from grader.grading.hand_in import take_in
from grader.grading.kept_runs import KeptRuns
from grader.grading.kernels import Kernels
from grader.grading.output import OutputFolder
from grader.grading.settings import HandIn
from grader.score.records import ClassRecord


@contextmanager
def open_handed_in(path: Path, hand_in: HandIn, kernels: Kernels, jobs: int) -> Iterator[Classroom]:
    """Leave it before closing `kernels`."""
    out, assignment = OutputFolder(path), load(hand_in.settings.folder)
    confined = hand_in.settings.confined
    with out.locked(), closing(KeptRuns(out.runs, kernels.run, confined)) as runs:
        stored = take_in(out, hand_in, assignment)
        kernels.expect([e.submission.notebook for e in stored.entries if e.submission.notebook])
        yield Classroom(out, stored, assignment, runs, jobs)


@contextmanager
def open_stored(path: Path, jobs: int) -> Iterator[Classroom]:
    """The class that the folder was last given."""
    out = OutputFolder(path)
    absent = GraderError(f"{path} holds no graded class. Name the `-o` folder of `grader grade`.")
    if not out.state.is_dir():
        raise absent
    with out.locked():
        if not (stored := out.stored_class()):
            raise absent
        with (
            closing(Kernels(stored.settings, path, None)) as kernels,
            closing(KeptRuns(out.runs, kernels.run, stored.settings.confined)) as runs,
        ):
            yield Classroom(out, stored, load(stored.settings.folder), runs, jobs)


def current_results(path: Path, jobs: int) -> ClassRecord:
    """The folder's results, first brought up to date if a spreadsheet has changed."""
    out = OutputFolder(path)
    if not out.is_behind() and (results := out.last_results()):
        return results
    with open_stored(path, jobs) as classroom:
        return classroom.update()
