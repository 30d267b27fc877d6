"""GitHub-flavoured Markdown, in which nothing that a student wrote becomes markup or a link."""

import re
from collections.abc import Iterator
from itertools import groupby

from grader.i18n import say
from grader.platforms.digest import Digest, Item
from grader.report.labels import STATUSES
from grader.text import code_spans

_MARKUP = re.compile(r"[\\*_\[\]<>&#~$]|^[-+=:]|(?<=\d)[.)](?= |$)")
_ENTITIES = {ord("`"): "&#96;", ord("|"): "&#124;"}
_LINKED = re.compile(r"((?<![^\s`])[^\s`]*?(?:@|://|www\.)[^\s`]*)", re.IGNORECASE)
"""GitHub makes links and mentions of these words however they are escaped, unless they are code."""


def markdown(digest: Digest) -> str:
    return "\n\n".join(_blocks(digest)) + "\n"


def _blocks(digest: Digest) -> Iterator[str]:
    yield f"# {_inline(digest.title)}"
    yield f"## {_inline(digest.headline)}"
    yield from _prose(digest.paragraphs)
    if digest.items:
        header = [
            words.text(digest.locale) for words in (say("Question"), say("Result"), say("Points"))
        ]
        rows = [_row(*header), "| --- | --- | ---: |"]
        rows += [_row(_label(item), item.verdict, item.points) for item in digest.items]
        yield "\n".join(rows)
    for mishap in digest.mishaps:
        yield f"### {_inline(mishap.title)}"
        yield _verbatim(f"{mishap.problem}\n{mishap.listing}")
    for item in digest.items:
        if item.outcome == "failed" and not item.knock_on:
            yield f"### {_inline(_label(item))}"
            yield from _prose(item.paragraphs)


def _label(item: Item) -> str:
    return f"{STATUSES[item.status].sign} {item.title} (`{item.name}`)"


def _row(*cells: str) -> str:
    return "| " + " | ".join(_inline(cell).replace("|", r"\|") for cell in cells) + " |"


def _prose(paragraphs: tuple[str, ...]) -> Iterator[str]:
    return filter(None, (_inline(line) for text in paragraphs for line in text.split("\n")))


def _inline(text: str) -> str:
    pieces = [
        (part, is_code or bool(index % 2))
        for piece, is_code in code_spans(" ".join(text.split()))
        for index, part in enumerate(_LINKED.split(piece))
        if part
    ]
    written = []
    for is_code, run in groupby(pieces, key=lambda piece: piece[1]):
        part = "".join(part for part, _ in run)
        written.append(
            f"`{part}`" if is_code else _MARKUP.sub(r"\\\g<0>", part).translate(_ENTITIES)
        )
    return "".join(written)


def _verbatim(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text + " ``"))))
    return f"{fence}text\n{text.strip()}\n{fence}"
