"""A seccomp filter like that of ClickHouse's packages and Docker image, which chDB never applies.

`python seccomp.py PROGRAM [WORD...]` runs a program under it. The policy is the one that
src/Common/SeccompFilter.cpp has at ClickHouse's commit 02fb50e, in the mode `trap`.
"""

from __future__ import annotations

import ctypes
import errno
import os
import socket
import stat
import sys
import termios
from typing import Any

_ALLOWED = """
    accept accept4 access alarm arch_prctl bind brk capget chdir chmod chown clock_getres
    clock_gettime clock_nanosleep close close_range connect copy_file_range creat dup dup2 dup3
    epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2 execve
    execveat exit exit_group faccessat faccessat2 fadvise64 fallocate fchdir fchmod fchmodat fchown
    fchownat fcntl fdatasync flock fork fstat fstatfs fsync ftruncate futex futimesat get_mempolicy
    get_robust_list getcpu getcwd getdents getdents64 getegid geteuid getgid getgroups getitimer
    getpeername getpgid getpgrp getpid getppid getpriority getrandom getresgid getresuid getrlimit
    getrusage getsid getsockname getsockopt gettid gettimeofday getuid inotify_add_watch
    inotify_init inotify_init1 inotify_rm_watch io_cancel io_destroy io_getevents io_setup io_submit
    io_uring_enter io_uring_register io_uring_setup kill lchown link linkat listen lseek lstat
    madvise membarrier memfd_create mincore mkdir mkdirat mlock mlock2 mlockall mmap mprotect mremap
    msync munlock munlockall munmap nanosleep newfstatat open openat openat2 pause perf_event_open
    pidfd_open pidfd_send_signal pipe pipe2 poll ppoll prctl pread64 preadv preadv2 prlimit64
    pselect6 pwrite64 pwritev pwritev2 read readahead readlink readlinkat readv recvfrom recvmmsg
    recvmsg rename renameat renameat2 restart_syscall rmdir rseq rt_sigaction rt_sigpending
    rt_sigprocmask rt_sigqueueinfo rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_tgsigqueueinfo
    sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getattr sched_getparam
    sched_getscheduler sched_rr_get_interval sched_setaffinity sched_setattr sched_setparam
    sched_setscheduler sched_yield select sendfile sendmmsg sendmsg sendto set_robust_list
    set_tid_address setitimer setpgid setpriority setrlimit setsid setsockopt shutdown sigaltstack
    signalfd signalfd4 splice stat statfs statx symlink symlinkat sync sync_file_range syncfs
    sysinfo tgkill time timer_create timer_delete timer_getoverrun timer_gettime timer_settime
    timerfd_create timerfd_gettime timerfd_settime times tkill truncate umask uname unlink unlinkat
    utime utimensat utimes vfork wait4 waitid write writev
"""
# Calls that are newer than libseccomp's table have one number on every architecture.
_NEWER_ALLOWED = [449, 452, 453, 454, 455, 456, 462]
_NEWER_ABSENT = range(463, 467)
_ABSENT = ["clone3"] + [
    f"{subject}{verb}xattr"
    for subject in ("", "l", "f")
    for verb in ("get", "set", "list", "remove")
]
_NAMESPACE_FLAGS = 0x7E020000
_FILE_TYPE = 0o170000
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)

# From <seccomp.h>.
_TRAP, _ERRNO, _ALLOW = 0x30000, 0x50000, 0x7FFF0000
_LESS, _EQUAL, _GREATER, _MASKED_EQUAL = 2, 4, 6, 7
_ALL_THREADS = 4


class _Test(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")


def _build() -> tuple[Any, ctypes.c_void_p]:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_TRAP))

    def add(action: int, call: str | int, *tests: _Test) -> None:
        if isinstance(call, str):
            call = library.seccomp_syscall_resolve_name(call.encode())
        array = (_Test * len(tests))(*tests)
        _check(library.seccomp_rule_add_array(rules, action, call, len(tests), array))

    allowed: list[str | int] = [*_ALLOWED.split(), *_NEWER_ALLOWED]
    absent: list[str | int] = [*_ABSENT, *_NEWER_ABSENT]
    for call in allowed:
        add(_ALLOW, call)
    for call in absent:
        add(_ERRNO | errno.ENOSYS, call)
    add(_ALLOW, "clone", _Test(0, _MASKED_EQUAL, _NAMESPACE_FLAGS, 0))
    # A rule can compare an argument only once, so this names all requests but two.
    add(_ALLOW, "ioctl", _Test(1, _LESS, termios.TIOCSTI))
    add(_ALLOW, "ioctl", _Test(1, _GREATER, termios.TIOCLINUX))
    for request in range(termios.TIOCSTI + 1, termios.TIOCLINUX):
        add(_ALLOW, "ioctl", _Test(1, _EQUAL, request))
    for call, mode in (("mknod", 1), ("mknodat", 2)):
        for kind in (0, stat.S_IFREG, stat.S_IFIFO, stat.S_IFSOCK):
            add(_ALLOW, call, _Test(mode, _MASKED_EQUAL, _FILE_TYPE, kind))
    for call in ("socket", "socketpair"):
        for family in range(64):
            action = _ALLOW if family in _FAMILIES else _ERRNO | errno.EAFNOSUPPORT
            add(action, call, _Test(0, _EQUAL, family))
    return library, rules


def apply() -> None:
    """To every thread of this process, and to all that they start."""
    library, rules = _build()
    _check(library.seccomp_attr_set(rules, _ALL_THREADS, 1))
    _check(library.seccomp_load(rules))


def export(descriptor: int) -> None:
    """Writes the filter in the form that `bwrap --seccomp` reads."""
    library, rules = _build()
    _check(library.seccomp_export_bpf(rules, descriptor))


if __name__ == "__main__":
    apply()
    os.execvp(sys.argv[1], sys.argv[1:])
