"""The prose of an assignment, in one language."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError

_HEADING = re.compile(r"##\s+(mistake\s+)?`?([\w.-]+)`?\s*(?::\s*(.*))?")
# Generous, because a heading that is not recognised sends the model answer out with the starter.
_SOLUTION = re.compile(
    r"^ *#{1,6}[ \t\xa0*]*(?:solutions?|solu\S{2,4}o|model\sanswer)[ \t\xa0*:.]*$",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    solution: str = ""


@dataclass(frozen=True)
class Sheet:
    title: str
    story: str
    questions: dict[str, Section]
    mistakes: dict[str, Section]


def parse_sheet(text: str, path: Path, questions: list[str], mistakes: list[str]) -> Sheet:
    """Cut the text at the headings of these questions and mistakes. Other headings are prose."""
    title, _, body = text.strip().partition("\n")
    if not re.match(r"#\s", title):
        raise GraderError(f"{path} has no title. Make its first line `# The title`.")
    wanted = [*questions, *(f"mistake {id}" for id in mistakes)]
    story: list[str] = []
    parts: dict[str, tuple[str, list[str]]] = {}
    lines, fenced = story, False
    for line in body.split("\n"):
        fenced ^= line.lstrip().startswith("```") and line.count("```") == 1
        heading = None if fenced else _HEADING.fullmatch(line.strip())
        if heading and (key := "mistake " * bool(heading[1]) + heading[2]) in wanted:
            if key in parts:
                raise GraderError(f"{path} has two sections `## {key}`. Keep one.")
            lines = []
            parts[key] = (heading[3] or heading[2], lines)
        elif heading and heading[1]:
            raise GraderError(
                f"{path}: the mistake {heading[2]} is not defined. Add `[mistakes.{heading[2]}]` "
                "to assignment.toml, or remove the section."
            )
        else:
            lines.append(line)
    if absent := [key for key in wanted if key not in parts]:
        raise GraderError(f"{path} lacks a section. Add `## {absent[0]}: A title` and its text.")
    if _SOLUTION.search("\n".join(story)):
        raise GraderError(
            f"{path} has a solution above its first question, where students would see it. Move "
            "it under its question, or add that question to assignment.toml."
        )
    return Sheet(
        title=title[2:].strip(),
        story="\n".join(story).strip(),
        questions={name: _section(*parts[name]) for name in questions},
        mistakes={id: _section(*parts[f"mistake {id}"]) for id in mistakes},
    )


def _section(title: str, lines: list[str]) -> Section:
    return Section(title, *(part.strip() for part in _SOLUTION.split("\n".join(lines), maxsplit=1)))
