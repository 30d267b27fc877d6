"""Right answers by name, and the judging of plain values without a kernel."""

from dataclasses import replace
from functools import cache

import numpy as np

from grader.answers.python import to_value
from grader.assignment.folder import load
from grader.execute.kernels.python.probe import probe
from grader.execute.run import Answer, Run, Variable
from grader.grading.pipeline import Pipeline
from grader.notebook.cells import Notebook
from grader.submissions import Submission

bundled = cache(load)


def expected(assignment, name, mistake=None):
    return assignment.key.expected(assignment.questions[name], mistake)


def target(assignment, name, mistake=None):
    return expected(assignment, name, mistake).target


def abc_posterior(assignment, summary, tolerance, mistake=None):
    question = assignment.questions["abc_samples"]
    return assignment.key.expected(question, mistake, question.declared(summary, tolerance)).target


def run_of(variables, job):
    """What a kernel would give for the job, from a notebook that left these variables."""

    def value(name):
        if callable(variables[name]) and (how := job.wanted[name]):
            return probe(variables[name], how.points, how.whole_rows, None, {})
        return to_value(variables[name])

    def described(name):
        if callable(variables[name]):
            return Variable(name, "function", (1,))
        return Variable(name, "numbers", np.shape(variables[name]))

    answers = {name: Answer(value(name), 0) for name in job.wanted if name in variables}
    return Run("ok", answers, tuple(map(described, variables)))


def graded(variables, assignment="exponential", cells=(), **run):
    """`run` replaces fields of the run."""
    submission = Submission("sample", "sample", "", Notebook("python", tuple(cells)))
    pipeline = Pipeline(bundled(assignment), lambda job: replace(run_of(variables, job), **run))
    return pipeline.grade(submission)


def scored(name, variables, **how):
    return graded(variables, **how).record.questions[name]


def outcome(name, variables, **how):
    question = scored(name, variables, **how)
    return question.status, question.mistake


X = bundled("exponential").data.value("data.csv")["x"].to_numpy()


def log_likelihood(a):
    return len(X) * np.log(a) - a * X.sum()


def posterior_draws(size=6000, seed=1):
    return np.random.default_rng(seed).gamma(len(X) + 1, 1 / X.sum(), size)


def abc_draws(rowwise, tolerance):
    """Rates whose simulated data have a summary within the tolerance of the real data's."""
    rng = np.random.default_rng(1)
    rates = rng.uniform(0, 10, 150_000)
    sets = rng.exponential(1 / rates[:, None], (len(rates), len(X)))
    return rates[abs(rowwise(sets) - rowwise(X[None])) < tolerance]
