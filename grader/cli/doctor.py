"""`grader doctor`: what this machine can run, and what protects it."""

import typer


def doctor() -> None:
    """Report the kernels, the libraries and the protections that this machine gives."""
    from grader.execute.checkup import check_machine

    checks = check_machine()
    width = max(len(check.subject) for check in checks)
    for check in checks:
        mark = typer.style("yes", fg="green") if check.good else typer.style("no ", fg="yellow")
        typer.echo(f"{mark}  {check.subject:<{width}}  {check.detail}".rstrip())
    if any(check.essential and not check.good for check in checks):
        raise typer.Exit(2)
