"""One live check, from the names that were asked for to what is shown."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.key import Withheld
from grader.assignment.questions import SummaryQuestion, WrittenQuestion
from grader.errors import GraderError
from grader.execute.job import Job
from grader.i18n import DEFAULT_LOCALE, Message, locales, say
from grader.live import showing
from grader.live.capture import Connect, capture
from grader.notebook.cells import Notebook
from grader.release.finding import opened, source_named, targets_in
from grader.score.judge import judge, wanted
from grader.score.judgement import Judgement

_NO_CELLS = Notebook("python", ())
"""A session knows its variables, but not the cells that made them."""


class Checker:
    def __init__(self, assignment: str | None, locale: str, folder: Path) -> None:
        self._name = assignment
        self._locale = locale if locale in locales() else DEFAULT_LOCALE
        self._folder = folder

    def check(self, names: Sequence[object], connect: Connect) -> showing.Shown:
        """What a student can put right is shown and not raised, so that "Run all" goes on."""
        try:
            if problem := self._misnamed(names):
                return showing.line(problem.text(self._locale))
            asked = [str(name) for name in names or self._assignment.questions]
            judgements = self._judge(asked, connect)
            return showing.judgements(judgements, self._assignment, self._locale, total=not names)
        except GraderError as error:
            return showing.line(str(error))

    @cached_property
    def _assignment(self) -> Assignment:
        candidates = [self._name] if self._name else list(targets_in(self._folder))
        if len(candidates) != 1:
            advice = say(
                "Run the notebook's set-up first, or name the assignment: `{call}`.",
                call='grader.use("exponential")',
            )
            raise GraderError(advice.text(self._locale))
        return opened(source_named(candidates[0], self._folder))

    def _misnamed(self, names: Sequence[object]) -> Message | None:
        known = list(self._assignment.questions)
        for name in names:
            if not isinstance(name, str):
                call = f'grader.check("{known[0]}")'
                return say("Give the answer's name in quotes, as in `{call}`.", call=call)
            if name not in known:
                return say(
                    "No question is called `{name}`. The answers are: {names}.",
                    name=name,
                    names=", ".join(get_close_matches(name, known, len(known), cutoff=0)),
                )
        return None

    def _judge(self, names: list[str], connect: Connect) -> dict[str, Judgement]:
        part = _part_for(names, self._assignment)
        run = capture(Job(_NO_CELLS, wanted(part, seed=0), seed=0), connect)
        # Another question's answer is no misspelling of this one.
        others = (v for v in run.variables if v.name not in self._assignment.questions)
        judged = judge(part, _NO_CELLS, replace(run, variables=tuple(others)), seed=0)
        unseen = Judgement("manual", (say("Your instructor marks this answer."),))
        return {name: unseen if _is_prose(name, part) else judged[name] for name in names}


def _part_for(names: list[str], assignment: Assignment) -> Assignment:
    """These questions, and the earlier ones on which their judgements rest."""
    needed = set(names)
    for name, question in reversed(assignment.questions.items()):
        if name in needed:
            needed.update(question.depends_on)
            needed.update(question.of if isinstance(question, SummaryQuestion) else ())
    questions = {name: q for name, q in assignment.questions.items() if name in needed}
    definition = assignment.definition.model_copy(update={"questions": questions})
    return replace(assignment, definition=definition)


def _is_prose(name: str, assignment: Assignment) -> bool:
    question = assignment.questions[name]
    return isinstance(question, WrittenQuestion) and not isinstance(question, Withheld)
