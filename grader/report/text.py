"""Text that someone else wrote, made fit to show anywhere."""

import re

# Controls drive a terminal, direction marks reorder what follows them, and lone surrogates
# cannot be encoded.
_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def visible(text: str) -> str:
    """Spell out the characters that would act instead of showing."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    """At most about `limit` characters, from the start and the end."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail]} […] {text[-tail:]}"


def code_spans(text: str) -> list[tuple[str, bool]]:
    """The pieces of a message, each with whether backticks mark it as code."""
    return [(piece, bool(index % 2)) for index, piece in enumerate(re.split("`([^`]+)`", text))]
