"""One submission, from its notebook to its grade. Every way of grading comes through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from grader.answers.values import Function
from grader.assignment.assignment import Assignment
from grader.assignment.bundled import BUNDLED
from grader.assignment.folder_key import FolderKey
from grader.assignment.prepare import prepare
from grader.errors import GraderError
from grader.execute.job import Job, Limits
from grader.execute.run import Run
from grader.grading.jobs import fingerprint, make_job
from grader.grading.names import ConfirmedNames, with_confirmed_names
from grader.i18n import DEFAULT_LOCALE, Message, locales, say
from grader.notebook.cells import Notebook
from grader.notebook.markers import starter_mark_of
from grader.records import SubmissionRecord
from grader.score.graded import Graded
from grader.score.judge import judge
from grader.score.judgement import Judgement
from grader.score.points import question_records, totalled
from grader.submissions.submission import Submission
from grader.variation.hidden_data import at_stake, hidden_job, with_rerun
from grader.variation.variation import Variation

_UNKNOWN_STUDENT = say(
    "The roster does not say whose submission this is, and so which data it was set. Add the "
    "student to the roster, or give the file their name, and grade again."
)


@dataclass(frozen=True)
class Pipeline:
    assignment: Assignment
    execute: Callable[[Job], Run]
    limits: Limits = field(default_factory=Limits)
    locale: str | None = None
    """None: the language of each notebook's starter."""
    names: ConfirmedNames = field(default_factory=ConfirmedNames)
    variation: Variation = field(default_factory=Variation)

    def grade(self, submission: Submission, student: str | None = None) -> Graded:
        """`student` is the id from which their own data were derived, where each has their own."""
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
        prepare(assignment, mistakes=is_authors and isinstance(assignment.key, FolderKey))
        job = make_job(assignment, notebook, helpers, self.limits)
        run, readings = self._run(id, job)
        if run.status == "not_graded":
            return run, {}
        try:
            judgements = judge(assignment, notebook, run, job.seed)
            if run.missing_libraries and _lost_answers(run, judgements):
                problem = say(
                    "Answers were lost because the grading machine lacks `{libraries}`. The "
                    "notebook can be graded once that is installed.",
                    libraries=", ".join(run.missing_libraries),
                )
                return replace(run, status="not_graded", problem=problem), {}
            if (hidden := self.variation.hidden) and at_stake(judgements):
                rerun = self._run(id, hidden_job(job, assignment, hidden))[0]
                if rerun.status == "not_graded":
                    return replace(run, status="not_graded", problem=rerun.problem), {}
                judgements = with_rerun(judgements, job, (run, rerun), (assignment, hidden))
        except (GraderError, OSError):
            raise
        except Exception as error:  # Whatever our own fault was, it must not become a zero.
            return replace(run, status="not_graded", problem=our_fault(error)), {}
        return run, {
            name: replace(judgement, reading=(*readings.get(name, ()), *judgement.reading))
            for name, judgement in judgements.items()
        }

    def _run(self, id: str, job: Job) -> tuple[Run, dict[str, list[Message]]]:
        return with_confirmed_names(self.names, id, job, self.execute(job), self.execute)


def locale_of(submission: Submission, chosen: str | None) -> str:
    origin = starter_mark_of(submission.notebook) if submission.notebook else None
    return chosen or (origin.locale if origin and origin.locale in locales() else DEFAULT_LOCALE)


def our_fault(error: Exception) -> Message:
    return say(
        "The grader failed while judging the answers (`{error}`). Please report this.",
        error=f"{type(error).__name__}: {error}",
    )


def _lost_answers(run: Run, judgements: Mapping[str, Judgement]) -> bool:
    """Whether any answer was hurt by a cell or a function that raised."""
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
