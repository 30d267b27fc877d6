"""The answer key that an assignment's `model.py` computes from the data."""

import io
import runpy
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from grader.answers.values import Floats
from grader.assignment.definition import Definition
from grader.assignment.key import AbcSimulations, AbcTrials
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    Source,
    SummaryQuestion,
)
from grader.errors import GraderError
from grader.verdict import Target, as_target

PROBE_POINTS = 24
ABC_TRIALS = 24
ABC_SIMULATIONS = 100_000
T = TypeVar("T")


class Model:
    """The functions of a `model.py`, which is run when the first of them is needed."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def functions(self) -> dict[str, Any]:
        with self.blamed("loading it"):
            return runpy.run_path(str(self.path)) if self.path.is_file() else {}

    def call(self, function: str, argument: object) -> Any:
        if not callable(self.functions.get(function)):
            raise GraderError(
                f"{self.path} has no function {function!r}, which assignment.toml names. "
                f"Add `def {function}(data):`, or correct the name."
            )
        with self.blamed(f"{function}()"):
            return self.functions[function](argument)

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
                f"{error}. Correct it and run again."
            ) from error


class ModelKey:
    """A `Key` for one data set. Each entry is built once, when first asked for."""

    def __init__(self, definition: Definition, model: Model, data: bytes | None) -> None:
        self._definition = definition
        self._model = model
        self._csv = data
        self._built: dict[tuple[object, ...], Any] = {}
        self._lock = threading.RLock()

    def target(self, name: str, mistake: str | None = None) -> Target:
        question = self._question(name, DrawsQuestion)
        return self._target(self._source(name, mistake, question.target), question.parameters)

    def numbers(self, name: str, mistake: str | None = None) -> list[Floats]:
        question = self._question(name, NumberQuestion)
        sources = [self._source(name, mistake, question.expected)]
        return [
            self._numbers(source) for source in (sources if mistake else [*sources, *question.also])
        ]

    def mistaken_summary(self, name: str, mistake: str) -> Target | Floats:
        question = self._question(name, SummaryQuestion)
        source = self._definition.mistakes[mistake].leads_to[name]
        value = self._value(source)
        if isinstance(value, float | int | tuple | list | np.ndarray) and np.size(value) <= 2:
            return self._numbers(source)
        return self._target(source, self._question(question.of[0], DrawsQuestion).parameters)

    def probe_points(self, name: str, seed: int) -> Floats:
        """A Latin hypercube, so that every part of each argument's range is visited."""
        low, high = np.array(list(self._question(name, FunctionQuestion).arguments.values())).T
        rng = np.random.default_rng([seed, *name.encode()])
        strata = np.column_stack([rng.permutation(PROBE_POINTS) for _ in low])
        return np.asarray(low + (high - low) * (strata + rng.random(strata.shape)) / PROBE_POINTS)

    def function_values(self, name: str, points: Floats, mistake: str | None = None) -> Floats:
        source = self._source(name, mistake, self._question(name, FunctionQuestion).expected)
        function = self._value(source)
        with self._model.blamed(f"the function that {source}() returns"):
            return np.array([np.ravel(function(*point)) for point in points], dtype=float)

    def abc_trials(self, name: str) -> AbcTrials:
        problem = self._value(self._question(name, AbcQuestion).problem)

        def build() -> AbcTrials:
            simulated = problem.simulate(ABC_TRIALS, np.random.default_rng(0))[1]
            sets = np.vstack([problem.observed, simulated])
            return AbcTrials(sets, {key: of(sets) for key, of in problem.summaries.items()})

        with self._model.blamed(f"the ABC problem of {name}"):
            return self._once(("trials", name), build)

    def abc_simulations(self, name: str) -> AbcSimulations:
        problem = self._value(self._question(name, AbcQuestion).problem)
        return self._once(
            ("simulations", name),
            lambda: AbcSimulations(*problem.simulate(ABC_SIMULATIONS, np.random.default_rng(1))),
        )

    def abc_posterior(
        self, name: str, settings: tuple[str, float] | None = None, mistake: str | None = None
    ) -> Target:
        question = self._question(name, AbcQuestion)
        source = self._source(name, mistake, question.problem)
        problem = self._value(source)
        return self._once(
            ("abc", source, settings),
            lambda: as_target(
                problem.posterior(*settings) if settings else problem.exact, question.parameters
            ),
        )

    def _question(self, name: str, kind: type[T]) -> T:
        question = self._definition.questions[name]
        assert isinstance(question, kind)
        return question

    def _source(self, name: str, mistake: str | None, right: Source) -> Source:
        return self._definition.mistakes[mistake].leads_to[name] if mistake else right

    def _target(self, source: Source, parameters: tuple[str, ...]) -> Target:
        with self._model.blamed(f"making a target of {source}"):
            return self._once(
                ("target", source, parameters), lambda: as_target(self._value(source), parameters)
            )

    def _numbers(self, source: Source) -> Floats:
        with self._model.blamed(f"reading numbers from {source}"):
            return np.asarray(self._value(source), dtype=float).ravel()

    def _value(self, source: Source) -> Any:
        if not isinstance(source, str):
            return source
        return self._once(("value", source), lambda: self._model.call(source, self._data()))

    def _data(self) -> object:
        """A fresh table for each function, so that none can change another's data."""
        if self._csv is None:
            return None
        import pandas as pd

        return pd.read_csv(io.BytesIO(self._csv))

    def _once(self, entry: tuple[object, ...], build: Callable[[], T]) -> T:
        with self._lock:
            if entry not in self._built:
                self._built[entry] = build()
            return cast(T, self._built[entry])
