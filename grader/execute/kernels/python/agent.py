"""Carries out the grader's requests, and reports after each cell."""

import contextlib
import io
import json
import operator
import os
import sys
import traceback
import zlib
from types import ModuleType
from typing import Any

import numpy as np

from grader.answers.python import to_value
from grader.answers.values import Array, Function, Text, Value
from grader.execute.folder import Folder
from grader.execute.kernels.python.probe import needed_arguments, probe
from grader.execute.kernels.python.seeds import seed_everything
from grader.execute.wire import pack

_MAX_VARIABLES = 500
_UNPROBED = Function(np.empty((0, 1)))


class Agent:
    def __init__(self, folder: Folder, namespace: dict[str, Any], ignored: set[str]) -> None:
        self.error: dict[str, Any] | None = None
        self.cell_of_file: dict[str, int] = {}
        self._folder = folder
        self._namespace = namespace
        self._ignored = ignored
        self._wanted: list[str] = []
        self._sent: dict[str, object] = {}
        self._list_items: dict[str, list[object]] = {}

    def start(self, seed: int, wanted: list[str]) -> None:
        self._wanted = wanted
        os.chdir(self._folder.work)
        for path in self._folder.work.glob("*.py"):  # A helper may share a warm library's name.
            if path.stem not in sys.stdlib_module_names and path.stem != "grader":
                sys.modules.pop(path.stem, None)
        seed_everything(seed)
        self._report()

    def after_cell(self) -> None:
        error, self.error = self.error, None
        self._report(error=error, **self._capture(thorough=False))

    def finish(self) -> None:
        own = [name for name in self._namespace if name[:1] != "_" and name not in self._ignored]
        variables = []
        for name in own[:_MAX_VARIABLES]:
            with contextlib.suppress(Exception):  # A student's object can raise from any member.
                variables.append(self._describe(name))
        self._report(variables=list(filter(None, variables)), **self._capture(thorough=True))

    def probe(self, name: str, width: int, whole_rows: bool, seconds: float | None) -> None:
        points = np.fromfile(self._folder.inbox / "points", "<f8").reshape(-1, width)
        with contextlib.redirect_stdout(_Silence()), contextlib.redirect_stderr(_Silence()):
            value = probe(self._namespace.get(name), points, whole_rows, seconds, self._namespace)
        (self._folder.outbox / "probed").write_bytes(pack(value))
        self._report()

    def note_error(self, error: BaseException) -> None:
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        text = traceback.format_exception_only(error)[0].partition(": ")[2].strip()
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 1))
            text = str(error.msg)
        known = self.cell_of_file
        self.error = {
            "name": next(kind.__name__ for kind in type(error).__mro__ if kind.__name__[0] != "_"),
            "text": text[:2000],
            "lines": [(known[file], line) for file, line in frames if file in known][:20],
            "library": _missing_module(error),
        }

    def _capture(self, thorough: bool) -> dict[str, list[int]]:
        changed, deleted = [], []
        for index, name in enumerate(self._wanted):
            if name not in self._namespace:
                self._list_items.pop(name, None)
                if self._sent.pop(name, None) is not None:
                    deleted.append(index)
            elif self._may_have_changed(name, thorough) and self._send(index, name):
                changed.append(index)
        return {"changed": changed, "deleted": deleted}

    def _may_have_changed(self, name: str, thorough: bool) -> bool:
        """Return whether to convert it again. Until the end, a long list's identities decide."""
        obj, before = self._namespace[name], self._list_items.pop(name, None)
        if type(obj) is not list or len(obj) < 1000:
            return True
        same = (
            before is not None and len(obj) == len(before) and all(map(operator.is_, obj, before))
        )
        self._list_items[name] = before if before and same else obj.copy()
        return not same or (thorough and not all(isinstance(item, float | int) for item in obj))

    def _send(self, index: int, name: str) -> bool:
        obj = self._namespace[name]
        data = pack(_UNPROBED if callable(obj) else to_value(obj))
        mark = (obj if callable(obj) else None, len(data), zlib.crc32(data))
        if self._sent.get(name) == mark:
            return False
        (self._folder.outbox / str(index)).write_bytes(data)
        self._sent[name] = mark
        return True

    def _describe(self, name: str) -> tuple[str, str, tuple[int, ...]] | None:
        obj = self._namespace[name]
        if isinstance(obj, ModuleType | type):
            return None
        if callable(obj):
            ours = getattr(obj, "__module__", None) == "__main__" or name in self._wanted
            return (name, "function", (len(needed_arguments(obj)),)) if ours else None
        if isinstance(obj, np.ndarray) and obj.dtype.kind in "biuf":
            return name, "numbers", obj.shape
        is_long = type(obj) in (list, tuple) and len(obj) > 100
        value: Value = to_value(obj[:100] if is_long else obj)
        if isinstance(value, Array):
            shape = value.values.shape
            return name, "numbers", (len(obj), *shape[1:]) if is_long else shape
        return name, "text" if isinstance(value, Text) else "other", ()

    def _report(self, **content: object) -> None:
        (self._folder.outbox / "report").write_text(json.dumps(content), encoding="ascii")


class _Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _missing_module(error: BaseException | None) -> str | None:
    """Return the module whose import failed, also where a library wraps that in its own error."""
    for _ in range(5):
        if isinstance(error, ModuleNotFoundError) and error.name:
            return error.name
        if isinstance(error, ImportError) and "ipywidgets" in str(error):  # As tqdm words it.
            return "ipywidgets"
        error = error.__cause__ or error.__context__ if isinstance(error, ImportError) else None
    return None
