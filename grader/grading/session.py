"""Opening an output folder for work: its lock, its class, and kernels should any be needed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.execute.runner import Runner
from grader.grading.classroom import Classroom
from grader.grading.hand_in import HandIn, take_in
from grader.grading.kept_runs import KeptRuns
from grader.grading.output import OutputFolder
from grader.grading.stored import StoredClass
from grader.score.records import ClassRecord


@contextmanager
def open_class(path: Path, jobs: int, hand_in: HandIn | None = None) -> Iterator[Classroom]:
    """The class that is handed in or, without one, the class that the folder was last given."""
    out = OutputFolder(path)
    stored = out.stored_class()
    if not (source := hand_in or stored):
        raise GraderError(f"{path} holds no graded class. Name the `-o` folder of `grader grade`.")
    assignment = load(source.settings.assignment)
    with out.locked():
        stored = take_in(out, hand_in, assignment) if hand_in else out.stored_class()
        assert stored
        with _kernels(out, stored, assignment) as run, closing(KeptRuns(out.runs, run)) as runs:
            yield Classroom(out, stored, assignment, runs, jobs)


def current_results(path: Path, jobs: int) -> ClassRecord:
    """The folder's results, first brought up to date if a spreadsheet was saved after them."""
    out = OutputFolder(path)
    results = out.last_results()
    if results and not out.is_behind():
        return results
    with open_class(path, jobs) as classroom:
        return classroom.update()


@contextmanager
def _kernels(
    out: OutputFolder, stored: StoredClass, assignment: Assignment
) -> Iterator[Callable[[Job], Run]]:
    """Started by the first job, because a regrade needs none."""
    runner = Runner(
        stored.settings.confined,
        hidden=[out.path, assignment.folder, *stored.settings.private],
        expected=filter(None, (entry.submission.notebook for entry in stored.entries)),
    )
    starting, started = threading.Lock(), threading.Event()

    def run(job: Job) -> Run:
        with starting:
            if not started.is_set():
                stack.enter_context(runner)
                started.set()
        return runner.run(job)

    with ExitStack() as stack:
        try:
            yield run
        finally:
            with starting:
                started.set()  # A straggling thread must not start kernels that nobody will end.
