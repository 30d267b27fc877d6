"""Time the grader beside its peers: `python benchmarks/speed/run.py [ROW...]`.

Run it where `grader`, `nbgrader` and `otter` are on PATH; docs/speed.md gives the commands.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import classes
import nbformat
import peers
import psutil

WORKERS = len(os.sched_getaffinity(0))
CLASS = 40


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak resident memory of the command's own process."""


def timed(*command: object) -> Timing:
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([str(part) for part in command], stdout=log, stderr=log)
        while process.returncode is None:
            with suppress(psutil.Error, FileNotFoundError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max(peak, int(status.split("VmHWM:")[1].split()[0]))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.005 if time.perf_counter() - start < 3 else 0.1)
        seconds = time.perf_counter() - start
        log.seek(0)
        assert process.returncode == 0, log.read().decode()
    return Timing(seconds, peak / 1024)


def ours(folder: Path, *options: object) -> Timing:
    out = folder.with_suffix(".out")
    return timed("grader", "grade", "exponential", folder, "-o", out, "-j", WORKERS, *options)


def records(folder: Path) -> list[dict]:
    return json.loads((folder.with_suffix(".out") / "results.json").read_text())["submissions"]


def with_full_marks(folder: Path) -> int:
    return sum(r["score"] + r["pending"] == r["max_score"] for r in records(folder))


def peer(name: str, folder: Path) -> float:
    notebooks, place = sorted(folder.glob("*.ipynb")), folder.with_suffix(f".{name}")
    peers.prepare(name, notebooks, place, WORKERS)
    seconds = timed(sys.executable, peers.__file__, name, place, WORKERS).seconds
    peers.verify(name, place, len(notebooks))
    return seconds


def race(label: str, folder: Path, seconds: float, *others: str) -> None:
    print(f"{label}: posterior-grader {seconds:.2f} s", flush=True)
    for name in others:
        theirs = peer(name, folder)
        ratios = f"theirs/ours {theirs / seconds:.2f}, ours/theirs {seconds / theirs:.2f}"
        print(f"  {name} {theirs:.2f} s ({ratios})", flush=True)


def class_race(work: Path, label: str, template: str, *others: str) -> None:
    folder = classes.write_class(work / label, template, CLASS)
    seconds = ours(folder).seconds
    race(f"{label}, {with_full_marks(folder)} of {CLASS} with full marks", folder, seconds, *others)


def large(work: Path) -> None:
    for size in (CLASS, 10 * CLASS):
        folder = classes.write_class(work / f"large-{size}", classes.TYPICAL, size)
        first = ours(folder)
        each = f"{first.seconds / size:.3f} s each, {with_full_marks(folder)} with full marks"
        print(f"class of {size}: {first.seconds:.1f} s, {each}, {first.megabytes:.0f} MB")
    again = ours(folder, "--lang", "pt-BR").seconds
    print(f"regrade in another language: {again:.1f} s, {first.seconds / again:.1f}x faster")


def one(work: Path) -> None:
    folder = classes.write_class(work / "one", classes.TYPICAL, 1)
    seconds = timed("grader", "check", next(folder.iterdir()), "-a", "exponential").seconds
    race("one notebook", folder, seconds, "code", "nbgrader", "otter")


def million(work: Path) -> None:
    """What a million draws add to a whole run, from the kernel to the page."""
    seconds = {}
    for size in (5_000, 1_000_000):
        notebook = classes.notebook(classes.LIGHT, 0)
        draws = f"chain_uniform = rng.gamma(n + 1, 1 / total, {size})"
        notebook.cells.insert(3, nbformat.v4.new_code_cell(draws))
        (folder := work / f"draws-{size}").mkdir()
        nbformat.write(notebook, folder / "sample.ipynb")
        seconds[size] = min(ours(folder, "--rerun").seconds for _ in range(3))
    page = (folder.with_suffix(".out") / "feedback/sample.html").stat().st_size
    print(
        f"a million draws: {seconds[size] - seconds[5_000]:.2f} s more, page {page / 1000:.0f} kB"
    )


def start(work: Path) -> None:
    for command in (
        ["grader", "--help"],
        ["grader", "list"],
        [sys.executable, "-c", "import grader"],
    ):
        print(f"{' '.join(command[1:])}: {best(*command):.3f} s")


def commands(work: Path) -> None:
    """Each bundled solution through `check`, and every command that no other row times."""
    names = subprocess.check_output(["grader", "list"], text=True).splitlines()
    for name in (line.split()[0] for line in names):
        seconds = []
        for kernel in ("python", "r"):
            folder = work / f"{name}-{kernel}"
            timed("grader", "starter", name, "-o", folder, "--kernel", kernel, "--solution")
            seconds.append(timed("grader", "check", next(folder.glob("*.ipynb"))).seconds)
        released = timed("grader", "release", name, "-o", work / f"{name}-released").seconds
        print(
            f"{name}: check {seconds[0]:.1f} s, in R {seconds[1]:.1f} s, release {released:.1f} s"
        )
    for command in (
        ["demo", "-o", work / "demo"],
        ["doctor"],
        ["show", "exponential"],
        ["starter", "exponential", "-o", work / "starter"],
        ["repo", "exponential", "-o", work / "repo"],
        ["gradescope", "exponential", "-o", work / "autograder.zip"],
        ["new", work / "own"],
        ["validate", work / "own"],
    ):
        print(f"{command[0]}: {timed('grader', *command).seconds:.1f} s")


def faulty(work: Path) -> None:
    folder = classes.write_class(work / "faulty", classes.LIGHT, 500, faulty_every=5)
    (scratch := work / "tmp").mkdir()
    before = set(psutil.pids())
    timing = timed(
        *("env", f"TMPDIR={scratch}", "grader", "grade", "exponential", folder),
        *("-o", folder.with_suffix(".out"), "--timeout", 2, "--memory", "512M"),
    )
    left = [p for p in psutil.process_iter() if p.pid not in before and p.ppid() != 2]
    statuses = Counter(record["status"] for record in records(folder))
    print(f"500, one in five faulty: {timing.seconds:.0f} s, {timing.megabytes:.0f} MB, {statuses}")
    print(f"  full marks {with_full_marks(folder)}, new processes {len(left)}", end=", ")
    print(f"temporary files {len(list(scratch.rglob('*')))}")


def best(*command: object) -> float:
    return min(timed(*command).seconds for _ in range(5))


ROWS = {
    "start": start,
    "typical": lambda work: class_race(
        work, "typical", classes.TYPICAL, "code", "nbgrader", "otter"
    ),
    "light": lambda work: class_race(work, "light", classes.LIGHT, "code", "nbgrader", "otter"),
    "one": one,
    "r": lambda work: class_race(work, "R", classes.R, "nbclient"),
    "million": million,
    "large": large,
    "faulty": faulty,
    "commands": commands,
}

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For everyone: the cores are taken by the workers.
    with tempfile.TemporaryDirectory() as work:
        for row in sys.argv[1:] or ROWS:
            ROWS[row](Path(work))
