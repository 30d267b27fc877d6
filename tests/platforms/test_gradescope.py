"""The zip, unpacked into Gradescope's layout and driven by its own two scripts."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.platforms import machine
from tests.platforms.container import Container, without_landlock
from tests.support import OWN_SUMMARY, RIGHT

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
