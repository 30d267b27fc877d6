"""Grading an assignment's own notebooks in real kernels, and saying what went wrong."""

from dataclasses import replace
from functools import cache

from grader.assignment import notebooks
from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.authoring.reseeding import reseeded
from grader.grading.pipeline import Pipeline
from grader.questions.mistakes import reported_as
from grader.submissions.submission import Submission

NAMES = sorted(bundled())
KERNELS = ["python", "r"]

assignment_named = cache(load)


def grade(runner, assignment, notebook, **options):
    submission = Submission("sample-01", "Sample Student", "sample-01.ipynb", notebook)
    return Pipeline(assignment, runner.run, **options).grade(submission, "sample-01")


def solved(assignment, kernel, seed=0, mistake=None):
    """Seed 0 is the solution as written."""
    solutions = {kernel: reseeded(assignment.solutions[kernel], kernel, seed)}
    return notebooks.solved(replace(assignment, solutions=solutions), kernel, "en", mistake)


def lost_marks(graded):
    """A line for each automatic question that did not pass, and for a run that went badly."""
    record = graded.record
    return [record.message] * (record.status != "ok") + [
        f"{name}: {question.status} ({question.mistake}): {question.message}"
        for name, question in record.questions.items()
        if question.status not in ("pass", "manual")
    ]


def is_revealed(graded, assignment, mistake):
    """Whether an answer listed for the mistake, or a summary of one, is failed in its name."""
    listed = assignment.definition.mistakes[mistake].leads_to.keys()
    return any(
        (question.status, question.mistake) == ("fail", reported_as(mistake))
        for name, question in graded.record.questions.items()
        if listed & {name, *getattr(assignment.questions[name], "of", ())}
    )
