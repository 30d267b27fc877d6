"""A sentence that has not been put into a language yet."""

from __future__ import annotations

import string
from dataclasses import dataclass, field
from functools import cache

from grader.i18n.catalogue import DEFAULT_LOCALE, translations


@dataclass(frozen=True)
class Message:
    """An English `str.format` template, which is also its catalogue key, and its values."""

    template: str
    values: dict[str, int | float | str | Message] = field(default_factory=dict)

    def text(self, locale: str = DEFAULT_LOCALE) -> str:
        """Return plain text, in which `backticks` mark code. Pages must still escape it."""
        return _Formatter(locale).vformat(
            translations(locale).gettext(self.template), (), self.values
        )

    def __str__(self) -> str:
        return self.text()


def say(template: str, /, **values: int | float | str | Message) -> Message:
    """Make a message. The template must be a literal: catalogues are extracted from these calls."""
    return Message(template, values)


class _Formatter(string.Formatter):
    def __init__(self, locale: str) -> None:
        self.locale = locale

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Message):
            return value.text(self.locale)
        text = format(value, format_spec)
        return (
            text.translate(_number_marks(self.locale)) if isinstance(value, int | float) else text
        )


@cache
def _number_marks(locale: str) -> dict[int, str]:
    if locale == DEFAULT_LOCALE:
        return {}
    from babel import Locale, numbers

    parsed = Locale.parse(locale, sep="-")
    return {
        ord("."): numbers.get_decimal_symbol(parsed),
        ord(","): numbers.get_group_symbol(parsed),
    }
