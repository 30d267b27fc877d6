"""The pages of a review, and what their forms change."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import urlencode

from grader.errors import GraderError
from grader.grading.classroom import Classroom
from grader.grading.marks import Mark
from grader.grading.names import EVERYONE
from grader.i18n import say
from grader.records import SubmissionRecord
from grader.report.feedback import revealed
from grader.report.listing import is_figure, output_html
from grader.report.templating import Templates

Form: TypeAlias = Mapping[str, str]


class NotFound(Exception):
    pass


class ReviewPages:
    def __init__(self, classroom: Classroom) -> None:
        self._class = classroom
        self._templates = Templates(classroom.locale)

    def show(self, page: str, query: Form) -> str:
        self._class.catch_up()
        out = self._class.out
        if page == "":
            return self._render("home", waiting=self._waiting())
        if page == "mark":
            return self._marking_page(*self._place(query))
        if page == "names":
            return self._names_page()
        files = {
            "index.html": out.index,
            **{f"feedback/{id}.html": out.page(id) for id in self._records},
        }
        if page not in files:
            raise NotFound
        return files[page].read_text(encoding="utf-8")

    def save(self, page: str, form: Form) -> str:
        """Store what a form says, and return the address to go to next."""
        if page == "mark":
            return self._save_mark(*self._place(form), form)
        if page == "names":
            return self._save_names(form)
        raise NotFound

    def problem(self, error: Exception) -> str:
        return self._render("problem", problem=str(error))

    @property
    def _records(self) -> dict[str, SubmissionRecord]:
        return self._class.records

    def _render(self, view: str, **values: object) -> str:
        assignment = self._class.assignment
        return self._templates.render(
            f"review/{view}.html", sheet=assignment.sheet(self._class.locale), link=_link, **values
        )

    def _waiting(self) -> dict[str, list[str]]:
        """Return, for each question, the students whose answer needs a person."""
        return {
            name: [
                id
                for id, record in self._records.items()
                if (question := record.questions.get(name))
                and (question.score is None or question.mark_outdated)
            ]
            for name in self._class.assignment.questions
        }

    def _place(self, form: Form) -> tuple[str, list[str], int]:
        """Return the question, the students who have it, and which of them is meant."""
        name = form.get("question", "")
        ids = [id for id, record in self._records.items() if name in record.questions]
        if not ids or (id := form.get("id") or (self._waiting()[name] or ids)[0]) not in ids:
            raise NotFound
        return name, ids, ids.index(id)

    def _marking_page(self, name: str, ids: list[str], place: int) -> str:
        graded, locale = self._class.graded(ids[place]), self._class.locale
        judgement = graded.judgements[name]
        outputs = graded.run.outputs if graded.run else ()
        return self._render(
            "mark",
            name=name,
            record=graded.record,
            question=graded.record.questions[name],
            judgement=judgement,
            remarks=revealed(judgement, self._class.assignment, locale, "reference"),
            plots=judgement.plots("reference"),
            figures=[output_html(output, locale) for output in outputs if is_figure(output)],
            ids=ids,
            place=place,
            waiting=self._waiting()[name],
        )

    def _save_mark(self, name: str, ids: list[str], place: int, form: Form) -> str:
        record = self._records[ids[place]]
        most = record.questions[name].max_score
        marks, _ = self._class.mark_files.read()
        marks.rows[record.id, name] = replace(
            marks.rows.get((record.id, name), Mark()),
            score=self._score(form.get("score", ""), most),
            out_of=most,
            comment=form.get("comment", "").replace("\r\n", "\n").strip(),
            version=record.fingerprint,
        )
        self._class.mark_files.write_marks(marks)
        self._class.update()
        return _link(name, ids[place + 1]) if place + 1 < len(ids) else "./"

    def _score(self, text: str, most: float) -> float | None:
        if not text.strip():
            return None
        try:
            score = float(text.replace(",", "."))
        except ValueError:
            score = math.nan
        if not 0 <= score <= most:
            problem = say("The score must be a number from 0 to {most:g}.", most=most)
            raise GraderError(problem.text(self._class.locale))
        return score

    def _names_page(self) -> str:
        names, records = self._class.names, self._records
        groups = []
        for answer, question in names.owners.items():
            fitting = {
                id: record.questions[question].candidates if answer == question else ()
                for id, record in records.items()
                if answer in self._class.unanswered(id) or (id, answer) in names.confirmed
            }
            common = Counter(variable for found in fitting.values() for variable in found)
            if fitting or (EVERYONE, answer) in names.confirmed:
                shared = [variable for variable, count in common.most_common(8) if count > 1]
                groups.append((answer, {EVERYONE: tuple(shared), **fitting}))
        return self._render("names", groups=groups, names=names, EVERYONE=EVERYONE)

    def _save_names(self, form: Form) -> str:
        _, names = self._class.mark_files.read()
        for field, use in form.items():
            answer, _, id = field.partition(":")
            if answer not in names.owners or (id != EVERYONE and id not in self._records):
                raise NotFound
            names.confirmed[id, answer] = use.strip()
        names.write(self._class.out.names)
        self._class.update()
        return "names"


def _link(question: str, id: str = "") -> str:
    return "mark?" + urlencode({"question": question, "id": id})
