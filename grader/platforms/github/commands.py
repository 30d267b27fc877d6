"""Workflow commands: the lines of a log on which the runner acts, and the step summary."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.platforms.github.lines import Lines, where_answered
from grader.platforms.markdown import markdown
from grader.platforms.plain_feedback import PlainFeedback
from grader.records import Graded

MOST_OF_A_LEVEL = 10
"""GitHub drops the annotations of a step beyond these."""
_MAX_SUMMARY = 2**20
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def command(level: str, message: str, **properties: object) -> str:
    pairs = (f"{key}={str(value).translate(_IN_PROPERTIES)}" for key, value in properties.items())
    return f"::{level} {','.join(pairs)}::{message.translate(_IN_MESSAGES)}"


def annotations(told: PlainFeedback, graded: Graded | None, path: Path) -> list[str]:
    """Return an error at each cause, a warning at each answer that it spoiled, and the score."""
    if not (graded and graded.notebook and told.questions):
        return [command("error", "\n".join(told.paragraphs), title=told.headline)]
    lines = Lines(path, graded.notebook)
    file, writer = _in_repository(path), told.writer

    found: dict[str, list[str]] = {"error": [], "warning": []}

    def add(is_cause: bool, place: tuple[int, int] | None, title: str, message: str) -> None:
        level, line = "error" if is_cause else "warning", lines.of(*place) if place else 1
        found[level].append(command(level, message, file=file, line=line, title=title))

    failed = [question for question in told.questions if question.is_failed]
    for incident in told.incidents:
        is_costly = any(question.incident == incident for question in failed)
        add(
            is_costly,
            (incident.cell, incident.line or 1),
            writer.text(incident.title),
            writer.problem(incident),
        )
    for question in failed:
        place = where_answered(question.name, graded)
        add(
            not question.follows,
            place,
            f"{question.name}: {writer.verdict(question)}",
            writer.explanation(question),
        )
    score = command("notice", told.headline, title=told.title)
    return [*(line for level in found.values() for line in level[:MOST_OF_A_LEVEL]), score]


def _in_repository(path: Path) -> str:
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    file = path.parent.resolve() / path.name
    return (file.relative_to(root) if file.is_relative_to(root) else path).as_posix()


def add_step_summary(told: PlainFeedback) -> None:
    """Add the feedback to the workflow's summary. Outside a workflow, do nothing."""
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(name).open("ab") as summary:
            # GitHub would drop the whole of a summary that is too long.
            text = ("\n" + markdown(told)).encode()[: max(_MAX_SUMMARY - summary.tell(), 0)]
            summary.write(text[: text.rfind(b"\n") + 1])


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Make the runner take whatever is printed inside as text."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)
