"""One submission, from its notebook to its grade. Every way of grading comes through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from grader.answers.values import Function
from grader.assignment.assignment import Assignment
from grader.assignment.bundled import BUNDLED
from grader.errors import GraderError
from grader.execute.job import Job, Limits
from grader.execute.run import Asking, Run, settled
from grader.files import digest, named_contents
from grader.grading.names import ConfirmedNames, Renaming
from grader.grading.points import question_records, totalled
from grader.i18n import DEFAULT_LOCALE, Message, locales, say
from grader.notebook.cells import Notebook
from grader.notebook.markers import starter_mark_of
from grader.notebook.paths import localise_paths
from grader.questions.judgement import Judgement
from grader.questions.judging import judge, wanted
from grader.records import Graded, SubmissionRecord
from grader.submissions.submission import Submission
from grader.variation.hidden_data import on_hidden_data
from grader.variation.variation import Variation

_UNKNOWN_STUDENT = say(
    "The roster does not say whose submission this is, and so which data it was set. Add the "
    "student to the roster, or give the file their name, and grade again."
)


class _NotGraded(Exception):
    def __init__(self, problem: Message | None) -> None:
        self.problem = problem


@dataclass(frozen=True)
class Pipeline:
    assignment: Assignment
    execute: Callable[[Job], Run]
    """Runs every job, first or follow-up: here, on a cluster, or by finding its kept run."""
    limits: Limits = field(default_factory=Limits)
    locale: str | None = None
    """None: the locale of each notebook's starter."""
    names: ConfirmedNames = field(default_factory=ConfirmedNames)
    variation: Variation = field(default_factory=Variation)

    def grade(self, submission: Submission, student: str | None = None) -> Graded:
        """Return the submission's grade. `student` is the id that any own data come from."""
        helpers = {name: path.read_bytes() for name, path in submission.files.items()}
        notebook, locale = submission.notebook, locale_of(submission, self.locale)
        record = SubmissionRecord(
            id=submission.id,
            name=submission.name,
            origin=submission.origin,
            status="unreadable",
            score=0.0,
            max_score=self.assignment.max_score,
            notes=tuple(note.text(locale) for note in submission.notes),
            lms_id=submission.lms_id,
            submitted_at=submission.submitted_at,
            fingerprint=fingerprint(notebook, helpers),
            questions={},
        )
        if notebook is None:
            run = Run("error", problem=submission.problem)
            nothing = Judgement("missing", (say("The submission could not be read."),))
            judgements = dict.fromkeys(self.assignment.questions, nothing)
        elif assignment := self.variation.set_for(self.assignment, student):
            run, judgements = self._run_and_judge(submission.id, assignment, notebook, helpers)
        else:
            run, judgements = Run("not_graded", problem=_UNKNOWN_STUDENT), {}
        record = record.model_copy(
            update={
                "status": run.status if notebook else "unreadable",
                "message": message.text(locale) if (message := _overall(run)) else "",
                "questions": question_records(self.assignment, judgements, run, locale),
            }
        )
        return Graded(totalled(record), judgements, notebook, run if notebook else None)

    def _run_and_judge(
        self, id: str, assignment: Assignment, notebook: Notebook, helpers: Mapping[str, bytes]
    ) -> tuple[Run, dict[str, Judgement]]:
        # Mistakes are otherwise built when a student first fails, which is soon enough for ours.
        is_authors = assignment is self.assignment and assignment.folder.parent != BUNDLED
        assignment.key.prepare(mistakes=is_authors and assignment.model is not None)
        job = make_job(assignment, notebook, helpers, self.limits)
        run = self.execute(job)
        if run.status == "not_graded":
            return run, {}
        renaming = self.names.renaming(id, job, run)
        try:
            asking = self._judge(assignment, job, run, renaming)
            return settled(asking, partial(self._follow_up, renaming))
        except _NotGraded as reason:
            problem = reason.problem
        except (GraderError, OSError):
            raise
        except Exception as error:  # Whatever our own fault was, it must not become a zero.
            problem = our_fault(error)
        return replace(run, status="not_graded", problem=problem), {}

    def _judge(
        self, assignment: Assignment, job: Job, run: Run, renaming: Renaming
    ) -> Asking[tuple[Run, dict[str, Judgement]]]:
        """Return the run that counts and its judgements. This asks for runs, and starts none."""
        run = (yield job) if renaming.variables else renaming.applied(run)
        judgements = yield from judge(assignment.key, job, run)
        if run.missing_libraries and _lost_answers(run, judgements):
            raise _NotGraded(
                say(
                    "Answers were lost because the grading machine lacks `{libraries}`. The "
                    "notebook can be graded once that is installed.",
                    libraries=", ".join(run.missing_libraries),
                )
            )
        if hidden := self.variation.hidden:
            judgements = yield from on_hidden_data(judgements, job, run, assignment, hidden)
        return run, renaming.noted(judgements, run)

    def _follow_up(self, renaming: Renaming, job: Job) -> Run:
        """Return the run of any job after a submission's first, whatever asked for it."""
        run = self.execute(renaming.widened(job))
        if run.status == "not_graded":
            raise _NotGraded(run.problem)
        return renaming.applied(run)


def locale_of(submission: Submission, chosen: str | None) -> str:
    mark = starter_mark_of(submission.notebook) if submission.notebook else None
    return chosen or (mark.locale if mark and mark.locale in locales() else DEFAULT_LOCALE)


def our_fault(error: Exception) -> Message:
    return say(
        "The grader failed while judging the answers (`{error}`). Please report this.",
        error=f"{type(error).__name__}: {error}",
    )


def _lost_answers(run: Run, judgements: Mapping[str, Judgement]) -> bool:
    """Return whether any answer was hurt by a cell or a function that raised."""
    values = (answer.value for answer in run.answers.values())
    return any(judgement.cell is not None for judgement in judgements.values()) or any(
        isinstance(value, Function) and value.error for value in values
    )


def _overall(run: Run) -> Message | None:
    if run.problem or not run.errors:
        return run.problem
    first = run.errors[0]
    return say(
        "Cell {cell} raised `{error}`", cell=first.cell + 1, error=f"{first.name}: {first.text}"
    )


def make_job(
    assignment: Assignment, notebook: Notebook, helpers: Mapping[str, bytes], limits: Limits
) -> Job:
    files = {**helpers, **assignment.files}  # The student's copy of the data may be altered.
    seed = seed_of(notebook)
    return Job(localise_paths(notebook, files), wanted(assignment.key, seed), seed, files, limits)


def seed_of(notebook: Notebook) -> int:
    """Return a seed from the code alone, so that neither file name nor prose changes a grade."""
    code = (source.strip() for source in notebook.code)
    return int(digest(filter(None, code))[:7], 16)


def fingerprint(notebook: Notebook | None, helpers: Mapping[str, bytes]) -> str:
    """Return a hash of the submission. It starts with a letter, so no spreadsheet alters it."""
    sources = [cell.source for cell in notebook.cells] if notebook else []
    return "v" + digest([*sources, *named_contents(helpers)])[:11]
