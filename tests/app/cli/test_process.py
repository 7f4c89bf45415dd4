"""What only a real process and a real terminal can show."""

import os
import select
import subprocess
import sys

import pytest
from scripted_endpoint import Hang

PATIENCE_SECONDS = 120


def test_help_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "armchat", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "Usage: armchat" in ran.stdout
    assert not imported & {"pydantic", "numpy", "rich", "langgraph", "mujoco", "chainlit"}


class Terminal:
    """The command line on a pseudo-terminal of its own, so that Ctrl-C reaches its whole process group."""

    def __init__(self, *arguments):
        self.keys, screen = os.openpty()
        login = "import os, runpy; os.login_tty(0); runpy.run_module('armchat', run_name='__main__')"
        self.process = subprocess.Popen(
            [sys.executable, "-c", login, *arguments], stdin=screen, stdout=screen, stderr=screen
        )
        os.close(screen)
        self.unread = b""

    def wait_for(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.keys], [], [], PATIENCE_SECONDS)[0], self.unread
            self.unread += os.read(self.keys, 4096)
        seen, _, self.unread = self.unread.partition(text.encode())
        assert b"Traceback" not in seen

    def type(self, line):
        self.wait_for("> ")
        os.write(self.keys, line.encode())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_prompts_asks_and_stops_on_ctrl_c(script):
    endpoint = script(Hang(), 'put("red block", inside("bowl"))')
    terminal = Terminal("run")
    try:
        terminal.type("think for ever\n")
        while not endpoint.requests:
            assert terminal.process.poll() is None
            select.select([], [], [], 0.02)
        os.write(terminal.keys, b"\x03")
        terminal.wait_for("stopped")
        terminal.type("red to the bowl\n")
        terminal.wait_for("2) the green bowl")
        terminal.type("2\n")
        terminal.wait_for("The red block is in the green bowl.")
        terminal.type("exit\n")
        assert terminal.process.wait(PATIENCE_SECONDS) == 1
    finally:
        terminal.process.kill()
        os.close(terminal.keys)
