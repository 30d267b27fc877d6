import json
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.answers.values import Array, Fields, Items, Oversized
from grader.errors import GraderError
from grader.execute.run import Answer, Run
from grader.i18n import say
from grader.notebook.writing import to_ipynb
from grader.platforms.classroom50.result import identity, result_json
from grader.platforms.github.commands import add_step_summary, annotations, command
from grader.platforms.gradescope.results import graded_results
from grader.platforms.gradescope.run import within_size
from grader.platforms.gradescope.settings import AutograderSettings
from grader.platforms.junit import junit_xml
from grader.platforms.markdown import markdown
from grader.platforms.plain_feedback import not_graded, plain_feedback
from grader.text import visible
from tests.platforms import checks
from tests.platforms.checks import checked, commands_in, students_text

failing = cache(checks.with_failing_cell)
wrong = cache(lambda: checked(mistake="variance-for-sd"))
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)


def suite_of(told):
    return ElementTree.fromstring(junit_xml(told).encode()).find("testsuite")


def test_junit_has_a_case_for_each_question_and_counts_them():
    suite = suite_of(plain_feedback(wrong(), "hints"))
    outcomes = {case.get("name"): [child.tag for child in case] for case in suite.iter("testcase")}
    assert list(outcomes) == list(wrong().assignment.questions)
    assert (outcomes["a_mle"], outcomes["comment"]) == ([], ["skipped"])
    assert outcomes["log_prior_gaussian"] == ["failure"]
    failures = list(outcomes.values()).count(["failure"])
    counts = [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == [len(outcomes), failures, 0, 1]


@pytest.mark.parametrize("sample", [checks.checked_not_graded, checks.checked_unreadable])
def test_a_notebook_without_verdicts_is_one_junit_error(sample):
    told = plain_feedback(sample(), "hints")
    suite = suite_of(told)
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["1", "0", "1"]
    assert sample().graded.record.message in suite.find("*/error").text
    assert told.exit_status == 2


def test_the_mistake_is_named_only_where_hints_are_revealed():
    assert "The mistake: " in markdown(plain_feedback(wrong(), "hints"))
    assert "The mistake: " not in markdown(plain_feedback(wrong(), "verdict"))


@settings(max_examples=150)
@given(students_text)
def test_students_text_stays_text_in_junit(text):
    suite = suite_of(plain_feedback(checks.quoting(failing(), text), "hints"))
    tags = {"testsuite", "testcase", "failure", "skipped", "system-out"}
    assert {element.tag for element in suite.iter()} == tags
    shown = suite.find("*[@name='ci_uniform']/failure").text
    assert shown.startswith(visible(f"{text} and `{text}`").replace("\uffff", "\ufffd"))


@settings(max_examples=150)
@given(students_text)
def test_students_text_adds_no_markup_to_the_summary(text):
    def structure(text):
        tokens = GFM.parse(markdown(plain_feedback(checks.quoting(failing(), text), "hints")))
        inline = [child for token in tokens for child in token.children or ()]
        assert {child.type for child in inline} <= {"text", "code_inline"}
        prose = [child.content.lower() for child in inline if child.type == "text"]
        assert not any(sign in piece for piece in prose for sign in ("@", "://", "www."))
        return [t.type for t in tokens if not t.type.startswith(("paragraph", "inline"))]

    assert structure(text) == structure("plain")


@settings(max_examples=300)
@given(students_text)
def test_markdown_loses_none_of_a_message(text):
    tokens = GFM.parse(markdown(not_graded("sample", text, "en")))[6:]
    shown = "".join(child.content for token in tokens for child in token.children or ())
    assert "".join(shown.replace("`", "").split()) == "".join(
        visible(text).replace("`", "").split()
    )


@given(students_text, students_text)
def test_an_annotation_is_one_command_that_reads_back_whole(title, message):
    line = command("error", message, title=title, line=3)
    assert commands_in(line) == [("error", {"title": title, "line": "3"}, message)]


def test_annotations_put_an_error_on_the_cause_and_warnings_on_what_follows(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    path = tmp_path / "week 3, a.ipynb"
    path.write_text(to_ipynb(wrong().graded.notebook), encoding="utf-8")
    found = commands_in(
        "\n".join(annotations(plain_feedback(wrong(), "hints"), wrong().graded, path))
    )
    (level, place, message), *rest, last = found
    assert (level, place["file"]) == ("error", path.name)
    assert place["title"] == "log_prior_gaussian: Failed"
    assert "The mistake: " in message
    assert {level for level, _, _ in rest} <= {"warning"}
    assert last[0] == "notice"


def test_the_step_summary_stays_under_githubs_limit(tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    summary.write_text("x" * (2**20 - 300))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    add_step_summary(plain_feedback(wrong(), "hints"))
    assert summary.stat().st_size <= 2**20
    assert "Score: " in summary.read_text(encoding="utf-8")


def classroom50(sample):
    text = result_json(plain_feedback(sample, "hints"), identity(checks.CLASSROOM_50))
    return text and json.loads(text)


def test_classroom50_gets_hundredths_of_the_automatic_points():
    sample = checked(size=250)
    result = classroom50(sample)
    checks.assert_classroom50_result(result)
    assert sample.graded.record.questions["chain_uniform"].status == "inconclusive"
    assert (result["score"], result["max-score"]) == (100 * sample.graded.record.score, 1800)
    assert "comment" not in [test["test-name"] for test in result["tests"]]


def test_classroom50_gets_a_zero_for_an_unreadable_notebook_and_nothing_for_our_failure():
    result = classroom50(checks.checked_unreadable())
    checks.assert_classroom50_result(result)
    assert (result["score"], result["max-score"]) == (0, 1800)
    assert classroom50(checks.checked_not_graded()) is None


def test_classroom50_names_the_variables_that_are_not_set():
    with pytest.raises(GraderError, match="SUBMISSION_TAG, OWNER"):
        identity(checks.CLASSROOM_50 | {"SUBMISSION_TAG": "", "OWNER": ""})


def gradescope(sample):
    results = json.loads(graded_results(sample, "hints").encode("ascii"))
    checks.assert_gradescope_results(results)
    return results


@given(students_text)
def test_students_text_reaches_gradescope_as_plain_text(text):
    results = gradescope(checks.quoting(failing(), text))
    assert visible(text) in results["output"]
    assert all(test["output"] == visible(test["output"]) for test in results["tests"])


def test_gradescope_gets_a_zero_for_an_unreadable_notebook_and_no_score_for_our_failure():
    assert gradescope(checks.checked_unreadable())["score"] == 0
    results = gradescope(checks.checked_not_graded())
    assert not any("score" in part for part in (results, *results["tests"]))
    assert "There is no R kernel." in results["output"]


def test_gradescope_shows_nothing_of_a_hidden_verdict_before_publication():
    def seen_by_the_student(sample):
        definition, name = sample.assignment.definition, "ci_gaussian"
        hidden = {name: definition.questions[name].model_copy(update={"hidden": True})}
        definition = definition.model_copy(update={"questions": definition.questions | hidden})
        assignment = replace(sample.assignment, definition=definition)
        results = gradescope(replace(sample, assignment=assignment))
        tests = [test for test in results["tests"] if test["visibility"] == "visible"]
        return results["score"], (results["output"], tests)

    full, right = seen_by_the_student(checked())
    less, missing = seen_by_the_student(checked(change={"ci_gaussian": None}))
    assert less < full
    assert right == missing


def test_on_gradescope_only_an_answer_too_large_to_judge_there_is_set_aside():
    half = Array(np.zeros(600))
    run = Run(
        "ok", {"small": Answer(half, 1), "large": Answer(Items((half, Fields({"a": half}))), 2)}
    )
    assert within_size(run, 1000).answers == run.answers | {
        "large": Answer(Oversized(1200, 1000), 2)
    }


def test_only_a_run_that_was_cut_short_takes_time_from_its_follow_up():
    fields = {"assignment": "", "language": "python", "locale": None, "reveal": "hints"}
    settings = AutograderSettings(**fields, seconds=600, memory=768 * 2**20)
    finished, raised = Run("ok", seconds=260), Run("error", seconds=260)
    stopped = Run("timeout", problem=say("Stopped."), seconds=400)
    earlier = [[], [finished], [raised], [stopped], [stopped, stopped]]
    assert [settings.limits_after(runs).seconds for runs in earlier] == [150, 150, 150, 50, 0.25]
