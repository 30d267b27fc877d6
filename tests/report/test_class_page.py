import pickle
import re

import numpy as np
import pytest
from scipy import stats

from grader.answers.values import Array
from grader.i18n import say
from grader.report.cohort import StudentDensity, densities_of, outline_of, overlay
from grader.report.identical_draws import IdenticalDraws, find_identical_draws, signature
from grader.report.overview import overview
from grader.report.pages import Pages
from grader.verdict import as_target, judge_draws
from tests.report.samples import class_record, code, exponential, graded, unreadable, with_question

SETUP = "rng = np.random.default_rng(2024)"


@pytest.fixture(scope="module")
def summary():
    everyone = [
        graded("right", seed=1),
        graded("scale-1", seed=2, mistake="rate-as-scale"),
        graded("scale-2", seed=3, mistake="rate-as-scale"),
        graded("variance", seed=4, mistake="variance-for-sd"),
        graded("short", seed=5, size=400),
        graded("no-r", run={"status": "not_graded", "problem": say("There is no R kernel.")}),
        graded("crash", seed=6, run={"status": "crashed", "problem": say("It died.")}),
        unreadable("empty", say("The file is empty.")),
        with_question(
            graded("renamed", seed=7, change={"a_mle": None}), "a_mle", candidates=("m",)
        ),
        with_question(graded("changed", seed=8), "a_mle", marked=True, mark_outdated=True),
        with_question(graded("flagged", seed=9), "chain_uniform", flags=("Look.",)),
    ]
    record = class_record(everyone, absent=("Sample Student",), notes=("`a.pdf` was left out.",))
    outlines = {one.record.id: outline_of(one, exponential()) for one in everyone}
    return overview(record, pickle.loads(pickle.dumps(outlines)), exponential(), "en")


def test_everything_that_needs_a_person_is_listed_with_its_students(summary):
    listed = {
        str(concern.title): {id for item in concern.items for id in item.students or [item.text]}
        for concern in summary.concerns
    }
    assert len(listed.pop("Answers to mark")) == 9
    assert listed == {
        "Not graded": {"no-r"},
        "Unreadable files": {"empty"},
        "Runs that were cut short": {"crash"},
        "Marks of an earlier version": {"changed"},
        "Inconclusive verdicts": {"short"},
        "Answers that may be under another name": {"renamed"},
        "Flags": {"flagged"},
        "Did not hand in": {"Sample Student"},
        "Notes on the class's files": {"`a.pdf` was left out."},
    }


def test_a_student_counts_once_for_a_mistake_and_the_commonest_is_first(summary):
    assert summary.mistakes[0].students == ("scale-1", "scale-2")
    assert summary.mistakes[0].questions == ("log_likelihood",)
    assert summary.mistakes[1].students == ("variance",)


def test_a_submission_that_was_not_graded_counts_in_no_figure(summary):
    assert sum(bar.count for bar in summary.scores) == 10
    assert summary.rates[0].counts == {"pass": 7, "fail": 2, "missing": 1}
    assert summary.rates[0].passed == 0.7


def test_every_chain_is_drawn(summary):
    assert [sum(bool(mark.name) for mark in plot.marks) for plot in summary.plots] == [9, 9, 9]


def test_a_class_in_which_nothing_was_graded_still_has_a_page():
    record = class_record([graded(run={"status": "not_graded", "problem": say("No kernel.")})])
    assert "No kernel." in Pages(exponential(), "en").overview(record, {})


def test_chains_with_targets_of_their_own_are_drawn_on_one_scale():
    entries = []
    for mean, sd in [(0, 1), (500, 30), (-7, 0.01)]:
        draws = np.random.default_rng(0).normal(mean, sd, (4000, 1))
        verdict = judge_draws([draws], as_target(stats.norm(mean, sd), ("a",)), independent=True)
        entries.append(StudentDensity("sample", verdict.status, densities_of(verdict)["a"]))
    paths = [mark.path for mark in overlay("chain", "a", entries).marks if mark.name]
    points = np.array([re.findall(r"-?\d+", path) for path in paths], dtype=int)
    assert np.ptp(points, axis=0).max() <= 3


def signed(source, seed=0, start=0):
    draws = np.random.default_rng(seed).normal(size=(1000, 1))[start:]
    return signature({"chain": draws}, code(source), SETUP)


def test_identical_draws_are_one_group_whatever_burn_in_was_dropped():
    own = "rng = np.random.default_rng(7)"
    class_ = {"a": signed(own), "b": signed("", start=100), "c": signed(own), "d": signed(own, 1)}
    assert find_identical_draws(class_) == [IdenticalDraws("own-seed", ("a", "b", "c"), ("chain",))]


def test_the_starters_seed_explains_identical_draws_but_not_identical_code():
    class_ = {
        "a": signed(f"{SETUP}\nx = walk(rng)"),
        "b": signed(f"{SETUP}\n# my own work\nx=walk( rng )"),
        "c": signed(f"{SETUP}\ny = sample(rng)"),
    }
    assert find_identical_draws(class_) == [
        IdenticalDraws("same-code", ("a", "b"), ("chain",)),
        IdenticalDraws("starter-seed", ("a", "b", "c"), ("chain",)),
    ]


def test_two_stuck_chains_are_not_twins():
    stuck = {"chain_uniform": Array(np.ones(5000))}
    pair = [graded(id, seed=seed, change=stuck) for seed, id in enumerate("ab")]
    assert (
        find_identical_draws(
            {one.record.id: outline_of(one, exponential()).signature for one in pair}
        )
        == []
    )
