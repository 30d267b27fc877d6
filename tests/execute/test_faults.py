"""Each fault gets its status and its cell, and the answers around it keep their credit."""

import os
import shutil
import sys

import psutil
import pytest

from grader.answers.values import Opaque, Oversized
from tests.execute.notebooks import AT_1_2_3, MB, job, plain, printed

BEFORE = "import numpy as np\na = np.random.rand()\ndef f(x): return 2 * x"
AFTER = "b = a"
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
GROW = "held = []\nfor _ in range(200): held.append(np.ones(10**6))\nimport time; time.sleep(30)"
FORKS = """
import os, time
for _ in range(30):
    if os.fork() == 0:
        time.sleep(30); os._exit(0)
"""
MANY_FILES = "for i in range(30): open(str(i), 'wb').write(bytes(2**20))"
QUICK, SMALL = {"seconds": 0.5}, {"memory": 200 * MB}
FAULTS = {
    "loop": ("while True: pass", QUICK, "timeout", "--timeout"),
    "sleep": ("import time; time.sleep(600)", QUICK, "timeout", "0.5 s"),
    "deaf loop": (DEAF, QUICK, "timeout", "--timeout"),
    "stopped": ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", QUICK, "timeout", "0.5"),
    "growth": (GROW, SMALL, "memory", "200 MB"),
    "huge array": ("np.ones(10**8)", SMALL, "memory", "--memory"),
    "segfault": ("import ctypes; ctypes.string_at(0)", {}, "crashed", "SIGSEGV"),
    "exit": ("import os; os._exit(3)", {}, "crashed", "status 3"),
    "large file": ("open('f', 'wb').write(bytes(20 * 2**20))", {"disk": 10 * MB}, "error", "quota"),
    "many files": (MANY_FILES, {"disk": 10 * MB}, "error", "10 MB"),
    "processes": (FORKS, {"processes": 10}, "crashed", "too many processes"),
}


def assert_costs_only_its_cell(runner, fault):
    code, limits, status, words = FAULTS[fault]
    run = runner.run(job(BEFORE, code, AFTER, probes={"f": AT_1_2_3}, **limits))
    assert (run.status, run.problem_cell) == (status, 1)
    assert words in str(run.problem) and "ell 2" in str(run.problem)
    answers = plain(run)
    assert answers["a"] == answers["b"] and answers["f"] == [[2], [4], [6]]
    assert run.answers["a"].cell == 0


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_costs_only_its_cell(runner, fault):
    assert_costs_only_its_cell(runner, fault)


@pytest.mark.parametrize("fault", ["loop", "growth", "segfault", "many files"])
def test_the_portable_path_keeps_the_limits(portable, fault):
    assert_costs_only_its_cell(portable, fault)


@pytest.mark.parametrize("fault", ["loop", "growth"])
def test_what_a_cell_computed_before_its_fault_is_kept(runner, fault):
    code, limits, *_ = FAULTS[fault]
    cells = "import numpy as np; a = ...", "a = 1; f = lambda x: x\n" + code, "b = 2"
    run = runner.run(job(*cells, probes={"f": AT_1_2_3}, **limits))
    assert (plain(run), run.errors) == ({"a": 1, "b": 2, "f": [[1], [2], [3]]}, ())


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("while True: pass", "timeout"),
        (DEAF, "timeout"),
        ("import os; os._exit(0)", "crashed"),
    ],
    ids=["loop", "deaf loop", "exit"],
)
def test_a_fault_inside_a_probed_function_costs_only_that_answer(runner, body, status):
    stuck = "def stuck(x):\n    " + body.replace("\n", "\n    ")
    run = runner.run(job(BEFORE, stuck, probes={"stuck": AT_1_2_3, "f": AT_1_2_3}, seconds=0.5))
    assert (run.status, run.problem_cell) == (status, 1) and "`stuck`" in str(run.problem)
    assert plain(run)["stuck"] == [] and plain(run)["f"] == [[2], [4], [6]]
    assert run.answers["stuck"].value.error


def test_a_notebook_of_nothing_but_faults_ends_and_keeps_its_functions(runner):
    for fault in "import os; os._exit(1)", "while True: pass":
        run = runner.run(job(BEFORE, *[fault] * 50, probes={"f": AT_1_2_3}, seconds=0.3))
        assert plain(run)["f"] == [[2], [4], [6]] and "ell 6" not in str(run.problem)


def test_a_flood_of_output_is_cut_and_the_notebook_is_right(runner):
    flood = "for _ in range(200): print('x' * 10**6, flush=True)"
    huge = "from IPython.display import HTML\ndisplay(HTML('x' * 2 * 10**7))\n'y' * 2 * 10**7"
    run = runner.run(job(flood, huge, "import os; os.write(2, b'z' * 10**7); print('on'); a = 1"))
    assert (run.status, plain(run)) == ("ok", {"a": 1})
    assert printed(run).endswith("[…]\non\n") and len(printed(run)) < 30_000


@pytest.mark.parametrize(
    "cell",
    [
        "list = len = open = print = isinstance = type = np = json = get_ipython = 0",
        "import builtins\nbuiltins.len = builtins.open = builtins.isinstance = None",
        "import sys; sys.stdout = sys.stderr = None",
        "import sys; sys.stdout.close()",
        "%reset -f",
        "import os; os.mkdir('sub'); os.chdir('sub')",
        "import numpy; numpy.ascontiguousarray = None",
        "import sys; sys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1)\nf(5000)",
    ],
)
def test_a_notebook_that_upsets_its_own_interpreter_still_gives_answers(runner, cell):
    run = runner.run(job("a = [1, 2]", cell, "a = [1, 2]; b = 3", seconds=3))
    assert plain(run) == {"a": [1, 2], "b": 3}


def test_a_fork_that_runs_off_the_end_of_its_cell_does_not_answer_for_the_kernel(runner):
    cell = "import os\nchild = os.fork()\na = os.waitpid(child, 0)[1] if child else 9"
    run = runner.run(job(cell, seconds=5))
    assert (run.status, plain(run)) == ("ok", {"a": 0})


def test_a_full_disk_is_the_machines_fault(runner, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    run = runner.run(job("import os; raise OSError(28, os.strerror(28))"))
    assert run.status == "not_graded" and "is full" in str(run.problem)


def test_an_answer_with_too_many_numbers_is_refused(runner):
    run = runner.run(job("import numpy as np; a = np.broadcast_to(1.0, 10**9); b = 1"))
    assert isinstance(plain(run)["a"], Oversized) and plain(run)["b"] == 1


@pytest.mark.parametrize("plant", ["os.mkfifo(path)", "os.symlink({secret!r}, path)"])
def test_a_pipe_or_a_link_in_place_of_an_answer_is_not_read(runner, tmp_path, plant):
    secret = tmp_path / "secret"
    secret.write_text('{"is": "text", "text": "secret"}\n')
    cell = f"""
import os
path = os.path.abspath("../out/0")
{plant.format(secret=str(secret))}
get_ipython().agent._capture = lambda thorough: {{"changed": [0]}}
"""
    assert plain(runner.run(job(cell))) == {"a": Opaque("unreadable data")}


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to one core")
def test_waiting_for_a_busy_processor_does_not_count_as_time(runner):
    work = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\n"
    spin = "ulimit -t 5; while :; do :; done"
    core = [max(os.sched_getaffinity(0))]
    runner.run(job("a = 1"))
    launcher = psutil.Process(runner._launcher._process.pid)
    rivals = [psutil.Popen(["sh", "-c", spin], start_new_session=True) for _ in range(4)]
    try:
        for process in (launcher, *rivals):
            process.cpu_affinity(core)
        run = runner.run(job(work + "a = 1", seconds=0.8))
    finally:
        launcher.cpu_affinity([])
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (run.status, plain(run)) == ("ok", {"a": 1})
