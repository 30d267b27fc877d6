"""Words as data: the steps make `Message`s, and the edges put them into a language."""

from grader.i18n.catalogue import DEFAULT_LOCALE, locales, translations
from grader.i18n.message import Message, say

__all__ = ["DEFAULT_LOCALE", "Message", "locales", "say", "translations"]
