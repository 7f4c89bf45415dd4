from textwrap import dedent

import pytest

from armchat.plugins.registry import Registry

IMPORTS = "from typing import Literal; from armchat import Goal, Place, Robot, SkillError, Thing, Things, skill"


@pytest.fixture
def save(engine, tmp_path, monkeypatch):
    """`save(code)` writes a skill file for the shared engine. The code's first line is the file's second."""
    monkeypatch.setattr(engine, "registry", Registry(tmp_path))

    def write(code, name="mine", header=IMPORTS):
        path = tmp_path / f"{name}.py"
        path.write_text(f"{header}\n{dedent(code).lstrip()}", encoding="utf-8")
        engine.registry.refresh()
        return path

    return write
