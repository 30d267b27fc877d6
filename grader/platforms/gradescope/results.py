"""Gradescope's `results.json`. Its texts are declared plain, for the default is partly HTML."""

import json
from dataclasses import replace

from grader.grading.single import Checked
from grader.platforms.digest import Digest, Item, digest
from grader.report.reveal import Reveal
from grader.score.points import totalled

Fields = dict[str, object]


def graded_results(checked: Checked, reveal: Reveal) -> str:
    whole, shown = digest(checked, reveal), digest(_without_hidden(checked), reveal)
    record = checked.graded.record
    if not whole.items:
        return bare_results(whole)
    visible = {item.name: item for item in shown.items}
    tests = [
        _test(number, visible.get(item.name, item))
        | {"visibility": "visible" if item.name in visible else "after_published"}
        for number, item in enumerate(whole.items, 1)
    ]
    output = "\n\n".join([shown.text, *(mishap.text for mishap in shown.mishaps)])
    return _document(
        output,
        score=record.score,
        tests=tests,
        execution_time=round(whole.seconds),
        extra_data={"status": record.status},
    )


def bare_results(told: Digest) -> str:
    """An unreadable notebook earns nothing. Our own failure gives no score at all."""
    test: Fields = {"name": told.headline, "status": "failed", "output": told.text}
    score = {"score": 0.0} if told.outcome == "unreadable" else {}
    return _document(told.text, **score, tests=[test], extra_data={"status": told.outcome})


def _test(number: int, item: Item) -> Fields:
    test: Fields = {
        "number": str(number),
        "name": f"{item.title.replace('`', '')} ({item.name})",
        "output": "\n\n".join([item.verdict, item.text]).strip(),
        "extra_data": {"question": item.name, "status": item.status},
    }
    if item.outcome == "written":  # Its points are a manual question of Gradescope's outline.
        return test
    return test | {"status": item.outcome, "score": item.score, "max_score": item.max_score}


def _without_hidden(checked: Checked) -> Checked:
    """So that neither the total nor the advice gives a hidden verdict away."""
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
