"""Answers that do not hold what their question asks for."""

from grader.answers.values import Function, Opaque, Oversized, Placeholder, Text, Value
from grader.i18n import Message, say


class UnreadableAnswer(ValueError):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def no_numbers(value: Value) -> UnreadableAnswer:
    """Return the error for a value that holds no numbers, which says what it is instead."""
    match value:
        case Text():
            message = say("This is text, where numbers are needed.")
        case Function() | Opaque("function"):
            message = say("This is a function, where numbers are needed. Store what it returns.")
        case Placeholder():
            message = say("This holds no value.")
        case Opaque(type_name):
            message = say(
                "We cannot read numbers from this `{type}`. Store them in an array or a table.",
                type=type_name,
            )
        case Oversized(size, limit):
            message = say(
                "This holds {size:,} numbers, and the limit is {limit:,}. Thin it.",
                size=size,
                limit=limit,
            )
        case _:
            message = say("This has several parts, and we cannot tell which one is the answer.")
    return UnreadableAnswer(message)
