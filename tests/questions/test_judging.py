"""What holds for every kind: missing answers, and tracing a failure to its cause."""

import pytest

from grader.execute.run import CellError
from grader.notebook.cells import Cell
from tests.questions.answers import abc_draws, graded, posterior_draws, scored


def test_a_missing_answer_suggests_a_near_name_and_lists_what_fits():
    variables = {"offers": posterior_draws(), "chain_unifrom": posterior_draws(), "few": [1, 2]}
    question = scored("chain_uniform", variables)
    assert question.status == "missing"
    assert "Did you mean `chain_unifrom`?" in question.message
    assert question.candidates == ("chain_unifrom", "offers")


@pytest.mark.parametrize(
    ("code", "error", "line", "blamed"),
    [
        ("a_mle = 3\nplot(a_mle)", "NameError", 2, None),
        ("a_mle = 3\nfor _ in range(2):\n    a_mle += 1\n    oops()", "NameError", 4, 0),
        ("oops()\na_mle = 1.0366", "NameError", 1, 0),
        ("a_mle = 1.0366\nplot(", "SyntaxError", 2, 0),
        ("b = oops(); a_mle = 1.0366", "NameError", 1, 0),
    ],
)
def test_an_error_is_blamed_only_for_what_it_interrupted(code, error, line, blamed):
    errors = (CellError(0, error, "", ((0, line),)),)
    one = graded({"a_mle": 3}, cells=[Cell("code", code)], status="error", errors=errors)
    assert one.judgements["a_mle"].cell == blamed


def test_draws_that_are_merely_off_point_to_the_wrong_function_and_not_to_each_other():
    variables = {
        "log_prior_gaussian": lambda a: -a,
        "chain_gaussian": posterior_draws() + 1,
        "abc_samples": abc_draws(lambda sets: sets.mean(axis=1), 0.1) + 1,
        "abc_summary": "mean",
        "abc_tolerance": 0.1,
    }
    questions = graded(variables).record.questions
    assert questions["chain_gaussian"].mistake == questions["abc_samples"].mistake == "shifted"
    assert questions["chain_gaussian"].caused_by == "log_prior_gaussian"
    assert questions["abc_samples"].caused_by is None


@pytest.mark.parametrize(
    ("prose", "variables", "status", "score"),
    [
        ("<!-- answer: comment -->\n\nThey agree.", {}, "manual", None),
        ("<!-- answer: comment -->\n\n*Write your answer here.*", {}, "missing", 0),
        ("", {"comment": "They agree."}, "manual", None),
        ("", {"comment": "..."}, "missing", 0),
    ],
)
def test_a_written_answer_awaits_its_mark_only_if_there_is_one(prose, variables, status, score):
    question = scored("comment", variables, cells=[Cell("markdown", prose)])
    assert (question.status, question.score) == (status, score)


@pytest.mark.parametrize("reveal", ["verdict", "hints", "reference"])
def test_a_revealed_judgement_holds_neither_evidence_nor_flags(reveal):
    judgement = graded({"chain_uniform": posterior_draws()}).judgements["chain_uniform"]
    shown = judgement.revealed(reveal, None, "en")
    assert judgement.evidence and judgement.flags
    assert (shown.evidence, shown.flags) == (None, ())
    assert (shown.reference is not None) == (reveal == "reference")
