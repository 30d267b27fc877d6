"""Opening an output folder for work: its lock, its class, and its kernels."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from grader.assignment.folder import load
from grader.errors import GraderError
from grader.execute.runner import Runner
from grader.grading.classroom import Classroom
from grader.grading.hand_in import HandIn, take_in
from grader.grading.kept_runs import KeptRuns
from grader.grading.kernels import Kernels
from grader.grading.output import OutputFolder
from grader.score.records import ClassRecord


@contextmanager
def open_class(
    path: Path, jobs: int, hand_in: HandIn | None = None, scheduler: str | None = None
) -> Iterator[Classroom]:
    """The class that is handed in or, without one, the class that the folder was last given."""
    out = OutputFolder(path)
    if not (source := hand_in or out.stored_class()):
        raise GraderError(f"{path} holds no graded class. Name the `-o` folder of `grader grade`.")
    assignment = load(source.settings.assignment)
    with out.locked():
        stored = take_in(out, hand_in, assignment) if hand_in else out.stored_class()
        assert stored
        private = [*stored.settings.private, *filter(None, [stored.settings.secret_file])]
        make_runner = partial(
            Runner,
            stored.settings.confined,
            hidden=[path.resolve(), assignment.folder, *private],
            expected=[e.submission.notebook for e in stored.entries if e.submission.notebook],
        )
        with (
            closing(Kernels(make_runner, scheduler)) as kernels,
            closing(KeptRuns(out.runs, kernels.run)) as runs,
        ):
            if not out.runs.exists():
                kernels.start()  # They are sure to be needed, and warm up while we prepare.
            yield Classroom(out, stored, assignment, runs, jobs)


def current_results(path: Path, jobs: int) -> ClassRecord:
    """The folder's results, first brought up to date if a spreadsheet was saved after them."""
    out = OutputFolder(path)
    results = out.last_results()
    if results and not out.is_behind():
        return results
    with open_class(path, jobs) as classroom:
        return classroom.update()
