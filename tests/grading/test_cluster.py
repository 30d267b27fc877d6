"""A real scheduler and real worker processes, on loopback."""

import subprocess
import sys
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from tests.support import GRADER, OWN_SUMMARY, RIGHT, grader, results, write_notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")


def test_grades_equal_the_local_ones_though_a_worker_is_killed(tmp_path):
    folder = tmp_path / "class"
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        port = cluster.scheduler_address.rpartition(":")[2]
        call_home = f"import socket\nsocket.create_connection(('127.0.0.1', {port}), 5)"
        write_notebook(folder / "calls-home.ipynb", call_home, RIGHT)
        write_notebook(folder / "own-summary.ipynb", RIGHT, OWN_SUMMARY)
        for number in range(3):
            cells = "import time; time.sleep(1)", RIGHT, f"a_mle += {number}"
            write_notebook(folder / f"slow-{number}.ipynb", *cells)
        pids = client.run(lambda: psutil.Process().pid)
        command = [*GRADER, "grade", "exponential", folder, "-o", tmp_path / "cluster"]
        with subprocess.Popen([*command, "--scheduler", cluster.scheduler_address]) as process:
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                assert process.poll() is None
                time.sleep(0.05)
            time.sleep(0.5)
            psutil.Process(pids[busy[0]]).kill()
        assert process.returncode == 0
    grader("grade", "exponential", folder, "-o", tmp_path / "local")
    records = results(tmp_path / "cluster")
    assert records == results(tmp_path / "local")
    assert records["own-summary"]["questions"]["abc_samples"]["status"] == "pass"
    assert "PermissionError" in records["calls-home"]["message"]
