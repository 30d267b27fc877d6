"""Running a notebook is the expensive step, so each run is kept and none is done twice."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.libraries import is_installed, missing_libraries
from grader.execute.run import Run
from grader.execute.storage import keep_run, kept_run
from grader.files import digest


class NotKept(GraderError):
    pass


class KeptRuns:
    def __init__(self, folder: Path, execute: Callable[[Job], Run], confined: bool) -> None:
        self._folder = folder
        self._execute = execute
        self._confined = confined
        self._closed = False
        self.executed: list[str] = []

    def kept(self, job: Job) -> Run:
        """Return the job's kept run, or raise `NotKept` if it has yet to run."""
        # Installing a library that the notebook lacked makes it a new job. A run that lacked
        # none holds anywhere, so a colleague can mark without the students' libraries.
        for path in dict.fromkeys([*self._paths(job, []), *self._paths(job, _lacking(job))]):
            run = kept_run(path)
            # A helper file, or another library, may have been the one to load it.
            if run and not any(
                is_installed(n, job.notebook.language) for n in run.missing_libraries
            ):
                return run
        raise NotKept

    def run(self, job: Job) -> Run:
        with suppress(NotKept):
            return self.kept(job)
        finished, cut_short = self._paths(job, _lacking(job))
        run = self._execute(job)
        if self._closed:  # Neither this run nor a page that blames its student may be kept.
            raise GraderError("Grading was stopped.")
        self.executed.append(finished.stem)
        if run.status != "not_graded":
            keep_run(finished if run.status in ("ok", "error") else cut_short, run)
        return run

    def _paths(self, job: Job, lacking: list[str]) -> tuple[Path, Path]:
        """Return where to keep a run that reached its end, and one that a limit cut short."""
        key = digest([job.digest, "confined" if self._confined else "unconfined", *lacking])
        limits = f"{job.limits.seconds:g}s-{job.limits.memory}b"
        return self._folder / f"{key}.run", self._folder / f"{key}-{limits}.run"

    def close(self) -> None:
        """Keep nothing more: kernels that we are about to end did not crash of their own fault."""
        self._closed = True

    def has_any(self) -> bool:
        return any(self._folder.glob("*.run"))

    def forget(self) -> None:
        for path in self._folder.glob("*.run"):
            path.unlink()


def _lacking(job: Job) -> list[str]:
    return [library.name for library in missing_libraries(job.notebook, job.files)]
