"""Keeps workers started ahead of need, and lets the host wait on one without being stuck with it."""

import contextlib
import json
import threading
import weakref
from collections import deque
from queue import Empty, SimpleQueue

from armchat.agent.sandbox.launchers import Forker, Process, Spawner
from armchat.agent.sandbox.limits import MAX_MESSAGE_BYTES
from armchat.sim.errors import ArmchatError


class Link:
    """The host's end of one worker. A thread does all that can block: starting it, writing and reading."""

    def __init__(self, launcher: Forker | Spawner) -> None:
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._lock = threading.Lock()
        self._process: Process | None = None
        self._exit_code: int | None = None
        self.thread = threading.Thread(target=self._relay, args=[launcher], name="sandbox", daemon=True)
        self.thread.start()

    def send(self, message: object) -> None:
        self._outbox.put(json.dumps(message).encode() + b"\n")

    def receive(self, seconds: float) -> bytes | None:
        """The reply, which is empty if the worker has died, or None if there is none yet."""
        try:
            return self._inbox.get(timeout=seconds)
        except Empty:
            return None

    def dismiss(self) -> None:
        """End, in the background, a worker that owes no reply."""
        self._outbox.put(None)

    def kill(self) -> int | None:
        """End the worker now, and return its exit code. One that is still starting ends as soon as it has."""
        self.dismiss()
        with self._lock:
            if self._process and self._exit_code is None:
                self._exit_code = self._process.end()
            return self._exit_code

    def _relay(self, launcher: Forker | Spawner) -> None:
        with contextlib.suppress(OSError):
            self._process = process = launcher.launch()
            with process.reader, process.writer:
                for message in iter(self._outbox.get, None):
                    process.writer.write(message)
                    process.writer.flush()
                    self._inbox.put(process.reader.readline(MAX_MESSAGE_BYTES))
        self._inbox.put(b"")
        self.kill()


class Pool:
    """Hands out workers that have never run anything."""

    def __init__(self, launcher: Forker | Spawner) -> None:
        self._launcher = launcher
        self._lock = threading.Lock()
        self._closed = False
        self._links: weakref.WeakSet[Link] = weakref.WeakSet()
        self._spares = deque(self._start() for _ in range(launcher.spares))

    def take(self) -> Link:
        with self._lock:
            if self._closed:
                raise ArmchatError("The sandbox is closed. Open a new session to run more programs.")
            self._spares.append(self._start())
            return self._spares.popleft()

    def abandon(self) -> None:
        """Let the processes end by themselves. It takes no lock, so the garbage collector may call it."""
        for link in list(self._spares):
            link.dismiss()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            links = list(self._links)
        for link in links:
            link.kill()
        for link in links:
            link.thread.join()
        self._launcher.close()

    def _start(self) -> Link:
        self._links.add(link := Link(self._launcher))
        return link
