"""`grader release`, and the command by which an R session finds the grader."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.console import progress, to_stderr
from grader.errors import GraderError


def release(
    assignment: options.AssignmentArgument,
    out: options.OutFolder,
    kernel: options.KernelOption = None,
    lang: options.Lang = None,
    rmd: options.Rmd = False,
    secret_file: Annotated[
        Path | None,
        typer.Option(help="Give each student their own data. The file is made if it is not there."),
    ] = None,
    roster: Annotated[Path | None, typer.Option(help="The class list, for own data.")] = None,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A student's id, instead of a list.")
    ] = None,
) -> None:
    """Build what students get: the starter, the data, the targets and the engine."""
    from grader.assignment.folder import load
    from grader.release import bundle

    loaded = load(assignment)
    kernel, lang = options.chosen_language(loaded, kernel, rmd), options.chosen_locale(loaded, lang)
    if not (secret_file or roster or student):
        print(*sorted(bundle.release(loaded, out, kernel, lang, rmd=rmd).files), sep="\n")
        return
    from grader.release.handout import Handout, folders_of, hand_out
    from grader.variation.secret import read_secret

    folders = folders_of(_students(roster, student), out)
    if not secret_file or secret_file.resolve().is_relative_to(out.resolve()):
        raise GraderError(f"Own data need `--secret-file FILE`, with a file outside {out}.")
    if not secret_file.exists():
        to_stderr(f"Writing a new secret to {secret_file}. Keep it: grading needs it.")
    handout = Handout(loaded.folder, read_secret(secret_file, create=True), kernel, lang, rmd)
    with progress("Releasing", len(folders)) as advance:
        hand_out(handout, folders, options.cores(), advance)
    print(*folders.values(), sep="\n")


def _students(roster: Path | None, chosen: list[str] | None) -> list[str]:
    if chosen and not roster:
        return chosen
    if chosen or not roster:
        raise GraderError("Own data need either `--roster FILE` or `--student ID`.")
    from grader.lms import read_roster
    from grader.variation.students import handout_ids

    return list(handout_ids(read_roster(roster)))


def r_client() -> None:
    """Say where R's side of the live check is. Students' copies of grader.R read this line."""
    client = Path(__file__).parents[1] / "live" / "client.R"
    print(json.dumps({"client": str(client), "python": sys.executable}))
