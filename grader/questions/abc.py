"""`abc`: a sample that should follow the ABC posterior of the student's summary and tolerance.

A summary that is a function cannot leave the kernel. It is called on a few trial data sets, by
which most are recognised. Only the others get a follow-up run, on many simulated data sets.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, ClassVar, Literal, TypeVar, cast

import numpy as np
from pydantic import Field

from grader.answers.draws import Draws, read_draws
from grader.answers.numbers import read_numbers
from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Function, Text, Value
from grader.arrays import Floats, NamedArrays
from grader.execute.job import Probe
from grader.execute.run import Run, Variable
from grader.i18n import Message, say
from grader.questions.abc_table import AbcTable, abc_table
from grader.questions.draws import PARAMETERS_EXAMPLE, judgement_of_draws, may_be_draws, why_alike
from grader.questions.judgement import Judgement
from grader.questions.mistakes import GenericMistake
from grader.questions.question import (
    Attempt,
    AutomaticQuestion,
    Key,
    Names,
    Parts,
    Premises,
    Private,
    Public,
    Reference,
    Share,
    Stated,
    Stored,
)
from grader.questions.sources import ModelFunction, Origin, Source
from grader.verdict import Margin, TargetTable, as_target, judge_draws, ks_distance, weighted_target

T = TypeVar("T")

TRIALS = 24
SIMULATIONS = 100_000
FEWEST_ACCEPTED = 30
SIMULATING_SECONDS = 5.0
"""After this the follow-up makes do with the simulations that it has reached."""

_FINE, _FOR_MISTAKES, _ROUGH = 0.004, 0.02, 0.08
"""Accuracies of the tables in a targets file: see `abc_table`."""
_MOST_STORED_NUMBERS = 2_000_000
_STORED_LEVELS = 2**14


@dataclass(frozen=True, eq=False)
class AbcTrials:
    """A few data sets by which a student's summary is recognised. The observed one is first."""

    sets: Floats
    summaries: dict[str, Floats]
    """What each named summary gives for them."""


@dataclass(frozen=True, eq=False)
class AbcSimulations:
    """Many data sets, from which the target of any other summary is estimated."""

    parameter: Floats
    sets: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class AbcProblem:
    """The author's problem, or what a targets file holds of it. Each part is built on demand."""

    exact: Callable[[], TargetTable]
    trials: Callable[[], AbcTrials]
    simulations: Callable[[], AbcSimulations]
    posterior: Callable[[str, float], TargetTable]
    """Gives what a named summary and a tolerance imply."""


@dataclass(frozen=True, eq=False)
class OwnSummary:
    """A student's summary that is none of the named ones, by the values that it gave."""

    observed: float
    simulated: Floats
    """For the first so many of the simulations."""


@dataclass(frozen=True, eq=False)
class AbcAnswer:
    problem: AbcProblem
    target: TargetTable | None = None
    """What the premises imply. None without premises, or if too few simulations are accepted."""


class AbcQuestion(AutomaticQuestion[AbcAnswer]):
    kind: Public[Literal["abc"]]
    parameters: Public[Names] = Field(min_length=1, max_length=1, examples=[PARAMETERS_EXAMPLE])
    problem: Private[Source] = Field(examples=['problem = "abc_problem"'])
    summary: Public[str] = "abc_summary"
    tolerance: Public[str] = "abc_tolerance"
    max_distance: Public[Share] = 0.4

    own_mistakes: ClassVar = {
        "uninformative-abc": GenericMistake(
            say("The ABC settings learn too little from the data"),
            say(
                "Choose a summary that changes with the parameter, and a tolerance that is small "
                "beside the summary's own spread."
            ),
        ),
    }

    @property
    def declarations(self) -> tuple[str, ...]:
        return self.summary, self.tolerance

    def words_for(self, declaration: str, key: Key) -> tuple[str, ...]:
        return tuple(self._trials(key).summaries) if declaration == self.summary else ()

    def sources(self) -> list[tuple[str, Source]]:
        return [("problem", self.problem)]

    def refusal_of(self, origin: Origin) -> str | None:
        return None if isinstance(origin, ModelFunction) else "Name a function of model.py."

    def expect(self, stated: Stated) -> AbcAnswer:
        problem = _stated_problem(stated, self.parameters)
        if not stated.mistake:  # A mistake's problem is asked for nothing but its posteriors.
            problem.trials(), problem.exact()
        return self._implied(problem, stated.premises)

    def dump(self, key: Key, mistake: str | None) -> Parts:
        problem, trials = key.expected(self).problem, self._trials(key)
        parts: Parts = {}
        if not mistake:
            names, values = np.array([*trials.summaries]), np.array([*trials.summaries.values()])
            parts = {
                "": problem.exact(),
                "trials": {"sets": trials.sets, "names": names, "values": values},
                "simulations": _shrunk(problem.simulations()),
            }
        for number, summary in enumerate(trials.summaries):
            table = self._table(key, mistake, summary)
            parts[str(number)] = {part: np.asarray(value) for part, value in vars(table).items()}
        return parts

    def load(self, stored: Stored) -> AbcAnswer:
        right = stored.key.expected(self).problem if stored.mistake else None
        return self._implied(_stored_problem(stored, right), stored.premises)

    def describe(self, key: Key) -> str:
        return f"draws of {self.parameters[0]} by ABC (below: the exact posterior)"

    def reference(self, key: Key) -> Reference:
        return Reference(key.expected(self).problem.exact())

    def probes(self, key: Key, seed: int) -> dict[str, Probe]:
        return {self.summary: Probe(self._trials(key).sets, whole_rows=True)}

    def premises(self, attempt: Attempt) -> Premises:
        tolerance, trials = self._read_tolerance(attempt.run), self._trials(attempt.key)
        match attempt.run.value(self.summary):
            case Text(text) if (named := text.strip().lower()) in trials.summaries:
                return self.declared(named, tolerance)
            case Function() as summary if _is_usable(summary, trials):
                if known := _recognised(summary, trials):
                    return self.declared(known[0], tolerance / known[1])
                return self.declared(self._own_summary(summary, attempt), tolerance)
            case Function(error=error) if error:
                raise UnreadableAnswer(
                    say("`{call}` failed: `{error}`", call=f"{self.summary}(…)", error=error)
                )
        raise UnreadableAnswer(
            say(
                "`{name}` must be one of `{names}`, or a function that turns one data set into one "
                "finite number.",
                name=self.summary,
                names=", ".join(f'"{known}"' for known in trials.summaries),
            )
        )

    def declared(self, summary: str | OwnSummary, tolerance: float) -> Premises:
        """Return the premises of a student who chose this summary and this tolerance."""
        return {self.summary: summary, self.tolerance: tolerance}

    def judge(self, attempt: Attempt) -> Judgement:
        draws = self._accepted(attempt.run.value(self.name))
        if unset := next(filter(attempt.run.is_unset, self.declarations), None):
            return _undeclared(unset)
        premises = self.premises(attempt)
        summary, tolerance = self._settings(premises)
        reading = (*draws.reading, _judged_against(summary, tolerance))
        right = attempt.key.expected(self, None, premises)
        if right.target is None:
            return _unsimulated(reading)
        listed = attempt.key.mistakes_of(self.name) if isinstance(summary, str) else []
        mistakes = {id: partial(self._posterior, attempt.key, id, premises) for id in listed}
        verdict = judge_draws(draws.chains, right.target, independent=True, mistakes=mistakes)
        judgement = judgement_of_draws(verdict, reading)
        if (distance := ks_distance(right.target, right.problem.exact())) <= self.max_distance:
            return judgement
        finding = say(
            "This summary and tolerance learn too little from the data: the posterior that they "
            "imply is at KS distance {distance:.2f} from the exact one, and the limit is "
            "{limit:g}.",
            distance=distance,
            limit=self.max_distance,
        )
        return replace(
            judgement, status="fail", findings=(finding,), mistake_id="uninformative-abc", hint=None
        )

    def fits(self, variable: Variable, key: Key) -> bool:
        return may_be_draws(variable, self.parameters)

    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        match solution.value(self.summary), solution.value(self.tolerance):
            case Text(summary), Array(tolerance):
                premises = self.declared(summary.strip().lower(), float(tolerance.flat[0]))
                wrong, right = (self._posterior(key, id, premises) for id in (mistake, None))
                return why_alike(wrong, right)
        return " (not tried: the solution names no summary)"

    def _trials(self, key: Key) -> AbcTrials:
        return key.expected(self).problem.trials()

    def _settings(self, premises: Premises) -> tuple[str | OwnSummary, float]:
        return cast(str | OwnSummary, premises[self.summary]), cast(float, premises[self.tolerance])

    def _posterior(self, key: Key, mistake: str | None, premises: Premises) -> TargetTable:
        """Return the target of premises that name their summary, and so always have one."""
        return cast(TargetTable, key.expected(self, mistake, premises).target)

    def _implied(self, problem: AbcProblem, premises: Premises) -> AbcAnswer:
        if not premises:
            return AbcAnswer(problem)
        summary, tolerance = self._settings(premises)
        if isinstance(summary, str):
            return AbcAnswer(problem, problem.posterior(summary, tolerance))
        simulations = problem.simulations()
        with np.errstate(invalid="ignore"):
            distances = np.abs(summary.simulated[: len(simulations.sets)] - summary.observed)
            accepted = np.flatnonzero(distances < tolerance)
        if len(accepted) < FEWEST_ACCEPTED:
            return AbcAnswer(problem)
        values, weights = simulations.parameter[accepted], simulations.weights[accepted]
        return AbcAnswer(problem, weighted_target(values, weights, self.parameters))

    def _own_summary(self, summary: Function, attempt: Attempt) -> OwnSummary:
        """Return the summary on the simulations, from a follow-up if the run lacks those."""
        problem = attempt.key.expected(self).problem
        # A run that the first release kept has them after the trials.
        simulated = summary.values[len(problem.trials().sets) :, 0]
        if not len(simulated):
            probe = Probe(problem.simulations().sets, whole_rows=True, seconds=SIMULATING_SECONDS)
            run = attempt.follow_up(replace(attempt.job, wanted={self.summary: probe}))
            more = run.value(self.summary)
            if isinstance(more, Function) and more.values.shape[1] == 1:
                simulated = more.values[:, 0]
        return OwnSummary(float(summary.values[0, 0]), simulated)

    def _read_tolerance(self, run: Run) -> float:
        with suppress(UnreadableAnswer):
            if (tolerance := float(read_numbers(run.value(self.tolerance), 1)[0][0])) > 0:
                return tolerance
        raise UnreadableAnswer(say("`{name}` must be one positive number.", name=self.tolerance))

    def _accepted(self, value: Value) -> Draws:
        """Return the draws. Rejection has no chains, so further columns hold summaries."""
        draws = read_draws(value, self.parameters)
        if isinstance(value, Array) and value.values.ndim == 2 and len(draws.chains) in (2, 3):
            note = say("Only the first column was used: the others were read as its summaries.")
            return Draws(draws.chains[:1], (note,))
        return draws

    def _table(self, key: Key, mistake: str | None, summary: str) -> AbcTable:
        """Return a summary's posterior under every tolerance, for a targets file.

        Settings that learn too little fail whatever the draws, so there a rough table will do.
        """

        @cache
        def posterior(tolerance: float) -> Margin:
            return key.expected(self, mistake).problem.posterior(summary, tolerance).margins[0]

        def accuracy(tolerance: float) -> float:
            right = self._table(key, None, summary).at if mistake else posterior
            distance = ks_distance(right(tolerance), key.expected(self).problem.exact())
            fine = _FOR_MISTAKES if mistake else _FINE
            return fine if distance < self.max_distance + _ROUGH / 2 else _ROUGH

        values = self._trials(key).summaries[summary]
        build = partial(abc_table, posterior, np.abs(values[1:] - values[0]), accuracy)
        return key.once((AbcTable, self.name, mistake, summary), build)


def _stated_problem(stated: Stated, parameters: tuple[str, ...]) -> AbcProblem:
    def built(build: Callable[[Any], T]) -> T:
        problem = stated.value()
        with stated.calling("the ABC problem"):
            return build(problem)

    def kept(build: Callable[[Any], T]) -> Callable[[], T]:
        return partial(stated.once, (build.__name__, parameters), partial(built, build))

    def exact(problem: Any) -> TargetTable:
        return as_target(problem.exact, parameters)

    def trials(problem: Any) -> AbcTrials:
        sets = np.vstack([problem.observed, problem.simulate(TRIALS, np.random.default_rng(0))[1]])
        return AbcTrials(sets, {name: of(sets) for name, of in problem.summaries.items()})

    def simulations(problem: Any) -> AbcSimulations:
        return AbcSimulations(*problem.simulate(SIMULATIONS, np.random.default_rng(1)))

    def posterior(summary: str, tolerance: float) -> TargetTable:
        return built(lambda problem: as_target(problem.posterior(summary, tolerance), parameters))

    return AbcProblem(kept(exact), kept(trials), kept(simulations), posterior)


def _stored_problem(stored: Stored, right: AbcProblem | None) -> AbcProblem:
    """Return the problem in a targets file. A mistake's has only its own tables, beside `right`."""

    def trials() -> AbcTrials:
        arrays = stored.arrays("trials")
        summaries = dict(zip(arrays["names"].tolist(), arrays["values"], strict=True))
        return AbcTrials(arrays["sets"], summaries)

    def simulations() -> AbcSimulations:
        arrays = stored.arrays("simulations")
        sets = arrays["levels"][arrays["codes"]]
        return AbcSimulations(arrays["parameter"], sets, arrays["weights"].astype(float))

    def posterior(summary: str, tolerance: float) -> TargetTable:
        arrays = stored.arrays(str(list(problem.trials().summaries).index(summary)))
        parts: dict[str, Any] = {part: a if a.ndim else a.item() for part, a in arrays.items()}
        return TargetTable(problem.exact().names, (AbcTable(**parts).at(tolerance),))

    own = AbcProblem(stored.target, trials, simulations, posterior)
    problem = replace(right, posterior=posterior) if right else own
    return problem


def _shrunk(simulations: AbcSimulations) -> NamedArrays:
    """Return the simulations rounded to a few quantiles, since random numbers do not compress.

    That loses nothing of counts, and is as fine whatever the data's units and offset.
    """
    count = _MOST_STORED_NUMBERS // simulations.sets[0].size
    sets = simulations.sets[:count]
    values, which = np.unique(sets, return_inverse=True)
    size = min(len(values), _STORED_LEVELS)
    codes = np.round(np.arange(len(values)) * (size - 1) / max(len(values) - 1, 1))
    levels = values[np.round(np.linspace(0, len(values) - 1, size)).astype(int)]
    return {
        "parameter": simulations.parameter[:count],
        "weights": (simulations.weights[:count] / simulations.weights.max()).astype(np.float32),
        "levels": levels,
        "codes": codes.astype(np.uint16)[which].reshape(sets.shape),
    }


def _is_usable(summary: Function, trials: AbcTrials) -> bool:
    """Return whether the summary gave one finite number for each trial data set."""
    given = summary.values[: len(trials.sets)]
    return given.shape == (len(trials.sets), 1) and bool(np.isfinite(given).all())


def _recognised(summary: Function, trials: AbcTrials) -> tuple[str, float] | None:
    """Return the named summary of which this usable one is a linear function, and its slope."""
    given = summary.values[: len(trials.sets), 0]
    moved = given - given[0]
    matches = []
    for name, values in trials.summaries.items():
        known = values - values[0]
        slope = float(moved @ known / (known @ known))
        if slope and np.allclose(moved, slope * known, rtol=1e-6, atol=1e-9 * np.abs(given).max()):
            matches.append((name, abs(slope)))
    return min(matches, key=lambda match: abs(np.log(match[1])), default=None)


def _judged_against(summary: str | OwnSummary, tolerance: float) -> Message:
    if isinstance(summary, str):
        return say(
            "Judged against the ABC posterior of the summary `{summary}` and a tolerance of "
            "{tolerance:g}.",
            summary=summary,
            tolerance=tolerance,
        )
    return say(
        "Judged against an ABC posterior that we simulated with your summary and a tolerance of "
        "{tolerance:g}.",
        tolerance=tolerance,
    )


def _unsimulated(reading: tuple[Message, ...]) -> Judgement:
    finding = say(
        "Too few of our simulations fall within your tolerance to tell what these draws should "
        "look like. Use a wider tolerance, or a summary that is quicker to compute."
    )
    flag = say("The target of this ABC summary could not be simulated; look at the draws.")
    return Judgement("inconclusive", (finding,), reading=reading, flags=(flag,))


def _undeclared(name: str) -> Judgement:
    finding = say("Set `{name}` too: it decides what these draws should look like.", name=name)
    flag = say("The ABC settings are not declared. You can confirm them in `grader review`.")
    return Judgement("fail", (finding,), flags=(flag,))
