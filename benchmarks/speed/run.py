"""Time the grader beside its peers: `python -m benchmarks.speed.run [PART...]`.

It installs the checkout and the peers into one temporary environment, with uv.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import nbformat
import psutil

from benchmarks.speed import classes, peers
from benchmarks.tables import prose, show

WORKERS = len(os.sched_getaffinity(0))
CLASS = 40
ENVIRONMENT = "beside-peers"
PEERS = {"nbgrader": "nbgrader", "otter": "otter", "nbclient": "nbclient", "code": "Code alone"}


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


def race(label: str, folder: Path, seconds: float, *others: str) -> list[str]:
    """A row of the table, with blanks for those who do not take part."""
    theirs = {name: peer(name, folder) for name in others}
    fastest = min(taken for name, taken in theirs.items() if name != "code")
    figures = (f"{theirs[name]:.1f}" if name in theirs else "–" for name in PEERS)
    return [label, f"{seconds:.1f}", f"{fastest / seconds:.1f}", *figures]


def class_race(work: Path, kind: str, template: str, *others: str) -> list[str]:
    folder = classes.write_class(work / kind, template, CLASS)
    seconds = ours(folder).seconds
    label = f"{kind} class of {CLASS} ({with_full_marks(folder)} with full marks)"
    return race(label, folder, seconds, *others)


def beside_peers(work: Path) -> None:
    graders = "nbgrader", "otter", "code"
    one = classes.write_class(work / "one", classes.TYPICAL, 1)
    check = "grader", "check", next(one.iterdir()), "-a", "exponential"
    rows = [
        class_race(work, "Typical", classes.TYPICAL, *graders),
        class_race(work, "Light", classes.LIGHT, *graders),
        race("One typical notebook, by `check`", one, timed(*check).seconds, *graders),
        class_race(work, "R", classes.R, "nbclient"),
    ]
    prose(
        f"""Wall seconds from start to finish, feedback included, with {WORKERS} workers each. One
        run of each, in one environment with compiled bytecode, a new output folder and confinement
        on, beside nbgrader {version("nbgrader")} and otter-grader {version("otter-grader")}."""
    )
    show(["Work", "posterior-grader", "Times the fastest peer", *PEERS.values()], rows)
    prose(
        """A typical notebook imports NumPy, SciPy, pandas and Matplotlib, runs two hand-written
        chains and an ABC sampler, and draws three figures. A light one has the same imports,
        vectorised draws and no figure. No two are alike, and every grader must pass them. nbgrader
        runs as one process and course for each worker; otter runs through its Python API in
        long-lived workers, without Docker; plain nbclient grades nothing. "Code alone" is the
        cells in warm processes, with figures saved as Jupyter saves them. That draws each figure
        twice, where our kernels draw it once, which pays for much of our own work on the typical
        class. R gains nothing from a fork, so each notebook starts R and IRkernel."""
    )


def large(work: Path) -> Iterator[list[str]]:
    for size in (CLASS, 10 * CLASS):
        folder = classes.write_class(work / f"large-{size}", classes.TYPICAL, size)
        first = ours(folder)
        yield [
            f"Typical class of {size}",
            f"{first.seconds:.1f} s, or {first.seconds / size:.2f} s each; "
            f"{first.megabytes:.0f} MB; {with_full_marks(folder)} with full marks",
        ]
    again = ours(folder, "--lang", "pt-BR").seconds
    faster = f"{again:.1f} s, {first.seconds / again:.0f} times faster"
    yield ["Regrading those in another language, which runs no notebook", faster]


def faulty(work: Path) -> list[str]:
    folder = classes.write_class(work / "faulty", classes.LIGHT, 500, faulty_every=5)
    (scratch := work / "tmp").mkdir()
    before = set(psutil.pids())
    timing = timed(
        *("env", f"TMPDIR={scratch}", "grader", "grade", "exponential", folder),
        *("-o", folder.with_suffix(".out"), "--timeout", 2, "--memory", "512M"),
    )
    left = [p for p in psutil.process_iter() if p.pid not in before and p.ppid() != 2]
    statuses = Counter(record["status"] for record in records(folder)).most_common()
    return [
        "500 light notebooks, one in five faulty (`--timeout 2 --memory 512M`)",
        f"{timing.seconds:.0f} s; {timing.megabytes:.0f} MB; "
        f"{', '.join(f'{count} `{status}`' for status, count in statuses)}; "
        f"{with_full_marks(folder)} with full marks; processes left behind: {len(left)}; "
        f"files left behind: {len(list(scratch.rglob('*')))}",
    ]


def million(work: Path) -> list[str]:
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
    more = f"{seconds[size] - seconds[5_000]:.1f} s more, and a page of {page / 1000:.0f} kB"
    return ["A million draws in one answer", more]


def at_scale(work: Path) -> None:
    prose(
        f"""Memory is the peak of the grader's own process. The faults come in equal numbers:
        {", ".join(classes.FAULTS)}."""
    )
    show(["Work", "Result"], [*large(work), faulty(work), million(work)])


def commands(work: Path) -> None:
    """Each bundled solution through `check`, and every command that nothing else times."""
    rows = []
    for line in subprocess.check_output(["grader", "list"], text=True).splitlines():
        name, seconds = line.split()[0], []
        for kernel in ("python", "r"):
            folder = work / f"{name}-{kernel}"
            timed("grader", "starter", name, "-o", folder, "--kernel", kernel, "--solution")
            seconds.append(timed("grader", "check", next(folder.glob("*.ipynb"))).seconds)
        seconds.append(timed("grader", "release", name, "-o", work / f"{name}-released").seconds)
        rows.append([f"`{name}`", *(f"{taken:.1f}" for taken in seconds)])
    prose("Seconds for the other commands. The quickest three are the best of five runs.")
    show(["Assignment", "`check` of the solution", "The same in R", "`release`"], rows)
    rows = [
        ["`import grader`", best(sys.executable, "-P", "-c", "import grader")],
        ["`--help`", best("grader", "--help")],
        ["`list`", best("grader", "list")],
    ]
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
        rows.append([f"`{command[0]}`", timed("grader", *command).seconds])
    show(["Command", "Seconds"], [[label, f"{taken:.2f}"] for label, taken in rows])


def best(*command: object) -> float:
    return min(timed(*command).seconds for _ in range(5))


def run_in_new_environment(folder: Path) -> None:
    uv = partial(subprocess.run, check=True, stdout=sys.stderr)
    uv(["uv", "venv", "-q", "--python", sys.executable, folder])
    where = "-q", "--python", folder
    uv(["uv", "pip", "install", *where, "--compile-bytecode", ".", "nbgrader", "otter-grader"])
    # It is optional to the peers, and would cost each of their processes over a second.
    uv(["uv", "pip", "uninstall", *where, "rfc3987-syntax"])
    variables = {
        "PATH": f"{folder}/bin{os.pathsep}{os.environ['PATH']}",
        "OPENBLAS_NUM_THREADS": "1",  # For everyone: the cores are taken by the workers.
    }
    command = [folder / "bin/python", "-m", __spec__.name, *sys.argv[1:]]
    subprocess.run(command, env=os.environ | variables, check=True)


PARTS = {"peers": beside_peers, "scale": at_scale, "commands": commands}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        if Path(sys.prefix).name != ENVIRONMENT:
            run_in_new_environment(Path(work, ENVIRONMENT))
        else:
            for part in sys.argv[1:] or PARTS:
                PARTS[part](Path(work))
