"""`grader validate`."""

from typing import Annotated, Literal

import typer

from grader.cli import options


def validate(
    assignment: options.AssignmentArgument,
    seeds: Annotated[int, typer.Option(min=1, help="How often to run each solution.")] = 20,
    kernel: Annotated[
        Literal["python", "r"] | None,
        typer.Option(case_sensitive=False, help="Try this solution only."),
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Check an assignment before students see it.

    Exits with 0 if it is fit to release, 1 if it is not, 2 if it cannot be loaded or tried.
    """
    from grader.assignment.folder import load
    from grader.authoring import validation
    from grader.text import visible

    loaded = load(assignment)
    last, problems = "", 0
    for heading, finding in validation.validate(loaded, kernel, seeds, jobs or options.cores()):
        if heading != last:
            print(last := heading)
        problems += finding.level == "problem"
        print(f"  {finding.level:9}{visible(finding.text)}", flush=True)
    if problems:
        print(visible(f"{loaded.name} is not fit to release. Put its problems right."))
        raise typer.Exit(1)
    print(visible(f"{loaded.name} is fit to release."))
