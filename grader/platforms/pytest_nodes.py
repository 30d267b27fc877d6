"""The tests that `grader.pytest_plugin` collects."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import pytest

from grader.errors import GraderError
from grader.execute.job import Limits
from grader.grading.single import check_notebook
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.markers import starter_mark_of
from grader.platforms.plain_feedback import PlainFeedback, not_graded, plain_feedback
from grader.release.lookup import assignment_for
from grader.report.feedback import QuestionFeedback
from grader.report.plain import PlainWriter
from grader.submissions import read_submission


class NotebookFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            notebook = read_submission(self.path).notebook
            if notebook and not starter_mark_of(notebook):
                return
            questions = (
                assignment_for(notebook, self.path, self._chosen).questions if notebook else {}
            )
        except GraderError:
            questions = {}
        if not questions:
            # One error when it runs: an error here would stop the project's other tests.
            yield QuestionTest.from_parent(self, name="notebook")
        for name, question in questions.items():
            test = QuestionTest.from_parent(self, name=name)
            if not question.automatic:
                test.add_marker(pytest.mark.skip(reason="the instructor marks this answer"))
            yield test

    @property
    def _chosen(self) -> str | None:
        chosen: str = self.config.getini("posterior_grader_assignment")
        folder = self.config.rootpath / chosen
        return (str(folder) if folder.exists() else chosen) if chosen else None

    @cached_property
    def told(self) -> PlainFeedback:
        """The feedback of the one run that all the notebook's tests share."""
        try:
            return plain_feedback(check_notebook(self.path, self._chosen, None, Limits()), "hints")
        except GraderError as error:
            return not_graded(self.path.stem, str(error), DEFAULT_LOCALE)


class QuestionTest(pytest.Item):
    _question: QuestionFeedback
    _writer: PlainWriter

    def setup(self) -> None:
        """Grade the notebook. What fails here is an error, and not a wrong answer."""
        assert isinstance(self.parent, NotebookFile)
        told = self.parent.told
        if not told.questions:
            _fail(told.text)
        self._writer = told.writer
        self._question = next(question for question in told.questions if question.name == self.name)
        self.user_properties += [
            ("score", self._question.score),
            ("max_score", self._question.max_score),
        ]

    def runtest(self) -> None:
        if self._question.is_failed:
            verdict = self._writer.verdict(self._question)
            _fail(f"{verdict}: {self._writer.explanation(self._question)}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _fail(text: str) -> NoReturn:
    # In CI the log is read for commands, which begin a line with `::` or stand anywhere as `##[`.
    quoted = text.replace("##[", "## [").replace("\n", "\n| ")
    pytest.fail(quoted, pytrace=False)
