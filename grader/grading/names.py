"""`names.csv`: the variables that hold the answers of students who did not use the starter."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from grader.answers.values import Array, Text, Value
from grader.assignment.assignment import Assignment
from grader.execute.job import Job
from grader.execute.run import Answer, Run
from grader.files import write_whole
from grader.i18n import Message, say
from grader.questions.judgement import Judgement
from grader.spreadsheets import read_table, write_csv
from grader.text import known_spelling

EVERYONE = "*"


@dataclass(frozen=True)
class Renaming:
    """What stands in for some answers of one submission, in each of its runs."""

    owners: Mapping[str, str]
    variables: dict[str, str] = field(default_factory=dict)
    """By answer, another variable of the notebook. It takes a follow-up run to bring these out."""
    literals: dict[str, tuple[str, Value]] = field(default_factory=dict)
    """By answer, what the instructor wrote, and its value."""

    def widened(self, job: Job) -> Job:
        """Return the job that also asks for the variables that stand in for what it wants."""
        more = {use: job.wanted[a] for a, use in self.variables.items() if a in job.wanted}
        return replace(job, wanted=job.wanted | more) if more else job

    def applied(self, run: Run) -> Run:
        """Return the run with each stand-in under its answer's name."""
        found = {answer: Answer(value, 0) for answer, (_, value) in self.literals.items()}
        found |= {a: run.answers[use] for a, use in self.variables.items() if use in run.answers}
        return replace(run, answers=run.answers | found)

    def noted(self, judgements: Mapping[str, Judgement], run: Run) -> dict[str, Judgement]:
        """Return the judgements, each saying which names were confirmed for it."""
        uses = {answer: use for answer, (use, _) in self.literals.items()}
        uses |= {answer: use for answer, use in self.variables.items() if use in run.answers}
        notes: dict[str, list[Message]] = {name: [] for name in judgements}
        for answer, use in uses.items():
            notes[self.owners[answer]].append(
                say("Your instructor confirmed `{use}` for `{name}`.", use=use, name=answer)
            )
        return {
            name: replace(judgement, reading=(*notes[name], *judgement.reading))
            for name, judgement in judgements.items()
        }


@dataclass(frozen=True)
class ConfirmedNames:
    confirmed: dict[tuple[str, str], str] = field(default_factory=dict)
    """By (id or `*`, answer): a variable or, for a declaration, its value itself."""
    declarations: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The questions' declarations, each with the words to which it may be set."""
    owners: dict[str, str] = field(default_factory=dict)
    """The question that each answer or declaration belongs to."""

    def renaming(self, id: str, job: Job, run: Run) -> Renaming:
        """Return what the file says of one submission, given its first run.

        A row for everyone yields to an answer that the student did give.
        """
        shared = {a: self.confirmed.get((EVERYONE, a)) for a in job.wanted if run.is_unset(a)}
        present = {variable.name for variable in run.variables}
        renaming = Renaming(self.owners)
        for answer in job.wanted:
            if use := self.confirmed.get((id, answer), shared.get(answer)):
                if (value := self._literal(answer, use)) is not None:
                    renaming.literals[answer] = use, value
                elif use in present:
                    renaming.variables[answer] = use
        return renaming

    def _literal(self, answer: str, use: str) -> Value | None:
        """Return the value of a declaration that `use` spells out; None if it names a variable."""
        if answer not in self.declarations:
            return None
        if (word := use.strip("\"'").lower()) in self.declarations[answer]:
            return Text(word)
        try:
            return Array(np.array(float(use.replace(",", "."))))
        except ValueError:
            return None

    def write(self, path: Path) -> None:
        rows = [(id, answer, use) for (id, answer), use in self.confirmed.items() if use]
        write_whole(path, write_csv([("id", "answer", "use"), *rows]))


def read_names(path: Path, assignment: Assignment, ids: Collection[str]) -> ConfirmedNames:
    owners = owners_of(assignment)
    declarations = {
        declaration: question.words_for(declaration, assignment.key)
        for question in assignment.questions.values()
        for declaration in question.declarations
    }
    return ConfirmedNames(read_confirmed(path, owners, ids), declarations, owners)


def owners_of(assignment: Assignment) -> dict[str, str]:
    """Return the question that each answer and each declaration belongs to."""
    return {
        variable: name
        for name, question in assignment.questions.items()
        for variable in (name, *question.declarations)
    }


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
