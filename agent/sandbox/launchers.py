"""Two ways to get a fresh worker process: forked from a warm parent, or started from nothing."""

import contextlib
import os
import signal
import site
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

START_SECONDS = 60.0  # an interpreter and NumPy, from a cold disk on a busy machine

# Only what the interpreter needs to find its libraries. The worker then clears these too.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")
_FIXED = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


@dataclass(frozen=True)
class Process:
    """A worker's two streams, and `end`, which kills it and returns its exit code. Call `end` once."""

    reader: IO[bytes]
    writer: IO[bytes]
    end: Callable[[], int]


def _python(mode: str, **streams: Any) -> subprocess.Popen[bytes]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "armchat.agent.sandbox", mode],
        env={**inherited, **_FIXED, "PYTHONUSERBASE": site.getuserbase()},
        cwd=sys.prefix,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the host to handle
        **streams,
    )


class Spawner:
    """Starts an interpreter for each worker."""

    spares = 4  # enough for two requests in a row

    def launch(self) -> Process:
        process = _python("once", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout

        def end() -> int:
            process.kill()
            return process.wait()

        return Process(process.stdout, process.stdin, end)

    def close(self) -> None:
        """There is nothing to end but the workers."""


class Forker:
    """Has a warm parent fork each worker, and replaces that parent if it dies."""

    spares = 2  # a rehearsal and its run

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parent: _Parent | None = None

    def launch(self) -> Process:
        ours, theirs = socket.socketpair()
        with ours, theirs, self._lock:
            if self._parent is None or self._parent.closed:
                self._parent = _Parent()
            pid = self._parent.fork(theirs)
            return Process(ours.makefile("rb"), ours.makefile("wb"), partial(self._end, self._parent, pid))

    def _end(self, parent: "_Parent", pid: int) -> int:
        with self._lock:
            return parent.end(pid)

    def close(self) -> None:
        with self._lock:
            if self._parent:
                self._parent.close()


class _Parent:
    """The host's end of the warm process. Its workers carry on if it dies."""

    def __init__(self) -> None:
        self.closed = False
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(START_SECONDS)
        with theirs:
            self._process = _python("fork", stdin=theirs, stdout=subprocess.DEVNULL)

    def fork(self, channel: socket.socket) -> int:
        return self._ask(lambda: socket.send_fds(self._socket, [b"fork"], [channel.fileno()]))

    def end(self, pid: int) -> int:
        with contextlib.suppress(OSError):
            return self._ask(lambda: self._socket.sendall(b"%d" % pid))
        with contextlib.suppress(OSError):
            if os.getpgid(pid) == self._process.pid:  # an orphan's id may have passed to a stranger
                os.kill(pid, signal.SIGKILL)
        return -signal.SIGKILL

    def close(self) -> None:
        self.closed = True
        self._socket.close()
        self._process.kill()
        self._process.wait()

    def _ask(self, send: Callable[[], object]) -> int:
        try:
            send()
            if reply := self._socket.recv(32):
                return int(reply)
            raise ConnectionError("the warm process has ended")
        except BaseException:  # after Ctrl-C too, or the next request would get this one's reply
            self.close()
            raise
