"""One submission, from its notebook to its grade. Every way of grading comes through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from grader.answers.values import Function
from grader.assignment.assignment import Assignment
from grader.assignment.markers import origin_of
from grader.errors import GraderError
from grader.execute.job import Job, Limits
from grader.execute.run import Run
from grader.grading.jobs import fingerprint, make_job
from grader.i18n import DEFAULT_LANG, Message, languages, say
from grader.marking.names import Names, with_confirmed_names
from grader.score.graded import Graded
from grader.score.judge import judge
from grader.score.judgement import Judgement
from grader.score.points import question_records, totalled
from grader.score.records import SubmissionRecord
from grader.submissions.submission import Notebook, Submission


@dataclass(frozen=True)
class Step:
    assignment: Assignment
    execute: Callable[[Job], Run]
    limits: Limits = field(default_factory=Limits)
    lang: str | None = None
    """None: the language of each notebook's starter."""
    names: Names = field(default_factory=Names)

    def grade(self, submission: Submission) -> Graded:
        helpers = {name: path.read_bytes() for name, path in submission.files.items()}
        notebook, lang = submission.notebook, language_of(submission, self.lang)
        record = SubmissionRecord(
            id=submission.id,
            name=submission.name,
            origin=submission.origin,
            status="unreadable",
            score=0.0,
            max_score=self.assignment.max_score,
            notes=tuple(note.text(lang) for note in submission.notes),
            lms_id=submission.lms_id,
            submitted_at=submission.submitted_at,
            fingerprint=fingerprint(notebook, helpers),
            questions={},
        )
        if notebook is None:
            run = Run("error", problem=submission.problem)
            nothing = Judgement("missing", (say("The submission could not be read."),))
            judgements = dict.fromkeys(self.assignment.questions, nothing)
        else:
            run, judgements = self._run_and_judge(submission.id, notebook, helpers)
        record = record.model_copy(
            update={
                "status": run.status if notebook else "unreadable",
                "message": message.text(lang) if (message := _overall(run)) else "",
                "questions": question_records(self.assignment, judgements, run, lang),
            }
        )
        return Graded(totalled(record), judgements, notebook, run if notebook else None)

    def _run_and_judge(
        self, id: str, notebook: Notebook, helpers: Mapping[str, bytes]
    ) -> tuple[Run, dict[str, Judgement]]:
        job = make_job(self.assignment, notebook, helpers, self.limits)
        run = self.execute(job)
        run, readings = with_confirmed_names(self.names, id, job, run, self.execute)
        if run.status == "not_graded":
            return run, {}
        try:
            judgements = judge(self.assignment, notebook, run, job.seed)
        except GraderError:
            raise
        except Exception as error:  # Whatever our own fault was, it must not become a zero.
            problem = say(
                "The grader failed while judging the answers (`{error}`). Please report this.",
                error=f"{type(error).__name__}: {error}",
            )
            return replace(run, status="not_graded", problem=problem), {}
        if run.missing_libraries and _lost_answers(run, judgements):
            problem = say(
                "Answers were lost because the grading machine lacks `{libraries}`. The notebook "
                "can be graded once that is installed.",
                libraries=", ".join(run.missing_libraries),
            )
            return replace(run, status="not_graded", problem=problem), {}
        return run, {
            name: replace(judgement, reading=(*readings.get(name, ()), *judgement.reading))
            for name, judgement in judgements.items()
        }


def language_of(submission: Submission, chosen: str | None) -> str:
    origin = origin_of(submission.notebook) if submission.notebook else None
    return chosen or (origin.lang if origin and origin.lang in languages() else DEFAULT_LANG)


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
