"""Gradescope's `results.json`. Its texts are declared plain, for the default is partly HTML."""

import json
from dataclasses import replace

from grader.grading.points import totalled
from grader.grading.single import Checked
from grader.platforms.plain_feedback import PlainFeedback, plain_feedback
from grader.questions.reveal import Reveal
from grader.report.feedback import QuestionFeedback
from grader.report.plain import PlainWriter

JsonObject = dict[str, object]


def graded_results(checked: Checked, reveal: Reveal) -> str:
    whole, shown = plain_feedback(checked, reveal), plain_feedback(_without_hidden(checked), reveal)
    record = checked.graded.record
    if not whole.questions:
        return bare_results(whole)
    visible = {question.name: question for question in shown.questions}
    tests = [
        _test(number, visible.get(question.name, question), whole.writer)
        | {"visibility": "visible" if question.name in visible else "after_published"}
        for number, question in enumerate(whole.questions, 1)
    ]
    return _document(
        shown.with_incidents,
        score=record.score,
        tests=tests,
        execution_time=round(whole.seconds),
        extra_data={"status": record.status},
    )


def bare_results(told: PlainFeedback) -> str:
    """Return the results without verdicts: 0 if unreadable, and no score for our own failure."""
    test: JsonObject = {"name": told.headline, "status": "failed", "output": told.text}
    score = {"score": 0.0} if told.result == "unreadable" else {}
    return _document(told.text, **score, tests=[test], extra_data={"status": told.result})


def _test(number: int, question: QuestionFeedback, writer: PlainWriter) -> JsonObject:
    test: JsonObject = {
        "number": str(number),
        "name": f"{writer.title(question.section.title).replace('`', '')} ({question.name})",
        "output": f"{writer.verdict(question)}\n\n{writer.explanation(question)}".strip(),
        "extra_data": {"question": question.name, "status": question.status},
    }
    if not question.automatic:  # Its points are a manual question of Gradescope's outline.
        return test
    status = "failed" if question.is_failed else "passed"
    return test | {"status": status, "score": question.score, "max_score": question.max_score}


def _without_hidden(checked: Checked) -> Checked:
    """Return the check without hidden questions, which its total or advice would give away."""
    graded, questions = checked.graded, checked.assignment.questions
    records = {name: q for name, q in graded.record.questions.items() if not questions[name].hidden}
    most = sum(question.max_score for question in records.values())
    record = totalled(graded.record.model_copy(update={"questions": records, "max_score": most}))
    judgements = {name: graded.judgements[name] for name in records}
    return replace(checked, graded=replace(graded, record=record, judgements=judgements))


def _document(output: str, **fields: object) -> str:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    document = {"output": output, **formats, "stdout_visibility": "hidden", **fields}
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
