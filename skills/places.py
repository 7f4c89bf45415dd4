"""Places, for `put` and every other skill that takes one."""

from armchat import Place, Robot, skill
from armchat.plugins.places import Amount


@skill(examples={"put the red block on the blue one": 'put("red block", on("blue block"))'})
def on(robot: Robot, thing: str) -> Place:
    """On a block, on a "tower", or anywhere free on the "table"."""
    return Place(kind="on", of=thing)


@skill
def inside(robot: Robot, container: str) -> Place:
    """In a bowl or tray."""
    return Place(kind="inside", of=container)


@skill
def under(robot: Robot, block: str) -> Place:
    """Under a block."""
    return Place(kind="under", of=block)


@skill
def left_of(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """To the left of something."""
    return Place(kind="left_of", of=thing, amount=amount)


@skill(examples={"blue goes 10 cm right of red": 'put("blue block", right_of("red block", "10 cm"))'})
def right_of(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """To the right of something."""
    return Place(kind="right_of", of=thing, amount=amount)


@skill
def behind(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """On the far side of something."""
    return Place(kind="behind", of=thing, amount=amount)


@skill
def in_front_of(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """On the near side of something."""
    return Place(kind="in_front_of", of=thing, amount=amount)


@skill
def next_to(robot: Robot, thing: str) -> Place:
    """Beside something, on any free side."""
    return Place(kind="next_to", of=thing)


@skill
def between(robot: Robot, first: str, second: str = "") -> Place:
    """Midway between two things, or among the things of one plural."""
    return Place(kind="between", of=first, other=second)


@skill
def around(robot: Robot, thing: str, radius: Amount = None) -> Place:
    """Around something, as the centre of a shape."""
    return Place(kind="around", of=thing, amount=radius)


@skill(examples={"green to the far left corner": 'put("green block", at("back left"))'})
def at(robot: Robot, spot: str) -> Place:
    """A spot: "middle", "left", "back", "front right", "any corner" and the like."""
    return Place(kind="at", of=spot)


@skill
def corner_near(robot: Robot, thing: str) -> Place:
    """The corner nearest to something."""
    return Place(kind="corner_near", of=thing)


@skill
def corner_far(robot: Robot, thing: str) -> Place:
    """The corner farthest from something."""
    return Place(kind="corner_far", of=thing)


@skill
def toward(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """Closer to something than the block is now."""
    return Place(kind="toward", of=thing, amount=amount)


@skill
def away_from(robot: Robot, thing: str, amount: Amount = None) -> Place:
    """Farther from something than the block is now."""
    return Place(kind="away_from", of=thing, amount=amount)


@skill
def spot_of(robot: Robot, block: str) -> Place:
    """Where a block is, or where it was if it has just been moved."""
    return Place(kind="spot_of", of=block)


@skill
def point(robot: Robot, x: float, y: float) -> Place:
    """A point, in metres."""
    return Place(kind="point", xy=(x, y))
