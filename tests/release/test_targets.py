"""A targets file gives the verdicts of the instructor's own key."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from grader.answers.values import Array, Function, Text
from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Answer, Run, settled
from grader.questions.abc_table import abc_table
from grader.questions.judging import judge, wanted
from grader.questions.question import NO_CELLS
from grader.release import archive
from grader.release.targets_file import dump_targets, load_targets
from grader.verdict import TargetTable, ks_distance, tabulate
from tests.questions.answers import abc_posterior, expected


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """A bundled assignment as its instructor has it, and as its students do."""

    @cache
    def load_both(name):
        path = tmp_path_factory.mktemp("targets") / f"{name}.targets.npz"
        path.write_bytes(dump_targets(assignment := load(name)))
        return assignment, load_targets(path)

    return load_both


def problem_of(assignment):
    return expected(assignment, "abc_samples").problem


def sample(target, size, rng):
    if len(target.names) > 1:
        return target.draws[rng.choice(len(target.draws), size, replace=False)]
    return target.margins[0].ppf(rng.random((size, 1)))


def answers_of(assignment, mistake, size, rng):
    """What a student who makes `mistake` hands in, or one who makes none."""
    answers = {}
    for name, question in assignment.questions.items():
        made = mistake if mistake in assignment.key.mistakes_of(name) else None
        match question.kind:
            case "draws":
                answers[name] = Array(sample(expected(assignment, name, made).target, size, rng))
            case "abc":
                settings = "mean", rng.uniform(0.03, 0.2)
                answers[name] = Array(sample(abc_posterior(assignment, *settings, made), size, rng))
                answers[question.summary] = Text(settings[0])
                answers[question.tolerance] = Array(np.array(settings[1]))
            case "number":
                answers[name] = Array(expected(assignment, name, made)[-1])
            case "function":
                function = expected(assignment, name, made)
                answers[name] = Function(function.at(function.points(0)))
            case "written":
                pass
            case _:
                target, draws = (
                    expected(assignment, question.of[0]).target,
                    answers[question.of[0]].values,
                )
                column = target.names.index(question.parameter) if question.parameter else 0
                wrong = expected(assignment, name, made) if made else None
                if isinstance(wrong, TargetTable):
                    draws = sample(wrong, size, rng)
                levels = [0.025, 0.975] if question.count == 2 else [0.5]
                is_numbers = isinstance(wrong, np.ndarray)
                answers[name] = Array(
                    wrong if is_numbers else np.quantile(draws[:, column], levels)
                )
    return answers


def verdicts(assignment, answers):
    run = Run("ok", {name: Answer(value, 0) for name, value in answers.items()})
    judged = settled(judge(assignment.key, Job(NO_CELLS, wanted(assignment.key, 0), 0), run), None)
    exact = [name for name, question in assignment.questions.items() if question.kind != "abc"]
    return {
        name: (j.status, j.mistake_id, j.caused_by, j.findings if name in exact else None)
        for name, j in judged.items()
    }


@pytest.mark.parametrize("name", bundled())
def test_the_same_answers_get_the_same_verdicts(name, both):
    instructors, students = both(name)
    rng, seen = np.random.default_rng(0), set()
    for mistake, size in [
        (None, 3000),
        (None, 40),
        *((m, 1500) for m in instructors.definition.mistakes),
    ]:
        answers = answers_of(instructors, mistake, size, rng)
        theirs = verdicts(instructors, answers)
        assert verdicts(students, answers) == theirs
        seen |= {(status, bool(named)) for status, named, *_ in theirs.values()}
    assert {("pass", False), ("fail", True)} <= seen
    assert students.files == instructors.files
    assert students.max_score == instructors.max_score


@pytest.mark.parametrize("summary", ["mean", "sum", "median"])
def test_abc_under_any_tolerance_is_close_to_the_exact_posterior(summary, both):
    instructors, students = both("exponential")
    for tolerance in [1e-9, *np.geomspace(0.003, 30, 10), 1e9]:
        exact, stored = (abc_posterior(one, summary, tolerance) for one in (instructors, students))
        if ks_distance(exact, problem_of(instructors).exact()) <= 0.4:
            assert ks_distance(exact, stored) < 0.003
        else:  # Such settings fail whatever the draws.
            assert ks_distance(stored, problem_of(students).exact()) > 0.4


def test_the_stored_simulations_accept_nearly_the_same_rates(both):
    problems = list(map(problem_of, both("exponential")))
    observed = problems[0].trials().sets[0].std()
    exact, stored = (
        np.abs(one.simulations().sets.std(axis=1) - observed) < 0.05 for one in problems
    )
    assert (exact != stored).sum() < 0.02 * exact.sum()


def test_a_summary_that_moves_in_steps_keeps_its_steps(own, bundle):
    pair = own, load_targets(bundle.targets)
    for tolerance in [0.01, 0.19, 0.21, 0.39, 0.41, 0.99, 1.01]:
        assert ks_distance(*(abc_posterior(one, "mean", tolerance) for one in pair)) < 0.003
    assert np.array_equal(*(problem_of(one).simulations().sets for one in pair))


def test_a_discrete_parameter_has_a_table_too():
    def posterior(tolerance):
        values = np.arange(60.0)
        return tabulate.discrete(values, np.exp(-((values - 20) ** 2) / (8 + tolerance**2)))

    table = abc_table(posterior, np.array([0.3, np.pi, 11.1]), lambda tolerance: 0.004)
    for tolerance in np.geomspace(0.01, 1000, 40):
        assert table.at(tolerance).discrete
        assert ks_distance(table.at(tolerance), posterior(tolerance)) < 0.003


def test_a_file_of_the_first_format_still_opens(own):
    stored = load_targets(Path(__file__).with_name("format-1.targets.npz"))
    rng = np.random.default_rng(0)
    for mistake in (None, "one-observation"):
        answers = answers_of(own, mistake, 3000, rng)
        found, current = (
            {n: v[:2] for n, v in verdicts(a, answers).items()} for a in (stored, own)
        )
        assert found == current | {"bonus": ("manual", None)}


def rewritten(path, name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(packed, "w") as new:
        for member in old.namelist():
            new.writestr(member, content if member == name else old.read(member))
    return packed.getvalue()


def pickled():
    content = io.BytesIO()
    np.save(content, np.array([print], dtype=object), allow_pickle=True)
    return content.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: b"", "is damaged"),
        (lambda path: path.read_bytes()[:5000], "is damaged"),
        (lambda path: rewritten(path, "assignment.json", "[]"), "is damaged"),
        (lambda path: rewritten(path, "assignment.json", json.dumps({"format": 1})), "is damaged"),
        (lambda path: rewritten(path, "assignment.json", json.dumps({"format": 2})), "newer"),
        (lambda path: rewritten(path, "files/0/bytes.npy", pickled()), "is damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(spoil, cause, bundle, tmp_path):
    (path := tmp_path / "calls.targets.npz").write_bytes(spoil(bundle.targets))
    with pytest.raises(GraderError, match=f"calls.targets.npz .*{cause}"):
        load_targets(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(bundle, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", bundle.targets.stat().st_size + 1)
    with pytest.raises(GraderError, match="holds more than"):
        load_targets(bundle.targets)
