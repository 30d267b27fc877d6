"""The job that a submission becomes, and the hashes that tell when it has changed."""

import hashlib
from collections.abc import Iterable, Mapping

from grader.assignment.assignment import Assignment
from grader.execute.job import Job, Limits
from grader.notebook.cells import Notebook
from grader.notebook.paths import localise_paths
from grader.score.judge import wanted


def make_job(
    assignment: Assignment, notebook: Notebook, helpers: Mapping[str, bytes], limits: Limits
) -> Job:
    files = {**helpers, **assignment.files}  # The student's copy of the data may be altered.
    seed = seed_of(notebook)
    return Job(localise_paths(notebook, files), wanted(assignment, seed), seed, files, limits)


def seed_of(notebook: Notebook) -> int:
    """From the code alone, so that neither the file's name nor its prose changes a grade."""
    code = (source.strip() for source in notebook.code)
    return int(digest(filter(None, code))[:7], 16)


def fingerprint(notebook: Notebook | None, helpers: Mapping[str, bytes]) -> str:
    """Starts with a letter, or a spreadsheet would take some for numbers."""
    sources = [cell.source for cell in notebook.cells] if notebook else []
    return "v" + digest([*sources, *_contents(helpers)])[:11]


def job_key(job: Job) -> str:
    """The same for two jobs exactly when they give the same run, limits aside."""
    code = [cell.source if cell.kind == "code" else "" for cell in job.notebook.cells]
    # Rounded, since another machine's last digit should not force a class to run again.
    probes = {
        name: p.points.astype("<f4").tobytes() if p else b"" for name, p in job.wanted.items()
    }
    return digest(
        [job.notebook.language, str(job.seed), *code, *_contents(job.files), *_contents(probes)]
    )


def digest(parts: Iterable[str | bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        content = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        whole.update(len(content).to_bytes(8) + content)
    return whole.hexdigest()[:32]


def _contents(files: Mapping[str, bytes]) -> list[str | bytes]:
    return [part for name in sorted(files) for part in (name, files[name])]
