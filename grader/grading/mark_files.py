"""A class's two spreadsheets, read so that no decision in them is lost without a word."""

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.files import digest, write_whole
from grader.grading.marks import Marks, read_marks
from grader.grading.names import EVERYONE, ConfirmedNames, read_names
from grader.grading.output import OutputFolder
from grader.i18n import Message, say
from grader.records import SubmissionRecord
from grader.submissions.names import listed

T = TypeVar("T")


class MarkFiles:
    def __init__(self, out: OutputFolder, assignment: Assignment, ids: Collection[str]) -> None:
        self._out, self._assignment, self._ids = out, assignment, ids
        self._events: dict[Path, Message] = {}

    def read(self) -> tuple[Marks, ConfirmedNames]:
        marks = self._read(self._out.marks, read_marks)
        self._keep_removed(marks)
        return marks, self._read(self._out.names, read_names)

    def write_marks(self, marks: Marks) -> None:
        for path in (self._out.marks, self._out.copy_of(self._out.marks)):
            marks.write(path)

    def notes(
        self,
        marks: Marks,
        names: ConfirmedNames,
        records: Mapping[str, SubmissionRecord],
        unanswered: Callable[[str], Collection[str]],
    ) -> Iterator[Message]:
        yield from self._events.values()
        unused = [
            (self._out.marks, id, name)
            for id, name in marks.given
            if id not in records or name not in self._assignment.questions
        ]
        unused += [
            (self._out.names, id, name)
            for id, name in names.confirmed
            if id != EVERYONE and (id not in records or name in unanswered(id))
        ]
        for path, id, name in unused:
            yield say(
                "{file} has a row for `{name}` of `{id}`, which matches nothing in this class. It "
                "is kept, and not counted.",
                file=path.name,
                name=name,
                id=id,
            )
        ungraded = {id for id, record in records.items() if record.status == "not_graded"}
        if waiting := sorted(ungraded.intersection(id for id, _ in marks.given)):
            yield say(
                "Your marks for {ids} are kept, and will count once the notebook is graded.",
                ids=listed(waiting),
            )

    def _read(self, file: Path, read: Callable[[Path, Assignment, Collection[str]], T]) -> T:
        copy = self._out.copy_of(file)
        if copy.exists() and not file.exists():
            write_whole(file, copy.read_bytes())
            self._events[file] = say(
                "{file} was missing, and has been restored. To remove an entry, clear its cells.",
                file=file.name,
            )
        try:
            return read(file, self._assignment, self._ids)
        except GraderError as error:
            if not copy.exists():
                raise
            raise GraderError(f"{error} Its last sound version is {copy}.") from error

    def _keep_removed(self, marks: Marks) -> None:
        """Keep a copy of marks that have vanished, as when a stale spreadsheet is saved."""
        copy = self._out.copy_of(self._out.marks)
        if not copy.exists() or (content := copy.read_bytes()) == self._out.marks.read_bytes():
            return
        if removed := set(read_marks(copy, self._assignment, self._ids).given) - set(marks.given):
            before = self._out.state / f"marks-{digest([content])[:8]}.csv"
            write_whole(before, content)
            self._events[before] = say(
                "Marks of {ids} are no longer in marks.csv. If you did not mean to remove them, "
                "copy them back from {file}.",
                ids=listed(sorted({id for id, _ in removed})),
                file=before.relative_to(self._out.path).as_posix(),
            )
