"""The guards, tried on files, servers and processes that these tests make."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

import grader
from grader.errors import GraderError
from grader.execute.confine import paths, support
from grader.execute.launch import launcher
from grader.execute.runner import Runner
from tests.execute.notebooks import job, needs_confinement, needs_r, plain, r_job

pytestmark = needs_confinement
ATTEMPTS = {
    "read": "open(secret).read()",
    "list": "os.listdir(folder)",
    "write": "open(folder + '/new', 'w')",
    "truncate": "os.truncate(secret, 0)",
    "truncate on opening": "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
    "delete": "os.remove(secret)",
    "link": "os.link(secret, 'mine')",
    "follow a link": "os.symlink(secret, 'link'); open('link').read()",
    "read through a program": "subprocess.run(['cat', secret], check=True)",
    "read the grader": "open(grader_file).read()",
    "import the reference": "import reference",
    "import the engine": "import grader.execute",
    "read a process's environment": "open(f'/proc/{bystander}/environ').read()",
    "read the grader's variable": "os.environ['GRADER_TEST_SECRET']",
    "list other kernels": "os.listdir('../..')",
    "replace its socket": "os.remove('../s/k-1')",
    "tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect(unix)",
    "abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + unix)",
    "datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix + 'd')",
    "signal": "os.kill(bystander, signal.SIGTERM)",
    "signal a group": "os.killpg(bystander, signal.SIGTERM)",
    "signal by descriptor": "signal.pidfd_send_signal(os.pidfd_open(bystander), signal.SIGTERM)",
    "limit a process": "resource.prlimit(bystander, resource.RLIMIT_NOFILE, (1, 1))",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, bystander, 19)",
    "raise its own limit": "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
}
POOL = """
import multiprocessing, time, numpy as np
def draw(_): time.sleep(0.05); print("in a worker"); return np.random.default_rng().random()
with multiprocessing.Pool(2) as pool: a = len(set(pool.map(draw, range(4))))
child = multiprocessing.Process(target=time.sleep, args=(60,)); child.start(); child.terminate()
child.join(); b = child.exitcode
"""


@pytest.fixture
def outside(monkeypatch):
    """What a submission must not reach. It is all checked to be untouched afterwards."""
    monkeypatch.setenv("GRADER_TEST_SECRET", "1")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        secret = folder / "secret"
        secret.write_text("the answer key")
        before = secret.stat()

        def bound(family, kind, address):
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            return server.getsockname()

        unix = bound(socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "s"))
        bound(socket.AF_UNIX, socket.SOCK_STREAM, "\0" + unix)
        bound(socket.AF_UNIX, socket.SOCK_DGRAM, unix + "d")
        bystander = stack.enter_context(subprocess.Popen(["sleep", "300"], start_new_session=True))
        stack.callback(bystander.kill)
        yield {
            "folder": str(folder),
            "secret": str(secret),
            "grader_file": grader.__file__,
            "bystander": bystander.pid,
            "tcp": bound(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": bound(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "unix": unix,
        }
        assert bystander.poll() is None and secret.stat().st_ctime_ns == before.st_ctime_ns


def attempts_job(outside, attempts):
    setup = f"import os, resource, signal, socket, subprocess\nglobals().update({outside!r})"
    return job(setup, *attempts, "os.chmod(secret, 0o777); os.utime(secret, (0, 0))")


def succeeded(run, names):
    assert run.status in ("ok", "error")
    assert not {"NameError", "SyntaxError"} & {error.name for error in run.errors}
    failed = {error.cell for error in run.errors}
    return [name for cell, name in enumerate(names, 1) if cell not in failed]


@pytest.mark.parametrize("version", [None, 6, 4, 1], ids=lambda v: f"landlock {v or 'as here'}")
def test_nothing_outside_is_reached_and_workers_still_run(outside, monkeypatch, version):
    """An older Landlock is had by using only the rights that it knew. Ubuntu 24.04 has 4."""
    if version:
        older = f"import landlockpy._syscall as s; v = min({version}, s.abi_version()); "
        older += "s.abi_version = lambda: v; "
        *start, code = launcher.python_command("grader.execute.launch.server")
        monkeypatch.setattr(launcher, "python_command", lambda module: [*start, older + code])
    with Runner(confined=True) as runner:
        assert succeeded(runner.run(attempts_job(outside, ATTEMPTS.values())), ATTEMPTS) == []
        run = runner.run(job(POOL, seconds=20))
        assert (run.errors, plain(run)) == ((), {"a": 4, "b": -15})


def test_the_same_attempts_succeed_without_confinement(outside):
    harmless = ["read", "list", "read through a program", "read the grader", "tcp", "udp"]
    harmless += ["unix socket", "abstract socket", "datagram", "read a process's environment"]
    cells = attempts_job(outside, [ATTEMPTS[name] for name in harmless]).notebook.cells[:-1]
    with Runner(confined=False) as runner:
        run = runner.run(job(*(cell.source for cell in cells)))
    assert succeeded(run, harmless) == harmless


@needs_r
def test_r_is_confined_alike(runner, outside):
    attempts = {
        "read": "readLines('{secret}')",
        "write": "writeLines('x', '{folder}/new')",
        "read the grader": "readLines('{grader_file}')",
        "tcp": "socketConnection('127.0.0.1', {tcp})",
        "signal": "stopifnot(tools::pskill({bystander}))",
    }
    ordinary = "saveRDS(2, 'x'); a <- unlist(parallel::mclapply(1:2, `*`, readRDS('x')))"
    run = runner.run(r_job(ordinary, *(code.format(**outside) for code in attempts.values())))
    assert succeeded(run, attempts) == [] and plain(run) == {"a": [2, 4]}


@pytest.mark.skipif(
    os.name != "posix" or os.geteuid() or not shutil.which("setpriv"), reason="root"
)
def test_an_ordinary_user_is_confined_too():
    """The other tests cover the user who runs them. This one may still read root's interpreter."""
    script = """
import json, tempfile
from grader.execute.runner import Runner
from tests.execute.notebooks import job, plain
with tempfile.NamedTemporaryFile() as own, Runner(confined=True) as runner:
    cells = "import os; a = os.getuid()", f"open({own.name!r})", f"open({own.name!r}, 'w')"
    run = runner.run(job(*cells, "open('mine', 'w').close()"))
print(json.dumps([plain(run), [error.name for error in run.errors]]))
"""
    user = ["--reuid=65534", "--regid=65534", "--clear-groups"]
    may_read = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    done = subprocess.run(
        ["setpriv", *user, *may_read, sys.executable, "-c", script],
        env={"PATH": os.defpath, "HOME": "/nonexistent"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
    )
    if b"setpriv" in done.stderr:
        pytest.skip("root lacks the capabilities to change user")
    assert json.loads(done.stdout) == [{"a": 65534}, ["PermissionError"] * 2]


def test_a_secret_among_the_libraries_is_hidden_and_its_neighbours_are_not(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    for name in (
        "grader/bundled/key",
        "reference/key",
        "course/class/key",
        "course/open",
        "lib.py",
    ):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text("N = 1")
    (site / "shortcut").symlink_to(site / "course")
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])
    secrets = "grader/bundled/key", "reference/key", "course/class/key", "shortcut/class/key"
    cells = [f"open({str(site / name)!r})" for name in (*secrets, "course/open")]
    with Runner(confined=True, hidden=[site / "course/class", tmp_path]) as runner:
        run = runner.run(job(*cells, "import lib; a = lib.N"))
    assert [(e.cell, e.name) for e in run.errors] == [(n, "PermissionError") for n in range(4)]
    assert plain(run) == {"a": 1}


def test_a_project_folder_that_is_also_a_virtual_environment_is_not_opened_whole(tmp_path):
    for name in ("bin", "lib", "solutions", "share/private"):
        (tmp_path / name).mkdir(parents=True)
    assert paths.prefix_parts(tmp_path) == [tmp_path / "bin", tmp_path / "lib"]


def test_ordinary_work_runs_confined(runner):
    cells = (
        "import os, shutil, sqlite3, ssl, tempfile, threading, zoneinfo, numpy as np, pandas as pd",
        "os.makedirs('out/deep'); np.save('x', 1); shutil.copy2('x.npy', 'out'); os.chdir('out')\n"
        "shutil.move('x.npy', 'deep'); shutil.rmtree('deep'); tempfile.TemporaryFile().close()",
        "import matplotlib.pyplot as plt; plt.title(r'$\\alpha$'); plt.savefig('a.pdf')",
        "import concurrent.futures as cf, multiprocessing as mp, math\n"
        "with cf.ThreadPoolExecutor(16) as pool: assert sum(pool.map(abs, range(64))) == 2016\n"
        "with cf.ProcessPoolExecutor(2, mp.get_context('spawn')) as pool:\n"
        "    a = list(pool.map(math.sqrt, [4, 9]))",
        "from multiprocessing import shared_memory\nshared = mp.Array('d', 3)\n"
        "block = shared_memory.SharedMemory(create=True, size=8); block.close(); block.unlink()",
        "import emcee\ndef log_p(x): return -x @ x\nwith mp.Pool(2) as pool:\n"
        "    sampler = emcee.EnsembleSampler(4, 1, log_p, pool=pool)\n"
        "    sampler.run_mcmc(np.random.rand(4, 1), 5)",
        "import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x\nb = double(4)",
    )
    run = runner.run(job(*cells))
    assert (run.errors, plain(run)) == ((), {"a": [2, 3], "b": 8})


def test_where_confinement_cannot_be_had_the_ways_forward_are_named(monkeypatch, request):
    support.confinement_problem.cache_clear()
    request.addfinalizer(support.confinement_problem.cache_clear)
    monkeypatch.setattr(support, "landlock_version", lambda: 0)
    with pytest.raises(GraderError, match=r"Landlock.*Containerfile.*--unconfined"), Runner(True):
        pass
