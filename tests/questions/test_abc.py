import pickle
from dataclasses import replace

import numpy as np
import pytest

from grader.execute.job import Job
from grader.execute.run import settled
from grader.questions.judging import judge, wanted
from grader.questions.question import NO_CELLS
from tests.questions.answers import abc_draws, bundled, outcome, run_of, scored


def means(sets):
    return sets.mean(axis=1)


def sds(sets):
    return sets.std(axis=1)


def answers(summary, tolerance, rowwise=means, accepted_within=None):
    draws = abc_draws(rowwise, accepted_within or tolerance)
    return {"abc_summary": summary, "abc_tolerance": tolerance, "abc_samples": draws}


@pytest.mark.parametrize(
    ("how", "status", "mistake"),
    [
        ((" Mean", 0.3), "pass", None),
        ((lambda d: 100 * np.mean(d) - 7, 30, lambda d: 100 * means(d)), "pass", None),
        ((lambda d: 1 / np.mean(d), 0.2, lambda d: 1 / means(d)), "pass", None),
        ((np.std, 0.1, sds), "pass", None),
        ((np.std, 0.1), "fail", None),
        ((np.std, 1e-9, sds, 0.1), "inconclusive", None),
        (("mean", 0.02, means, 0.4), "fail", None),
        (("mean", 50), "fail", "uninformative-abc"),
        ((len, 0.1, lambda d: 0 * means(d)), "fail", "uninformative-abc"),
        (("mode", 0.1), "fail", None),
        ((lambda d: (d.mean(), d.std()), 0.1), "fail", None),
        (("mean", -1, means, 0.1), "fail", None),
    ],
)
def test_abc_is_judged_by_the_declared_summary_and_tolerance(how, status, mistake):
    found = outcome("abc_samples", answers(*how))
    assert found[0] == status
    assert mistake in (found[1], None)


def test_an_undeclared_tolerance_fails_and_is_flagged():
    question = scored("abc_samples", answers("mean", None, means, 0.1))
    assert question.status == "fail"
    assert "`abc_tolerance`" in question.message and question.flags


def test_draws_may_stand_beside_their_distances():
    given = answers("mean", 0.1)
    distances = np.random.default_rng(0).uniform(0, 0.1, len(given["abc_samples"]))
    given["abc_samples"] = list(zip(given["abc_samples"], distances, strict=True))
    assert outcome("abc_samples", given) == ("pass", None)


def follow_ups(variables, probed=lambda probe: probe):
    """The jobs that judging asks for, and its verdict."""
    key, asked = bundled("exponential").key, []
    job = Job(NO_CELLS, wanted(key, 0), 0)
    first = replace(job, wanted=job.wanted | {"abc_summary": probed(job.wanted["abc_summary"])})

    def execute(follow_up):
        asked.append(follow_up)
        return run_of(variables, follow_up)

    return asked, settled(judge(key, job, run_of(variables, first)), execute)["abc_samples"].status


def test_only_a_summary_that_is_not_recognised_costs_a_follow_up():
    assert follow_ups(answers(np.mean, 0.1)) == ([], "pass")
    (job,), status = follow_ups(answers(np.std, 0.1, sds))
    assert (list(job.wanted), status) == (["abc_summary"], "pass")
    assert pickle.loads(pickle.dumps(job)).digest == job.digest


def test_a_run_that_already_holds_the_simulations_needs_no_follow_up():
    assignment = bundled("exponential")
    sets = assignment.key.expected(assignment.questions["abc_samples"]).problem.simulations().sets

    def on_both(probe):
        return replace(probe, points=np.vstack([probe.points, sets]))

    assert follow_ups(answers(np.std, 0.1, sds), on_both) == ([], "pass")
