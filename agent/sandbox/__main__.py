"""The warm process. With `fork` it forks a worker whenever the host asks; with `once` it is the worker."""

import contextlib
import gc
import os
import signal
import socket
import sys
import warnings
from collections.abc import Callable
from typing import IO

from armchat.agent.sandbox.confinement import Confinement
from armchat.agent.sandbox.namespace import program_builtins
from armchat.agent.sandbox.worker import Worker

Serve = Callable[[IO[bytes], IO[bytes]], None]


def main(mode: str = "check") -> None:
    os.environ.clear()
    warnings.simplefilter("ignore")
    builtins, confinement = program_builtins(), Confinement()
    gc.freeze()  # or each worker's first collection would copy every page

    def serve(reader: IO[bytes], writer: IO[bytes]) -> None:
        Worker(reader, writer).serve(builtins, confinement)

    if mode == "fork":
        fork_on_request(socket.socket(fileno=sys.stdin.fileno()), serve)
    elif mode == "once":
        serve(sys.stdin.buffer, sys.stdout.buffer)
    else:
        print(f"The sandbox starts. Confinement: {confinement.description}")


def fork_on_request(host: socket.socket, serve: Serve) -> None:
    """Answer a descriptor with the id of a new worker on it, and an id with that worker's exit code.

    A worker is reaped only here, so its id cannot pass to another process while the host still uses it.
    """
    workers: set[int] = set()

    def end(pid: int) -> int:
        workers.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    try:
        while (request := socket.recv_fds(host, 32, 1))[0]:
            text, descriptors, *_ = request
            if descriptors:
                workers.add(reply := _fork(host, descriptors[0], serve))
            else:
                reply = end(int(text))
            host.sendall(b"%d" % reply)
    finally:
        for pid in list(workers):
            end(pid)


def _fork(host: socket.socket, channel: int, serve: Serve) -> int:
    if pid := os.fork():
        os.close(channel)
        return pid
    with contextlib.suppress(BaseException):  # a worker must never return into its parent's loop
        host.close()
        serve(os.fdopen(channel, "rb"), os.fdopen(channel, "wb"))
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
