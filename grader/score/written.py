"""Collecting a written answer for the instructor to mark."""

from grader.answers.values import Items, Text, Value
from grader.assignment.notebooks import WRITE_HERE
from grader.i18n import locales, say
from grader.notebook.cells import Notebook
from grader.notebook.markers import written_answers
from grader.score.judgement import Judgement, WrittenEvidence


def collect_written(name: str, value: Value | None, notebook: Notebook) -> Judgement:
    """From the starter's answer cell, from a variable, or from both."""
    cells = map(_without_prompt, written_answers(notebook, name))
    texts = [text.strip() for text in (*cells, _text(value)) if text.strip(" .…\n")]
    if not texts:
        finding = say(
            "We found no written answer. Write it in the answer cell, or as text in `{name}`.",
            name=name,
        )
        return Judgement("missing", (finding,))
    return Judgement(
        "manual",
        (say("Your instructor marks this answer."),),
        evidence=WrittenEvidence("\n\n".join(dict.fromkeys(texts))),
    )


def _without_prompt(text: str) -> str:
    for locale in locales():
        text = text.replace(WRITE_HERE.text(locale), "")
    return text


def _text(value: Value | None) -> str:
    if isinstance(value, Items):
        return "\n".join(map(_text, value.items))
    return value.text if isinstance(value, Text) else ""
