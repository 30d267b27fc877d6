"""Setting aside answers whose judging would get the whole container killed."""

from dataclasses import replace

from grader.answers.values import Array, Fields, Items, Oversized, Value
from grader.execute.run import Run


def within_size(run: Run, limit: int) -> Run:
    oversized = {
        name: replace(answer, value=Oversized(size, limit))
        for name, answer in run.answers.items()
        if (size := _numbers(answer.value)) > limit
    }
    return replace(run, answers=run.answers | oversized)


def _numbers(value: Value) -> int:
    match value:
        case Array(values):
            return values.size
        case Items(items):
            return sum(map(_numbers, items))
        case Fields(fields):
            return sum(map(_numbers, fields.values()))
    return 0
