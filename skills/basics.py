"""The low-level functions that every program can count on."""

from typing import Any

from armchat import Robot, Thing, skill
from armchat.plugins.contract import Described


@skill
def get_object_names(robot: Robot) -> list[str]:
    """The names of all objects."""
    return list(robot.table.bodies)


@skill
def get_obj_pos(robot: Robot, name: Thing) -> list[float]:
    """An object's position, [x, y] in metres."""
    return list(robot.table[name].xy)


@skill
def is_reachable(robot: Robot, x: float, y: float) -> bool:
    """Whether the arm reaches a point."""
    return robot.table.is_reachable(x, y)


@skill
def holding(robot: Robot) -> str | None:
    """The name of the block in the hand, or None."""
    return robot.table.holding


@skill
def pick(robot: Robot, name: Thing) -> None:
    """Lift an uncovered block with an empty hand."""
    robot.pick(name)


@skill(examples={"set the red block down at x 0.5, y 0.2": 'pick("red block")\nplace(0.5, 0.2)'})
def place(robot: Robot, x: float, y: float) -> None:
    """Set the held block on whatever is at a point."""
    robot.place(x, y)


@skill
def say(robot: Robot, text: Any) -> None:
    """Show a remark. It is neither an action nor an answer."""
    robot.say(str(text))


@skill
def the(robot: Robot, description: Thing) -> str:
    """The name of the one object that fits a description. If several do, the user is asked."""
    return description


@skill
def find(robot: Robot, things: Described) -> list[str]:
    """The names of all objects that fit, which may be none."""
    return robot.finder.all_fitting(things)
