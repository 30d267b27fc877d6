"""The `grader` command."""

import gc
import io
import os
import sys

import typer

from grader.cli import (
    assignments,
    check,
    demo,
    doctor,
    export,
    grade,
    gradescope,
    new,
    release,
    repo,
    review,
    show,
    validate,
)
from grader.cli.console import to_stderr
from grader.errors import GraderError

app = typer.Typer(
    help="Grade Bayesian exercises: run notebooks, and judge their chains and intervals.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command("list")(assignments.list_assignments)
app.command()(show.show)
app.command()(assignments.starter)
app.command()(check.check)
app.command()(grade.grade)
app.command()(review.review)
app.add_typer(export.app, name="export")
app.command()(new.new)
app.command()(validate.validate)
app.command()(release.release)
app.command("r-client", hidden=True)(release.r_client)
app.command()(repo.repo)
app.command()(repo.classroom50)
app.command()(gradescope.gradescope)
app.command()(doctor.doctor)


def main() -> None:
    # Our arrays are small, and the cores are for the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jupyter installs this, and nbclient's import of jsonschema would spend over a second on it.
    # It checks a format that no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        if sys.argv[1:] == ["list"]:  # Typer's parsing loads pydantic, which doubles the time.
            assignments.list_assignments()
        else:
            app(prog_name="grader")
    except GraderError as error:
        to_stderr(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        to_stderr(
            f"Error: {error}. Nothing is lost: put that right, and run the same command again."
        )
        sys.exit(2)
    except Exception:
        # Status 1 would read as a failed question.
        sys.excepthook(*sys.exc_info())
        to_stderr(
            "Error: this is a fault in posterior-grader. Please report it with the lines above."
        )
        sys.exit(2)
    finally:
        gc.freeze()  # Or Python would spend a tenth of a second collecting on its way out.
