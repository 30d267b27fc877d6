"""Walking a class's folders and zips."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.errors import GraderError
from grader.i18n import Message, say
from grader.notebook.limits import Unreadable
from grader.submissions import limits, names, nbgrader, owners
from grader.submissions.loose import read_loose
from grader.submissions.student_files import StudentFiles, clutter_note, read_student_files
from grader.submissions.submission import Submission
from grader.submissions.tree import Entry, entry_at
from grader.submissions.works import Reader

_OUTPUTS = (
    *("results.json", "grades.csv", "index.html", "marks.csv", "names.csv", "feedback"),
    *("moodle-grades.csv", "moodle-feedback.zip", "canvas-grades.csv"),
)


class ClassReader:
    """Collects submissions, and a word on everything else."""

    def __init__(self, reader: Reader, skip: Collection[Path]) -> None:
        self.submissions: list[Submission] = []
        self.notes: list[Message] = []
        self._reader = reader
        self._skip = {path.resolve() for path in skip}

    def read_paths(self, given: list[Entry]) -> None:
        """Read one folder or zip as a class, and several as classes or as one class's entries."""
        several = len(given) > 1
        loose: dict[Path, list[Entry]] = {}
        folders = []
        for entry in self._read_downloads(self._without_clutter(given) if several else given):
            if entry.is_container and (not several or owners.holds_work(entry, self._reader)):
                folders.append(entry)
            else:
                loose.setdefault(entry.path.parent, []).append(entry)
        students = owners.students_among(folders, self._reader) if several else set()
        for folder in folders:
            if folder in students:
                self._read_student(folder)
            else:
                self._read_class(folder)
        for parent, entries in loose.items():
            self._read_named(entries, entry_at(parent))

    def _read_class(self, folder: Entry, depth: int = 0) -> None:
        try:
            entries = self._reader.tree.children(folder)
        except Unreadable as error:
            raise GraderError(f"{folder.origin} cannot be read. {error}") from error
        entries = self._read_downloads(self._without_clutter(entries))
        if folder.name == nbgrader.SUBMITTED:
            entries, notes = nbgrader.only_this_assignment(entries, self._reader)
            self.notes += notes
        wrapper = owners.wrapper_among(entries, self._reader)
        may_go_deeper = depth < limits.MAX_FOLDER_DEPTH
        loose = []
        for entry in entries:
            if may_go_deeper and owners.is_class(entry, self._reader, entry is wrapper):
                self._read_class(entry, depth + 1)
            elif entry.is_container and owners.holds_work(entry, self._reader):
                self._read_student(entry)
            else:
                loose.append(entry)
        self._read_loose(loose, [])

    def _read_student(self, folder: Entry) -> None:
        student = StudentFiles(folder.title, folder.title, folder.origin, [folder])
        self.submissions.append(read_student_files(student, self._reader))
        if len(owners.people_in(folder, self._reader)) > 1:
            self.notes.append(
                say(
                    "`{folder}` holds work under several names, and was graded as one student's. "
                    "If it holds several students' work, give it as a path of its own.",
                    folder=folder.origin,
                )
            )

    def _read_named(self, entries: list[Entry], folder: Entry) -> None:
        """Read files that were named one by one. Their helpers may lie beside them, unnamed."""
        for entry in entries:  # As if the folder had been given, so that the ids are the same.
            entry.origin = f"{folder.name}/{entry.name}"
        paths = {entry.path for entry in entries}
        beside = [e for e in self._reader.contents(folder) if e.path not in paths]
        self._read_loose(entries, list(filter(self._may_be_shared, beside)))

    def _may_be_shared(self, entry: Entry) -> bool:
        if self._is_output(entry):
            return False
        if entry.is_folder:
            return names.is_support_folder(entry.name)
        if self._reader.is_script(entry):
            return not self._reader.work(entry).computes_answers
        return not entry.is_zip and not self._reader.is_notebook(entry)

    def _read_loose(self, entries: list[Entry], beside: list[Entry]) -> None:
        submissions, notes = read_loose(entries, beside, self._reader)
        self.submissions += submissions
        self.notes += notes

    def _read_downloads(self, entries: list[Entry]) -> list[Entry]:
        """Read what bears an LMS's label, and return the rest."""
        labels = owners.labels(entries, self._reader)
        students: dict[str, StudentFiles] = {}
        for entry, label in labels.items():
            new = StudentFiles(
                label.id, label.name, entry.origin, lms_id=label.lms_id, from_lms=True
            )
            student = students.setdefault(label.id, new)
            student.marked_late |= label.late
            if entry.is_folder and self._reader.contents(entry):
                student.entries += self._reader.everything(entry)
            else:
                student.entries.append(replace(entry, name=label.file or entry.name))
        self.submissions += (
            read_student_files(student, self._reader) for student in students.values()
        )
        return [entry for entry in entries if entry not in labels]

    def _without_clutter(self, entries: list[Entry]) -> list[Entry]:
        is_nbgrader_course = any(e.is_folder and e.name == nbgrader.SUBMITTED for e in entries)
        kept, clutter, outputs = [], [], []
        for entry in entries:
            if names.is_clutter(entry.name):
                clutter.append(entry.origin)
            elif self._is_output(entry) or (
                is_nbgrader_course and entry.name in nbgrader.OTHER_STEPS
            ):
                outputs.append(entry.origin)
            else:
                kept.append(entry)
        if clutter:
            self.notes.append(clutter_note(clutter))
        if outputs:
            self.notes.append(
                say(
                    "Not graded, being a grader's own folders: {files}.",
                    files=names.listed(outputs),
                )
            )
        return kept

    def _is_output(self, entry: Entry) -> bool:
        # The output folder may be the class's own, and no notebook may be handed the grades.
        if entry.name in _OUTPUTS and (entry.path.parent / ".grader").is_dir():
            return True
        return entry.is_folder and (
            entry.path in self._skip or owners.is_our_output(entry, self._reader)
        )
