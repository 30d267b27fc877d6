"""The comments by which a starter remembers itself.

They stand in the cells' text because Colab, exports and copying lose metadata.
"""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from grader.submissions.submission import Notebook

_STARTER = re.compile(r"<!-- posterior-grader assignment=(\S+) lang=(\S+) -->")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Origin:
    assignment: str
    lang: str


def starter_marker(origin: Origin) -> str:
    return f"<!-- posterior-grader assignment={quote(origin.assignment)} lang={origin.lang} -->"


def origin_of(notebook: Notebook) -> Origin | None:
    found = next(filter(None, (_STARTER.search(cell.source) for cell in notebook.cells)), None)
    return Origin(unquote(found[1]), found[2]) if found else None


def answer_marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def written_answers(notebook: Notebook, name: str) -> list[str]:
    """The text under each copy of a question's answer marker, up to the next heading."""
    texts = []
    for cell in notebook.cells:
        if cell.kind == "markdown":
            for after in cell.source.split(answer_marker(name))[1:]:
                # In R Markdown, the next question's prose shares the answer's cell.
                own = re.split(r"^## \d+\. ", after, flags=re.MULTILINE)[0]
                texts.append(_COMMENT.sub("", own).strip())
    return texts
