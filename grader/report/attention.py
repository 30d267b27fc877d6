"""What in a class needs a person, gathered so that the list stays short."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader.i18n import Message, say
from grader.records import ClassRecord, QuestionRecord, SubmissionRecord
from grader.report.identical_draws import Likeness, Signature, find_identical_draws
from grader.report.labels import RUN_STATUSES


@dataclass(frozen=True)
class Instance:
    text: Message | str
    students: tuple[str, ...] = ()
    """Their ids."""


@dataclass(frozen=True)
class Concern:
    title: Message
    advice: Message | None
    tone: str
    items: tuple[Instance, ...]

    @property
    def count(self) -> int:
        """How many students it is about, or else how many instances it has."""
        return len({id for item in self.items for id in item.students}) or len(self.items)


_LIKENESSES: dict[Likeness, tuple[Message, Message, str]] = {
    "own-seed": (
        say("Identical draws"),
        say(
            "The starter's seed does not explain these. Compare the notebooks: a seed from a "
            "lecture, or a common one such as 42, may. No points were taken off."
        ),
        "inconclusive",
    ),
    "same-code": (
        say("Identical draws from identical code"),
        say("The code differs only in comments and spacing. No points were taken off."),
        "inconclusive",
    ),
    "starter-seed": (
        say("Identical draws from the starter's seed"),
        say(
            "The code differs. The same seed and the same method give the same draws by themselves."
        ),
        "missing",
    ),
}


def concerns(record: ClassRecord, signatures: Mapping[str, Signature]) -> list[Concern]:
    """Return what needs a person, the most pressing first."""
    found = [
        *_of_runs(record),
        *_of_questions(record),
        *_of_identical_draws(signatures),
        *_of_files(record),
    ]
    return [concern for concern in found if concern.items]


def _of_runs(record: ClassRecord) -> Iterator[Concern]:
    def having(*statuses: str) -> list[SubmissionRecord]:
        return [one for one in record.submissions if one.status in statuses]

    yield Concern(
        RUN_STATUSES["not_graded"],
        say("These have no score yet. Remove the cause, and grade again."),
        "fail",
        _gathered((one.message, one.id) for one in having("not_graded")),
    )
    yield Concern(
        say("Unreadable files"),
        say("These score zero. You may want to ask for the file again."),
        "fail",
        _gathered((one.message, one.id) for one in having("unreadable")),
    )
    yield Concern(
        say("Runs that were cut short"),
        say("Answers computed before that keep their points."),
        "fail",
        tuple(
            Instance(RUN_STATUSES[status], tuple(one.id for one in stopped))
            for status in ("crashed", "timeout", "memory")
            if (stopped := having(status))
        ),
    )


def _of_questions(record: ClassRecord) -> Iterator[Concern]:
    answers = [
        (name, question, one.id)
        for one in record.submissions
        for name, question in one.questions.items()
    ]

    def where(test: Callable[[QuestionRecord], bool]) -> tuple[Instance, ...]:
        by_question = _gathered((name, id) for name, question, id in answers if test(question))
        names: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for item in by_question:
            names[item.students].append(str(item.text))
        return tuple(Instance(_as_code(together), students) for students, together in names.items())

    yield Concern(
        say("Answers to mark"),
        say("Mark them with `grader review`."),
        "manual",
        where(lambda question: question.status == "manual" and not question.marked),
    )
    yield Concern(
        say("Marks of an earlier version"),
        say("The submission has changed since you marked it."),
        "manual",
        where(lambda question: question.mark_outdated),
    )
    yield Concern(
        say("Inconclusive verdicts"),
        say("There are too few effective draws to tell right from wrong."),
        "inconclusive",
        where(lambda q: q.status == "inconclusive" and not q.marked and not q.caused_by),
    )
    yield Concern(
        say("Answers that may be under another name"),
        say("Each missing answer is followed by the variables that would fit it."),
        "inconclusive",
        _gathered(
            (f"`{name}` ← {_as_code(question.candidates)}", id)
            for name, question, id in answers
            if question.candidates and not question.marked
        ),
    )
    yield Concern(
        say("Flags"),
        say("They cost no points, and students do not see them."),
        "inconclusive",
        _gathered(
            (f"`{name}`: {flag}", id) for name, question, id in answers for flag in question.flags
        ),
    )


def _of_identical_draws(signatures: Mapping[str, Signature]) -> Iterator[Concern]:
    groups = find_identical_draws(signatures)
    for likeness, (title, advice, tone) in _LIKENESSES.items():
        items = tuple(
            Instance(_as_code(group.questions), group.students)
            for group in groups
            if group.likeness == likeness
        )
        yield Concern(title, advice, tone, items)


def _of_files(record: ClassRecord) -> Iterator[Concern]:
    yield Concern(say("Did not hand in"), None, "missing", tuple(map(Instance, record.absent)))
    chosen = _gathered((note, one.id) for one in record.submissions for note in one.notes)
    yield Concern(say("Notes on submissions"), None, "missing", chosen)
    yield Concern(
        say("Notes on the class's files"), None, "missing", tuple(map(Instance, record.notes))
    )


def _as_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _gathered(pairs: Iterable[tuple[str, str]]) -> tuple[Instance, ...]:
    """Return one instance for each text, with all its students, the commonest first."""
    students: dict[str, list[str]] = defaultdict(list)
    for text, id in pairs:
        students[text].append(id)
    items = (Instance(text, tuple(ids)) for text, ids in students.items())
    return tuple(sorted(items, key=lambda item: -len(item.students)))
