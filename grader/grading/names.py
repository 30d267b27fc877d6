"""`names.csv`: the variables that hold the answers of students who did not use the starter."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from grader.answers.values import Array, Text, Value
from grader.assignment.assignment import Assignment
from grader.assignment.questions import AbcQuestion
from grader.execute.job import Job
from grader.execute.run import Answer, Run
from grader.files import write_whole
from grader.i18n import Message, say
from grader.spreadsheets import read_table, write_csv
from grader.text import known_spelling

EVERYONE = "*"


@dataclass(frozen=True)
class ConfirmedNames:
    confirmed: dict[tuple[str, str], str] = field(default_factory=dict)
    """By (id or `*`, answer): a variable or, for an ABC setting, the setting itself."""
    settings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The ABC settings, each with the summaries that it may name (none for a tolerance)."""
    owners: dict[str, str] = field(default_factory=dict)
    """The question that each answer or setting belongs to."""

    def literal(self, answer: str, use: str) -> Value | None:
        """The ABC setting that `use` spells out, as against the name of a variable."""
        if answer not in self.settings:
            return None
        if (word := use.strip("\"'").lower()) in self.settings[answer]:
            return Text(word)
        try:
            return Array(np.array(float(use.replace(",", "."))))
        except ValueError:
            return None

    def write(self, path: Path) -> None:
        rows = [(id, answer, use) for (id, answer), use in self.confirmed.items() if use]
        write_whole(path, write_csv([("id", "answer", "use"), *rows]))


def read_names(path: Path, assignment: Assignment, ids: Collection[str]) -> ConfirmedNames:
    owners, settings = owners_of(assignment), dict[str, tuple[str, ...]]()
    for name, question in assignment.questions.items():
        if isinstance(question, AbcQuestion):
            summaries = tuple(assignment.key.abc_trials(name).summaries)
            settings |= {question.summary: summaries, question.tolerance: ()}
    return ConfirmedNames(read_confirmed(path, owners, ids), settings, owners)


def owners_of(assignment: Assignment) -> dict[str, str]:
    owners = {}
    for name, question in assignment.questions.items():
        owners[name] = name
        if isinstance(question, AbcQuestion):
            owners |= {question.summary: name, question.tolerance: name}
    return owners


def read_confirmed(
    path: Path, answers: Collection[str], ids: Collection[str]
) -> dict[tuple[str, str], str]:
    confirmed: dict[tuple[str, str], str] = {}
    if not path.exists():
        return confirmed
    table = read_table(path, expect=("answer",))
    wanted = table.required_columns("id", "answer", "use")
    for row in table.rows:
        id, answer, use = (row.cells[column] for column in wanted)
        entry = known_spelling(id, ids), known_spelling(answer, answers)
        if not use:
            continue
        if not id:
            raise table.error(row, "the id is empty.", f"Give a student's, or {EVERYONE} for all.")
        if entry[1] not in answers:
            raise table.error(row, f"{answer!r} is no answer.", f"Use: {', '.join(answers)}.")
        if confirmed.setdefault(entry, use) != use:
            raise table.error(row, f"{answer} of {id} is given twice.", "Keep one row.")
    return confirmed


def with_confirmed_names(
    names: ConfirmedNames, id: str, job: Job, run: Run, execute: Callable[[Job], Run]
) -> tuple[Run, dict[str, list[Message]]]:
    """The run with confirmed variables standing as answers, and a note for each question.

    The notebook runs again only if it has such a variable. A row for everyone yields to an
    answer that the student did give.
    """
    uses = _uses(names, id, job, run)
    literals = {answer: names.literal(answer, use) for answer, use in uses.items()}
    present = {variable.name for variable in run.variables}
    variables = {a: use for a, use in uses.items() if literals[a] is None and use in present}
    found = {answer: Answer(value, 0) for answer, value in literals.items() if value is not None}
    if variables:
        probes = {use: job.wanted[answer] for answer, use in variables.items()}
        run = execute(replace(job, wanted=job.wanted | probes))
        found |= {a: run.answers[use] for a, use in variables.items() if use in run.answers}
    notes: dict[str, list[Message]] = {}
    for answer in found:
        note = say("Your instructor confirmed `{use}` for `{name}`.", use=uses[answer], name=answer)
        notes.setdefault(names.owners[answer], []).append(note)
    return replace(run, answers=run.answers | found), notes


def _uses(names: ConfirmedNames, id: str, job: Job, run: Run) -> dict[str, str]:
    shared = {a: names.confirmed.get((EVERYONE, a)) for a in job.wanted if run.is_unset(a)}
    uses = {a: names.confirmed.get((id, a), shared.get(a)) for a in job.wanted}
    return {answer: use for answer, use in uses.items() if use}
