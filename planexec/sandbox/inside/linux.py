"""Locks a freshly forked child in. It has one thread, so nothing stays outside."""

import ctypes
import errno
import functools
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from . import step
from .readable import readable, require_hidden

# Every other call is refused: sockets, processes, signals, tracing, links, owners and modes.
CALLS = (
    "read readv pread64 preadv write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 "
    "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat "
    "getdents64 getcwd fadvise64 ftruncate fsync fdatasync unlink unlinkat rename renameat "
    "brk mmap munmap mremap mprotect madvise membarrier futex rseq set_robust_list "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group "
    "poll ppoll select pselect6 nanosleep clock_nanosleep sched_yield sched_getaffinity "
    "clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom getcpu "
    "getpid getppid gettid getuid geteuid getgid getegid uname sysinfo"
)
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
FIOCLEX = 0x5451
DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 4, 1030)


def prepare() -> None:
    """Do once what every child would repeat. A failure comes up again in `_lock_in`."""
    with suppress(Exception):
        readable()
        _call_filter()
        __import__("landlock").landlock_abi_version()


def enter(job: step.Job, parent: int) -> NoReturn:
    step.main(job, lambda job: _lock_in(job, parent))


def _lock_in(job: step.Job, parent: int) -> None:
    from landlock import FSAccess, Ruleset

    require_hidden(job["private"])
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for limit, most in (
        (resource.RLIMIT_AS, in_use + job["memory"]),
        (resource.RLIMIT_FSIZE, job["output"]),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (most, most))
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    write = FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & FSAccess.all())
    rules = Ruleset()
    for path in [*readable(), *map(Path, job["tables"].values())]:
        rules.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | write)
    rules.allow(job["folder"], rules=read | write | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)
    calls = _call_filter()
    rules.apply()
    calls.load()


@functools.cache
def _call_filter() -> Any:
    import pyseccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

    calls = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    for name in CALLS.split():
        calls.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in DESCRIPTOR_COMMANDS:
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, FIOCLEX))
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # Threads but no processes. The flags of clone3 cannot be inspected; libc falls back to clone.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    return calls
