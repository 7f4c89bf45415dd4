"""Where a block would come to rest, and what the hand would hit on the way."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from armchat.sim.body import TABLE, Body
from armchat.sim.footprint import Point, Rect, heading, quarter_turns, surrounds
from armchat.sim.robots import Column, RobotSpec

GRAZE = 0.0005  # m; blocks that overlap by less slide past each other
HAND_MARGIN = 0.0008  # m kept between the hand and a bystander
SAME_LEVEL = 0.002  # m
HAND_RADIUS = 0.04  # m, around all of the hand
GRIPS = (0.0, 90.0)  # degrees from a block's yaw to the hand's
SPARE_YAWS = (0.0, 45.0, 15.0, 30.0, 60.0, 75.0)  # degrees, tried when no natural yaw fits


@dataclass(frozen=True)
class Landing:
    """A block lowered until it touches: where it then is, and what is under it, the nearest to its centre first."""

    block: Body
    under: tuple[Body, ...]

    @property
    def support(self) -> str:
        return self.under[0].name if self.under else TABLE

    @property
    def is_on_rim(self) -> bool:
        return any(body.kind != "block" and self.block.bottom > body.top + SAME_LEVEL for body in self.under)

    @property
    def is_stable(self) -> bool:
        return not self.is_on_rim and balances(self.block, self.under, self.block.xy)


def balances(block: Body, under: Sequence[Body], weight: Point) -> bool:
    """Whether `block` stays on `under` when its load's centre of mass is over the point `weight`."""
    if not under or under[0].kind != "block":
        return True
    patches = (block.footprint.overlap(body.footprint) for body in under if body.is_level)
    return surrounds((corner for patch in patches for corner in patch), *weight)


def nearby(bodies: Iterable[Body], block: Body, x: float, y: float, margin: float = 0.0) -> list[Body]:
    """The other bodies that `block` at (x, y), or the hand around it, might come within `margin` of."""
    reach = max(HAND_RADIUS, block.radius + margin) + HAND_MARGIN
    return [
        body
        for body in bodies
        if math.hypot(body.xyz[0] - x, body.xyz[1] - y) < body.radius + reach and body.name != block.name
    ]


def land(block: Body, x: float, y: float, yaw: float, others: Sequence[Body]) -> Landing:
    """Lower `block` at (x, y) onto the highest of `others` that is in its way."""
    outline = Rect(x, y, block.size / 2, block.size / 2, *heading(yaw))
    touched = [(body.height, body) for body in others if body.gap(outline) < -GRAZE]
    touched = touched or [(body.top, body) for body in others if body.kind != "block" and body.encloses(x, y)]
    z = max((height for height, _ in touched), default=0.0)
    under = sorted((body for height, body in touched if height > z - SAME_LEVEL), key=lambda b: math.dist(b.xy, (x, y)))
    return Landing(block.standing(x, y, z, yaw), tuple(under))


def eased(block: Body, others: Sequence[Body]) -> Body:
    """`block`, shifted by a hair if it would otherwise scrape past a neighbour on its way down."""
    beside = [body for body in others if body.height > block.bottom + SAME_LEVEL]

    def room(outline: Rect) -> float:
        return min([GRAZE / 2, *(body.gap(outline) for body in beside)])

    shifts = [(0.0, 0.0), *(heading(bearing) for bearing in range(0, 360, 45))]
    x, y = block.xy
    best = max((block.footprint._replace(x=x + HAND_MARGIN * u, y=y + HAND_MARGIN * v) for u, v in shifts), key=room)
    return block.standing(best.x, best.y, block.bottom, block.yaw)


def obstacles(columns: Sequence[Column], others: Sequence[Body]) -> list[Body]:
    """Those of `others` that stand in the hand's way."""
    return [
        body
        for body in others
        if any(body.height + HAND_MARGIN > bottom and body.gap(rect) < HAND_MARGIN for rect, bottom in columns)
    ]


def free_grips(robot: RobotSpec, block: Body, others: Sequence[Body]) -> Iterator[float]:
    """The grips at which the open hand fits around `block`."""
    return (grip for grip in possible_grips(block) if not obstacles(robot.around(block, grip), others))


def possible_grips(block: Body) -> tuple[float, ...]:
    """Fingers need two upright faces, and a leaning block has only one such pair."""
    if block.is_level:
        return GRIPS
    return GRIPS[:1] if abs(block.pitch) < abs(block.roll) else GRIPS[1:]


def landings(block: Body, x: float, y: float, yaw: float | None, others: Sequence[Body]) -> Iterator[Landing]:
    """The block set down at `yaw`; or, with no yaw, at each worth trying: square on its support, its own, others."""
    if yaw is not None:
        yield land(block, x, y, yaw, others)
        return
    own = land(block, x, y, block.yaw, others)
    beside = [body.yaw for body in others if body.kind == "block"]
    if own.under and own.under[0].kind == "block":
        yield land(block, x, y, quarter_turns(own.under[0].yaw, nearest=block.yaw)[0], others)
    yield own
    if others:
        for angle in dict.fromkeys(round(angle, 1) % 90 for angle in (*beside, *SPARE_YAWS)):
            yield land(block, x, y, quarter_turns(angle, nearest=block.yaw)[0], others)


def distance(body: Body, x: float, y: float) -> float:
    """How far a point is from a block, or from a container's rim."""
    if body.kind == "block":
        return body.footprint.span(x, y)[0]
    return body.gap(Rect(x, y, 0.0, 0.0, 1.0, 0.0))
