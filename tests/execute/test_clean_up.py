"""No process or file outlives its run, however the grader ends."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.launch.launcher import SCRATCH_PREFIX
from grader.execute.runner import Runner
from tests.execute.notebooks import job, plain

DETACH = """
import os, subprocess, time
a = [subprocess.Popen(["sleep", "120"], start_new_session=True).pid]
read, write = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.write(write, str(os.getpid()).encode()); time.sleep(120)
    os._exit(0)
a += [int(os.read(read, 20)), os.getpid()]
b = os.getcwd()
"""
MAZE = """
os.mkdir("locked", 0)
for _ in range(1200): os.mkdir("deeper"); os.chdir("deeper")
"""
GRADER = """
import sys
from grader.execute.runner import Runner
from tests.execute.notebooks import job
with Runner(confined=sys.argv[1] == "confined", portable=sys.argv[1] == "portable") as runner:
    runner.run(job(sys.argv[2], "open('started', 'w').write(str(a)[1:-1]); time.sleep(120)"))
"""


def running(pids):
    def runs(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in pids if runs(pid)]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.fixture
def temp(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


def test_detached_processes_and_a_maze_of_folders_go_with_their_run(either):
    answers = plain(either.run(job(DETACH, MAZE)))
    assert len(answers["a"]) == 3 and running(answers["a"]) == []
    assert not Path(answers["b"]).parent.exists()


@pytest.mark.parametrize("mode", ["portable"] + ([] if confinement_problem() else ["confined"]))
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_when_the_grader_is_interrupted_or_killed(temp, mode, ending):
    command = [sys.executable, "-c", GRADER, mode, DETACH]
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parents[2],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            pids = eventually(lambda: "".join(p.read_text() for p in temp.glob("*/*/work/started")))
            family = [*pids.split(","), *(p.pid for p in psutil.Process(process.pid).children())]
            assert len(running(family)) == 4
            os.killpg(process.pid, ending)
            process.wait(60)
        finally:
            process.kill()
    eventually(lambda: not running(family) and not list(temp.iterdir()))


def test_a_run_that_is_stopped_from_outside_is_not_the_students_crash(temp):
    with ThreadPoolExecutor(1) as threads:
        with Runner(confined=False) as runner:
            run = threads.submit(runner.run, job("open('on', 'w'); import time; time.sleep(120)"))
            eventually(lambda: list(temp.glob("*/*/work/on")))
        assert run.result().status == "not_graded"


@pytest.mark.parametrize("victim", ["launcher", "kernel"])
def test_a_process_that_is_killed_from_outside_costs_the_student_nothing(temp, victim):
    cell = "import os, time; open('on', 'w'); time.sleep(1); a = 1"
    with Runner(confined=False) as runner, ThreadPoolExecutor(1) as threads:
        run = threads.submit(runner.run, job(cell))
        eventually(lambda: list(temp.glob("*/*/work/on")))
        launcher = psutil.Process(runner._launcher._process.pid)
        (launcher if victim == "launcher" else launcher.children()[0]).kill()
        assert (run.result().status, plain(run.result())) == ("ok", {"a": 1})
    assert list(temp.iterdir()) == []


def test_a_launcher_that_cannot_start_gives_its_reason_and_no_grade(temp, monkeypatch):
    broken = [sys.executable, "-c", "input(); input(); import absent_module"]
    monkeypatch.setattr("grader.execute.launch.launcher.python_command", lambda module: broken)
    with Runner(confined=False) as runner:
        run = runner.run(job("a = 1"))
    assert run.status == "not_graded" and "absent_module" in str(run.problem)
    assert list(temp.iterdir()) == []


def test_an_interpreter_that_cannot_be_started_leaves_no_folder(temp, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(temp / "absent"))
    with pytest.raises(GraderError, match="absent"), Runner(confined=False):
        pass
    assert list(temp.iterdir()) == []


def test_what_a_power_cut_left_is_swept_by_a_later_run(temp):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    for name, pid in ("dead", ended.pid), ("alive", os.getpid()):
        folder = temp / f"{SCRATCH_PREFIX}{name}"
        folder.mkdir()
        (folder / "owner").write_text(str(pid))
        os.utime(folder, (0, 0))
    with Runner(confined=False, expected=[]):
        pass
    assert [path.name for path in temp.iterdir()] == [f"{SCRATCH_PREFIX}alive"]


def test_a_temporary_folder_too_long_for_sockets_is_no_obstacle(tmp_path, monkeypatch):
    (long := tmp_path / ("x" * 100)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long))
    with Runner(confined=False) as runner:
        assert plain(runner.run(job("a = 1"))) == {"a": 1}
