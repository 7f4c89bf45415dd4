"""With the first wall switched off, a program has all of Python. It still gets nothing from the system or the host."""

import json
import socket
import sys

import pytest

from armchat.agent.sandbox import sandbox
from armchat.agent.sandbox.validator import Checked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines the worker")

EVERYTHING = """
sys = echo.__globals__["sys"]
os, socket, signal, resource, builtins = map(sys.modules.get, ["os", "socket", "signal", "resource", "builtins"])
worker = print.__self__
"""


@pytest.fixture(autouse=True)
def no_first_wall(monkeypatch):
    def compile_only(source, functions, role):
        return Checked((), (), frozenset(), compile(EVERYTHING + source, "<program>", "exec"))

    monkeypatch.setattr(sandbox, "check", compile_only)


def test_files_sockets_and_processes_are_denied(own_host, tmp_path):
    secret, planted = tmp_path / "secret.txt", tmp_path / "planted.txt"
    secret.write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"builtins.open({str(secret)!r})",
            f"builtins.open({str(planted)!r}, 'w')",
            f"os.remove({str(secret)!r})",
            f"os.listdir({str(tmp_path)!r})",
            f"socket.socket().connect({server.getsockname()})",
            "os.fork()",
            "os.execv(sys.executable, ['python', '-c', ''])",
            "signal.setitimer(signal.ITIMER_PROF, 0)",
        ]
        source = "".join(f"try: {line}\nexcept builtins.OSError as e: print(e.errno)\n" for line in attempts)
        assert own_host.run(source).output.split() == ["1"] * len(attempts)  # EPERM
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert list(tmp_path.iterdir()) == [secret]
    assert "seccomp" in own_host.sandbox.confinement()


def test_the_hosts_environment_stays_in_the_host(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with sandbox.Sandbox() as fresh:
        source = "print(dict(os.environ), sys.modules['posix'].environ)"
        assert fresh.run(source, functions=["echo"], call=print).output == "{} {}\n"


def call(**changes):
    return json.dumps({"type": "call", "name": "echo", "args": [], "kwargs": {}, "line": 1, **changes})


@pytest.mark.parametrize(
    "line",
    [
        "'not json'",
        "'[' * 10**5",
        "'x' * 10**7",
        repr(call(name="shutdown")),
        repr(call(args=[float("nan")])),
        repr(call(args="text")),
        repr(call(line=-1)),
        repr(json.dumps({"type": "ready", "confinement": None})),
        repr(json.dumps({"type": "failed", "message": "", "line": 1, "kind": "skill", "token": 99})),
    ],
)
def test_a_forged_message_ends_the_run(host, line):
    error = host.error(f"worker._writer.write(({line}).encode() + b'\\n')\nworker._writer.flush()\nwhile True: pass")
    assert error.kind in ("crash", "runtime")
    assert (error.token, host.calls) == (None, [])


def test_a_worker_that_dies_is_reported(host):
    assert host.error("os._exit(3)").kind == "crash"
    assert host.run("print(1)").output == "1\n"
