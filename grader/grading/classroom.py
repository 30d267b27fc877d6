"""A stored class on its way to grades and pages, and the ways to open one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.files import write_whole
from grader.grading.forks import in_forks
from grader.grading.hand_in import take_in
from grader.grading.kept_runs import KeptRuns, NotKept
from grader.grading.kernels import Kernels
from grader.grading.mark_files import MarkFiles
from grader.grading.names import EVERYONE
from grader.grading.output import OutputFolder, StoredClass, grades_csv
from grader.grading.pipeline import Pipeline, locale_of, our_fault
from grader.grading.points import totalled
from grader.grading.settings import HandIn
from grader.records import ClassRecord, Graded, SubmissionRecord
from grader.report.cohort import DrawsOutline, outline_of
from grader.report.pages import Pages
from grader.variation.variation import Variation


@dataclass(frozen=True)
class _Done:
    """The little that stays in memory of a submission once its page is written."""

    record: SubmissionRecord
    outline: DrawsOutline
    written: dict[str, str]
    unanswered: frozenset[str]


class Classroom:
    """Its output folder must be locked while it is in use."""

    def __init__(
        self,
        out: OutputFolder,
        stored: StoredClass,
        assignment: Assignment,
        runs: KeptRuns,
        jobs: int,
    ) -> None:
        self.out, self.assignment, self.runs = out, assignment, runs
        self.stored, self._jobs = stored, jobs
        self._entries = {entry.submission.id: entry for entry in stored.entries}
        self._done: dict[str, _Done] = {}
        settings = stored.settings
        self._pages = cache(
            lambda locale: Pages(assignment, locale, settings.reveal, settings.templates)
        )
        spoken = Counter(locale_of(e.submission, settings.locale) for e in stored.entries)
        self.locale = spoken.most_common(1)[0][0]
        self._pages(self.locale)  # A broken template fails now, before any notebook runs.
        self.mark_files = MarkFiles(out, assignment, self._entries)
        self.marks, self.names = self.mark_files.read()
        self._variation = Variation.of(assignment, settings.secret_file, settings.hidden_data)

    @property
    def records(self) -> dict[str, SubmissionRecord]:
        return {id: self._done[id].record for id in self._entries}

    def unanswered(self, id: str) -> frozenset[str]:
        """Return the answers and declarations that a student's notebook left unset."""
        return self._done[id].unanswered

    def graded(self, id: str) -> Graded:
        return self._graded(id, self.runs.run)

    def _graded(self, id: str, execute: Callable[[Job], Run]) -> Graded:
        entry, settings = self._entries[id], self.stored.settings
        pipeline = Pipeline(
            self.assignment,
            execute,
            settings.limits,
            settings.locale,
            self.names,
            self._variation,
        )
        graded = pipeline.grade(self.out.with_files_found(entry.submission), entry.student)
        return replace(graded, record=totalled(self.marks.applied(graded.record), entry.late_share))

    def update(self, advance: Callable[[], None] = lambda: None) -> ClassRecord:
        """Bring every file up to date with the submissions and the marks, and return the record."""
        ids = set(self._entries) - set(self._done)
        # The instructor may save a spreadsheet while notebooks run, so look again afterwards.
        while ids := ids | self._reread_mark_files():
            self._grade(ids, advance)
            ids = set()
        self._offer_marks()
        mark_files = self.out.mark_files()
        record = self._publish()
        self.out.note_published(mark_files)
        return record

    def catch_up(self) -> None:
        if self.out.is_behind():
            self.update()

    def _reread_mark_files(self) -> set[str]:
        """Take in the spreadsheets as they now are, and return whose grades that touches."""
        marks, names = self.mark_files.read()
        changed = {id for (id, _), _ in marks.rows.items() ^ self.marks.rows.items()}
        changed |= {id for (id, _), _ in names.confirmed.items() ^ self.names.confirmed.items()}
        self.marks, self.names = marks, names
        return set(self._entries) if EVERYONE in changed else changed & set(self._entries)

    def _grade(self, ids: Collection[str], advance: Callable[[], None]) -> None:
        left = set(ids)
        for id, done in in_forks(
            self._regrade, sorted(ids) if self.runs.has_any() else [], self._jobs
        ):
            if done:
                self._done[id] = done
                left.remove(id)
                advance()
        pool = ThreadPoolExecutor(self._jobs)
        try:
            running = {pool.submit(self._grade_one, id, self.runs.run): id for id in sorted(left)}
            for future in as_completed(running):
                self._done[running[future]] = future.result()
                advance()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _regrade(self, id: str) -> _Done | None:
        """Return a submission's result if all its runs are kept, and else None."""
        try:
            return self._grade_one(id, self.runs.kept)
        except NotKept:
            return None

    def _grade_one(self, id: str, execute: Callable[[Job], Run]) -> _Done:
        try:
            return self._finish(id, self._graded(id, execute))
        except (GraderError, OSError):
            raise
        except Exception as error:  # A page that we fail to make costs neither student nor class.
            failed = Run("not_graded", problem=our_fault(error))
            return self._finish(id, self._graded(id, lambda job: failed))

    def _finish(self, id: str, graded: Graded) -> _Done:
        locale = locale_of(self._entries[id].submission, self.stored.settings.locale)
        write_whole(self.out.page(id), self._pages(locale).student(graded))
        written = {name: j.written for name, j in graded.judgements.items() if j.written}
        run = graded.run if graded.judgements else None
        unset = {answer for answer in self.names.owners if run and run.is_unset(answer)}
        unanswered = frozenset(unset - set(written))
        return _Done(graded.record, outline_of(graded, self.assignment), written, unanswered)

    def _offer_marks(self) -> None:
        before = dict(self.marks.rows)
        for id in self._entries:
            self.marks.offer(self._done[id].record, self._done[id].written)
        if self.marks.rows != before or not self.out.marks.exists():
            self.mark_files.write_marks(self.marks)
            self.marks, _ = self.mark_files.read()

    def _publish(self) -> ClassRecord:
        on_files = self.mark_files.notes(self.marks, self.names, self.records, self.unanswered)
        record = ClassRecord(
            assignment=self.assignment.name,
            lang=self.locale,
            submissions=tuple(self.records.values()),
            absent=self.stored.absent,
            notes=tuple(note.text(self.locale) for note in (*self.stored.notes, *on_files)),
        )
        outlines = {id: done.outline for id, done in self._done.items()}
        write_whole(self.out.grades, grades_csv(record, self.assignment.questions))
        write_whole(self.out.index, self._pages(self.locale).overview(record, outlines))
        write_whole(self.out.results, record.model_dump_json(indent=1))
        return record


@contextmanager
def open_handed_in(path: Path, hand_in: HandIn, kernels: Kernels, jobs: int) -> Iterator[Classroom]:
    """Open the class with what was just handed in. Leave it before closing `kernels`."""
    out, assignment = OutputFolder(path), load(hand_in.settings.folder)
    confined = hand_in.settings.confined
    with out.locked(), closing(KeptRuns(out.runs, kernels.run, confined)) as runs:
        stored = take_in(out, hand_in, assignment)
        kernels.expect([e.submission.notebook for e in stored.entries if e.submission.notebook])
        yield Classroom(out, stored, assignment, runs, jobs)


@contextmanager
def open_stored(path: Path, jobs: int) -> Iterator[Classroom]:
    """Open the class that the folder was last given."""
    out = OutputFolder(path)
    absent = GraderError(f"{path} holds no graded class. Name the `-o` folder of `grader grade`.")
    if not out.state.is_dir():
        raise absent
    with out.locked():
        if not (stored := out.stored_class()):
            raise absent
        with (
            closing(Kernels(stored.settings, path, None)) as kernels,
            closing(KeptRuns(out.runs, kernels.run, stored.settings.confined)) as runs,
        ):
            yield Classroom(out, stored, load(stored.settings.folder), runs, jobs)


def current_results(path: Path, jobs: int) -> ClassRecord:
    """Return the folder's results, first brought up to date if a spreadsheet has changed."""
    out = OutputFolder(path)
    if not out.is_behind() and (results := out.last_results()):
        return results
    with open_stored(path, jobs) as classroom:
        return classroom.update()
