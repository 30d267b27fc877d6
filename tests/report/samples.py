"""Sample submissions to the exponential exercise, judged for real from answers made here."""

from dataclasses import replace
from functools import cache

import numpy as np

from grader.answers.values import Array, Function, Text
from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.execute.run import Answer, Run
from grader.grading.pipeline import Pipeline
from grader.grading.points import totalled
from grader.notebook.cells import Cell, Notebook
from grader.records import ClassRecord
from grader.submissions.submission import Submission
from tests.questions.answers import abc_posterior, expected


@cache
def exponential():
    return load("exponential")


def chain(target, size, seed):
    """A Markov chain with exactly this stationary distribution: it stays put, or draws afresh."""
    rng = np.random.default_rng(seed)
    moved = np.maximum.accumulate(np.arange(size) * (rng.random(size) < 0.45))
    return target.margins[0].ppf(rng.random(size))[moved]


def answers(job, mistake=None, size=20_000, seed=0):
    """What the solution leaves, or what it leaves with a known mistake made in it."""
    assignment = exponential()

    def made(name):
        return mistake if mistake in assignment.key.mistakes_of(name) else None

    values = {
        name: Function(expected(assignment, name, made(name)).at(job.wanted[name].points))
        for name in ("log_likelihood", "log_prior_gaussian")
    }
    values["a_mle"] = Array(expected(assignment, "a_mle", made("a_mle"))[0])
    for number, prior in enumerate(("uniform", "gaussian")):
        name = f"chain_{prior}"
        draws = chain(expected(assignment, name, made(name)).target, size, [seed, number])
        values[name] = Array(draws)
        values[f"median_{prior}"] = Array(np.array(np.median(draws[100:])))
        values[f"ci_{prior}"] = Array(np.quantile(draws[100:], [0.025, 0.975]))
    abc = abc_posterior(assignment, "mean", 0.05, made("abc_samples"))
    values["abc_samples"] = Array(abc.margins[0].ppf(np.random.default_rng(seed).random(3000)))
    values["abc_summary"], values["abc_tolerance"] = Text("mean"), Array(np.array(0.05))
    return values


def graded(id="sample-01", *, name=None, notebook=None, change=None, run=None, **how):
    """`change` replaces answers (None removes one), and `run` other fields of the run."""
    notebook = notebook or solved(exponential(), "python", "en")

    def execute(job):
        values = answers(job, **how) | (change or {})
        found = {name: Answer(value, 1) for name, value in values.items() if value is not None}
        return replace(Run("ok", found), **(run or {}))

    return Pipeline(exponential(), execute).grade(
        Submission(id, name or id, f"{id}.ipynb", notebook)
    )


def unreadable(id, problem):
    return Pipeline(exponential(), None).grade(Submission(id, id, f"{id}.ipynb", None, problem))


def code(*sources):
    return Notebook("python", tuple(Cell("code", source) for source in sources))


def with_record(one, **fields):
    return replace(one, record=one.record.model_copy(update=fields))


def with_question(one, name, **fields):
    questions = one.record.questions
    changed = questions | {name: questions[name].model_copy(update=fields)}
    return replace(one, record=totalled(with_record(one, questions=changed).record))


def class_record(everyone, **fields):
    submissions = tuple(one.record for one in everyone)
    return ClassRecord(assignment="exponential", submissions=submissions, **fields)
