"""R Markdown and Quarto: the code that knitting would run, and the prose around it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.i18n import Message, say
from grader.notebook.cells import Cell, Language, Notebook
from grader.notebook.language import language_named

_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_CHUNK_START = re.compile(r"([\t >]*+)(`{3,}+)\s*+\{(\w++)([ ,].*)?\}\s*")
_CHUNK_END = re.compile(r"[\t >]*+`{3,}+\s*")
_INLINE = re.compile(r"(?<!`)`(r|\{r\}|\{python\})[ #]([^`]+)`")
_EVAL = re.compile(r"""(?<![\w.-])eval["']? *[:=] *(?:!expr +)?((?:[^,()#\n]|\([^()]*\))++)""")
_OPTION_COMMENTS = re.compile(r"\s*+(?:#\|.*+\n?)*+")
_CAPTION = re.compile(r"""(?:cap|alt) *[:=] *(?:"[^"]*+"|'[^']*+')""")
_SET_DEFAULTS = re.compile(r"^[^#\n]*?opts_chunk\$set\(((?:[^()]|\([^()]*\))*+)", re.MULTILINE)
_LONGEST_HEADER = 20_000
_NO = {"f", "false", "no", "off", "0", "0l"}
_YES = re.compile(r"(?i:t|true|yes|on)|(?:-|c\(|\d).*")  # Numbers pick expressions: all are run.


@dataclass
class _Block:
    engine: str | None
    """None for prose."""
    line: int
    options: str = ""
    fence: str = "```"
    lines: list[str] = field(default_factory=list)

    @property
    def source(self) -> str:
        return "\n".join(self.lines)


def read(text: str) -> tuple[Notebook, list[Message]]:
    header = _HEADER.match(text)
    settings = _settings(header[1]) if header else {}
    blocks = list(_blocks(text, header.end() if header else 0))
    language = _main_language(blocks)
    default = _default_eval(settings)
    cells = _parameters(settings) if language == "r" else []
    switched_off, foreign = [], []
    for block in blocks:
        if block.engine is None:
            cells += _prose(block, language)
            continue
        comments = next(_OPTION_COMMENTS.finditer(block.source))[0]
        condition = _eval_option(f"{comments}\n{block.options}") or default
        if language_named(block.engine) != language:
            foreign.append(block.line)
        elif condition.lower() in _NO:
            switched_off.append(block.line)
        else:
            cells.append(Cell("code", _guarded(block.source, condition, language), block.line + 1))
            for arguments in _SET_DEFAULTS.findall(block.source):
                default = _eval_option(arguments) or default
    return Notebook(language, tuple(cells)), list(_notes(switched_off, foreign))


def _eval_option(options: str) -> str | None:
    found = _EVAL.search(_CAPTION.sub("", options))
    return found[1].strip(" \t\"'") if found else None


def _blocks(text: str, start: int) -> Iterator[_Block]:
    first_line = text.count("\n", 0, start) + 1
    block, indent = _Block(None, first_line), ""
    for number, line in enumerate(text[start:].split("\n"), first_line):
        opening = _CHUNK_START.fullmatch(line)
        if block.fence not in line:  # Also a shorter fence, which is quoted within a longer one.
            block.lines.append(line.removeprefix(indent))
        elif opening:  # As in knitr, it also ends an unclosed chunk.
            yield block
            block, indent = _Block(opening[3], number, opening[4] or "", opening[2]), opening[1]
        elif block.engine and _CHUNK_END.fullmatch(line):
            yield block
            block, indent = _Block(None, number + 1), ""
        else:
            block.lines.append(line.removeprefix(indent))
    yield block


def _main_language(blocks: list[_Block]) -> Language:
    """Return the language in which most of the code is written."""
    sizes: Counter[Language] = Counter({"r": 0})
    for block in blocks:
        if language := language_named(block.engine or ""):
            sizes[language] += len(block.source)
    return sizes.most_common(1)[0][0]


def _prose(block: _Block, language: Language) -> Iterator[Cell]:
    if block.source.strip():
        yield Cell("markdown", block.source.strip(), block.line)
    for engine, code in _INLINE.findall(block.source):
        if language_named(engine) == language:
            yield Cell("code", code.strip(), block.line)


def _guarded(source: str, condition: str, language: Language) -> str:
    """Return the source under its `eval`, an R expression that only the kernel can work out."""
    if language != "r" or _YES.fullmatch(condition):
        return source
    return f"if (!isFALSE({condition})) {{ {source}\n}}"


def _settings(header: str) -> dict[str, Any]:
    if len(header) > _LONGEST_HEADER or not re.search(r"\b(?:eval|params):", header):
        return {}
    import yaml

    try:
        settings = yaml.load(header, yaml.BaseLoader)  # Strings only; R's `!r` tags do no harm.
    except (yaml.YAMLError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _default_eval(settings: dict[str, Any]) -> str:
    knitr = settings.get("knitr")
    for options in settings.get("execute"), isinstance(knitr, dict) and knitr.get("opts_chunk"):
        if isinstance(options, dict) and isinstance(options.get("eval"), str):
            return str(options["eval"])
    return "true"


def _parameters(settings: dict[str, Any]) -> list[Cell]:
    """Return the `params` list that knitting makes from the header."""
    declared = settings.get("params")
    if not isinstance(declared, dict):
        return []
    items = []
    for name, value in declared.items():
        value = value.get("value") if isinstance(value, dict) else value
        texts = [
            text
            for text in (value if isinstance(value, list) else [value])
            if isinstance(text, str)
        ]
        quoted = ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
        items.append(f"`{name}` = utils::type.convert(c({quoted}), as.is = TRUE)")
    return [Cell("code", f"params <- list({', '.join(items)})", 1)]


def _notes(switched_off: list[int], foreign: list[int]) -> Iterator[Message]:
    if switched_off:
        yield say(
            "Chunks with `eval=FALSE` were not run. Lines: {lines}.",
            lines=", ".join(map(str, switched_off[:50])),
        )
    if foreign:
        yield say(
            "Chunks in another language than the rest were not run. Lines: {lines}.",
            lines=", ".join(map(str, foreign[:50])),
        )
