"""The autograder zip, unpacked into Gradescope's layout and driven by its own two scripts."""

import contextlib
import errno
import json
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import psutil

from tests.platforms import machine
from tests.platforms.checks import assert_gradescope_results
from tests.support import grader, write_notebook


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
        subprocess.run(
            ["bash", self.root / "source/setup.sh"], env=self._environment, stdout=2, check=True
        )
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

    def run(self, before=None, every=0.05):
        """The results, and the most memory that all its processes held at once."""
        script = self.root / "run_autograder"
        process = psutil.Popen(
            [script], cwd=self.root, env=self._environment, preexec_fn=before, stdout=2
        )
        peak = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = process.children(recursive=True)
                peak = max(peak, sum(map(_megabytes, family)))
            time.sleep(every)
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
