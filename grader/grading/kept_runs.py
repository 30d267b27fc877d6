"""Running a notebook is the expensive step, so each run is kept and none is done twice."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grader.execute.job import Job
from grader.execute.libraries import missing_libraries
from grader.execute.run import Run
from grader.execute.storage import dump_run, load_run
from grader.files import write_whole
from grader.grading.jobs import digest, job_key


class KeptRuns:
    def __init__(self, folder: Path, execute: Callable[[Job], Run]) -> None:
        self._folder = folder
        self._execute = execute
        self._closed = False
        self.executed: list[str] = []

    def run(self, job: Job) -> Run:
        # Installing a library that the notebook lacked makes it a new job, as a higher limit
        # does for a run that did not reach its end.
        lacking = [library.name for library in missing_libraries(job.notebook, job.files)]
        key = digest([job_key(job), *lacking])
        finished = self._folder / f"{key}.run"
        cut_short = self._folder / f"{key}-{job.limits.seconds:g}s-{job.limits.memory}b.run"
        for path in (finished, cut_short):
            with suppress(FileNotFoundError, ValueError):  # A damaged one is simply done again.
                return load_run(path.read_bytes())
        run = self._execute(job)
        self.executed.append(key)
        if run.status != "not_graded" and not self._closed:
            write_whole(finished if run.status in ("ok", "error") else cut_short, dump_run(run))
        return run

    def close(self) -> None:
        """Keep nothing more: kernels that we are about to end did not crash of their own fault."""
        self._closed = True

    def forget(self) -> None:
        for path in self._folder.glob("*.run"):
            path.unlink()
