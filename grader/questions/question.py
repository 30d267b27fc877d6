"""What a kind of question must provide, and what it is given to work with."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType
from typing import Annotated, Any, ClassVar, Generic, Self, TypeAlias, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Value
from grader.arrays import Floats, NamedArrays
from grader.execute.job import Job, Probe
from grader.execute.run import Answer, Run, Variable
from grader.i18n import Message, say
from grader.notebook.cells import Cell, Language, Notebook
from grader.questions.judgement import Judgement
from grader.questions.mistakes import GenericMistake
from grader.questions.sources import Origin, Source
from grader.verdict import TargetTable

E = TypeVar("E")
"""The form in which a kind holds its right answer."""
T = TypeVar("T")

PUBLIC, PRIVATE = "public", "private"
Public: TypeAlias = Annotated[T, PUBLIC]
"""A field that goes out in students' targets files. Every field is either this or `Private`."""
Private: TypeAlias = Annotated[T, PRIVATE]
Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
]
Share = Annotated[float, Field(ge=0, le=1)]

Complaint: TypeAlias = tuple[str, str]
"""A field of `assignment.toml`, and what to do about it."""
Parts: TypeAlias = dict[str, TargetTable | NamedArrays]
"""A right answer as plain numbers, by the name of each part. The main part has the empty name."""
Premises: TypeAlias = Mapping[str, Hashable]
"""The student's own answers on which a right answer rests, by their variables."""

NO_PREMISES: Premises = MappingProxyType({})
NO_CELLS = Notebook("python", ())
"""The notebook of answers whose code is not known, as in a live check."""
_KEPT_FOR_PREMISES = 64


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Question(TomlTable, ABC):
    """A kind of question. Its fields are those of its table in `assignment.toml`.

    A field's `examples` are shown to an author who gets it wrong.
    """

    points: Public[float] = Field(1.0, ge=0)
    depends_on: Public[Names] = ()
    hidden: Private[bool] = False
    """Students can check nothing of it: only the instructor has its key."""
    kind: Public[str]
    _name: str = PrivateAttr("")

    automatic: ClassVar[bool]
    """Whether we give the mark, or a person does."""
    in_prose: ClassVar[bool] = False
    """The answer may stand in the notebook's Markdown instead of in a variable."""
    own_mistakes: ClassVar[Mapping[str, GenericMistake]] = {}
    """The mistakes that only this kind names, by id."""

    @property
    def name(self) -> str:
        """The variable that the student fills."""
        return self._name

    def named(self, name: str) -> Self:
        copy = self.model_copy()
        copy._name = name
        return copy

    def complaints(self, earlier: Mapping[str, Question]) -> Iterator[Complaint]:
        """Yield what is wrong between this question's fields, or with the questions they name."""
        yield from ()

    @property
    def computed_from(self) -> tuple[str, ...]:
        """The earlier questions from any one of which the student works this answer out."""
        return ()

    @property
    def declarations(self) -> tuple[str, ...]:
        """The variables, besides the answer, in which the student states their own choices."""
        return ()

    def words_for(self, declaration: str, key: Key) -> tuple[str, ...]:
        """Return the words to which a student may set one of the `declarations`."""
        return ()

    @abstractmethod
    def describe(self, key: Key) -> str:
        """Return the right answer in one line, for `grader show`."""

    def reference(self, key: Key) -> Reference | None:
        """Return the distribution that the answer should follow, where it is a sample."""
        return None

    def instruction(self) -> Message:
        """Return the sentence that tells a student where to leave the answer."""
        return say("Leave your answer in `{name}`.", name=self.name)

    def placeholder(self, language: Language, locale: str) -> Cell:
        """Return the cell that the student fills in."""
        unset = "<- NULL" if language == "r" else "= ..."
        return Cell("code", "\n".join(f"{v} {unset}" for v in (*self.declarations, self.name)))

    def probes(self, key: Key, seed: int) -> dict[str, Probe]:
        """Return where to call each of the student's variables that holds a function."""
        return {}

    @abstractmethod
    def judge(self, attempt: Attempt) -> Judgement:
        """Return the judgement of an answer that is there, or raise `UnreadableAnswer`."""

    @abstractmethod
    def fits(self, variable: Variable, key: Key) -> bool:
        """Return whether a variable has the kind and the size of this answer."""


class AutomaticQuestion(Question, Generic[E]):
    """A kind that has a right answer.

    A `mistake` of None stands for that answer, and an id for what the mistake leads to.
    """

    automatic = True

    @abstractmethod
    def sources(self) -> list[tuple[str, Source]]:
        """Return each field that states a right answer with its value, the usual answer first."""

    @abstractmethod
    def refusal_of(self, origin: Origin) -> str | None:
        """Return what the author should write instead, if no answer can come from `origin`."""

    @abstractmethod
    def expect(self, stated: Stated) -> E:
        """Return the answer that the author has stated, raising now for any fault in it."""

    @abstractmethod
    def dump(self, key: Key, mistake: str | None) -> Parts:
        """Return what a targets file must hold for `load` to give the key's answer back."""

    @abstractmethod
    def load(self, stored: Stored) -> E:
        """Return the answer that `dump` stored."""

    def solution_probe(self) -> Probe | None:
        """Return where to call the solution's answer, where that is a function."""
        return None

    def premises(self, attempt: Attempt) -> Premises:
        """Return the student's own answers on which the right one rests, for `expect` and `load`.

        Raises `UnreadableAnswer` for one that will not do.
        """
        return NO_PREMISES

    @abstractmethod
    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        """Return None if the mistaken answer fails, and else any words for `validate` to add."""

    def accepts(self, key: Key, value: Value) -> bool:
        """Return whether this value passes, given alone and with the probes of seed 0."""
        job = Job(NO_CELLS, {**self.probes(key, 0)}, seed=0)
        try:
            judgement = self.judge(Attempt(key, job, Run("ok", {self.name: Answer(value, 0)})))
        except UnreadableAnswer:
            return False
        return judgement.status == "pass"


def automatic_among(questions: Mapping[str, Question]) -> dict[str, AutomaticQuestion[Any]]:
    return {name: q for name, q in questions.items() if isinstance(q, AutomaticQuestion)}


@dataclass(frozen=True, eq=False)
class Reference:
    """What a sample is held to."""

    target: TargetTable
    burn_in: int = 0
    chains: Callable[[], tuple[Floats, ...]] = tuple
    """Gives the author's draws behind the target; none if it is exact."""


class Key(ABC):
    """An assignment's right answers on one data set, and its known wrong ones.

    Each is built when first asked for. Threads may share a key.
    """

    def __init__(
        self, questions: Mapping[str, Question], mistakes: Mapping[str, Collection[str]]
    ) -> None:
        """Start an empty key. `mistakes` has, for each id, the questions that can reveal it."""
        self.questions, self._mistakes = questions, mistakes
        self.automatic = automatic_among(questions)
        self._built: dict[Hashable, Any] = {}
        self._lock = threading.RLock()
        # Premises differ between students, and memory must not grow with the class.
        self._implied = lru_cache(_KEPT_FOR_PREMISES)(
            lambda name, mistake, premises: self._build(
                self.automatic[name], mistake, dict(premises)
            )
        )

    def expected(
        self,
        question: AutomaticQuestion[E],
        mistake: str | None = None,
        premises: Premises = NO_PREMISES,
    ) -> E:
        """Return the right answer under these premises, or what a mistake makes of it."""
        if premises:
            return cast(E, self._implied(question.name, mistake, tuple(premises.items())))
        return self.once((question.name, mistake), lambda: self._build(question, mistake, premises))

    def mistakes_of(self, name: str) -> list[str]:
        """Return the known mistakes that the answer `name` can reveal."""
        return [id for id, revealing in self._mistakes.items() if name in revealing]

    def entries(self, question: AutomaticQuestion[Any]) -> list[str | None]:
        """Return each `mistake` for which the author states an answer to the question."""
        return [*([None] if question.sources() else []), *self.mistakes_of(question.name)]

    def prepare(self, *, mistakes: bool = False) -> None:
        """Build the answers now, so that a fault in them shows before any notebook runs."""
        for question in self.automatic.values():
            for mistake in self.entries(question):
                if mistakes or mistake is None:
                    self.expected(question, mistake)

    def shared_references(self) -> dict[str, Reference]:
        """Return the references that are the same whatever a student declares, by question."""
        return {
            name: reference
            for name, question in self.questions.items()
            if not question.declarations and (reference := question.reference(self))
        }

    def once(self, entry: Hashable, build: Callable[[], T]) -> T:
        """Return what `build` gave the first time that this entry was asked for."""
        with self._lock:
            if entry not in self._built:
                self._built[entry] = build()
            return cast(T, self._built[entry])

    @abstractmethod
    def _build(
        self, question: AutomaticQuestion[E], mistake: str | None, premises: Premises
    ) -> E: ...


@dataclass(frozen=True, eq=False)
class Stated(ABC):
    """One answer as the author states it: in `model.py`, in the solution, in a file or outright."""

    key: Key
    mistake: str | None
    premises: Premises
    origin: Origin

    @property
    @abstractmethod
    def alternatives(self) -> list[Stated]:
        """This statement, and each other one that the author allows for the same answer."""

    @property
    @abstractmethod
    def origins(self) -> list[Origin]:
        """Where all the question's answers come from, the mistaken ones too."""

    @abstractmethod
    def value(self, columns: tuple[str, ...] = ()) -> Any:
        """Return the author's own object, or a `Value`. A file of draws must have the `columns`."""

    @abstractmethod
    def plain(self, columns: tuple[str, ...] = ()) -> Value:
        """Return the same as plain data."""

    @abstractmethod
    def once(self, entry: Hashable, build: Callable[[], T]) -> T:
        """Return what `build` first gave for this entry, to any question with the same source.

        It is shared by all students, so `build` may not use the premises.
        """

    @abstractmethod
    def blamed(self, errors: type[Exception] = ValueError) -> AbstractContextManager[None]:
        """Return a context that reports these errors by the field that states the answer."""

    @abstractmethod
    def calling(self, what: str) -> AbstractContextManager[None]:
        """Return a context that reports any error by its line in `model.py`."""


@dataclass(frozen=True, eq=False)
class Stored(ABC):
    """One answer as a targets file holds it."""

    key: Key
    mistake: str | None
    premises: Premises

    @abstractmethod
    def arrays(self, part: str = "") -> NamedArrays: ...

    @abstractmethod
    def target(self, part: str = "") -> TargetTable: ...

    @abstractmethod
    def is_target(self, part: str = "") -> bool: ...


class NotRunYet(Exception):
    """Judging cannot go on without the run of this follow-up."""

    def __init__(self, job: Job) -> None:
        self.job = job


@dataclass(frozen=True, eq=False)
class Attempt:
    """All that a question is judged on."""

    key: Key
    job: Job
    run: Run
    earlier: dict[str, Judgement] = field(default_factory=dict)
    follow_ups: dict[str, Run] = field(default_factory=dict)
    """The runs that were asked for so far, by their job's digest."""

    def expected(self, question: AutomaticQuestion[E], mistake: str | None = None) -> E:
        """Return a question's right answer for this student, or what a mistake makes of it."""
        return self.key.expected(question, mistake, question.premises(self))

    def follow_up(self, job: Job) -> Run:
        """Return the run of another job. Until there is one, judging stops to ask for it."""
        if job.digest not in self.follow_ups:
            raise NotRunYet(job)
        return self.follow_ups[job.digest]
