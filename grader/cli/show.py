"""`grader show`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import AssignmentArgument
from grader.files import write_whole


def show(
    assignment: AssignmentArgument,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw the distributions: a .png, .svg or .pdf."),
    ] = None,
) -> None:
    """Print the right answer to every question."""
    from rich.console import Console

    from grader.assignment.folder import load
    from grader.authoring.show import key_figure, print_key

    loaded = load(assignment)
    print_key(loaded, Console())
    if plot:
        write_whole(plot, key_figure(loaded, plot))
        print(f"Wrote {plot}")
