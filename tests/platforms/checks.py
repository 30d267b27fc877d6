"""Graded samples, and the documented shapes of the platforms' files."""

import re
from dataclasses import replace

from hypothesis import strategies as st

from grader.execute.run import CellError
from grader.grading.single import Checked
from grader.i18n import say
from tests.report.samples import code, exponential, graded, unreadable

ACTIVE = [
    *("<b>", "</a>", "<!--", "]]>", "&amp;", "`", "``", "```", "~~~", "|", "\\", "*", "_", "$"),
    *("[a](b)", "![a](b)", "# ", "- ", "1. ", "> ", "---", "===", "    ", " ", "\n", "\r", "\t"),
    *("@sample", "www.example.org", "https://example.org", "::error::", "##[error]", "%0A", ","),
    *("\x00", "\x1b[31m", "\x85", "\u2028", "\u202e", "\ud800", "\uffff", "é", "a"),
]
students_text = st.lists(st.sampled_from(ACTIVE) | st.text(max_size=3), max_size=10).map("".join)

CLASSROOM_50 = {
    "CLASSROOM": "bayes",
    "ASSIGNMENT": "week-3",
    "OWNER": "sample-01",
    "SUBMISSION_TAG": "submit/2027-03-05T14-32-05Z-a1b2c3d",
    "COMMIT_URL": "https://example.org/commit",
    "RELEASE_URL": "https://example.org/release",
}


def checked(**how):
    return Checked(graded(**how), exponential(), "en")


def checked_unreadable():
    return Checked(unreadable("sample-01", say("It is cut off.")), exponential(), "en")


def checked_not_graded():
    return checked(run={"status": "not_graded", "problem": say("There is no R kernel.")})


def with_failing_cell():
    run = {"status": "error", "errors": (CellError(0, "ValueError", "no", ((0, 1),)),)}
    return checked(
        notebook=code("a_mle = oops()"), run=run, change={"a_mle": None, "ci_uniform": None}
    )


def quoting(sample, text):
    """`with_failing_cell`, with `text` in each place that a student can write to."""
    one = sample.graded
    finding = say("{text} and `{text}`", text=text)
    judgement = replace(one.judgements["ci_uniform"], findings=(finding,))
    one = replace(
        one,
        record=one.record.model_copy(update={"notes": (text,)}),
        judgements=one.judgements | {"ci_uniform": judgement},
        notebook=code(f"a_mle = {text}"),
        run=replace(one.run, errors=(CellError(0, "ValueError", text, ((0, 1),)),)),
    )
    return replace(sample, graded=one)


def commands_in(log):
    """(name, properties, message) of each line on which GitHub's runner would act."""
    found, resume = [], None
    for line in re.split("[\r\n]", log):
        match = re.match(r"\s*::(\S*?)(?: (.*?))?::(.*)", line) or re.search(
            r"##\[(\w+)()\](.*)", line
        )
        if not match:
            continue
        name, pairs, message = match.groups("")
        if resume or name == "stop-commands":
            resume = None if name == resume else resume or message
        else:
            properties = dict(pair.split("=", 1) for pair in pairs.split(",") if pair)
            found.append(
                (name, {k: _unescaped(v) for k, v in properties.items()}, _unescaped(message))
            )
    assert resume is None
    return found


def _unescaped(text):
    return re.sub("%(25|0D|0A|3A|2C)", lambda code: chr(int(code[1], 16)), text)


def assert_classroom50_result(result):
    texts = {"schema", "classroom", "assignment", "assignment_type", "owner", "submission"}
    texts |= {"commit", "release", "review", "datetime"}
    assert set(result) == texts | {"score", "max-score", "tests"}
    assert all(isinstance(result[key], str) and result[key] for key in texts)
    assert (result["schema"], result["assignment"]) == ("classroom50/result/v1", "week-3")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result["datetime"])
    for part in (result, *result["tests"]):
        assert type(part["score"]) is type(part["max-score"]) is int
        assert 0 <= part["score"] <= part["max-score"]
    for key in ("score", "max-score"):
        assert result[key] == sum(test[key] for test in result["tests"])
    assert all(test["test-name"] and type(test["passed"]) is bool for test in result["tests"])


_NUMBER = (int, float)
_VISIBILITY = {"visible", "hidden", "after_due_date", "after_published"}
_SHARED = {"score": _NUMBER, "output": str, "visibility": _VISIBILITY, "extra_data": dict}
_TOP = _SHARED | {
    "execution_time": _NUMBER,
    "stdout_visibility": _VISIBILITY,
    "tests": list,
    **{key: {"text"} for key in ("output_format", "test_output_format", "test_name_format")},
}
_TEST = _SHARED | {"max_score": _NUMBER, "status": {"passed", "failed"}, "name": str, "number": str}


def assert_gradescope_results(results):
    for part, fields in [(results, _TOP), *((test, _TEST) for test in results["tests"])]:
        for key, value in part.items():
            allowed = fields[key]
            assert value in allowed if isinstance(allowed, set) else isinstance(value, allowed)
    assert results["output_format"] == "text"
    assert results.get("score", 0) == sum(test.get("score", 0) for test in results["tests"])
