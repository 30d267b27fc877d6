"""Where `assignment.toml` says that a right or a mistaken answer comes from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator

SOLUTION = "solution"


@dataclass(frozen=True)
class ModelFunction:
    name: str


@dataclass(frozen=True)
class SolutionVariable:
    name: str | None
    """None: the question's own."""


@dataclass(frozen=True)
class DrawsFile:
    pattern: str


@dataclass(frozen=True)
class Numbers:
    values: tuple[float, ...]


OWN_ANSWER = SolutionVariable(None)
"""The solution's answer to the very question."""

Origin: TypeAlias = ModelFunction | SolutionVariable | DrawsFile | Numbers


def origin(source: "Source") -> Origin:
    if not isinstance(source, str):
        return Numbers(source if isinstance(source, tuple) else (source,))
    word, _, variable = source.partition(":")
    if word == SOLUTION:
        return SolutionVariable(variable.strip() or None)
    return ModelFunction(source) if source.isidentifier() else DrawsFile(source)


def _checked(source: object) -> "Source":
    if isinstance(source, str) and (not isinstance(origin(source), DrawsFile) or "." in source):
        return source
    items: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if items and all(type(item) in (int, float) and abs(item) < float("inf") for item in items):
        numbers = tuple(map(float, items))
        return numbers if items is source else numbers[0]
    raise ValueError(
        f'Write the name of a function of model.py, "{SOLUTION}", the name of a file of draws, or '
        f"numbers, not {source!r}."
    )


Source: TypeAlias = Annotated[str | float | tuple[float, ...], BeforeValidator(_checked)]
