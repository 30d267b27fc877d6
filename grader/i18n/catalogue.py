"""The gettext catalogues: one `LANG.po` in this folder for each language but English."""

import gettext
import io
from functools import cache
from pathlib import Path

from grader.errors import GraderError

DEFAULT_LOCALE = "en"
_FOLDER = Path(__file__).parent


def locales() -> list[str]:
    return [DEFAULT_LOCALE, *sorted(path.stem for path in _FOLDER.glob("*.po"))]


@cache
def translations(locale: str) -> gettext.NullTranslations:
    """Return a locale's catalogue, compiled on first use so that no built file goes stale."""
    if locale not in locales():
        raise GraderError(f"There is no language {locale!r}. Choose from: {', '.join(locales())}.")
    if locale == DEFAULT_LOCALE:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (_FOLDER / f"{locale}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
