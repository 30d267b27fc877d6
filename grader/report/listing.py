"""The notebook as we ran it: its code, and what each cell showed."""

import base64
import re
from collections import defaultdict
from dataclasses import dataclass

from markupsafe import Markup

from grader.execute.run import Output, Run
from grader.i18n import DEFAULT_LOCALE, say
from grader.notebook.cells import Cell, Notebook
from grader.text import clip, visible

MAX_LISTING = 200_000
"""Bytes of a page for the notebook's code and text. Its figures are all kept."""
_MAX_SOURCE = 10_000
_WRAPPING = 200  # About what the page's own tags add to a cell.
_HEADING = re.compile(r"^#+ +(.+)", re.MULTILINE)
MAX_TEXT = 4_000
"""Characters of one printed output that a page shows."""

_SVG = "image/svg+xml"
_FIGURES = {"image/png", "image/jpeg", _SVG}


@dataclass(frozen=True)
class ListedCell:
    index: int
    source: Markup
    outputs: tuple[Markup, ...]


@dataclass(frozen=True)
class Listing:
    cells: tuple[ListedCell, ...]
    shortened: bool


def listing(notebook: Notebook, run: Run, locale: str) -> Listing:
    shown: dict[int, list[Output]] = defaultdict(list)
    for output in run.outputs:
        shown[output.cell].append(output)
    # Apart, so that a flood of output cannot push the code off the page.
    for_code, for_output = _Budget(MAX_LISTING // 2), _Budget(MAX_LISTING // 2)
    cells = []
    for index, cell in enumerate(notebook.cells):
        source = for_code.spend(_source(cell))
        outputs = []
        for output in shown[index]:
            if is_figure(output):
                outputs.append(output_html(output, locale))
            elif not for_output.exceeded and (
                html := for_output.spend(output_html(output, locale))
            ):
                outputs.append(html)
        if source or outputs:
            cells.append(ListedCell(index, source, tuple(outputs)))
    return Listing(tuple(cells), for_code.exceeded or for_output.exceeded)


def _source(cell: Cell) -> Markup:
    """Return code in full, and of prose, which is mostly the starter's, only a heading."""
    if cell.kind == "markdown":
        heading = _HEADING.search(cell.source)
        return Markup("<p>{}</p>").format(visible(clip(heading[1], 200))) if heading else Markup()
    code = visible(clip(cell.source.strip("\n"), _MAX_SOURCE))
    return Markup("<pre>{}</pre>").format(code) if code else Markup()


@dataclass
class _Budget:
    left: int

    @property
    def exceeded(self) -> bool:
        return self.left < 0

    def spend(self, html: Markup) -> Markup:
        if html:
            self.left -= len(html.encode()) + _WRAPPING
        return Markup() if self.exceeded else html


def is_figure(output: Output) -> bool:
    return output.mime in _FIGURES


def output_html(output: Output, locale: str = DEFAULT_LOCALE) -> Markup:
    """Return a figure as an image, and anything else as text."""
    if is_figure(output):
        return _figure(output, locale)
    printed = visible(clip(output.data.rstrip(), MAX_TEXT))
    return Markup("<pre>{}</pre>").format(printed) if printed else Markup()


def _figure(output: Output, locale: str) -> Markup:
    # As an image, an SVG can neither run its scripts nor load anything.
    data = output.data
    if output.mime == _SVG:
        data = base64.b64encode(data.encode("utf-8", "replace")).decode()
    label = say("A figure drawn by cell {cell}", cell=output.cell + 1).text(locale)
    return Markup('<img src="data:{};base64,{}" alt="{}">').format(output.mime, data, label)
