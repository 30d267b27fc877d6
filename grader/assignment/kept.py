"""Running the instructor's own code once, and keeping its answers until it changes."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.job import Job, Limits, Probe
from grader.execute.run import Run
from grader.execute.runner import Runner
from grader.execute.storage import keep_run, kept_run
from grader.notebook.cells import Notebook
from grader.notebook.paths import localise_paths

KEPT = ".solution-runs"
AUTHORS_LIMITS = Limits(seconds=3600, memory=16 * 2**30)
"""A reference run is meant to be far longer than a student's."""


def authors_run(
    source: Path,
    variant: str,
    notebook: Notebook,
    wanted: dict[str, Probe | None],
    helpers: Mapping[str, bytes],
    data: Mapping[str, bytes],
) -> Run:
    """Return a run without errors of code from the file `source`, and keep it beside that."""
    probes = {name: p and p.points.astype("<f4").tobytes() for name, p in wanted.items()}
    family = _digest(source.name, variant)
    version = f"{family}-{_digest([c.source for c in notebook.cells], probes, helpers)}"
    path = source.parent / KEPT / f"{version}-{_digest(data)}.run"
    with suppress(OSError):
        if run := kept_run(path):
            return run
    files = {**helpers, **data}
    job = Job(localise_paths(notebook, files), wanted, 0, files, AUTHORS_LIMITS)
    with Runner(not confinement_problem(), expected=[notebook]) as runner:
        run = runner.run(job)
    if run.status != "ok":
        raise GraderError(f"{source} did not run to its end. {trouble(run, notebook)}")
    with suppress(OSError):  # In a read-only folder, it runs again next time.
        keep_run(path, Run(run.status, run.answers))
        for older in path.parent.glob(f"{family}-*.run"):
            if not older.name.startswith(version):
                older.unlink()
    return run


def trouble(run: Run, notebook: Notebook) -> str:
    """Return what went wrong, by its line of code: the author's file has other cell numbers."""
    if run.problem:
        return str(run.problem)
    error = run.errors[0]
    cell, line = error.lines[-1] if error.lines else (error.cell, 1)
    code = "".join(notebook.cells[cell].source.splitlines()[line - 1 : line]).strip()
    return (
        f"At or after `{code}` it raised {error.name}: {error.text.strip().rstrip('.')}. Correct "
        "that. A file that it reads must be listed under `data` in assignment.toml."
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
