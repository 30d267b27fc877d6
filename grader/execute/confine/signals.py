"""Keeping signals inside a kernel's process group where Landlock cannot (before Linux 6.12).

A filter cannot tell a kernel's children, which `multiprocessing` must signal, from other
processes. So it holds each such call until the launcher rules on it: see seccomp_unotify(2).
"""

import contextlib
import errno
import fcntl
import os
import struct

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST = struct.Struct("=Q24xi44x")
"""Of `struct seccomp_notif`, the id and the lower half of the first argument: the target."""
_RESPONSE = struct.Struct("=QqiI")
_CONTINUE = 1


def answer(listener: int, group: int) -> None:
    with contextlib.suppress(OSError):  # The caller was interrupted or killed meanwhile.
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(listener, _RECEIVE, request)
        call, target = _REQUEST.unpack(request)
        error = _refusal(target, group)
        fcntl.ioctl(listener, _SEND, _RESPONSE.pack(call, 0, -error, 0 if error else _CONTINUE))


def _refusal(target: int, group: int) -> int:
    try:
        inside = target in (0, -group) or (target > 0 and os.getpgid(target) == group)
    except ProcessLookupError:
        return errno.ESRCH
    return 0 if inside else errno.EPERM
