"""The second wall: what the operating system denies the worker, whatever code runs in it."""

import faulthandler
import signal
import sys
from collections.abc import Callable

from armchat.agent.sandbox.limits import MEMORY_BYTES

if sys.platform != "win32":
    import resource
if sys.platform == "linux":
    import seccompy

# Enough to compute, and to talk over the descriptors that are already open. Every other system call fails.
_SYSTEM_CALLS = (
    *("read", "write", "exit_group", "clock_gettime", "futex", "rt_sigprocmask", "rt_sigreturn"),
    *("brk", "madvise", "mmap", "mprotect", "mremap", "munmap"),
)
_GRACE_SECONDS = 0.25  # of CPU, between the timer that reports the line and the one that kills
_REPEAT_SECONDS = 0.01
_ORPHAN_SECONDS = 30.0  # of computing without a word to the host


class Confinement:
    """Prepared once in the warm process, and applied by each worker."""

    def __init__(self) -> None:
        self.description: str | None = None
        if sys.platform == "linux" and seccompy.supported():
            self.description = "seccomp: no files, no network, no new processes"
            self._filter = seccompy.Filter(default=seccompy.Action.ERRNO | 1)  # 1 is EPERM
            for name in _SYSTEM_CALLS:
                self._filter.allow(name)
            _ = self._filter.program  # assembled now, and cached

    def apply(self, cpu_seconds: float, out_of_time: Callable[..., None]) -> None:
        """Confine this process for good."""
        if sys.platform != "win32":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(signal.SIGVTALRM, out_of_time)
            signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds, _REPEAT_SECONDS)
            # Python's handlers wait for a loop in C to end. This signal's default action does not.
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds + _GRACE_SECONDS)
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            if self.description:
                self._filter.load()


def set_busy(busy: bool) -> None:
    """Windows has no CPU timer, so there a watchdog ends a worker that computes on after its host has died."""
    if sys.platform == "win32":
        faulthandler.cancel_dump_traceback_later()
        if busy:
            faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True)
