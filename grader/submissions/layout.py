"""Who owns what in a class's folder or zip."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.i18n import Message, say
from grader.submissions import limits, names, nbgrader
from grader.submissions.downloads import Label, label_of
from grader.submissions.handin import Handin, clutter_note, read_handin
from grader.submissions.limits import Unreadable
from grader.submissions.loose import read_loose
from grader.submissions.submission import Submission
from grader.submissions.tree import Entry, entry_at
from grader.submissions.works import Reader
from grader.text import words


class ClassReader:
    """Collects submissions, and a word on everything else."""

    def __init__(self, reader: Reader, skip: Collection[Path]) -> None:
        self.reader = reader
        self.skip = {path.resolve() for path in skip}
        self.submissions: list[Submission] = []
        self.notes: list[Message] = []

    def read_class(self, folder: Entry, depth: int = 0) -> None:
        everything = self.reader.tree.children(folder)
        if clutter := [entry.origin for entry in everything if names.is_clutter(entry.name)]:
            self.notes.append(clutter_note(clutter))
        entries = self._without_outputs(self.reader.contents(folder))
        entries = self.read_downloads(entries)
        if folder.name == nbgrader.SUBMITTED:
            entries = self._only_this_assignment(entries)
        only = self._only_container(entries)
        loose = []
        for entry in entries:
            if depth < limits.MAX_FOLDER_DEPTH and self._is_class(entry, entry is only):
                entry.home = None
                self.read_class(entry, depth + 1)
            elif entry.is_container and self._holds_work(entry):
                self.read_student(entry)
            else:
                loose.append(entry)
        self._read_loose(loose, [])

    def read_student(self, entry: Entry) -> None:
        name = _title(entry)
        self.submissions.append(read_handin(Handin(name, name, entry.origin, [entry]), self.reader))

    def read_given(self, files: list[Entry]) -> None:
        """Read files that were named one by one. Their helpers may lie beside them, unnamed."""
        folders: dict[Path, list[Entry]] = {}
        for file in files:
            folders.setdefault(file.path.parent, []).append(file)
        for folder, given in folders.items():
            paths = {file.path for file in given}
            beside = [e for e in self.reader.contents(entry_at(folder)) if e.path not in paths]
            for file in given:  # As if the folder had been given, so that the ids are the same.
                file.origin = f"{entry_at(folder).name}/{file.name}"
            self._read_loose(given, [e for e in beside if self._may_be_shared(e)])

    def is_one_student(self, entry: Entry) -> bool:
        """For one of several paths, which could as well be one of several classes."""
        inside = self.reader.contents(entry)
        is_repository = entry.is_folder and (entry.path / ".git").exists()
        people = self._people_in(entry)
        if any(map(self._label, inside)) or self._is_class(entry, is_alone=True):
            return False
        own_name = set(words(_title(entry)))
        return is_repository or entry.is_zip or all(own_name & set(p.split()) for p in people)

    def _may_be_shared(self, entry: Entry) -> bool:
        if entry.is_folder:
            return names.is_support_folder(entry.name)
        if self.reader.is_script(entry):
            return names.is_helper_code(entry.name) or not self.reader.work(entry).answers
        return not entry.is_zip and not self.reader.is_notebook(entry)

    def _read_loose(self, entries: list[Entry], beside: list[Entry]) -> None:
        submissions, notes = read_loose(entries, beside, self.reader)
        self.submissions += submissions
        self.notes += notes

    def read_downloads(self, entries: list[Entry]) -> list[Entry]:
        """Read what bears an LMS's label, and return the rest."""
        handins: dict[str, Handin] = {}
        rest = []
        for entry in entries:
            if not (label := self._label(entry)):
                rest.append(entry)
                continue
            new = Handin(label.id, label.name, entry.origin, lms_id=label.lms_id, from_lms=True)
            handin = handins.setdefault(label.id, new)
            handin.marked_late |= label.late
            if entry.is_folder and self.reader.contents(entry):
                handin.entries += self.reader.tree.children(entry)
            else:
                handin.entries.append(replace(entry, name=label.file or entry.name))
        self.submissions += (read_handin(handin, self.reader) for handin in handins.values())
        return rest

    def _people_in(self, folder: Entry) -> set[str]:
        """The different owners that the names of a folder's notebooks and subfolders suggest."""
        stems = [
            _title(entry)
            for entry in self.reader.contents(folder)
            if self.reader.is_notebook(entry)
            or (self.reader.is_script(entry) and self.reader.work(entry).answers)
            or (entry.is_container and not names.is_support_folder(entry.name))
        ]
        return {names.person(stem, self.reader.assignment) for stem in stems} - {""}

    def _label(self, entry: Entry) -> Label | None:
        return label_of(entry.name, entry.is_folder, self.reader.assignment)

    def _is_class(self, entry: Entry, is_alone: bool, depth: int = 0) -> bool:
        """Whether a folder or zip holds several students' work rather than one's."""
        if not entry.is_container or depth >= limits.MAX_FOLDER_DEPTH:
            return False
        inside = self.reader.contents(entry)
        labels = {label.id for label in map(self._label, inside) if label}
        named_so = names.is_class_folder(_title(entry))
        if len(labels) > 1 or (inside and entry.name == nbgrader.SUBMITTED):
            return True
        if not is_alone and not named_so:
            return False
        if labels or len(self._people_in(entry)) >= (1 if is_alone and named_so else 2):
            return True
        only = self._only_container(inside)
        return only is not None and self._is_class(only, True, depth + 1)

    def _only_container(self, entries: list[Entry]) -> Entry | None:
        """The folder or zip that wraps all the work among some entries, if one does."""
        candidates = [
            entry
            for entry in entries
            if (entry.is_container and not names.is_support_folder(entry.name))
            or self.reader.is_notebook(entry)
        ]
        submitted = [entry for entry in candidates if entry.name == nbgrader.SUBMITTED]
        candidates = submitted or candidates
        return candidates[0] if len(candidates) == 1 and candidates[0].is_container else None

    def _holds_work(self, folder: Entry) -> bool:
        """False for shared data and packages, which are settled with the loose files."""
        level = [folder]
        for _ in range(limits.MAX_FOLDER_DEPTH):
            level = [child for entry in level for child in self.reader.contents(entry)]
            level = level[: limits.MAX_STUDENT_FILES]
            if any(entry.is_zip or self.reader.is_notebook(entry) for entry in level):
                return True
            if any(map(self.reader.is_script, level)):
                is_package = any(entry.name == "__init__.py" for entry in level)
                return not (is_package or names.is_support_folder(_title(folder)))
            level = [entry for entry in level if entry.is_folder]
        return False

    def _without_outputs(self, entries: list[Entry]) -> list[Entry]:
        is_nbgrader_course = any(e.is_folder and e.name == nbgrader.SUBMITTED for e in entries)
        outputs = [
            entry
            for entry in entries
            if self._is_our_output(entry)
            or (is_nbgrader_course and entry.name in nbgrader.OTHER_STEPS)
        ]
        if outputs:
            self.notes.append(
                say(
                    "Not graded, being a grader's own folders: {files}.",
                    files=names.listed(entry.origin for entry in outputs),
                )
            )
        return [entry for entry in entries if entry not in outputs]

    def _is_our_output(self, entry: Entry) -> bool:
        if not entry.is_folder:
            return False
        if entry.archive_depth == 0 and entry.path in self.skip:
            return True
        inside = {child.name: child for child in self.reader.contents(entry)}
        if "results.json" not in inside or any(map(self.reader.is_notebook, inside.values())):
            return False
        try:
            head = self.reader.tree.read(inside["results.json"], 500)
        except Unreadable:
            return False
        return b'"format"' in head and b'"assignment"' in head

    def _only_this_assignment(self, students: list[Entry]) -> list[Entry]:
        """Where nbgrader has folders of the assignment's name, the rest are other assignments."""
        wanted = words(self.reader.assignment)
        folders = {s: self.reader.contents(s) for s in students if s.is_folder}
        own = {s: [e for e in inside if words(e.name) == wanted] for s, inside in folders.items()}
        if not any(own.values()):
            return students
        others = [
            e for s, inside in folders.items() for e in inside if e.is_folder and e not in own[s]
        ]
        if others:
            self.notes.append(
                say(
                    "Not graded, being other assignments: {files}.",
                    files=names.listed((entry.origin for entry in others), len(others)),
                )
            )
        for student, inside in folders.items():
            student.listing = [e for e in inside if not e.is_folder or e in own[student]]
        return [s for s in students if s not in folders or s.listing or not folders[s]]


def _title(entry: Entry) -> str:
    return entry.name if entry.is_folder else names.stem(entry.name)
