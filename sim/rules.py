"""What the arm may do. The twin and the world both ask here before they move, so they refuse the same things."""

import math
from dataclasses import dataclass

from armchat.sim import clearance
from armchat.sim.body import TABLE, Body
from armchat.sim.errors import MotionError
from armchat.sim.footprint import Point, Rect, heading, wrap
from armchat.sim.table import Table

PUSH_RUN_UP = 0.004  # m between the hand and the block before a stroke
PUSH_TIP_HEIGHT = 0.004  # m above the surface; pushed this low, a block slides and does not tip
SHORTEST_STROKE = 0.001  # m


def movable(table: Table, name: str) -> Body:
    if table[name].kind != "block":
        raise MotionError("fixed", name=name)
    return table[name]


def check_pick(table: Table, name: str) -> float:
    """The grip with which to pick block `name`."""
    _check_approach(table, name)
    grip = table.grip_for(name)
    if grip is None:
        raise MotionError("no_grip", name=name)
    return grip


def check_place(table: Table, x: float, y: float, yaw: float | None) -> Body:
    """The held block as it will be when the hand lets go."""
    if table.holding is None:
        raise MotionError("hand_empty")
    name = table.holding
    if not table.is_reachable(x, y):
        raise MotionError("point_out_of_reach", x=x, y=y)
    if yaw is not None and not math.isfinite(yaw):
        raise MotionError("no_room", x=x, y=y)
    landing = table.landing(name, x, y, yaw)
    if landing is None:
        too_high = not table.is_reachable(x, y, table.surface_at(name, x, y, yaw)[0] + table[name].size / 2)
        raise MotionError("point_out_of_reach" if too_high else "no_room", x=x, y=y)
    block = landing.block
    return block if yaw is not None else block.standing(x, y, block.bottom, table.easiest_yaw(name, x, y, block.yaw))


@dataclass(frozen=True)
class Stroke:
    """One straight push, square to a face: the block before it, and the direction (degrees) and length (m)."""

    block: Body
    bearing: float
    length: float

    def point(self, distance: float) -> Point:
        """The point `distance` ahead of where the block starts."""
        dx, dy = heading(self.bearing)
        return self.block.xyz[0] + distance * dx, self.block.xyz[1] + distance * dy

    @property
    def pushed(self) -> Body:
        return self.block.standing(*self.point(self.length), self.block.bottom, self.block.yaw)

    def hand_travel(self, table: Table) -> tuple[float, float]:
        """Where the hand's tip starts and ends, as distances for `point`."""
        behind = self.block.size / 2 + table.spec.pusher[0]
        return -behind - PUSH_RUN_UP, self.length - behind


def check_push(table: Table, name: str, x: float, y: float) -> list[Stroke]:
    """The strokes that slide block `name` to (x, y): one along each of its axes, since a slanted push spins it."""
    block = _check_approach(table, name)
    if not table.is_reachable(x, y):
        raise MotionError("point_out_of_reach", x=x, y=y)
    for support in table.supports(name):
        if support != TABLE and table[support].kind == "block":
            raise MotionError("blocked", name=name, other=support)
    along, across = block.footprint.local(x, y)
    legs = [(block.yaw, along), (block.yaw + 90, across)]
    legs.sort(key=lambda leg: -round(abs(leg[1]), 3))
    try:
        return _check_strokes(table, block, legs)
    except MotionError:
        return _check_strokes(table, block, legs[::-1])


def _check_strokes(table: Table, block: Body, legs: list[tuple[float, float]]) -> list[Stroke]:
    others = [body for body in table.resting if body.name != block.name]
    strokes = []
    for axis, distance in legs:
        if abs(distance) < SHORTEST_STROKE:
            continue
        stroke = Stroke(block, wrap(axis if distance > 0 else axis + 180), abs(distance))
        start, end = stroke.hand_travel(table)
        direction, half = heading(stroke.bearing), block.size / 2
        hand = Rect(*stroke.point((start + end) / 2), (end - start) / 2, 0.0, *direction)
        swept = Rect(*stroke.point(stroke.length / 2), half + stroke.length / 2, half, *direction)
        hit = [body for body in others if body.bottom < block.top and body.gap(swept) < -clearance.GRAZE]
        hit += clearance.obstacles(table.spec.along(hand, block.bottom + PUSH_TIP_HEIGHT), others)
        if hit:
            raise MotionError("blocked", name=block.name, other=hit[0].name)
        nearest, farthest = hand.span(0.0, 0.0)
        if not (table.is_reachable(nearest, 0.0) and table.is_reachable(farthest, 0.0)):
            raise MotionError("out_of_reach", name=block.name)
        strokes.append(stroke)
        block = stroke.pushed
    return strokes


def _check_approach(table: Table, name: str) -> Body:
    block = movable(table, name)
    if table.holding is not None:
        raise MotionError("hand_full", name=table.holding)
    if not table.can_reach(name):
        raise MotionError("out_of_reach", name=name)
    if load := table.above(name):
        raise MotionError("covered", name=name, other=load[0])
    return block
