"""The answer key of an assignment folder: from `model.py`, files of draws or the solution."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np

from grader.answers.draws import read_draws
from grader.answers.numbers import read_numbers
from grader.answers.python import to_value
from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Fields, Function, Items, Value
from grader.arrays import Floats
from grader.assignment import probes
from grader.assignment.bundled import DEFINITION
from grader.assignment.data import Data
from grader.assignment.definition import Definition, Use
from grader.assignment.key import AbcSimulations, AbcTrials
from grader.assignment.model import Model
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    SummaryQuestion,
)
from grader.assignment.solution import Solution
from grader.assignment.solution_answers import SolutionAnswers
from grader.assignment.sources import DrawsFile, ModelFunction, Numbers, SolutionVariable
from grader.errors import GraderError
from grader.notebook.cells import Language
from grader.verdict import TargetTable, as_target

ABC_TRIALS = 24
ABC_SIMULATIONS = 100_000
T = TypeVar("T")


class FolderKey:
    """A `Key` for one data set. Each entry is built once, when first asked for."""

    def __init__(
        self,
        definition: Definition,
        model: Model,
        solutions: Mapping[Language, Solution],
        data: Data,
    ) -> None:
        self.model, self.data = model, data
        self._definition, self._solutions = definition, solutions
        self._solved = SolutionAnswers(definition, solutions, data)
        self._uses = list(definition.uses())
        self._built: dict[tuple[object, ...], Any] = {}
        self._lock = threading.RLock()

    def for_data(self, data: Data) -> "FolderKey":
        return FolderKey(self._definition, self.model, self._solutions, data)

    def target(self, name: str, mistake: str | None = None) -> TargetTable:
        return self._target(self._use(name, mistake), self._question(name, DrawsQuestion))

    def reference_draws(self, name: str) -> tuple[Floats, ...]:
        """The chains behind a target; none if it is exact."""
        use, question = self._use(name), self._question(name, DrawsQuestion)
        exact = np.isinf(self.target(name).margins[0].ess) or hasattr(self._value(use), "rvs")
        return () if exact else self._chains(use, question)

    def numbers(self, name: str, mistake: str | None = None) -> list[Floats]:
        labels = self._question(name, NumberQuestion).labels
        uses = [use for use in self._uses if (use.question, use.mistake) == (name, mistake)]
        return [self._numbers(use, labels) for use in uses]

    def mistaken_summary(self, name: str, mistake: str) -> TargetTable | Floats:
        use, question = self._use(name, mistake), self._question(name, SummaryQuestion)
        is_distribution = any(
            hasattr(self._value(use), part) for part in ("cdf", "marginals", "margins")
        )
        if not is_distribution and 0 < _count(self._plain(use)) <= question.count:
            return self._numbers(use, ())
        return self._target(use, self._question(question.of[0], DrawsQuestion))

    def probe_points(self, name: str, seed: int) -> Floats:
        if any(u.question == name and isinstance(u.origin, SolutionVariable) for u in self._uses):
            seed = seed and 1 + seed % (probes.DESIGNS - 1)  # Students' bundles hold design 0.
        return probes.probe_points(name, self._question(name, FunctionQuestion), seed)

    def function_values(self, name: str, points: Floats, mistake: str | None = None) -> Floats:
        use = self._use(name, mistake)
        function = self._value(use)
        if callable(function):
            with self.model.blamed(f"the function of {use.field}"):
                values = np.array([np.ravel(function(*point)) for point in points], dtype=float)
        with self._blamed(use):
            if not callable(function):
                values = self._probed(name, function, points)
            if not mistake and (undefined := np.isnan(values).any(axis=1)).any():
                raise ValueError(
                    f"the function gives NaN at {points[undefined][0].tolist()}. Correct it, or "
                    "narrow the ranges in `arguments`."
                )
        return values

    def abc_trials(self, name: str) -> AbcTrials:
        def build(problem: Any) -> AbcTrials:
            simulated = problem.simulate(ABC_TRIALS, np.random.default_rng(0))[1]
            sets = np.vstack([problem.observed, simulated])
            return AbcTrials(sets, {key: of(sets) for key, of in problem.summaries.items()})

        return self._of_problem(self._use(name), "trials", build)

    def abc_simulations(self, name: str) -> AbcSimulations:
        def build(problem: Any) -> AbcSimulations:
            return AbcSimulations(*problem.simulate(ABC_SIMULATIONS, np.random.default_rng(1)))

        return self._of_problem(self._use(name), "simulations", build)

    def abc_posterior(
        self, name: str, settings: tuple[str, float] | None = None, mistake: str | None = None
    ) -> TargetTable:
        def build(problem: Any) -> TargetTable:
            posterior = problem.posterior(*settings) if settings else problem.exact
            return as_target(posterior, self._question(name, AbcQuestion).parameters)

        return self._of_problem(self._use(name, mistake), settings, build)

    def _question(self, name: str, kind: type[T]) -> T:
        question = self._definition.questions[name]
        assert isinstance(question, kind)
        return question

    def _use(self, name: str, mistake: str | None = None) -> Use:
        return next(use for use in self._uses if (use.question, use.mistake) == (name, mistake))

    def _of_problem(self, use: Use, entry: object, build: Callable[[Any], T]) -> T:
        problem = self._value(use)
        with self.model.blamed(f"the ABC problem of {use.field}"):
            return self._once((use, entry), lambda: build(problem))

    def _target(self, use: Use, question: DrawsQuestion) -> TargetTable:
        def build() -> TargetTable:
            stated = self._value(use)
            if not isinstance(use.origin, ModelFunction):
                chains = self._chains(use, question)
                stated = [dict(zip(question.parameters, chain.T, strict=True)) for chain in chains]
            with self._blamed(use, Exception):
                return as_target(stated, question.parameters)

        is_own = use.origin == SolutionVariable(None)
        return self._once(("target", use if is_own else use.origin, question.parameters), build)

    def _chains(self, use: Use, question: DrawsQuestion) -> tuple[Floats, ...]:
        value = self._plain(use)
        burn_in = question.burn_in if use.origin == SolutionVariable(None) else 0
        with self._blamed(use):
            return tuple(chain[burn_in:] for chain in read_draws(value, question.parameters).chains)

    def _numbers(self, use: Use, labels: tuple[str, ...]) -> Floats:
        value = self._plain(use)
        with self._blamed(use):
            numbers = read_numbers(value, len(labels) or _count(value), labels)[0]
            if not numbers.size or not (use.mistake or np.isfinite(numbers).all()):
                raise ValueError(f"it gives {numbers.tolist()}. Make it give finite numbers.")
        return numbers

    def _probed(self, name: str, function: object, points: Floats) -> Floats:
        """The solution's function, at some of the points where it was called."""
        if not isinstance(function, Function):
            raise ValueError("it gives no function. Make it one that takes the `arguments`.")
        known = probes.all_probe_points(name, self._question(name, FunctionQuestion))
        if function.error or len(function.values) < len(known):
            raise ValueError(
                f"calling the solution's function failed: {function.error}. Correct it, or narrow "
                "the ranges in `arguments`."
            )
        rows = {point.tobytes(): row for row, point in enumerate(known)}
        return function.values[[rows[point.tobytes()] for point in points]]

    def _plain(self, use: Use) -> Value:
        value = self._value(use)
        return to_value(value) if isinstance(use.origin, ModelFunction | Numbers) else value

    def _value(self, use: Use) -> Any:
        match use.origin:
            case Numbers(values):
                return values
            case ModelFunction(name):
                return self._once((name,), lambda: self.model.call(name, self.data.for_model()))
            case SolutionVariable():
                with self._lock, self._blamed(use):
                    return self._solved.value(use)
            case DrawsFile(pattern):
                from grader.assignment.draws_files import read_draws_files

                question = self._definition.questions[use.question]
                source = question.of[0] if isinstance(question, SummaryQuestion) else use.question
                names = self._question(source, DrawsQuestion).parameters
                with self._blamed(use):
                    return self._once(
                        (use.origin, names),
                        lambda: read_draws_files(self.data.folder, pattern, names),
                    )

    @contextmanager
    def _blamed(self, use: Use, errors: type[Exception] = ValueError) -> Iterator[None]:
        """Report a stated answer that will not do by the field that states it."""
        try:
            yield
        except errors as error:
            cause = error.message if isinstance(error, UnreadableAnswer) else error
            raise GraderError(f"{self.data.folder / DEFINITION}: {use.field}: {cause}") from error

    def _once(self, entry: tuple[object, ...], build: Callable[[], T]) -> T:
        with self._lock:
            if entry not in self._built:
                self._built[entry] = build()
            return cast(T, self._built[entry])


def _count(value: Value) -> int:
    match value:
        case Fields(fields):
            return sum(map(_count, fields.values()))
        case Items(items):
            return sum(map(_count, items))
    return value.values.size if isinstance(value, Array) else 0
