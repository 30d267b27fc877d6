"""How long `grader.check` takes in real kernels, on the released bundles and their solutions.

python -m benchmarks.live_check [ASSIGNMENT ...]

Each check cell is timed from its request to its reply. CPU time is that of the kernel and, for R,
of its helper. Needs the `python3` and `ir` kernels, and `grader` on the PATH.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.tables import prose, show
from grader.assignment.bundled import bundled
from grader.assignment.checks import CHECK_ALL, check_code, setup_code
from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.notebook.cells import Cell
from grader.notebook.markers import StarterMark
from grader.notebook.writing import to_ipynb
from grader.release.bundle import release


def timed_checks(name, kernel, folder):
    """(wall, CPU) seconds of the first check, of each single answer, and of all at once."""
    assignment = load(name)
    release(assignment, folder, kernel)
    checks = [check_code(n) for n, q in assignment.questions.items() if q.automatic]
    code = [setup_code(StarterMark(name, "en"), kernel, None), checks[0], *checks, CHECK_ALL]
    notebook = solved(assignment, kernel, "en")
    cells = (*notebook.cells, *(Cell("code", source) for source in code))
    document = nbformat.reads(to_ipynb(replace(notebook, cells=cells)), 4)
    client = NotebookClient(document, timeout=600)

    def clocks():
        process = psutil.Process(client.km.provisioner.pid)
        family = (process, *process.children(recursive=True))
        return time.perf_counter(), sum(sum(member.cpu_times()[:2]) for member in family)

    times = []
    with client.setup_kernel(cwd=str(folder)):
        for index, cell in enumerate(document.cells):
            before = clocks()
            client.execute_cell(cell, index)
            if cell.source.startswith("grader.check"):
                times.append([after - start for after, start in zip(clocks(), before, strict=True)])
                shown = cell.outputs[0].data["text/plain"]
                assert "Passed" in shown and "Failed" not in shown, shown
    return times[0], times[1:-1], times[-1]


def main():
    table = []
    for kernel in ("python", "r"):
        rows = {"first": [], "one answer": [], "all answers": []}
        for name in sys.argv[1:] or bundled():
            with tempfile.TemporaryDirectory() as folder:
                first, singles, everything = timed_checks(name, kernel, Path(folder))
            rows["first"].append(first)
            rows["one answer"] += singles
            rows["all answers"].append(everything)
        for label, times in rows.items():
            wall, cpu = zip(*times, strict=True)
            figures = statistics.median(cpu), max(cpu), statistics.median(wall), max(wall)
            table.append([kernel, label, *(f"{seconds:.2f}" for seconds in figures)])
    prose(
        """Seconds for one `grader.check` of the ten bundled solutions, in real kernels. CPU time is
        the kernel's and, in R, its helper's. An ABC summary of the student's own takes longer,
        since it is called on 100,000 data sets."""
    )
    show(["Kernel", "Check", "CPU, median", "CPU, most", "Wall, median", "Wall, most"], table)


if __name__ == "__main__":
    main()
