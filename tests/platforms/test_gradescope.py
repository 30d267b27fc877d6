"""The zip, unpacked into Gradescope's layout and driven by its own two scripts."""

import contextlib
import errno
import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from tests.platforms import machine
from tests.platforms.checks import assert_gradescope_results
from tests.support import OWN_SUMMARY, RIGHT, grader, write_notebook

pytestmark = machine.needs("uv", "Rscript")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")

REACHES_OUT = """\
import pathlib
root = pathlib.Path({root!r})
tries = [
    lambda: (root / "results/results.json").write_text("{{}}"),
    lambda: (root / "results/results.json").unlink(),
    lambda: (root / "results").rename(root / "moved"),
    lambda: (root / "run_autograder").write_text(""),
    lambda: (root / "source/assignment/exponential/solution.py").read_text(),
    lambda: (root / "submission_metadata.json").read_text(),
    lambda: (pathlib.Path({site!r}) / "reference/samplers.py").read_text(),
    lambda: (pathlib.Path({site!r}) / "grader/bundled/exponential/model.py").read_text(),
    lambda: (pathlib.Path({site!r}) / "grader/files.py").open("a"),
]
for number, attempt in enumerate(tries):
    try:
        attempt()
        a_mle = f"attempt {{number}} was allowed"
    except PermissionError:
        pass
"""
RUNS_AWAY = "kept = []\nwhile True:\n    kept.append(np.ones(4_000_000))"


class Container:
    def __init__(self, folder):
        self.root, self._environment = folder / "autograder", machine.environment_without_uv(folder)
        grader("gradescope", "exponential", "--kernel", "r", "-o", folder / "autograder.zip")
        with zipfile.ZipFile(folder / "autograder.zip") as archive:
            archive.extractall(self.root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "run_autograder").chmod(mode)
        (self.root / "submission_metadata.json").write_text('{"users": []}')
        subprocess.run(["bash", self.root / "source/setup.sh"], env=self._environment, check=True)
        self.site = next(self.root.glob("grader/env/lib/*/site-packages"))

    def submit(self, *cells):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        return write_notebook(self.root / "submission/Copy of hw (1).ipynb", *cells)

    @contextlib.contextmanager
    def edited(self, file, old, new):
        path = self.root / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
        try:
            yield
        finally:
            path.write_text(text, encoding="utf-8")

    def run(self, before=None):
        """The results, and the most memory that all its processes held at once."""
        script = self.root / "run_autograder"
        process = psutil.Popen([script], cwd=self.root, env=self._environment, preexec_fn=before)
        peak = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = process.children(recursive=True)
                peak = max(peak, sum(map(_megabytes, family)))
            time.sleep(0.05)
        assert process.returncode == 0
        results = json.loads((self.root / "results/results.json").read_bytes())
        assert_gradescope_results(results)
        return results, peak


def _megabytes(process):
    rollup = Path(f"/proc/{process.pid}/smaps_rollup")
    with contextlib.suppress(OSError, IndexError):
        return int(rollup.read_text().split("Pss:")[1].split()[0]) / 1024
    return 0


def without_landlock():
    """Like gVisor: no Landlock, and no limit on a process's data."""
    import pyseccomp

    syscalls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    syscalls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    on_another, on_data = pyseccomp.Arg(0, pyseccomp.NE, 0), pyseccomp.Arg(1, pyseccomp.EQ, 2)
    syscalls.add_rule(pyseccomp.ERRNO(0), "prlimit64", on_another, on_data)
    syscalls.load()


@pytest.fixture(scope="module")
def container():
    with tempfile.TemporaryDirectory() as folder:  # Not pytest's, which other users cannot enter.
        Path(folder).chmod(0o755)
        yield Container(Path(folder))


@pytest.mark.parametrize("kernel", [None, pytest.param(without_landlock, marks=as_root)])
def test_a_notebook_reaches_neither_results_nor_source_and_keeps_within_memory(container, kernel):
    reaches_out = REACHES_OUT.format(root=str(container.root), site=str(container.site))
    container.submit(RIGHT, reaches_out, RUNS_AWAY)
    results, peak = container.run(kernel)
    assert results["extra_data"] == {"status": "memory"}, results["output"]
    assert "raised" not in results["output"]
    assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == 18
    assert 350 < peak < 768


def test_a_notebook_that_never_ends_is_stopped_in_time_and_keeps_its_points(container):
    container.submit(RIGHT, "import time\nwhile True:\n    time.sleep(0.1)")
    with container.edited("source/settings.json", '"seconds": 600', '"seconds": 12'):
        results, _ = container.run()
    assert (results["score"], results["extra_data"]) == (18, {"status": "timeout"})


@pytest.mark.parametrize("kernel", [None, pytest.param(without_landlock, marks=as_root)])
def test_a_follow_up_runs_in_what_is_left_of_the_time(container, kernel):
    container.submit(RIGHT, OWN_SUMMARY, "import time\nwhile True:\n    time.sleep(0.1)")
    with container.edited("source/settings.json", '"seconds": 600', '"seconds": 12'):
        results, peak = container.run(kernel)
    assert (results["score"], results["extra_data"]) == (18, {"status": "timeout"})
    assert peak < 768


def test_a_notebook_with_its_own_data_is_not_graded_on_the_shared_ones(container):
    container.submit("# <!-- own data: 0123456789 -->", RIGHT)
    assert "score" not in container.run()[0]


def test_a_file_that_is_no_notebook_earns_a_zero_with_its_reason(container):
    container.submit().write_text('{"cells": [{"source": "a_m')
    results, _ = container.run()
    assert results["score"] == 0
    assert "cut off" in results["output"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("source/assignment/exponential/assignment.toml", "[questions.", "[["),
        ("run_autograder", " 580 ", " 0.05 "),
    ],
    ids=["a broken assignment", "the deadline"],
)
def test_our_own_failure_leaves_a_valid_report_without_a_score(container, file, old, new):
    container.submit(RIGHT)
    with container.edited(file, old, new):
        results, _ = container.run()
    assert not any("score" in part for part in (results, *results["tests"]))
    assert "not a zero" in results["output"]


def test_the_set_up_stops_at_the_first_error(container, tmp_path):
    shutil.copytree(container.root / "source", tmp_path / "source")
    environment = machine.environment(tmp_path)
    (tmp_path / "bin/apt-get").write_text("#!/bin/sh\nexit 100\n")
    assert subprocess.run(["bash", tmp_path / "source/setup.sh"], env=environment).returncode == 100
    assert not (tmp_path / "grader").exists()
