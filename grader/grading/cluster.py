"""Running notebooks on the workers of a Dask cluster. They need no shared disk."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.execute.runner import Runner
from grader.i18n import say

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError:
    raise GraderError(
        "--scheduler needs Dask's `distributed`. Install it, here and on the workers."
    ) from None

CONNECT_SECONDS = 15


@contextmanager
def on_cluster(address: str, make_runner: Callable[[], Runner]) -> Iterator[Callable[[Job], Run]]:
    """Give every worker a runner, those that join later too, for as long as this lasts."""
    # Dask logs a lost scheduler in pages of tracebacks. We say it in a sentence.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    name = f"posterior-grader-{uuid4().hex}"
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GraderError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        client.register_plugin(_Kernels(make_runner), name=name)
        try:
            yield partial(_run, client, name)
        finally:
            with suppress(OSError):
                client.unregister_worker_plugin(name)


class _Kernels(WorkerPlugin):
    def __init__(self, make_runner: Callable[[], Runner]) -> None:
        self._make_runner = make_runner

    def setup(self, worker: Any) -> None:
        self._stack = ExitStack()
        try:
            self.run = self._stack.enter_context(self._make_runner()).run
        except GraderError as error:  # One unfit worker must not stop the others.
            problem = say("A worker could not run this notebook: {reason}", reason=str(error))
            self.run = lambda job: Run("not_graded", problem=problem)

    def teardown(self, worker: Any) -> None:
        self._stack.close()


def _run(client: Any, name: str, job: Job) -> Run:
    # Bound in a partial, so that Dask does not search the job for tasks of its own.
    task = partial(_run_on_worker, name, job)
    try:
        run: Run = client.submit(task, key=f"notebook-{uuid4().hex}").result()
    except KilledWorker:
        problem = say("Every worker that took this notebook was lost. Grade again.")
        return Run("not_graded", problem=problem)
    except Exception as error:
        raise GraderError(
            f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler is up "
            "and that the workers have this version of posterior-grader; the same command resumes."
        ) from error
    return run


def _run_on_worker(name: str, job: Job) -> Run:
    kernels = get_worker().plugins[name]
    assert isinstance(kernels, _Kernels)
    return kernels.run(job)
