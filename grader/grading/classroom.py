"""A stored class on its way to grades and pages."""

from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cache

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.files import write_whole
from grader.grading.forks import in_forks
from grader.grading.grades import grades_csv
from grader.grading.kept_runs import KeptRuns
from grader.grading.output import OutputFolder
from grader.grading.sheets import Sheets
from grader.grading.step import Step, language_of, our_fault
from grader.grading.stored import StoredClass
from grader.marking.names import EVERYONE
from grader.report.pages import Pages
from grader.report.sketch import Sketch, sketch
from grader.score.graded import Graded
from grader.score.judgement import WrittenEvidence
from grader.score.points import totalled
from grader.score.records import ClassRecord, SubmissionRecord
from grader.variation.variation import Variation


@dataclass(frozen=True)
class _Done:
    """The little that stays in memory of a submission once its page is written."""

    record: SubmissionRecord
    sketch: Sketch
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
            lambda lang: Pages(assignment, lang, settings.reveal, settings.templates)
        )
        spoken = Counter(language_of(e.submission, settings.lang) for e in stored.entries)
        self.lang = spoken.most_common(1)[0][0]
        self._pages(self.lang)  # A broken template fails now, before any notebook runs.
        self.sheets = Sheets(out, assignment, self._entries)
        self.marks, self.names = self.sheets.read()
        self._variation = Variation.of(assignment, settings.secret_file, settings.hidden_data)

    @property
    def records(self) -> dict[str, SubmissionRecord]:
        return {id: self._done[id].record for id in self._entries}

    def unanswered(self, id: str) -> frozenset[str]:
        """The answers and ABC settings that a student's notebook left unset."""
        return self._done[id].unanswered

    def graded(self, id: str) -> Graded:
        return self._graded(id, self.runs.run)

    def _graded(self, id: str, execute: Callable[[Job], Run]) -> Graded:
        entry, settings = self._entries[id], self.stored.settings
        step = Step(
            self.assignment,
            execute,
            settings.limits,
            settings.lang,
            self.names,
            self._variation,
        )
        graded = step.grade(self.out.with_files_found(entry.submission), entry.student)
        return replace(graded, record=totalled(self.marks.applied(graded.record), entry.late_share))

    def update(self, advance: Callable[[], None] = lambda: None) -> ClassRecord:
        """Bring every file up to date with the submissions and the two spreadsheets."""
        ids = set(self._entries) - set(self._done)
        # The instructor may save a spreadsheet while notebooks run, so look again afterwards.
        while ids := ids | self._reread_sheets():
            self._grade(ids, advance)
            ids = set()
        self._offer_marks()
        sheets = self.out.sheets()
        record = self._publish()
        self.out.note_published(sheets)
        return record

    def catch_up(self) -> None:
        if self.out.is_behind():
            self.update()

    def _reread_sheets(self) -> set[str]:
        """Take in the spreadsheets as they now are, and say whose grades that touches."""
        marks, names = self.sheets.read()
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
            for future in as_completed([pool.submit(self._grade_one, id) for id in sorted(left)]):
                future.result()
                advance()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _regrade(self, id: str) -> _Done | None:
        """From a kept run. Anything else, any trouble too, is left to `_grade_one`."""
        try:
            return self._finish(id, self._graded(id, self.runs.kept))
        except Exception:
            return None

    def _grade_one(self, id: str) -> None:
        try:
            self._done[id] = self._finish(id, self.graded(id))
        except (GraderError, OSError):
            raise
        except Exception as error:  # Our own fault costs neither this student nor the class.
            failed = Run("not_graded", problem=our_fault(error))
            self._done[id] = self._finish(id, self._graded(id, lambda job: failed))

    def _finish(self, id: str, graded: Graded) -> _Done:
        lang = language_of(self._entries[id].submission, self.stored.settings.lang)
        write_whole(self.out.page(id), self._pages(lang).student(graded))
        written = {
            name: judgement.evidence.text
            for name, judgement in graded.judgements.items()
            if isinstance(judgement.evidence, WrittenEvidence)
        }
        run = graded.run if graded.judgements else None
        unset = {answer for answer in self.names.owners if run and run.is_unset(answer)}
        unanswered = frozenset(unset - set(written))
        return _Done(graded.record, sketch(graded, self.assignment), written, unanswered)

    def _offer_marks(self) -> None:
        before = dict(self.marks.rows)
        for id in self._entries:
            self.marks.offer(self._done[id].record, self._done[id].written)
        if self.marks.rows != before or not self.out.marks.exists():
            self.sheets.write_marks(self.marks)
            self.marks, _ = self.sheets.read()

    def _publish(self) -> ClassRecord:
        on_sheets = self.sheets.notes(self.marks, self.names, self.records, self.unanswered)
        record = ClassRecord(
            assignment=self.assignment.name,
            lang=self.lang,
            submissions=tuple(self.records.values()),
            absent=self.stored.absent,
            notes=tuple(note.text(self.lang) for note in (*self.stored.notes, *on_sheets)),
        )
        sketches = {id: done.sketch for id, done in self._done.items()}
        write_whole(self.out.grades, grades_csv(record, self.assignment.questions))
        write_whole(self.out.index, self._pages(self.lang).overview(record, sketches))
        write_whole(self.out.results, record.model_dump_json(indent=1))
        return record
