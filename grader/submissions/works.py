"""A file that may hold a student's work, read once however often it is asked about."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from grader.i18n import Message
from grader.notebook import code
from grader.notebook.cells import Notebook
from grader.notebook.limits import MAX_CODE_BYTES, Unreadable
from grader.notebook.reading import looks_like_a_notebook, read_notebook
from grader.submissions import names
from grader.submissions.tree import Entry, Tree

_MAY_HIDE_A_NOTEBOOK = ("", ".txt", ".json", ".bin", ".ipnyb", ".ipyn", ".ipybn")


@dataclass(frozen=True)
class Work:
    entry: Entry
    answer_names: Collection[str]
    notebook: Notebook | None = None
    problem: Message | None = None
    notes: tuple[Message, ...] = ()

    @cached_property
    def code(self) -> str:
        return code.code_of(self.notebook) if self.notebook else ""

    @cached_property
    def _assignments(self) -> dict[str, bool]:
        return code.answers_assigned(self.code, self.answer_names)

    @property
    def answers(self) -> set[str]:
        return {name for name, filled_in in self._assignments.items() if filled_in}

    @property
    def is_starter(self) -> bool:
        return not self.answers and bool(self._assignments)

    @cached_property
    def computes_answers(self) -> bool:
        """Whether it works an answer out, and does not only define or use one in a function."""
        return any(code.answers_assigned(code.outside_functions(self.code), self.answers).values())

    @cached_property
    def files_named(self) -> set[str]:
        return code.files_named(self.code)

    @cached_property
    def files_run(self) -> set[str]:
        return code.files_run(self.code)


class Reader:
    """The files of one run of the grader, and what is looked for in them."""

    def __init__(self, tree: Tree, assignment: str, answer_names: Collection[str]) -> None:
        self.tree = tree
        self.assignment = assignment
        self._answer_names = frozenset(answer_names)
        self._works: dict[Entry, Work] = {}

    def is_notebook(self, entry: Entry) -> bool:
        extension = names.extension(entry.name)
        if entry.is_folder or extension not in _MAY_HIDE_A_NOTEBOOK:
            return not entry.is_folder and extension in names.NOTEBOOKS
        try:
            return looks_like_a_notebook(self.tree.read(entry, 200))
        except Unreadable:
            return False

    def is_script(self, entry: Entry) -> bool:
        return not entry.is_folder and names.extension(entry.name) in names.SCRIPTS

    def holds_code(self, entry: Entry) -> bool:
        return self.is_script(entry) or self.is_notebook(entry)

    def work(self, entry: Entry) -> Work:
        if entry not in self._works:
            try:
                notebook, notes = read_notebook(self.tree.read(entry), names.extension(entry.name))
                work = Work(entry, self._answer_names, notebook, notes=tuple(notes))
            except Unreadable as error:
                work = Work(entry, self._answer_names, problem=error.message)
            self._works[entry] = work
        return self._works[entry]

    def answers_in(self, script: Entry) -> set[str]:
        return self.work(script).answers if script.size <= MAX_CODE_BYTES else set()

    def everything(self, entry: Entry) -> list[Entry]:
        """Return what a folder or zip holds. Nothing, if it cannot be opened."""
        try:
            return self.tree.children(entry)
        except Unreadable:
            return []

    def contents(self, entry: Entry) -> list[Entry]:
        return [child for child in self.everything(entry) if not names.is_clutter(child.name)]
