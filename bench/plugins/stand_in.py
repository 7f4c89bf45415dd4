"""The body of every invented skill."""

from armchat.plugins.places import Place
from armchat.plugins.robot import Robot


def stand_in(name: str, acts: bool, /, robot: Robot, **arguments: object) -> int | None:
    """Says how it was called. One that acts also lifts a block, since the robot only doubts programs that move."""
    robot.say(f"{name}({', '.join(spelt(robot, value) for value in arguments.values())})")
    if not acts:
        return 1
    robot.skills.pick_up("any block")
    return None


def spelt(robot: Robot, value: object) -> str:
    """One spelling for each meaning: objects by name, a list in order with `+`, and "in" a container as "on" it."""
    if isinstance(value, Place):
        return f"{value.kind.replace('inside', 'on')} {robot.finder.sole(value.of) or value.of}"
    return "+".join(sorted(value)) if isinstance(value, list) else str(value).casefold()
