"""The Jinja2 environment: our templates, behind any that the instructor overrides."""

import base64
import hashlib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path

import jinja2
from markupsafe import Markup

from grader.errors import GraderError
from grader.i18n import Message, say, translations
from grader.plots.svg import canvas_html, swatch
from grader.report.incidents import MOST_SHOWN
from grader.report.labels import RUN_STATUSES, STATUSES, points, shown_status
from grader.report.markup import message_html, sheet_markdown, student_markdown
from grader.text import visible

TEMPLATES = Path(__file__).with_name("templates")
_OF_PAGES = ("base", "student", "class", "parts", "components", "page")


class Templates:
    def __init__(self, locale: str, overrides: Path | None = None) -> None:
        translations(locale)  # An unknown language fails here, not in the middle of a page.
        self._locale = locale
        self._overrides = overrides
        self._environment = self._configured()
        if overrides:
            self._check(overrides)

    def render(self, template: str, /, **values: object) -> str:
        with self._blaming_overrides():
            return self._environment.get_template(template).render(values)

    def _configured(self) -> jinja2.Environment:
        own = jinja2.FileSystemLoader(TEMPLATES)
        theirs = jinja2.FileSystemLoader(self._overrides or [], encoding="utf-8-sig")
        loader = jinja2.ChoiceLoader([theirs, own, jinja2.PrefixLoader({"default": own})])
        environment = jinja2.Environment(
            loader=loader,
            autoescape=True,
            finalize=self._shown,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

        @cache
        def asset(name: str) -> Markup:
            # A browser reads any line ending as \n, and a script's hash must match what it reads.
            return Markup("\n".join(loader.get_source(environment, name)[0].splitlines()))

        environment.globals.update(
            lang=self._locale,
            say=say,
            asset=asset,
            canvas=partial(canvas_html, locale=self._locale),
            swatch=swatch,
            MOST_INCIDENTS=MOST_SHOWN,
            STATUSES=STATUSES,
            RUN_STATUSES=RUN_STATUSES,
        )
        environment.filters.update(
            plain=self._plain,
            points=lru_cache(1024)(lambda value: self._message(points(value))),
            status=shown_status,
            message=self._message,
            sheet_markdown=sheet_markdown,
            student_markdown=student_markdown,
            sha256=_sha256,
        )
        return environment

    def _shown(self, value: object) -> object:
        """Return what a `{{ value }}` stands for, before it is escaped."""
        if isinstance(value, Message):
            return message_html(value.text(self._locale))
        return visible(value) if type(value) is str else value

    def _message(self, value: Message | str) -> Markup:
        """Return the HTML of a message, also of one that a record already holds as text."""
        return message_html(value.text(self._locale) if isinstance(value, Message) else value)

    def _plain(self, value: Message | str) -> str:
        """Return a message without tags, for attributes and SVG."""
        return value.text(self._locale).replace("`", "") if isinstance(value, Message) else value

    def _check(self, folder: Path) -> None:
        """Find what is wrong with the overrides before any notebook runs."""
        names = sorted(path.name for path in TEMPLATES.iterdir() if path.stem.startswith(_OF_PAGES))
        if not any((folder / name).is_file() for name in names):
            raise GraderError(
                f"{folder} is not a folder that holds a template. Put there any of: "
                f"{', '.join(names)}."
            )
        for name in jinja2.FileSystemLoader(folder).list_templates():
            if name.endswith((".html", ".css", ".js")) and not Path(name).name.startswith("."):
                self._load(folder, name)

    def _load(self, folder: Path, name: str) -> None:
        try:
            source = (folder / name).read_text(encoding="utf-8-sig")
        except (UnicodeDecodeError, OSError) as error:
            raise GraderError(
                f"{folder / name} cannot be read ({error}). Save it as UTF-8."
            ) from None
        if name.endswith(".html"):
            if not source.strip():
                raise GraderError(f"{folder / name} is empty. Write the template, or remove it.")
            with self._blaming_overrides():
                self._environment.get_template(name)

    @contextmanager
    def _blaming_overrides(self) -> Iterator[None]:
        """Turn a failure inside an instructor's template into an error that points at its line."""
        try:
            yield
        except Exception as error:
            if self._overrides is None:
                raise
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if Path(frame.filename).is_relative_to(self._overrides)
            ]
            where = (
                f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self._overrides
            )
            cause = error.message if isinstance(error, jinja2.TemplateError) else error
            if isinstance(error, RecursionError):
                cause = 'it extends itself; write {% extends "default/NAME" %} to build on ours'
            raise GraderError(
                f"{where}: {type(error).__name__}: {str(cause).rstrip('.')}. Correct the template, "
                "or remove it to use the default one."
            ) from error


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
