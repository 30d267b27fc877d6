"""Keeping a notebook from the results and the solution, in a container that may lack Landlock.

There root cannot be confined, so the kernels run as `nobody` and the secrets are closed to that
user. Grading with neither is refused.
"""

import ctypes
import multiprocessing
import os
import pwd
import resource
import stat
import tempfile
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path

from grader.errors import GraderError
from grader.execute.confine.paths import own_packages
from grader.execute.confine.support import confinement_problem
from grader.execute.job import Job
from grader.execute.run import Run
from grader.execute.runner import Runner
from grader.execute.storage import dump_run, load_run

_PR_SET_NO_NEW_PRIVS = 38
_MAX_TASKS = 512
_MAX_RUN_BYTES = 2**30


def run_isolated(job: Job, secrets: Sequence[Path]) -> Run:
    """Return the job's run. No kernel outlives it, which leaves the memory to the judging."""
    problem = confinement_problem()
    if problem is None:
        with Runner(confined=True, hidden=secrets, expected=[job.notebook]) as runner:
            return runner.run(job)
    if os.geteuid() != 0:
        raise GraderError(f"{problem} Without it, the autograder must run as root.")
    print(f"{problem} The notebook runs as the user nobody.", flush=True)
    # The engine stays readable, since kernels start from it. Students have it anyway.
    solutions = [p / "bundled" if p.name == "grader" else p for p in own_packages([])]
    for path in (*secrets, *solutions):
        if path.exists():
            path.chmod(path.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
    return _run_as_nobody(job)


def _run_as_nobody(job: Job) -> Run:
    """Return the run as plain data, since the notebook may tamper with its user's processes."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        child = context.Process(target=_serve, args=(job, home, theirs))
        child.start()
        theirs.close()
        try:
            return load_run(ours.recv_bytes(_MAX_RUN_BYTES))
        except (EOFError, OSError, ValueError) as error:
            raise GraderError("The process that runs the notebook ended early.") from error
        finally:
            ours.close()
            child.kill()
            child.join()


def _serve(job: Job, home: str, parent: Connection) -> None:
    """Run the job as `nobody`, to whom Linux then closes this fork's memory and its answers."""
    user = pwd.getpwnam("nobody")
    os.chown(home, user.pw_uid, user.pw_gid)
    os.chdir(home)
    os.environ.update(HOME=home, XDG_CACHE_HOME=home)
    resource.setrlimit(resource.RLIMIT_NPROC, (_MAX_TASKS, _MAX_TASKS))
    ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)
    with Runner(confined=False, expected=[job.notebook]) as runner:
        run = runner.run(job)
    parent.send_bytes(dump_run(run))
