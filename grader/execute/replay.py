"""A notebook's state, which outlives its kernels.

A kernel that is lost is replaced, and the sound cells so far are run again to rebuild its state.
The seed is the same, so they give the same values.
"""

import shutil

from grader.execute.job import Job
from grader.execute.kernel import Kernel, Reply, Show
from grader.execute.kernels.protocol import KEEP_FIGURE
from grader.execute.launch.launcher import Launcher, LaunchError

_MAX_KERNELS = 7
_LOW_DISK = 16 * 2**20


class Replay:
    def __init__(self, launcher: Launcher, job: Job) -> None:
        self.sound: dict[int, float] = {}
        """The cells that ran to their end, and the time that each took."""
        self.turns: list[int] = []
        """The cells that the present kernel has run."""
        self.lost_kernels = 0
        self._launcher, self._job = launcher, job
        self._kernel: Kernel | None = None

    async def kernel(self) -> Kernel | None:
        """Return the present kernel, or a new one in the state that the sound cells leave."""
        while not self._kernel and self.lost_kernels < _MAX_KERNELS:
            self._kernel = Kernel(self._launcher, self._job)
            self.turns = []
            await self._kernel.start()
            for index, seconds in list(self.sound.items()):
                if (await self.execute(index, 3 * seconds + 5)).fault:
                    del self.sound[index]
                    self.lose_kernel()
                    break
        return self._kernel

    async def execute(self, index: int, seconds: float, show: Show | None = None) -> Reply:
        assert self._kernel
        self.turns.append(index)
        cell = self._job.notebook.cells[index]
        code = cell.source + KEEP_FIGURE if cell.keeps_figure else cell.source
        return await self._kernel.execute(code, seconds, show)

    def lose_kernel(self) -> int | None:
        """Give up the present kernel, and return its exit status."""
        self.check_disk()
        self.lost_kernels += 1
        return self.close()

    def check_disk(self) -> None:
        """Raise LaunchError if the disk is full though the notebook keeps to its quota."""
        scratch = self._launcher.scratch
        over_quota = self._kernel and self._kernel.folder.exceeds(self._job.limits.disk)
        if not over_quota and shutil.disk_usage(scratch).free < _LOW_DISK:
            raise LaunchError(f"the disk that holds {scratch.parent} is full")

    def close(self) -> int | None:
        kernel, self._kernel = self._kernel, None
        return kernel.stop() if kernel else None
