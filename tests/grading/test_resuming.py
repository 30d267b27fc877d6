"""Nothing is lost, and nothing is run twice."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from grader.assignment.bundled import locate
from grader.grading.output import OutputFolder
from tests.support import GRADER, RIGHT, grader, results, rows, write_notebook

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def grade(tmp_path, *options, assignment="exponential", **how):
    return grader("grade", assignment, tmp_path / "class", "-o", tmp_path / "out", *options, **how)


def test_only_changed_notebooks_run_again(tmp_path):
    own = shutil.copytree(locate("exponential"), tmp_path / "own")
    write_notebook(tmp_path / "class/a.ipynb", RIGHT)
    write_notebook(tmp_path / "class/b.ipynb", RIGHT, "a_mle = 3")
    assert "Notebooks run: 2" in grade(tmp_path, assignment=own).stdout
    before = results(tmp_path / "out")
    assert before["b"]["questions"]["a_mle"]["status"] == "fail"

    write_notebook(tmp_path / "class/b.ipynb", RIGHT, "a_mle = 1.0366")
    definition = own / "assignment.toml"
    definition.write_text(definition.read_text().replace("points = ", "points = 1", 1))
    assert "Notebooks run: 1" in grade(tmp_path, "--lang", "pt-BR", assignment=own).stdout
    after = results(tmp_path / "out")
    assert after["b"]["questions"]["a_mle"]["status"] == "pass"
    assert after["a"]["score"] == before["a"]["score"] + 10
    assert 'lang="pt-BR"' in (tmp_path / "out/feedback/a.html").read_text("utf-8")


def test_an_unseeded_notebook_gets_the_same_record_every_time(tmp_path):
    write_notebook(tmp_path / "class/a.ipynb", RIGHT.replace("default_rng(1)", "default_rng()"))
    grade(tmp_path)
    first = results(tmp_path / "out")
    assert "Notebooks run: 1" in grade(tmp_path, "--rerun").stdout
    assert results(tmp_path / "out") == first


def test_a_higher_limit_runs_only_those_that_hit_the_lower(tmp_path):
    slow = "import time\nend = time.process_time() + 2\nwhile time.process_time() < end: pass"
    write_notebook(tmp_path / "class/quick.ipynb", "a_mle = 1.0366")
    write_notebook(tmp_path / "class/slow.ipynb", slow, "a_mle = 1.0366")
    grade(tmp_path, "--timeout", 1)
    assert results(tmp_path / "out")["slow"]["status"] == "timeout"
    assert "Notebooks run: 1" in grade(tmp_path, "--timeout", 60).stdout
    assert results(tmp_path / "out")["slow"]["status"] == "ok"


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_resumes_and_blames_nobody(tmp_path, stop):
    write_notebook(tmp_path / "class/a.ipynb", RIGHT)
    write_notebook(tmp_path / "class/b.ipynb", "import time; time.sleep(3)", RIGHT)
    out = tmp_path / "out"
    command = [*GRADER, "grade", "exponential", tmp_path / "class", "-o", out, "-j", "1"]
    with subprocess.Popen(command, start_new_session=True) as process:
        while not (out / "feedback/a.html").exists():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        os.killpg(process.pid, getattr(signal, stop))
    assert process.returncode != 0
    assert "Notebooks run: 1" in grade(tmp_path).stdout
    assert [(r["status"], r["score"]) for r in results(out).values()] == [("ok", 18)] * 2


@posix
def test_a_full_disk_leaves_the_last_results_whole(tmp_path):
    import resource

    write_notebook(tmp_path / "class/a.ipynb", RIGHT)
    grade(tmp_path)
    out = tmp_path / "out"
    before = {path: path.read_bytes() for path in (out / "results.json", out / "feedback/a.html")}

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    done = grade(tmp_path, "--lang", "pt-BR", status=2, preexec_fn=no_room)
    assert "same command again" in done.stderr
    assert {path: path.read_bytes() for path in before} == before
    assert not list(out.rglob("*.partial"))


@posix
def test_a_kernel_that_the_machine_ends_is_not_the_students_crash(tmp_path):
    started = tmp_path / "pid"
    cell = f"""\
import os, time
if not os.path.exists({str(started)!r}):
    os.symlink(str(os.getpid()), {str(started)!r} + "-link")
    open({str(started)!r}, "w").close()
    time.sleep(60)
"""
    write_notebook(tmp_path / "class/a.ipynb", cell)
    command = [*GRADER, "grade", "billiards", "class", "-o", "out", "--unconfined"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while not started.exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(int((tmp_path / "pid-link").readlink().name), signal.SIGTERM)
    assert results(tmp_path / "out")["a"]["status"] == "ok"


@posix
def test_without_confinement_only_an_explicit_option_grades(tmp_path):
    write_notebook(tmp_path / "class/a.ipynb", "p_frequentist = (3 / 8) ** 3")
    old_kernel = (
        "from grader.execute.confine import support; support.landlock_version = lambda: 0; "
        "from grader.cli.app import main; main()"
    )
    command = [sys.executable, "-c", old_kernel, "grade", "billiards", "class", "-o", "out"]
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode == 2
    assert "Containerfile" in refused.stderr and "--unconfined" in refused.stderr
    subprocess.run([*command, "--unconfined"], cwd=tmp_path, check=True)
    assert results(tmp_path / "out")["a"]["score"] == 2


def test_a_folder_in_use_is_refused(tmp_path):
    write_notebook(tmp_path / "class/a.ipynb", RIGHT)
    with OutputFolder(tmp_path / "out").locked():
        assert "Another grader command" in grade(tmp_path, status=2).stderr
    assert not (tmp_path / "out/results.json").exists()


def test_a_folder_is_not_reused_for_another_assignment_or_a_newer_format(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/a.ipynb").write_text("{")
    grade(tmp_path)
    assert "holds the grades of exponential" in grade(tmp_path, assignment="fish", status=2).stderr
    stored = tmp_path / "out/.grader/class.json"
    stored.write_text(json.dumps(json.loads(stored.read_bytes()) | {"format": 2}))
    assert "newer posterior-grader" in grade(tmp_path, status=2).stderr


def test_what_this_machine_lacks_is_never_a_zero(tmp_path):
    write_notebook(tmp_path / "class/lost.ipynb", "import pymc\n" + RIGHT)
    write_notebook(tmp_path / "class/rare.ipynb", "!pip install a-rare", "import a_rare\n" + RIGHT)
    write_notebook(tmp_path / "class/unhurt.ipynb", RIGHT, "import pymc")
    (tmp_path / "class/in-r.R").write_text("a_mle <- 1.0366\n")
    (tmp_path / "class/cut.ipynb").write_text('{"cells": [')
    done = grade(tmp_path, status=2, env=os.environ | {"PATH": str(tmp_path), "R_HOME": ""})
    assert done.stderr.count("`pymc` is not installed") == 1
    assert "lost, unhurt" in done.stderr
    records = results(tmp_path / "out")
    assert {id: (record["status"], record["score"]) for id, record in records.items()} == {
        "cut": ("unreadable", 0),
        "in-r": ("not_graded", None),
        "lost": ("not_graded", None),
        "rare": ("not_graded", None),
        "unhurt": ("error", 18),
    }
    assert "r-cran-irkernel" in records["in-r"]["message"]
    assert [row["score"] for row in rows(tmp_path / "out/grades.csv")][1:3] == ["", ""]


def test_a_large_regrade_gives_the_first_run_s_records_and_runs_what_changed(tmp_path):
    for number in range(17):
        write_notebook(tmp_path / f"class/{number:02}.ipynb", f"a_mle = 1 + {number} / 200")
    grade(tmp_path, "-j", 2)
    first = results(tmp_path / "out")
    shutil.rmtree(tmp_path / "out/feedback")
    write_notebook(tmp_path / "class/16.ipynb", "a_mle = 1.0366")
    assert "Notebooks run: 1." in grade(tmp_path, "-j", 2).stdout
    again = results(tmp_path / "out")
    assert (first.pop("16")["score"], again.pop("16")["score"]) == (0, 1)
    assert again == first
    assert len(list((tmp_path / "out/feedback").iterdir())) == 17
