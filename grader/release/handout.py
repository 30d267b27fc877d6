"""A bundle for each student, on data of their own."""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from grader.assignment.folder import load
from grader.errors import GraderError
from grader.notebook.cells import Language
from grader.release.bundle import release
from grader.submissions.ids import safe
from grader.variation.other_data import for_student
from grader.variation.secret import Secret


@dataclass(frozen=True)
class Handout:
    assignment: Path
    secret: Secret
    language: Language
    locale: str
    rmd: bool

    def write(self, student: str, folder: Path) -> None:
        own = for_student(load(self.assignment), student, self.secret)
        release(own, folder, self.language, self.locale, rmd=self.rmd)


def folders_of(students: Iterable[str], out: Path) -> dict[str, Path]:
    owners: dict[str, str] = {}
    for student in students:
        if (other := owners.setdefault(safe(student).casefold(), student)) != student:
            raise GraderError(
                f"{other} and {student} would share one folder. Give them ids that differ in a "
                "letter or a digit."
            )
    return {student: out / safe(student) for student in owners.values()}


def hand_out(
    handout: Handout, folders: dict[str, Path], jobs: int, advance: Callable[[], None]
) -> None:
    """Write each student's folder, in parallel: their targets can take seconds to compute."""
    with ProcessPoolExecutor(min(jobs, len(folders)), get_context("spawn")) as pool:
        try:
            for done in as_completed([pool.submit(handout.write, *one) for one in folders.items()]):
                done.result()
                advance()
        finally:
            pool.shutdown(cancel_futures=True)
