"""What cells print and show, capped as it arrives."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from grader.execute.kernels.protocol import MAX_CELL_TEXT, MAX_DISPLAY
from grader.execute.run import Output
from grader.execute.wire import clean

MAX_TEXT = 200_000
MAX_IMAGES = 8 * 2**20
"""Characters for a whole notebook."""
MAX_OUTPUTS = 500
CUT = "\n[…]\n"
_IMAGES = ("image/png", "image/jpeg", "image/svg+xml")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Outputs:
    def __init__(self, scrub: Callable[[str], str]) -> None:
        self._scrub = scrub
        self._kept: list[Output] = []
        self._text: Counter[int] = Counter()
        self._images = 0

    def add(self, cell: int, kind: str, content: dict[str, Any]) -> None:
        if kind == "clear_output":
            self.clear(cell)
        elif len(self._kept) >= MAX_OUTPUTS:
            return
        elif kind == "stream":
            self._add_text(cell, content["text"])
        elif kind in ("display_data", "execute_result"):
            forms = content["data"]
            if mime := next((mime for mime in _IMAGES if mime in forms), None):
                self._add_image(cell, mime, clean(forms[mime]))
            elif "text/plain" in forms:
                self._add_text(cell, forms["text/plain"] + "\n")

    def clear(self, cell: int) -> None:
        while self._kept and self._kept[-1].cell == cell:
            dropped = self._kept.pop()
            self._images -= len(dropped.data) if dropped.mime in _IMAGES else 0
        del self._text[cell]

    def all(self) -> tuple[Output, ...]:
        return tuple(
            Output(o.cell, o.mime, self._as_shown(o.data)) if o.mime == "text/plain" else o
            for o in self._kept
        )

    def _add_image(self, cell: int, mime: str, data: str) -> None:
        if len(data) <= min(MAX_DISPLAY, MAX_IMAGES - self._images):
            self._images += len(data)
            self._kept.append(Output(cell, mime, data if "svg" in mime else data.replace("\n", "")))
        else:
            self._add_text(cell, CUT)

    def _add_text(self, cell: int, text: str) -> None:
        room = min(MAX_CELL_TEXT - self._text[cell], MAX_TEXT - self._text.total())
        if room < 0:
            return
        self._text[cell] += min(len(text), room + 1)
        text = clean(text[:room]) + (CUT if len(text) > room else "")
        if self._kept and (self._kept[-1].cell, self._kept[-1].mime) == (cell, "text/plain"):
            text = self._kept.pop().data + text
        self._kept.append(Output(cell, "text/plain", text))

    def _as_shown(self, text: str) -> str:
        """Return the text as a terminal would leave it, with a progress bar in its last state."""
        lines = _TERMINAL_CODES.sub("", text).split("\n")
        return self._scrub("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
