"""`written`: an answer in words, which the instructor marks."""

from typing import Literal

from grader.answers.values import Items, Text, Value
from grader.execute.run import Variable
from grader.i18n import Message, locales, say
from grader.notebook.cells import Cell, Language
from grader.notebook.markers import answer_cell, written_answers
from grader.questions.judgement import Judgement
from grader.questions.question import Attempt, Key, Public, Question

WRITE_HERE = say("*Write your answer here.*")
MARKED_BY_HAND = say("Your instructor marks this answer.")
WITHHELD = say("Only your instructor can check this answer.")


class ManualQuestion(Question):
    """A question of which the key holds no answer."""

    automatic = False

    def describe(self, key: Key) -> str:
        return "marked by hand"

    def fits(self, variable: Variable, key: Key) -> bool:
        return variable.kind == "text"


class WrittenQuestion(ManualQuestion):
    kind: Public[Literal["written"]]

    in_prose = True

    def instruction(self) -> Message:
        return say("Answer in words, just below.")

    def placeholder(self, language: Language, locale: str) -> Cell:
        return answer_cell(self.name, WRITE_HERE.text(locale))

    def judge(self, attempt: Attempt) -> Judgement:
        """Return the text to mark: from the starter's answer cell, a variable, or both."""
        cells = map(_without_prompt, written_answers(attempt.job.notebook, self.name))
        variable = _text(attempt.run.value(self.name))
        texts = [text.strip() for text in (*cells, variable) if text.strip(" .…\n")]
        if not texts:
            finding = say(
                "We found no written answer. Write it in the answer cell, or as text in `{name}`.",
                name=self.name,
            )
            return Judgement("missing", (finding,))
        return Judgement("manual", (MARKED_BY_HAND,), written="\n\n".join(dict.fromkeys(texts)))


class WithheldQuestion(ManualQuestion):
    """What a hidden question of any kind is in a targets file. No author writes one."""

    kind: Public[Literal["withheld"]] = "withheld"

    def judge(self, attempt: Attempt) -> Judgement:
        return Judgement("manual", (WITHHELD,))


def _without_prompt(text: str) -> str:
    for locale in locales():
        text = text.replace(WRITE_HERE.text(locale), "")
    return text


def _text(value: Value) -> str:
    if isinstance(value, Items):
        return "\n".join(map(_text, value.items))
    return value.text if isinstance(value, Text) else ""
