"""One live check, from the names that were asked for to what is shown."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import settled
from grader.i18n import DEFAULT_LOCALE, Message, locales, say
from grader.live import showing
from grader.live.capture import Connect, capture
from grader.questions.judgement import Judgement
from grader.questions.judging import judge, wanted
from grader.questions.question import NO_CELLS, Key
from grader.questions.written import MARKED_BY_HAND
from grader.release.lookup import opened, source_named, targets_in


class Checker:
    def __init__(self, assignment: str | None, locale: str, folder: Path) -> None:
        self._name = assignment
        self._locale = locale if locale in locales() else DEFAULT_LOCALE
        self._folder = folder

    def check(self, names: Sequence[object], connect: Connect) -> showing.Shown:
        """Return what to show. A student's slip is shown and not raised, so "Run all" goes on."""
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
        key = self._assignment.key
        job = Job(NO_CELLS, wanted(key, 0, _with_groundwork(names, key)), seed=0)
        run = capture(job, connect)
        # Another question's answer is no misspelling of this one.
        others = tuple(v for v in run.variables if v.name not in key.questions)
        asking = judge(key, job, replace(run, variables=others))
        judged = settled(asking, lambda follow_up: capture(follow_up, connect))
        unseen = Judgement("manual", (MARKED_BY_HAND,))  # A session cannot see its own Markdown.
        return {name: unseen if key.questions[name].in_prose else judged[name] for name in names}


def _with_groundwork(names: list[str], key: Key) -> list[str]:
    """Return these questions in order, with the earlier ones on which their judgements rest."""
    needed = set(names)
    for name, question in reversed(list(key.questions.items())):
        if name in needed:
            needed.update(question.depends_on, question.computed_from, question.declarations)
    return [name for name in key.questions if name in needed]
