"""The output folder: its layout, its lock, and what it stores between runs."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from grader.errors import GraderError
from grader.files import digest, remove_partials, write_whole
from grader.grading.settings import Settings
from grader.i18n import Message
from grader.records import ClassRecord
from grader.spreadsheets import write_csv
from grader.submissions.submission import Submission

_STORED_AS = {"language": "kernel", "locale": "lang"}
"""The file calls these fields what the command line calls them."""
M = TypeVar("M", bound=BaseModel)


class _Stored(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        alias_generator=lambda field: _STORED_AS.get(field, field),
        validate_by_name=True,
        serialize_by_alias=True,
    )


class StoredSubmission(_Stored):
    submission: Submission
    """Its helper files are copies inside the output folder, by relative path."""
    late_share: float = 0.0
    student: str | None = None
    """The id from which their own data are derived."""


class StoredClass(_Stored):
    format: Literal[1] = 1
    settings: Settings
    entries: tuple[StoredSubmission, ...]
    absent: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results = path / "results.json"
        self.grades = path / "grades.csv"
        self.index = path / "index.html"
        self.marks = path / "marks.csv"
        self.names = path / "names.csv"
        self.feedback = path / "feedback"
        self.state = path / ".grader"
        self.runs = self.state / "runs"
        self._class = self.state / "class.json"
        self._published = self.state / "published"

    def page(self, id: str) -> Path:
        return self.feedback / f"{id}.html"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock when its holder dies, however it dies."""
        self.state.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.state / "lock", timeout=0).acquire()
        except Timeout:
            raise GraderError(
                f"Another grader command is using {self.path}. Let it finish or stop it, or "
                "choose another folder."
            ) from None
        with lock:
            for folder in (self.path, self.feedback, self.state, self.runs, self.state / "files"):
                remove_partials(folder)
            yield

    def refuse_to_overwrite(self) -> None:
        """Raise if the folder holds someone else's grades.csv, such as an LMS's export."""
        for path in (self.grades, self.index):
            if path.exists() and not self.results.exists() and not self.runs.exists():
                raise GraderError(
                    f"{path} is not the grader's, and would be overwritten. Move it away, or "
                    "choose another folder."
                )

    def copy_of(self, file: Path) -> Path:
        """Return where a spreadsheet is kept as it was last taken in."""
        return self.state / file.name

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Lend room to unpack archives. Its name is fixed, so a killed run's is cleared too."""
        path = self.state / "unpacked"
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)

    def stored_class(self) -> StoredClass | None:
        return _read(self._class, StoredClass)

    def last_results(self) -> ClassRecord | None:
        return _read(self.results, ClassRecord)

    def mark_files(self) -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in (self.marks, self.names) if file.exists()}

    def is_behind(self) -> bool:
        """Return whether the results predate the class or the spreadsheets as they now are.

        By content: a spreadsheet that comes back from a colleague may be older than the results.
        """
        paths = (self._published, self._class, self.results)
        if not all(path.exists() for path in paths):
            return True
        return self._published.read_bytes() != self._stamp(self.mark_files())

    def note_published(self, mark_files: dict[Path, bytes]) -> None:
        for file, content in mark_files.items():
            write_whole(self.copy_of(file), content)
        write_whole(self._published, self._stamp(mark_files))

    def _stamp(self, mark_files: dict[Path, bytes]) -> bytes:
        files = (path.read_bytes() for path in (self._class, self.results))
        return digest([*files, *mark_files.values()]).encode()

    def store_class(self, stored: StoredClass) -> None:
        write_whole(self._class, stored.model_dump_json())

    def with_files_stored(self, submission: Submission) -> Submission:
        files = {}
        for name, source in submission.files.items():
            content = source.read_bytes()
            files[name] = Path("files", digest([content]))
            if not (self.state / files[name]).exists():
                write_whole(self.state / files[name], content)
        return replace(submission, files=files)

    def with_files_found(self, submission: Submission) -> Submission:
        files = {name: self.state / path for name, path in submission.files.items()}
        return replace(submission, files=files)


def _read(path: Path, model: type[M]) -> M | None:
    if not path.exists():
        return None
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > model.model_fields["format"].default:
            raise GraderError(f"{path} was written by a newer posterior-grader. Upgrade this one.")
        return model.model_validate(content)
    except (ValueError, LookupError, TypeError):
        raise GraderError(
            f"{path} is damaged, or is not the grader's. Move it away and run `grader grade` "
            "again (marks and finished runs are kept), or choose another folder."
        ) from None


def grades_csv(record: ClassRecord, questions: Collection[str]) -> bytes:
    """Return `grades.csv`. A blank cell is a score that is not known yet, never a zero."""
    columns = ["id", "name", "status", "score", "max_score", "pending", "late_penalty"]
    header = [*columns, *questions]
    rows = [
        [
            *(getattr(one, column) for column in columns),
            *(one.questions[name].score if one.questions else None for name in questions),
        ]
        for one in record.submissions
    ]
    # Excel needs the BOM only for accents, and scripts stumble over it.
    return write_csv([header, *rows], bom=not str([header, *rows]).isascii())
