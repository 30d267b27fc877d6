"""How large a notebook may be, and the refusal of a file that cannot be used."""

from grader.i18n import Message, say

MB = 2**20
MAX_CODE_BYTES = 5 * MB
MAX_CELLS = 5_000


class Unreadable(Exception):
    """A file cannot be used. The message says why, and leaves naming the file to the caller."""

    def __init__(self, message: Message) -> None:
        super().__init__(message.text())
        self.message = message


def too_large(size: int, limit: int) -> Unreadable:
    return Unreadable(
        say(
            "It holds {size:,.1f} MB, and the limit is {limit} MB. Clear the outputs or leave out "
            "the large data, and hand it in again.",
            size=size / MB,
            limit=limit // MB,
        )
    )
