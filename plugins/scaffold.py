"""Writes a first skill for its author to change."""

import keyword
from pathlib import Path

from armchat.plugins.contract import is_callable_name
from armchat.plugins.registry import Registry
from armchat.sim.errors import ArmchatError

LONGEST_NAME = 40  # characters

_TEMPLATE = '''\
from armchat import Robot, Thing, skill


# The model learns the skill from its name, its docstring and its examples, so keep them true to what it does.
@skill(examples={{"{words} the red block": '{name}("red block")'}})
def {name}(robot: Robot, block: Thing) -> None:
    """Carry a block to the spot in front of the robot."""
    # This runs twice: as a rehearsal, when robot.rehearsing is true, and then for real.
    robot.pick(block)
    robot.place(0.30, 0.0)
'''


def scaffold(name: str, folder: Path, registry: Registry) -> Path:
    """Returns the new file. None is ever overwritten."""
    if not (name.isascii() and is_callable_name(name)) or keyword.iskeyword(name) or len(name) > LONGEST_NAME:
        raise ArmchatError(
            f"A skill cannot be called {name!r:.60}. Use up to {LONGEST_NAME} letters, digits and underscores, "
            "as in send_home, and none of Python's own names."
        )
    if name in ("skill", "Robot", "Thing") or name in registry.skills:
        raise ArmchatError(f"The name {name} is taken. Choose another; `armchat skills list` shows those in use.")
    path = folder / f"{name}.py"
    if path.exists():
        raise ArmchatError(f"{path} exists already. Edit it, or choose another name.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(_TEMPLATE.format(name=name, words=name.replace("_", " ").strip()), encoding="utf-8")
    except OSError as error:
        raise ArmchatError(f"Cannot write {path}: {error.strerror}. Choose another folder with --skills.") from None
    return path
