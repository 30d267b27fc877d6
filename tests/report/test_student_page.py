import html
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from grader.answers.values import Array, Text
from grader.execute.run import CellError, Output
from grader.i18n import say
from grader.report.feedback import feedback
from grader.report.pages import Pages
from tests.questions.answers import expected, target
from tests.report.samples import (
    chain,
    code,
    exponential,
    graded,
    unreadable,
    with_question,
    with_record,
)

PAGES = {level: Pages(exponential(), "en", level) for level in ("verdict", "hints", "reference")}


def page(one, reveal="hints"):
    return PAGES[reveal].student(one)


def words(markup):
    text = re.sub(r"<style>.*?</style>|</?(code|b)>", "", markup, flags=re.DOTALL)
    text = re.sub(r"<[^>]*>", " ", text)
    return " ".join(html.unescape(text).split())


def opening(one):
    return words(re.search(r'<section class="opening.*?</section>', page(one), re.DOTALL)[0])


def unfolded(one):
    return re.findall(r'id="q-(\w+)" open', page(one))


def test_a_right_notebook_is_told_so_and_that_marking_is_pending():
    right = graded(change={"comment": Text("The prior moves $a$ a little.")})
    assert "Every automatic check passed" in opening(right)
    assert "18 / 20" in words(page(right))
    assert "Points that await marking: 2." in words(page(right))
    assert unfolded(right) == []


def test_a_wrong_likelihood_is_one_mistake():
    wrong = graded(mistake="rate-as-scale", change={"comment": Text("Little.")})
    assert "The rate was used as a scale" in opening(wrong)
    assert "chain_uniform" in opening(wrong)
    assert unfolded(wrong) == ["log_likelihood"]
    assert words(page(wrong)).count("Your answer treats") == 1


def test_of_unrelated_mistakes_the_costliest_comes_first():
    wrong = graded(mistake="summaries-for-parameters", change={"a_mle": Array(np.array(99.0))})
    assert feedback(wrong, exponential(), "en", "hints").opening.question == "abc_samples"


def test_an_error_leads_with_the_students_own_line_and_the_answers_it_cost():
    notebook = code("x = 1", "def f():\n    return 1 / 0", "y = 2\na_mle = f()")
    error = CellError(2, "ZeroDivisionError", "division by zero", ((2, 2), (1, 2)))
    broken = graded(notebook=notebook, change={"a_mle": None}, run={"errors": (error,)})
    assert "Cell 3 raised an error ZeroDivisionError: division by zero" in opening(broken)
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page(broken)) == [
        "a_mle = f()",
        "    return 1 / 0",
    ]
    assert opening(broken).endswith("a_mle")
    assert "a_mle" not in unfolded(broken)


def test_a_named_mistake_is_not_folded_away_under_an_error_in_its_cell():
    notebook = code("x = 1", "abc_samples = means[close]\nplt.hist(abc_samples)")
    run = {"errors": (CellError(1, "NameError", "plt", ((1, 2),)),)}
    wrong = graded(notebook=notebook, mistake="summaries-for-parameters", run=run)
    assert "abc_samples" in unfolded(wrong)


def test_an_error_that_cost_nothing_is_shown_but_does_not_lead():
    error = CellError(0, "NameError", "name 'plt' is not defined", ((0, 1), (7, 3), (0, 99)))
    one = graded(
        notebook=code("plt.show()"), change={"comment": Text("A")}, run={"errors": (error,)}
    )
    assert "Every automatic check passed" in opening(one)
    assert "Cell 1, line 1 plt.show()" in words(page(one))


@pytest.mark.parametrize("status", ["timeout", "memory", "crashed"])
def test_a_run_that_was_cut_short_says_why_and_where(status):
    run = {"status": status, "problem": say("It was too much."), "problem_cell": 0}
    stopped = graded(
        notebook=code("while True: pass", "a_mle = 1"), change={"a_mle": None}, run=run
    )
    assert "cell 1 It was too much. The start of cell 1 while True: pass" in opening(stopped)


def test_a_problem_without_a_cell_is_not_hidden_by_an_error():
    run = {"status": "crashed", "problem": say("It died."), "errors": (CellError(0, "E", "e"),)}
    assert "It died." in words(page(graded(run=run)))


def test_an_unreadable_file_gets_its_reason_and_no_list_of_missing_answers():
    one = unreadable("sample-01", say("The file is empty."))
    assert "The file is empty." in opening(one)
    assert 'id="q-' not in page(one)


def test_our_own_failure_is_not_shown_as_a_zero():
    one = graded(run={"status": "not_graded", "problem": say("There is no R kernel.")})
    assert "this is not a zero" in opening(one)
    assert "There is no R kernel." in opening(one)
    assert "– / 20" in words(page(one))


def test_the_instructors_marks_comments_and_late_penalty_are_shown():
    one = graded(change={"a_mle": Array(np.array(99.0)), "comment": Text("Little.")})
    one = with_question(one, "a_mle", score=1.0, marked=True, comment="Only a typo.")
    one = with_question(one, "comment", score=0.0, marked=True, mark_outdated=True)
    text = words(page(with_record(one, late_penalty=1.5)))
    assert "From your instructor Only a typo." in text
    assert "handing in late: 1.5." in text
    assert "earlier version" in text
    assert "await marking" not in text
    assert "a_mle" not in opening(one)
    assert "Your instructor took points off" in opening(one)


def test_flags_never_reach_the_student():
    one = graded()
    flagged = replace(one.judgements["chain_uniform"], flags=(say("For your eyes only."),))
    one = replace(one, judgements=one.judgements | {"chain_uniform": flagged})
    one = with_question(one, "chain_uniform", flags=("For your eyes only.",))
    assert "your eyes" not in page(one, "reference")


def test_the_verdict_level_shows_no_mistake_hint_or_reference():
    wrong = graded(mistake="rate-as-scale")
    title = exponential().advice("rate-as-scale", "en").title
    for sign in (title, "Your answer treats", '<path class="reference"', '<path class="guide"'):
        assert sign in page(wrong, "hints")
        assert sign not in page(wrong, "verdict")
    assert '<path class="trace"' in page(wrong, "verdict")


def test_reference_values_are_printed_only_when_revealed():
    wrong = graded(mistake="normaliser-counted-once", change={"a_mle": Array(np.array(99.0))})
    margin = target(exponential(), "chain_uniform").margins[0]

    def printed(value, reveal):
        numbers = re.findall(r"\d+\.\d\d+", page(wrong, reveal).partition("</style>")[2])
        return any(abs(float(number) - value) < 0.006 for number in numbers)

    for value in (*expected(exponential(), "a_mle")[0], *margin.ppf([0.025, 0.5, 0.975])):
        assert printed(value, "reference")
        assert not printed(value, "hints")


def test_mathematics_is_typeset():
    assert "<mi>ε</mi>" in page(graded())


def test_a_million_draws_and_a_flood_of_text_give_a_small_page():
    draws = chain(target(exponential(), "chain_uniform"), 1_000_000, 0)
    figure = Output(299, "image/png", "AAAA")
    one = graded(
        notebook=code(*["'<&>' " * 5000] * 300),
        change={"chain_uniform": Array(draws), "comment": Text('"' * 1_000_000)},
        run={
            "outputs": (*(Output(n, "text/plain", "<" * 9000) for n in range(300)), figure),
            "errors": tuple(CellError(n, "E", "<" * 9000, ((n, 1),)) for n in range(300)),
        },
    )
    assert len(page(one).encode()) < 500_000
    assert "data:image/png;base64,AAAA" in page(one)
    assert "too long to show in full" in page(one)


def test_pages_need_no_heavy_library():
    script = (
        "import sys, grader.report.pages, grader.report.inline, grader.report.terminal;"
        "print({'matplotlib', 'pandas', 'scipy.stats'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
