"""Users' text: how it is decoded, and when two spellings are the same word."""

import re
import unicodedata


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Text from Unicode, or from the code page of a Western Windows. Empty if it is neither."""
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
    """Equal for names that some file system takes for one."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def words(text: str) -> list[str]:
    """The letters and digits of a text, in lower case and without accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())
