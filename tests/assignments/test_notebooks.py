"""One seed of each notebook, in real kernels. benchmarks/course.py runs many more."""

import pytest

from grader.assignment import notebooks
from grader.execute.runner import Runner
from grader.variation.secret import Secret
from grader.variation.variation import Variation
from tests.assignments.trials import NAMES, assignment_named, grade, is_revealed, lost_marks, solved
from tests.support import needs_r

KERNELS = ["python", pytest.param("r", marks=needs_r)]
WITH_DATA = [name for name in NAMES if assignment_named(name).files]
MISTAKES = {name: list(assignment_named(name).definition.mistakes) for name in NAMES}


@pytest.fixture(scope="module")
def runner():
    expected = [solved(assignment_named("random-effects"), "python")]
    with Runner(confined=False, expected=expected) as running:
        yield running


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_full_automatic_marks_and_no_flag(runner, name, kernel):
    assignment = assignment_named(name)
    graded = grade(runner, assignment, solved(assignment, kernel))
    assert lost_marks(graded) == []
    assert graded.record.score + graded.record.pending == assignment.max_score
    assert not any(question.flags for question in graded.record.questions.values())


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", NAMES)
def test_the_untouched_starter_runs_cleanly_and_is_told_what_to_fill(runner, name, kernel):
    assignment = assignment_named(name)
    record = grade(runner, assignment, notebooks.starter(assignment, kernel, "en")).record
    assert (record.status, record.score, record.pending) == ("ok", 0, 0)
    for answer, question in record.questions.items():
        assert question.status == "missing"
        assert assignment.questions[answer].kind == "written" or answer in question.message


@pytest.mark.parametrize(
    ("name", "mistake", "kernel"),
    [(name, mistake, "python") for name in NAMES for mistake in MISTAKES[name]]
    + [pytest.param(name, MISTAKES[name][0], "r", marks=needs_r) for name in NAMES],
)
def test_a_listed_mistake_is_failed_and_named(runner, name, mistake, kernel):
    assignment = assignment_named(name)
    graded = grade(runner, assignment, solved(assignment, kernel, mistake=mistake))
    assert is_revealed(graded, assignment, mistake), lost_marks(graded)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", WITH_DATA)
def test_the_solution_follows_a_students_own_data_and_the_hidden_data(runner, name, kernel):
    assignment = assignment_named(name)
    variation = Variation(Secret("a sample secret"), Variation.of(assignment, None, True).hidden)
    graded = grade(runner, assignment, solved(assignment, kernel), variation=variation)
    assert lost_marks(graded) == []
    assert not any(question.flags for question in graded.record.questions.values())
