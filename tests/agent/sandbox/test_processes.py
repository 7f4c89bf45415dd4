"""The sandbox's processes end with their host, and are replaced when they end by themselves."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from armchat.agent.sandbox.sandbox import Sandbox
from armchat.sim.errors import ArmchatError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

BUSY_HOST = """
from armchat.agent.sandbox.sandbox import Sandbox
with Sandbox() as sandbox:
    sandbox.run("go()\\nsum(range(10**12))", functions=["go"], call=lambda *_: print(flush=True), cpu_seconds=99)
"""


def parents():
    """The parent of each living process."""
    found = {}
    for path in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (path / "stat").read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            found[int(path.name)] = int(parent)
    return found


def family(root):
    """`root` and its children."""
    return {pid for pid, parent in parents().items() if root in (pid, parent)}


def all_end(pids):
    for _ in range(1000):
        if not pids & parents().keys():
            return True
        time.sleep(0.01)
    return False


def run(sandbox):
    return sandbox.run("print(1)", functions=[], call=print).output


@pytest.fixture
def warm_pid(monkeypatch):
    """A function that returns the id of the last process that the test's sandbox started."""
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    return lambda: started[-1].pid


def test_closing_ends_every_process(warm_pid):
    with Sandbox() as sandbox:
        run(sandbox)
        pids = family(warm_pid())
    assert len(pids) > 1
    assert not pids & parents().keys()
    with pytest.raises(ArmchatError, match="closed"):
        run(sandbox)


def test_a_forgotten_sandbox_ends_its_processes(warm_pid):
    sandbox = Sandbox()
    run(sandbox)
    pids = family(warm_pid())
    del sandbox
    assert all_end(pids)


@pytest.mark.parametrize("victims", ["the warm process", "the spares", "all"])
def test_runs_go_on_after_a_kill(warm_pid, victims):
    with Sandbox() as sandbox:
        run(sandbox)
        time.sleep(0.1)  # lets the used worker go and the spare arrive, so that the list below stays true
        warm = warm_pid()
        pids = family(warm)
        for pid in {"the warm process": {warm}, "the spares": pids - {warm}, "all": pids}[victims]:
            os.kill(pid, signal.SIGKILL)
        assert [run(sandbox) for _ in range(5)] == ["1\n"] * 5
    assert all_end(pids)


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_nothing_outlives_the_host(sent):
    with subprocess.Popen([sys.executable, "-c", BUSY_HOST], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as host:
        host.stdout.readline()
        (warm,) = family(host.pid) - {host.pid}
        pids = family(warm)
        host.send_signal(sent)
    assert len(pids) > 1
    assert all_end(pids)


def test_nothing_is_imported_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("numpy", "random", "armchat"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    with Sandbox() as sandbox:
        assert run(sandbox) == "1\n"


def test_a_worker_that_cannot_start_is_the_users_problem_and_not_the_models(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    with Sandbox() as sandbox, pytest.raises(ArmchatError, match="does not start"):
        run(sandbox)
