"""Users' text: how it is decoded, and when two spellings are the same word."""

import re
import unicodedata


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Text from Unicode, or from the code page in which a Western Windows saves it."""
    from charset_normalizer import from_bytes

    # Unrestricted, the detector takes a short Portuguese text for Polish or Urdu.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", legacy], threshold=100).best()
    return str(match or "")


def caseless(name: str) -> str:
    """Equal for names that some file system takes for one."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def words(text: str) -> list[str]:
    """The letters and digits of a text, in lower case and without accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())
