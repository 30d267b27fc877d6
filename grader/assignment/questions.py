"""The kinds of question, with the fields that `assignment.toml` gives each."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from grader.assignment.sources import Source

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
]
Share = Annotated[float, Field(ge=0, le=1)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class _Question(Table):
    points: float = Field(1.0, ge=0)
    depends_on: Names = ()
    hidden: bool = False
    """Students can check nothing of it: only the instructor has its key."""


class DrawsQuestion(_Question):
    kind: Literal["draws"]
    parameters: Names = Field(min_length=1)
    target: Source
    burn_in: int = Field(0, ge=0)
    independent: bool = False
    likelihood_free: bool = False


class AbcQuestion(_Question):
    kind: Literal["abc"]
    parameters: Names = Field(min_length=1, max_length=1)
    problem: Source
    summary: str = "abc_summary"
    tolerance: str = "abc_tolerance"
    max_distance: Share = 0.4


class SummaryQuestion(_Question):
    kind: Literal["mean", "median", "mode", "interval", "hpd", "probability"]
    of: Names = Field(min_length=1)
    parameter: str | None = None
    closed_form: bool = False
    level: float = Field(0.95, gt=0, lt=1)
    above: float | None = None

    @property
    def count(self) -> int:
        return 2 if self.kind in ("interval", "hpd") else 1


class NumberQuestion(_Question):
    kind: Literal["number"]
    expected: Source
    also: tuple[Source, ...] = ()
    labels: Names = ()
    tolerance: float = Field(1e-3, ge=0)
    normalised: bool = False


class FunctionQuestion(_Question):
    kind: Literal["function"]
    arguments: dict[str, tuple[float, float]] = Field(min_length=1)
    expected: Source
    log_density: bool = False
    tolerance: float = Field(1e-3, gt=0)


class WrittenQuestion(_Question):
    kind: Literal["written"]


Question: TypeAlias = (
    DrawsQuestion
    | AbcQuestion
    | SummaryQuestion
    | NumberQuestion
    | FunctionQuestion
    | WrittenQuestion
)
