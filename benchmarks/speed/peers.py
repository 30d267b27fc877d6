"""The others in the race, each in its fastest honest set-up without Docker.

`python peers.py NAME FOLDER WORKERS` does the timed part, once `prepare` has laid FOLDER out.
Imports are local, so that each pays only for its own.
"""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

# What an instructor can assert with these graders: numbers, within a tolerance.
ASSERTIONS = {
    "likelihood": "abs(log_likelihood(1.5) - log_likelihood(1) + 1.5372) < 1e-3",
    "mle": "abs(a_mle - 1.0366) < 1e-3",
    "prior": "abs(log_prior_gaussian(1) - log_prior_gaussian(2) + 0.125) < 1e-6",
    "chains": "abs(chain_uniform.mean() - 1.09) < 0.05 and abs(chain_gaussian.mean() - 1.1) < 0.05",
    "medians": "abs(median_uniform - 1.071) < 0.05 and abs(median_gaussian - 1.084) < 0.05",
    "intervals": "abs(ci_uniform[1] - 1.601) < 0.1 and abs(ci_gaussian[1] - 1.614) < 0.1",
    "abc": "abs(abc_samples.mean() - 1.1) < 0.05",
}


def prepare(name: str, notebooks: list[Path], folder: Path, workers: int) -> None:
    """The instructor's set-up, which is not timed."""
    folder.mkdir()
    if name == "nbgrader":
        for worker in range(min(workers, len(notebooks))):
            _prepare_nbgrader(notebooks[worker::workers], folder / f"course-{worker}")
        return
    for path in notebooks:
        shutil.copy(path, folder)
    if name == "otter":
        _prepare_otter(folder)


def verify(name: str, folder: Path, count: int) -> None:
    """A peer that failed early would look fast, or slow, for the wrong reason."""
    if name == "nbgrader":
        pages = list(folder.glob("*/feedback/*/hw/hw.html"))
        right = [page for page in pages if "(Score: 1.0 / 1.0)</h4>" in page.read_text()]
    else:
        right = [path for path in folder.glob("*.txt") if path.read_text().startswith("right")]
    assert len(right) == count, f"{name} passed {len(right)} of {count} right notebooks"


def _prepare_nbgrader(notebooks: list[Path], course: Path) -> None:
    """One course for each process, since they would contend for one database."""
    import nbformat

    def metadata(id: str, **role: object) -> dict:
        plain = {"grade": False, "solution": False, "locked": False, "task": False}
        return {"nbgrader": {**plain, "schema_version": 3, "grade_id": id, **role}}

    def save(path: Path, place: str) -> None:
        notebook = nbformat.read(path, 4)
        for number, cell in enumerate(notebook.cells):
            cell.metadata.update(metadata(f"answer-{number}", solution=True))
        tests = nbformat.v4.new_code_cell("\n".join(f"assert {a}" for a in ASSERTIONS.values()))
        tests.metadata.update(metadata("tests", grade=True, locked=True, points=1))
        notebook.cells.append(tests)
        (course / place).mkdir(parents=True)
        nbformat.write(notebook, course / place / "hw.ipynb")

    save(notebooks[0], "source/hw")
    for path in notebooks:
        save(path, f"submitted/{path.stem}/hw")
    subprocess.run(["nbgrader", "generate_assignment", "hw", "--quiet"], cwd=course, check=True)


def _prepare_otter(folder: Path) -> None:
    (folder / "tests").mkdir()
    for name, assertion in ASSERTIONS.items():
        case = {"code": f">>> bool({assertion})\nTrue", "hidden": False, "locked": False}
        test = {"name": name, "points": 1, "suites": [{"cases": [case], "type": "doctest"}]}
        (folder / "tests" / f"{name}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    subprocess.run(["otter", "generate"], cwd=folder, check=True, capture_output=True)


def _nbgrader(course: Path) -> None:
    for step in ("autograde", "generate_feedback"):
        subprocess.run(["nbgrader", step, "hw", "--quiet"], cwd=course, check=True)


def _otter(path: Path) -> None:
    from otter.api import grade_submission

    results = grade_submission(str(path), str(path.with_name("autograder.zip")), quiet=True)
    word = "right" if results.total == results.possible else "wrong"
    path.with_suffix(".txt").write_text(f"{word}\n{results.summary()}")


def _nbclient(path: Path) -> None:
    import nbclient
    import nbformat

    nbclient.execute(nbformat.read(path, 4))
    path.with_suffix(".txt").write_text("right")


def _code_alone(path: Path) -> None:
    """No kernel and no grading: the cells in a warm process, figures saved as Jupyter does."""
    import io

    os.environ["MPLBACKEND"] = "agg"
    import matplotlib.pyplot as plt

    def show() -> None:
        plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")
        plt.close()

    plt.show = show
    variables: dict = {}
    for cell in json.loads(path.read_text())["cells"]:
        exec("".join(cell["source"]), variables)
    path.with_suffix(".txt").write_text("right")


if __name__ == "__main__":
    name, folder, workers = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    grade = {"nbgrader": _nbgrader, "otter": _otter, "nbclient": _nbclient, "code": _code_alone}
    items = sorted(folder.glob("course-*" if name == "nbgrader" else "*.ipynb"))
    with ProcessPoolExecutor(min(workers, len(items)), multiprocessing.get_context("fork")) as pool:
        list(pool.map(grade[name], items))
