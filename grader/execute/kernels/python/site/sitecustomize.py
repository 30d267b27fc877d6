"""Shared memory for `multiprocessing`, in files of the kernel's own folder.

The C library keeps it in /dev/shm, which all programs share and a confined kernel may not use.
Python runs this file in every interpreter that such a kernel starts, by its name.
"""

# mypy: disable-error-code="import-not-found"
import _multiprocessing
import _posixshmem
import ctypes
import mmap
import os
import sys
from multiprocessing import heap
from pathlib import Path
from typing import Any

_libc = ctypes.CDLL(None)
_SEMAPHORE_BYTES = 64
_Native: Any = _multiprocessing.SemLock


def _path(name: str) -> Path:
    return Path(os.environ["TMPDIR"], "shm-" + name.replace("/", ""))


class SemLock(_Native):  # type: ignore[misc]
    name = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        with _path(name).open("xb") as file:
            file.write(bytes(_SEMAPHORE_BYTES))
        lock = cls._rebuild(0, kind, maxvalue, name)
        _libc.sem_init(ctypes.c_void_p(lock.handle), 1, value)
        if unlink:
            _path(name).unlink()
            lock.name = None
        return lock

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Any:
        with _path(name).open("r+b") as file:
            memory = mmap.mmap(file.fileno(), _SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        lock = super()._rebuild(address, kind, maxvalue, None)  # With no name, it takes an address.
        lock.memory, lock.name = memory, name
        return lock


def _open(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(_path(name), flags, mode)


def _unlink(name: str) -> None:
    _path(name).unlink()


vars(_multiprocessing).update(SemLock=SemLock, sem_unlink=_unlink)
vars(_posixshmem).update(shm_open=_open, shm_unlink=_unlink)
heap.Arena._dir_candidates = []  # type: ignore[attr-defined]

try:
    Path("/proc/self/stat").read_bytes()
except OSError:
    # Only the kernel itself may read its part of /proc. joblib's workers would die of asking
    # psutil for their size, but do without it.
    sys.modules["psutil"] = None  # type: ignore[assignment]
