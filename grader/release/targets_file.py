"""A targets file: all that checking needs of an assignment, as plain numbers and nothing else."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from grader.arrays import NamedArrays
from grader.assignment.assignment import Assignment
from grader.assignment.data import Data
from grader.assignment.definition import Definition
from grader.assignment.sheet import Section, Sheet
from grader.questions.kinds import KINDS
from grader.questions.mistakes import reported_as
from grader.questions.question import PUBLIC, AutomaticQuestion, Key, Premises, Question, Stored
from grader.questions.written import WithheldQuestion
from grader.release.archive import Archive, pack
from grader.verdict import TargetTable

E = TypeVar("E")
_NOT_STATED = "stored"
"""Stands in for each source that a question must have, and that students are not told."""


def dump_targets(assignment: Assignment) -> bytes:
    key = assignment.key
    visible = {name: question for name, question in key.automatic.items() if not question.hidden}
    mistakes = {
        id: revealing
        for id, names in assignment.definition.revealing.items()
        if (revealing := [name for name in names if name in visible])
    }
    groups: dict[str, NamedArrays] = {
        f"files/{number}": {"bytes": np.frombuffer(content, np.uint8)}
        for number, content in enumerate(assignment.files.values())
    }
    # Several questions and mistakes may share a target, and a joint one is large.
    targets: dict[TargetTable, str] = {}
    target_of: dict[str, str] = {}
    for name, question in visible.items():
        for mistake in key.entries(question):
            for part, content in question.dump(key, mistake).items():
                place = _place(name, mistake, part)
                if isinstance(content, TargetTable):
                    target_of[place] = targets.setdefault(content, f"targets/{len(targets)}")
                else:
                    groups[place] = content
    groups |= {place: target.to_arrays() for target, place in targets.items()}
    document = {
        "name": assignment.name,
        "questions": {name: _public(question) for name, question in key.questions.items()},
        "mistakes": mistakes,
        "rubric": assignment.definition.rubric.model_dump(),
        "sheets": {locale: _prose(sheet, mistakes) for locale, sheet in assignment.sheets.items()},
        "files": list(assignment.files),
        "targets": target_of,
    }
    return pack(document, groups)


def load_targets(path: Path) -> Assignment:
    """Return the assignment as students have it, with no code to run."""
    archive = Archive(path)
    document, source = archive.document, path.resolve()
    with archive.blamed():
        definition = _definition(document)
        sheets = {locale: _sheet(**sheet) for locale, sheet in document["sheets"].items()}
        files = {
            name: archive.group(f"files/{number}")["bytes"].tobytes()
            for number, name in enumerate(document["files"])
        }
        key = StoredKey(definition, archive)
        return Assignment(
            document["name"], source, definition, sheets, {}, Data(source, files), key
        )


class StoredKey(Key):
    def __init__(self, definition: Definition, archive: Archive) -> None:
        super().__init__(definition.questions, definition.revealing)
        self.target_of: dict[str, str] = archive.document["targets"]
        self.arrays = cache(archive.group)
        self.target = cache(lambda group: TargetTable.from_arrays(archive.group(group)))

    def _build(self, question: AutomaticQuestion[E], mistake: str | None, premises: Premises) -> E:
        return question.load(_InFile(self, mistake, premises, question.name))


@dataclass(frozen=True, eq=False)
class _InFile(Stored):
    key: StoredKey
    name: str

    def arrays(self, part: str = "") -> NamedArrays:
        return self.key.arrays(_place(self.name, self.mistake, part))

    def target(self, part: str = "") -> TargetTable:
        return self.key.target(self.key.target_of[_place(self.name, self.mistake, part)])

    def is_target(self, part: str = "") -> bool:
        return _place(self.name, self.mistake, part) in self.key.target_of


def _place(name: str, mistake: str | None, part: str) -> str:
    """Return where the file keeps a part of a right answer, or of what a mistake leads to."""
    answer = f"mistakes/{mistake}/{name}" if mistake else f"answers/{name}"
    return f"{answer}/{part}" if part else answer


def _public(question: Question) -> dict[str, Any]:
    if question.hidden and question.automatic:
        return {"kind": "withheld", "points": question.points}
    fields = type(question).model_fields
    public = {name for name, field in fields.items() if PUBLIC in field.metadata}
    return question.model_dump(include=public, mode="json")


def _question(public: dict[str, Any]) -> Question:
    if public["kind"] == "withheld":
        return WithheldQuestion(points=public["points"], hidden=True)
    kind = KINDS[public["kind"]]
    unstated = (
        name
        for name, field in kind.model_fields.items()
        if field.is_required() and PUBLIC not in field.metadata
    )
    return kind.model_validate(dict.fromkeys(unstated, _NOT_STATED) | public)


def _definition(document: dict[str, Any]) -> Definition:
    return Definition.model_validate(
        {
            "questions": {name: _question(q) for name, q in document["questions"].items()},
            "mistakes": {
                id: {"leads_to": dict.fromkeys(names, _NOT_STATED)}
                for id, names in document["mistakes"].items()
            },
            "rubric": document["rubric"],
        }
    )


def _prose(sheet: Sheet, mistakes: dict[str, list[str]]) -> dict[str, Any]:
    def without_solutions(sections: dict[str, Section]) -> dict[str, list[str]]:
        return {name: [section.title, section.text] for name, section in sections.items()}

    named = {*mistakes, *map(reported_as, mistakes)}
    return {
        "title": sheet.title,
        "story": sheet.story,
        "questions": without_solutions(sheet.questions),
        "mistakes": without_solutions({id: s for id, s in sheet.mistakes.items() if id in named}),
    }


def _sheet(
    title: str, story: str, questions: dict[str, list[str]], mistakes: dict[str, list[str]]
) -> Sheet:
    def sections(stored: dict[str, list[str]]) -> dict[str, Section]:
        return {name: Section(*parts) for name, parts in stored.items()}

    return Sheet(title, story, sections(questions), sections(mistakes))
