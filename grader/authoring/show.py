"""An assignment's right answers, for its instructor."""

import io
import math
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE
from grader.plots.shapes import reference_curve
from grader.report.plain import plain_prose
from grader.verdict import TargetTable


def targets(assignment: Assignment) -> dict[str, TargetTable]:
    """Return the target of each question that asks for draws."""
    return {
        name: reference.target
        for name, question in assignment.questions.items()
        if (reference := question.reference(assignment.key))
    }


def print_key(assignment: Assignment, console: Console) -> None:
    console.print(Text(plain_prose(assignment.sheet(DEFAULT_LOCALE).title), "bold"))
    answers = _table("Answer", "Points", "Reference")
    for name, question in assignment.questions.items():
        answers.add_row(Text(name), f"{question.points:g}", Text(question.describe(assignment.key)))
    console.print("", answers)
    for name, target in targets(assignment).items():
        console.print("", _distributions(name, target))


def _distributions(name: str, target: TargetTable) -> Table:
    table = _table(name, "Mean", "SD", "Mode", "2.5%", "Median", "97.5%")
    for parameter, margin in zip(target.names, target.margins, strict=True):
        values = (margin.mean, margin.sd, margin.mode, *margin.ppf([0.025, 0.5, 0.975]))
        table.add_row(Text(parameter), *(f"{value:.5g}" for value in values))
    return table


def _table(*headings: str) -> Table:
    columns = (Column(Text(heading), overflow="fold") for heading in headings)
    return Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )


def key_figure(assignment: Assignment, path: Path) -> bytes:
    """Return a picture of every reference density, in the format that `path` ends with."""
    from matplotlib.figure import Figure

    found = targets(assignment)
    panels = [
        (name, parameter, margin)
        for name, target in found.items()
        for parameter, margin in zip(target.names, target.margins, strict=True)
    ]
    if not panels:
        raise GraderError(f"{assignment.name} asks for no draws to plot. Leave out --plot.")
    columns = min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(3.6 * columns, 2.6 * rows + 0.3), layout="constrained")
    formats = figure.canvas.get_supported_filetypes()
    if (format := path.suffix.lower()[1:]) not in formats:
        raise GraderError(f"{path} does not say its format. End its name with .png, .svg or .pdf.")
    for place, (name, parameter, margin) in enumerate(panels, 1):
        curve = reference_curve(margin)
        low, high = margin.ppf([0.025, 0.975])
        axes = figure.add_subplot(rows, columns, place, title=name, xlabel=parameter, yticks=[])
        axes.plot(curve.x, curve.y)
        axes.fill_between(curve.x, curve.y, where=(curve.x >= low) & (curve.x <= high), alpha=0.2)
        axes.set_ylim(bottom=0)
        axes.spines[["top", "left", "right"]].set_visible(False)
    figure.suptitle("Reference distributions, with the central 95% shaded")
    image = io.BytesIO()
    figure.savefig(image, format=format, dpi=150)
    return image.getvalue()
