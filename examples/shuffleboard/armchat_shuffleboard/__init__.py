"""Shuffleboard for armchat: blocks are pushed up their lanes, and never lifted."""

from typing import Any, Literal

from armchat import Robot, Thing, skill

Zone = Literal["near", "middle", "far"]

ZONES: dict[Zone, float] = {"near": 0.44, "middle": 0.51, "far": 0.58}  # x, in metres
START = 0.36  # x, in metres
LANES = {"red": 0.14, "blue": 0.0, "green": -0.14}  # y, in metres


@skill(examples={"shoot the red block to the far zone": 'shoot("red block", "far")'}, scene="shuffleboard")
def shoot(robot: Robot, block: Thing, zone: Zone) -> None:
    """Shove a block up its shuffleboard lane into a scoring zone."""
    x, y, _ = robot.position(block)
    robot.require(x < ZONES[zone], f"that block is already past the {zone} zone")
    robot.push(block, ZONES[zone], y)


def court(seed: int) -> dict[str, Any]:
    """A scene is a function of the seed that returns what a scene file would hold."""
    blocks = [
        {"name": f"{color}_block", "kind": "block", "color": color, "at": [START, y]} for color, y in LANES.items()
    ]
    return {"object": blocks}
