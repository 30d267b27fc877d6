"""The gettext catalogues: one `LANG.po` in this folder for each language but English."""

import gettext
import io
from functools import cache
from pathlib import Path

from grader.errors import GraderError

DEFAULT_LANG = "en"
_FOLDER = Path(__file__).parent


def languages() -> list[str]:
    return [DEFAULT_LANG, *sorted(path.stem for path in _FOLDER.glob("*.po"))]


@cache
def translations(lang: str) -> gettext.NullTranslations:
    """The catalogue of `lang`, compiled on first use so that no built file can go stale."""
    if lang not in languages():
        raise GraderError(f"There is no language {lang!r}. Choose from: {', '.join(languages())}.")
    if lang == DEFAULT_LANG:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (_FOLDER / f"{lang}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
