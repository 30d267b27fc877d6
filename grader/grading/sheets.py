"""A class's two spreadsheets, read so that no decision in them is lost without a word."""

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.files import write_whole
from grader.grading.jobs import digest
from grader.grading.output import OutputFolder
from grader.i18n import Message, say
from grader.marking.marks import Marks, read_marks
from grader.marking.names import EVERYONE, Names, read_names
from grader.score.records import SubmissionRecord
from grader.submissions.names import listed

T = TypeVar("T")


class Sheets:
    def __init__(self, out: OutputFolder, assignment: Assignment, ids: Collection[str]) -> None:
        self._out, self._assignment, self._ids = out, assignment, ids
        self._events: dict[Path, Message] = {}

    def read(self) -> tuple[Marks, Names]:
        marks = self._read(self._out.marks, read_marks)
        self._keep_removed(marks)
        return marks, self._read(self._out.names, read_names)

    def write_marks(self, marks: Marks) -> None:
        for path in (self._out.marks, self._out.copy_of(self._out.marks)):
            marks.write(path)

    def notes(
        self,
        marks: Marks,
        names: Names,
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

    def _read(self, sheet: Path, read: Callable[[Path, Assignment, Collection[str]], T]) -> T:
        copy = self._out.copy_of(sheet)
        if copy.exists() and not sheet.exists():
            write_whole(sheet, copy.read_bytes())
            self._events[sheet] = say(
                "{file} was missing, and has been restored. To remove an entry, clear its cells.",
                file=sheet.name,
            )
        try:
            return read(sheet, self._assignment, self._ids)
        except GraderError as error:
            if not copy.exists():
                raise
            raise GraderError(f"{error} Its last sound version is {copy}.") from error

    def _keep_removed(self, marks: Marks) -> None:
        """A spreadsheet that was left open, and saved later, undoes the marks made meanwhile."""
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
