"""Runs a training program on the twin, to catch labels that the skills would not accept."""

from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from armchat.plugins.assembly import Setting, assemble
from armchat.plugins.contract import ArgumentError
from armchat.plugins.descriptions.parser import Unreadable, parse
from armchat.plugins.errors import Interruption, Refusal, SkillError
from armchat.plugins.registry import Registry
from armchat.plugins.routines import Routines
from armchat.sim.scene import load_scene
from armchat.sim.twin import Twin


def fault(program: str) -> str | None:
    """What is wrong with a program, if anything. That the table lacks an object, or has two, is no fault of its.

    The programs come from our own phrase files, so they run without the sandbox, which is many times quicker.
    """
    setting = _setting()
    robot = assemble(setting, Twin(setting.first_table), lambda _: None)
    functions: dict[str, Any] = vars(robot.skills)
    try:
        code = compile(program, "program", "exec")
        if unknown := set(code.co_names) - {*functions, "range", "_", "g", "b"}:
            return f"unknown names {sorted(unknown)}"
        exec(code, functions)
    except (Refusal, Interruption):
        return None
    except (SyntaxError, NameError, TypeError, ArgumentError, SkillError) as error:
        return f"{type(error).__name__}: {error}"
    return None


def is_readable(description: str) -> bool:
    """Whether the words fit the grammar of descriptions. Absent things and objects' own names do not."""
    try:
        parse(description, [])
    except Unreadable:
        return False
    return True


@cache
def _setting() -> Setting:
    routines = Routines(Path(gettempdir()) / "armchat-no-routines")
    return Setting(Registry().skills, routines, load_scene("clutter").table)
