"""`grader grade`."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.assignment.bundled import BUNDLED, locate
from grader.cli import options
from grader.cli.console import notes_to_stderr, progress, to_stderr

if TYPE_CHECKING:
    from grader.grading.kernels import Kernels
    from grader.grading.settings import HandIn
    from grader.records import ClassRecord


def grade(
    assignment: options.AssignmentArgument,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Notebooks, folders, zips.")
    ],
    out: Annotated[Path, typer.Option("-o", "--out", help="The folder for grades and pages.")],
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    lang: options.Lang = None,
    reveal: options.RevealOption = "hints",
    templates: Annotated[Path | None, typer.Option(help="A folder of your own templates.")] = None,
    roster: Annotated[Path | None, typer.Option(help="A class list, to see who is absent.")] = None,
    deadline: Annotated[
        str | None, typer.Option(help='Such as "2027-03-05 23:59 America/Sao_Paulo".')
    ] = None,
    late_penalty: Annotated[str, typer.Option(help="Lost for each started day.")] = "10%",
    secret_file: Annotated[
        Path | None, typer.Option(help="Grade each student on the data that this secret gave them.")
    ] = None,
    hidden_data: Annotated[
        bool, typer.Option("--hidden-data", help="Run each notebook on unseen data too.")
    ] = False,
    rerun: Annotated[bool, typer.Option("--rerun", help="Run unchanged notebooks too.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the notebooks on a Dask cluster.")
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Give submissions all your access to this machine.")
    ] = False,
) -> None:
    """Grade a class. Run it again to resume, or to take in changes.

    Exits with 0 whatever the scores, and with 2 if a submission could not be graded.
    """
    from grader import lms
    from grader.grading.settings import HandIn, Settings

    folder = locate(assignment)
    settings = Settings(
        assignment=folder.name if folder.parent == BUNDLED else str(folder),
        locale=lang,
        reveal=reveal,
        templates=templates.resolve() if templates else None,
        limits=options.limits(timeout, memory),
        confined=not unconfined,
        private=tuple(path.resolve() for path in paths),
        secret_file=secret_file.resolve() if secret_file else None,
        hidden_data=hidden_data,
    )
    late = lms.LatePolicy.parse(deadline, late_penalty) if deadline else None
    grade_class(
        HandIn(paths, settings, lms.read_roster(roster) if roster else None, late),
        out,
        jobs,
        rerun,
        scheduler,
    )


def grade_class(
    hand_in: HandIn, out: Path, jobs: int | None, rerun: bool = False, scheduler: str | None = None
) -> ClassRecord:
    from grader.grading.kernels import CLUSTER_JOBS, Kernels

    jobs = jobs or (CLUSTER_JOBS if scheduler else options.cores())
    try:
        with closing(Kernels(hand_in.settings, out, scheduler)) as kernels:
            if rerun or not (out / "results.json").exists():
                kernels.start()  # They will be needed, so let them warm up while we load.
            record = _grade_with(kernels, hand_in, out, jobs, rerun)
    except KeyboardInterrupt:
        to_stderr("Stopped. The same command goes on from here.")
        raise typer.Exit(130) from None
    if any(submission.status == "not_graded" for submission in record.submissions):
        raise typer.Exit(2)
    return record


def _grade_with(
    kernels: Kernels, hand_in: HandIn, out: Path, jobs: int, rerun: bool
) -> ClassRecord:
    from grader.grading.classroom import open_handed_in

    with open_handed_in(out, hand_in, kernels, jobs) as classroom:
        told = [str(note) for note in classroom.stored.notes]
        notes_to_stderr(told)
        if rerun:
            classroom.runs.forget()
        with progress("Grading", len(classroom.stored.entries)) as advance:
            record = classroom.update(advance)
    notes_to_stderr(record.notes[len(told) :])
    _summarise(record, out, len(classroom.runs.executed))
    return record


def _summarise(record: ClassRecord, out: Path, executed: int) -> None:
    reasons: dict[str, list[str]] = {}
    for submission in record.submissions:
        if submission.status in ("not_graded", "unreadable"):
            reasons.setdefault(submission.message, []).append(submission.id)
    for reason, ids in reasons.items():
        to_stderr(f"{', '.join(ids)}: {reason}")
    if record.absent:
        to_stderr(f"Nothing handed in: {', '.join(record.absent)}")
    statuses = Counter(submission.status for submission in record.submissions)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"Submissions: {len(record.submissions)} ({counts}). Notebooks run: {executed}.")
    print(f"Class page:  {out / 'index.html'}")
    print(f"Feedback:    {out / 'feedback'}")
    print(f"Grades:      {out / 'grades.csv'}")
    if any(submission.pending for submission in record.submissions):
        print(
            f"Written answers await your marks: use `grader review`, or edit {out / 'marks.csv'}."
        )
