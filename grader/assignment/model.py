"""The author's `model.py`: functions of the data that give targets and exact values."""

import runpy
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader.assignment.bundled import DEFINITION
from grader.assignment.definition import Definition
from grader.assignment.parsing import choose_from
from grader.errors import GraderError
from grader.questions.sources import ModelFunction


class Model:
    """The file is run when the first of its functions is needed."""

    def __init__(self, folder: Path, definition: Definition) -> None:
        self.path = folder / "model.py"
        self._named = [
            (use.field, use.origin.name)
            for use in definition.uses()
            if isinstance(use.origin, ModelFunction)
        ]
        self._globals: dict[str, Any] | None = None
        self._lock = threading.Lock()

    def has(self, function: str) -> bool:
        return callable(self._loaded().get(function))

    def call(self, function: str, argument: object) -> Any:
        with self.blamed(f"{function}()"):
            value = self._loaded()[function](argument)
        if value is None:
            raise GraderError(f"{self.path}: {function}() returns nothing. End it with `return`.")
        return value

    @contextmanager
    def blamed(self, doing: str) -> Iterator[None]:
        """Report an error in the author's code by its file and line."""
        try:
            yield
        except GraderError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {f.lineno}" for f in frames if f.filename == str(self.path)]
            raise GraderError(
                f"{self.path}{''.join(lines[-1:])}: {doing} failed with {type(error).__name__}: "
                f"{str(error).rstrip('.')}. Correct it and run again."
            ) from error

    def _loaded(self) -> dict[str, Any]:
        with self._lock:
            if self._globals is None:
                with self.blamed("loading it"):
                    found = runpy.run_path(str(self.path)) if self.path.is_file() else {}
                if absent := [use for use in self._named if not callable(found.get(use[1]))]:
                    raise GraderError("\n".join(self._absence(*use, found) for use in absent))
                self._globals = found
            return self._globals

    def _absence(self, field: str, name: str, found: dict[str, Any]) -> str:
        where = f"{self.path.with_name(DEFINITION)}: {field}:"
        if not self.path.is_file():
            return (
                f"{where} there is no model.py. Write one with `def {name}(data):`, or take the "
                'answer from your "solution".'
            )
        others = [key for key, value in found.items() if callable(value) and key[0] != "_"]
        advice = f" {choose_from(others, name)} Or add" if others else " Add"
        return f"{where} model.py has no function {name}.{advice} `def {name}(data):`."
