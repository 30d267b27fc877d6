"""The seccomp filter: what Landlock does not cover, or did not in earlier versions."""

import errno
import fcntl
import os
import socket
from collections.abc import Iterator
from typing import Any

import pyseccomp as seccomp

TRUNCATION_SINCE, SIGNALS_SINCE, UNIX_SOCKETS_SINCE = 3, 6, 9
"""The Landlock versions that took these over."""

_IGNORED = """
    setsid setpgid
    sched_setaffinity sched_setparam sched_setscheduler sched_setattr
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
"""These report success and do nothing, so that ordinary code such as `shutil.copy` goes on.

The first two would leave the process group by which we end a kernel's processes. The rest change
other processes, or files, in ways that Landlock does not see.
"""
_REFUSED = """
    ptrace process_vm_readv process_vm_writev pidfd_getfd kcmp
    io_uring_setup io_uring_enter io_uring_register bpf perf_event_open userfaultfd
    unshare setns open_by_handle_at add_key request_key keyctl syslog
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl ipc
    mq_open mq_unlink inotify_add_watch fanotify_init ioprio_set fallocate socketcall
"""
_ABSENT = "clone3 openat2 memfd_create"
"""Callers fall back on older calls, whose arguments a filter can see."""
_NEWEST = (440, 447, *range(451, 512))
"""By number, for libseccomp may not know their names: `process_madvise`, `memfd_secret`, and all
since Linux 6.5, among which are new ways to change a file's mode and attributes."""
_ON_ITSELF_ONLY = "prlimit64 migrate_pages move_pages"
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
_CLONE_NEWUSER = 0x10000000
_F_SETOWN_EX = 15
_SOCKET_OWNER_IOCTLS = (0x8901, 0x8902)
_FILE_ATTRIBUTE_IOCTLS = (0x40086602, 0x401C5820, 0x40087602, 0x40806685)
"""FS_IOC_SETFLAGS, FSSETXATTR, SETVERSION and ENABLE_VERITY, which need no write access."""
_REFUSE = seccomp.ERRNO(errno.EPERM)

Rule = tuple[Any, ...]
"""An action, a system call, and conditions on its arguments."""


def build(landlock_version: int) -> Any:
    rules = [*_always(), *_sockets(landlock_version), *_for_older_landlock(landlock_version)]
    syscall_filter = seccomp.SyscallFilter(seccomp.ALLOW)
    for rule in rules:
        syscall_filter.add_rule(*rule)
    return syscall_filter


def listener(loaded_filter: Any) -> int:
    """Return the descriptor that announces held calls. The binding has no method for it."""
    return int(seccomp._libseccomp.seccomp_notify_fd(loaded_filter._filter))


def _always() -> Iterator[Rule]:
    yield from ((seccomp.ERRNO(0), name) for name in _IGNORED.split())
    yield from ((_REFUSE, name) for name in _REFUSED.split())
    for call in (*_ABSENT.split(), *_NEWEST):
        yield seccomp.ERRNO(errno.ENOSYS), call
    yield from ((_REFUSE, name, seccomp.Arg(0, seccomp.NE, 0)) for name in _ON_ITSELF_ONLY.split())
    yield _REFUSE, "setpriority", seccomp.Arg(0, seccomp.NE, os.PRIO_PROCESS)
    yield _REFUSE, "setpriority", seccomp.Arg(1, seccomp.NE, 0)
    yield _REFUSE, "clone", _is(0, _CLONE_NEWUSER, mask=_CLONE_NEWUSER)
    yield from ((_REFUSE, "ioctl", _is(1, request)) for request in _FILE_ATTRIBUTE_IOCTLS)


def _sockets(landlock_version: int) -> Iterator[Rule]:
    """Yield the rules that allow only Unix streams. A datagram could be sent anywhere."""
    for call in ("socket", "socketpair"):
        yield _REFUSE, call, seccomp.Arg(0, seccomp.NE, socket.AF_UNIX)
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
            yield _REFUSE, call, _is(1, kind, mask=0xF)
    if landlock_version < UNIX_SOCKETS_SINCE:
        yield _REFUSE, "connect"


def _for_older_landlock(version: int) -> Iterator[Rule]:
    if version < SIGNALS_SINCE:
        yield from ((seccomp.NOTIFY, name) for name in _SIGNALS.split())
        yield _REFUSE, "pidfd_send_signal"
        # A descriptor's owner gets a signal when it is ready.
        yield from ((_REFUSE, "fcntl", _is(1, what)) for what in (fcntl.F_SETOWN, _F_SETOWN_EX))
        yield from ((_REFUSE, "ioctl", _is(1, request)) for request in _SOCKET_OWNER_IOCTLS)
    if version < TRUNCATION_SINCE:
        yield _REFUSE, "truncate"
        for call, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                yield _REFUSE, call, _is(flags, os.O_TRUNC | mode, mask=os.O_TRUNC | os.O_ACCMODE)


def _is(argument: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
    """Return a test of an `int` argument that ignores its upper half, as Linux does."""
    return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
