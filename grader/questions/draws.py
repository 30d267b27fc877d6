"""`draws`: a chain or a sample, which should follow a target."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from grader.answers.draws import read_draws
from grader.arrays import Floats
from grader.execute.run import Run, Variable
from grader.i18n import Message, say
from grader.plots.canvas import Plot
from grader.plots.draws import draws_plots
from grader.questions.judgement import (
    Evidence,
    EvidenceRow,
    EvidenceTable,
    Judgement,
    fixed_cell,
    percent_cell,
)
from grader.questions.mistakes import generic_hint
from grader.questions.question import (
    Attempt,
    AutomaticQuestion,
    Complaint,
    Key,
    Names,
    Parts,
    Private,
    Public,
    Question,
    Reference,
    Stated,
    Stored,
)
from grader.questions.reveal import Reveal
from grader.questions.sources import OWN_ANSWER, ModelFunction, Numbers, Origin, Source
from grader.verdict import (
    ParameterEvidence,
    TargetTable,
    Verdict,
    as_target,
    judge_draws,
    ks_distance,
)
from grader.verdict.judge import can_tell
from grader.verdict.rule import LEAST_ESS

PARAMETERS_EXAMPLE = 'parameters = ["mu", "sigma"]'
_FEWEST_DRAWS = 100
"""Of each parameter, for a variable to look like a sample."""
# These say all there is to say: a distance or an effective size would only distract.
_SELF_EVIDENT = ("nan-in-chain", "stuck", "outside-support", "not-converged", "coarse-draws")


class DrawsQuestion(AutomaticQuestion[Reference]):
    kind: Public[Literal["draws"]]
    parameters: Public[Names] = Field(min_length=1, examples=[PARAMETERS_EXAMPLE])
    target: Private[Source] = Field(examples=['target = "solution"'])
    burn_in: Public[int] = Field(0, ge=0)
    independent: Public[bool] = False
    likelihood_free: Public[bool] = False

    def sources(self) -> list[tuple[str, Source]]:
        return [("target", self.target)]

    def refusal_of(self, origin: Origin) -> str | None:
        if isinstance(origin, Numbers):
            return 'Name a function of model.py, a file of draws, or "solution".'
        return None

    def complaints(self, earlier: Mapping[str, Question]) -> Iterator[Complaint]:
        if len(set(self.parameters)) < len(self.parameters):
            yield "parameters", "Name each parameter once."
        elif any(", " in name for name in self.parameters):
            yield "parameters", f"Give each its own quotes. For example: {PARAMETERS_EXAMPLE}"

    def expect(self, stated: Stated) -> Reference:
        def tabulated() -> TargetTable:
            given = stated.value(self.parameters)
            if not isinstance(stated.origin, ModelFunction):
                chains = self._chains(stated)
                given = [dict(zip(self.parameters, chain.T, strict=True)) for chain in chains]
            with stated.blamed(Exception):
                return as_target(given, self.parameters)

        def chains() -> tuple[Floats, ...]:
            is_exact = np.isinf(target.margins[0].ess)
            is_distribution = hasattr(stated.value(self.parameters), "rvs")
            return () if is_exact or is_distribution else self._chains(stated)

        target = stated.once(self.parameters, tabulated)
        return Reference(target, self.burn_in, chains)

    def _chains(self, stated: Stated) -> tuple[Floats, ...]:
        """Return the author's draws. Only the solution's own answer still has its burn-in."""
        value = stated.plain(self.parameters)
        burn_in = self.burn_in if stated.origin == OWN_ANSWER else 0
        with stated.blamed():
            return tuple(chain[burn_in:] for chain in read_draws(value, self.parameters).chains)

    def dump(self, key: Key, mistake: str | None) -> Parts:
        return {"": key.expected(self, mistake).target}

    def load(self, stored: Stored) -> Reference:
        return Reference(stored.target(), self.burn_in)

    def describe(self, key: Key) -> str:
        return f"draws of {', '.join(self.parameters)}"

    def reference(self, key: Key) -> Reference:
        return key.expected(self)

    def instruction(self) -> Message:
        if len(self.parameters) == 1:
            return super().instruction()
        return say(
            "Leave your answer in `{name}`, one row a draw, with the columns {columns}.",
            name=self.name,
            columns=", ".join(f"`{parameter}`" for parameter in self.parameters),
        )

    def judge(self, attempt: Attempt) -> Judgement:
        draws = read_draws(attempt.run.value(self.name), self.parameters)
        verdict = judge_draws(
            draws.chains,
            attempt.expected(self).target,
            burn_in=self.burn_in,
            independent=self.independent,
            markov=not self.independent,
            likelihood_free=self.likelihood_free,
            mistakes=self.mistaken_targets(attempt),
        )
        return judgement_of_draws(verdict, draws.reading)

    def mistaken_targets(self, attempt: Attempt) -> dict[str, Callable[[], TargetTable]]:
        """Return, for each known mistake, a function that builds the target it leads to."""

        def target(mistake: str) -> TargetTable:
            return attempt.expected(self, mistake).target

        return {id: partial(target, id) for id in attempt.key.mistakes_of(self.name)}

    def fits(self, variable: Variable, key: Key) -> bool:
        return may_be_draws(variable, self.parameters)

    def why_untold(self, key: Key, mistake: str, solution: Run) -> str | None:
        return why_alike(key.expected(self, mistake).target, key.expected(self).target)


def may_be_draws(variable: Variable, parameters: tuple[str, ...]) -> bool:
    return variable.count >= _FEWEST_DRAWS * len(parameters)


def why_alike(wrong: TargetTable, right: TargetTable) -> str | None:
    """Return None if draws of the wrong target fail, and else how near it is to the right one."""
    return None if can_tell(wrong, right) else f" (KS {ks_distance(right, wrong):.2f})"


@dataclass(frozen=True, eq=False)
class DrawsEvidence(Evidence):
    verdict: Verdict

    LEAST_MOVE: ClassVar[float] = 0.15
    """In KS distance: three times the error that a passing chain may have."""

    @property
    def draws(self) -> Verdict:
        return self.verdict

    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        if not self.verdict.parameters:
            return []
        each, whole = _by_parameter(self.verdict), _whole_chain(self.verdict, reveal)
        return [each, whole] if each.columns else [EvidenceTable(each.rows + whole.rows)]

    def plots(self, reveal: Reveal) -> list[Plot]:
        return draws_plots(self.verdict, with_reference=reveal != "verdict")

    def should_move(self, on_other_data: Self) -> bool:
        return ks_distance(self.verdict.target, on_other_data.verdict.target) >= self.LEAST_MOVE

    def is_unchanged(self, on_other_data: Self) -> bool:
        before, after = self.verdict.given, on_other_data.verdict.given
        return np.array_equal(np.concatenate(before), np.concatenate(after or [[]]))


def _by_parameter(verdict: Verdict) -> EvidenceTable:
    each = verdict.parameters
    return EvidenceTable(
        [
            (say("KS distance"), [fixed_cell(one.distance, 3) for one in each]),
            (say("Fails above"), [fixed_cell(one.threshold, 3) for one in each]),
            (say("Effective sample size"), [fixed_cell(one.ess, 0) for one in each]),
            (say("p-value"), [_p_value(one.p_value) for one in each]),
        ],
        tuple(one.name for one in each) if len(each) > 1 else (),
    )


def _whole_chain(verdict: Verdict, reveal: Reveal) -> EvidenceTable:
    rows: list[EvidenceRow] = [(say("Draws judged"), [fixed_cell(verdict.size, 0)])]
    if verdict.acceptance_rate is not None:
        rows.append((say("Acceptance rate"), [percent_cell(verdict.acceptance_rate)]))
    if dependence := verdict.dependence:
        first, second = (verdict.target.names[index] for index in dependence.pair)
        label = say("Correlation of `{first}` and `{second}`", first=first, second=second)
        rows.append((label, [fixed_cell(dependence.correlation, 2)]))
        if reveal == "reference":
            rows.append((say("The reference's correlation"), [fixed_cell(dependence.expected, 2)]))
        rows.append((say("p-value of the dependence"), [_p_value(dependence.p_value)]))
    return EvidenceTable(rows)


def _p_value(p: float) -> Message:
    return say("< {number:g}", number=0.0001) if p < 0.0001 else say("{number:.2g}", number=p)


def judgement_of_draws(verdict: Verdict, reading: tuple[Message, ...] = ()) -> Judgement:
    """Return the verdict in words. `reading` says how the draws were taken from their container."""
    flag = say(
        "A Markov chain was asked for, and these draws show no autocorrelation. They may "
        "be direct draws from the posterior, or a heavily thinned chain."
    )
    return Judgement(
        verdict.status,
        tuple(_findings(verdict)),
        mistake_id=verdict.mistake,
        hint=generic_hint(verdict.mistake),
        reference=_reference(verdict),
        reading=(*reading, *_reading(verdict)),
        evidence=DrawsEvidence(verdict),
        flags=(flag,) if verdict.looks_independent else (),
    )


def _findings(verdict: Verdict) -> Iterator[Message]:
    if verdict.status == "pass":
        yield say(
            "The draws follow the posterior: their KS distance from it is {distance:.3f}, at an "
            "effective sample size of {ess:,}.",
            distance=verdict.distance,
            ess=_roughly(verdict.ess),
        )
    elif verdict.status == "inconclusive":
        yield from _doubts(verdict)
    elif verdict.mistake not in _SELF_EVIDENT:
        yield _failure(verdict)
    yield from verdict.notes
    if verdict.step_factor and verdict.acceptance_rate:
        yield _better_step(verdict.step_factor, verdict.acceptance_rate)


def _failure(verdict: Verdict) -> Message:
    failed = [parameter for parameter in verdict.parameters if parameter.status == "fail"]
    if failed or verdict.dependence is None:
        return _wrong_margin(max(failed or verdict.parameters, key=lambda p: p.distance))
    first, second = (verdict.target.names[i] for i in verdict.dependence.pair)
    return say(
        "No parameter fails by itself, but `{first}` and `{second}` do not vary together as they "
        "do in the posterior.",
        first=first,
        second=second,
    )


def _wrong_margin(parameter: ParameterEvidence) -> Message:
    if parameter.distance < parameter.threshold + 0.001:
        return say(
            "The draws of `{name}` do not follow the posterior: their centre, spread or skew is "
            "off by more than chance allows at an effective sample size of {ess:,}.",
            name=parameter.name,
            ess=_roughly(parameter.ess),
        )
    return say(
        "The draws of `{name}` do not follow the posterior: their KS distance from it is "
        "{distance:.3f}, and chance allows {threshold:.3f} at an effective sample size of {ess:,}.",
        name=parameter.name,
        distance=parameter.distance,
        threshold=parameter.threshold,
        ess=_roughly(parameter.ess),
    )


def _doubts(verdict: Verdict) -> Iterator[Message]:
    if verdict.order in ("sorted", "shuffled"):
        yield say(
            "These draws seem to have been sorted, shuffled or resampled, which hides how much "
            "they are worth. Hand them in as they were sampled, in their order."
        )
    elif verdict.ess < 2 * LEAST_ESS:
        yield say(
            "Too few effective draws to tell: these {size:,} are worth about {ess:,} independent "
            "ones.",
            size=verdict.size,
            ess=_roughly(verdict.ess),
        )
    else:
        yield say(
            "The draws are a little further from the posterior than a pass allows, at a KS "
            "distance of {distance:.3f}, but that may be chance.",
            distance=verdict.distance,
        )
    if min(margin.ess for margin in verdict.target.margins) < min(verdict.ess, 4 * LEAST_ESS):
        yield say("The reference has few effective draws itself, and needs more to settle this.")
    elif verdict.more_iterations and verdict.order == "ignored":
        yield say("About {more:,} more draws would settle it.", more=verdict.more_iterations)
    elif verdict.more_iterations and verdict.order in ("kept", "repeated"):
        yield say("About {more:,} more iterations would settle it.", more=verdict.more_iterations)


def _better_step(factor: float, rate: float) -> Message:
    times = float(f"{max(factor, 1 / factor):.1g}")
    if factor > 1:
        return say(
            "The chain accepts {rate:.1%} of its proposals. Try a step about {times:,.0f} times "
            "as large.",
            rate=rate,
            times=times,
        )
    return say(
        "The chain accepts {rate:.1%} of its proposals. Try dividing the step by about "
        "{times:,.0f}.",
        rate=rate,
        times=times,
    )


def _reference(verdict: Verdict) -> Message | None:
    if not verdict.parameters:
        return None
    worst = int(np.argmax([parameter.distance for parameter in verdict.parameters]))
    joint = verdict.dependence
    if joint and verdict.mistake == "wrong-dependence":
        return say(
            "The correlation is {expected:.3f} in the posterior, and {found:.3f} in the draws.",
            expected=joint.expected,
            found=joint.correlation,
        )
    margin = verdict.target.margins[worst]
    low, median, high = map(float, margin.ppf([0.025, 0.5, 0.975]))
    return say(
        "The posterior of `{name}` has median {median:.{digits}f}, and 95% of it lies between "
        "{low:.{digits}f} and {high:.{digits}f}.",
        name=verdict.target.names[worst],
        median=median,
        low=low,
        high=high,
        digits=0 if margin.discrete else max(0, int(np.ceil(-np.log10(margin.scale / 30)))),
    )


def _reading(verdict: Verdict) -> Iterator[Message]:
    if verdict.walkers:
        yield say("The rows were read as {count:,} interleaved walkers.", count=verdict.walkers)
    if verdict.order == "repeated":
        yield say("Some stretches of the draws are copies of others, and count only once.")
    if verdict.burn_in:
        yield say("Draws dropped from the start of each chain: {count:,}.", count=verdict.burn_in)


def _roughly(ess: float) -> int:
    """Return an effective size to two digits, which is the best that it is known to."""
    return round(float(f"{ess:.2g}"))
