"""Users' text: decoding it, comparing spellings, and making it fit to show anywhere."""

import re
import unicodedata
from collections.abc import Collection

# Controls drive a terminal, direction marks reorder what follows them, and lone surrogates
# cannot be encoded.
_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Return the text of Unicode, or of a Western Windows code page; empty if it is neither."""
    from charset_normalizer import from_bytes

    # With one byte to judge the style by, the first encoding that fits wins. Left to itself, the
    # detector takes Portuguese for Polish, and UTF-8 full of symbols for a code page.
    matches = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", legacy],
        preemptive_behaviour=False,
    )
    return str(matches.best() or "")


def caseless(name: str) -> str:
    """Return a key that is equal for names that some file system takes for one."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def words(text: str) -> list[str]:
    """Return the letters and digits of a text, in lower case and without accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def visible(text: str) -> str:
    """Return the text with the characters that would act, instead of showing, spelt out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    """Return at most about `limit` characters, from the start and the end."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail]} […] {text[-tail:]}"


def code_spans(text: str) -> list[tuple[str, bool]]:
    """Return the pieces of a message, each with whether backticks mark it as code."""
    return [(piece, bool(index % 2)) for index, piece in enumerate(re.split("`([^`]+)`", text))]


def known_spelling(cell: str, known: Collection[str]) -> str:
    """Return the id or name that `cell` means, though a spreadsheet changed case or zeros."""
    if cell in known:
        return cell
    alike = [name for name in known if caseless(name).lstrip("0") == caseless(cell).lstrip("0")]
    return alike[0] if len(alike) == 1 else cell
