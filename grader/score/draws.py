"""Judging draws, and the summaries that are computed from them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from grader.answers.draws import read_draws
from grader.answers.numbers import read_numbers
from grader.answers.values import Value
from grader.assignment.assignment import Assignment
from grader.assignment.questions import DrawsQuestion, SummaryQuestion
from grader.i18n import Message
from grader.score.judgement import Judgement
from grader.verdict import Statistic, SummaryVerdict, Verdict, explain, judge_draws, judge_summary


def judge_chain(
    name: str, question: DrawsQuestion, value: Value, assignment: Assignment
) -> Judgement:
    key = assignment.key
    draws = read_draws(value, question.parameters)
    verdict = judge_draws(
        draws.chains,
        key.target(name),
        burn_in=question.burn_in,
        independent=question.independent,
        markov=not question.independent,
        likelihood_free=question.likelihood_free,
        mistakes={
            id: partial(key.target, name, id) for id in assignment.definition.mistakes_of(name)
        },
    )
    return from_verdict(verdict, draws.reading)


def judge_statistic(
    name: str,
    question: SummaryQuestion,
    value: Value,
    assignment: Assignment,
    earlier: Mapping[str, Judgement],
) -> Judgement:
    """Against each of the chains that it may come from, keeping the kindest judgement."""
    key, mistakes_of = assignment.key, assignment.definition.mistakes_of
    given, reading = read_numbers(value, question.count)
    judgements = []
    for source in question.of:
        target, draws = key.target(source), earlier[source].evidence
        verdict = judge_summary(
            given,
            Statistic(question.kind, question.level, question.above),
            target.names.index(question.parameter) if question.parameter else 0,
            target,
            draws if isinstance(draws, Verdict) else None,
            closed_form=question.closed_form,
            mistakes={id: partial(key.target, source, id) for id in mistakes_of(source)}
            | {id: partial(key.mistaken_summary, name, id) for id in mistakes_of(name)},
        )
        judgements.append(
            replace(from_verdict(verdict, reading), follows_through=verdict.follows_through)
        )
    return max(
        judgements,
        key=lambda j: (j.status == "pass", j.status != "fail", j.follows_through, bool(j.mistake)),
    )


def from_verdict(verdict: Verdict | SummaryVerdict, reading: tuple[Message, ...]) -> Judgement:
    words = explain(verdict)
    return Judgement(
        verdict.status,
        words.findings,
        mistake=verdict.mistake,
        hint=words.hint,
        reference=words.reference,
        reading=(*reading, *words.reading),
        evidence=verdict,
        flags=words.flags,
    )
