"""What the rules know of each robot: where it reaches, and how much room its hand takes. Metres and degrees."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from armchat.sim.body import Area, Body
from armchat.sim.footprint import Rect, heading

RobotName = Literal["arm6", "scara"]

MAX_HEIGHT = 0.48  # m, of a block's centre
MAX_GRIP = 0.055  # m, the edge of the largest block that a hand takes
FINGER_THICKNESS = 0.0025  # m
FINGER_WIDTH = 0.014  # m
FINGER_LENGTH = 0.07  # m
FINGER_PLAY = 0.002  # m between an open finger and the block
GRIP_DEPTH = 0.4  # of the block's edge, from its top face down to the fingertips
PALM = (0.034, 0.013)  # m, half lengths along and across the fingers' travel
WRIST_RADIUS = 0.028  # m
WRIST_HEIGHT = 0.14  # m above the fingertips
CUP_RADIUS = 0.009  # m
BLOCK_INSET = 0.0015  # m; a neighbour may touch a block that is lifted, but not hang over it


class Column(NamedTuple):
    """The space that a part of the hand sweeps on its way down to the height `bottom`."""

    rect: Rect
    bottom: float


@dataclass(frozen=True)
class RobotSpec:
    """`area` is the work area of a scene that sets none; `reach` is the least and greatest distance from the base."""

    area: Area
    reach: tuple[float, float]
    has_fingers: bool

    def reaches(self, x: float, y: float, z: float) -> bool:
        return self.reach[0] <= math.hypot(x, y) <= self.reach[1] and z <= MAX_HEIGHT

    def tip(self, block: Body) -> tuple[float, float, float]:
        """Where the hand's tip is as it takes `block`: between the fingertips, or on the middle of the top face."""
        if self.has_fingers:
            return *block.xy, block.xyz[2] + block.size * (0.5 - GRIP_DEPTH)
        (cp, sp), (cr, sr), half = heading(block.pitch), heading(block.roll), block.size / 2
        lip = CUP_RADIUS * (abs(sp / cp) + abs(sr / cr / cp))  # on a slope the cup's edge touches first
        return *block.footprint.point(half * sp * cr, -half * sr), block.xyz[2] + half * cp * cr + lip

    def around(self, block: Body, grip: float) -> list[Column]:
        """The room that the open hand and `block` take; `grip` is the hand's yaw less the block's, 0 or 90."""
        core = block.size / 2 - BLOCK_INSET
        lifted = [Column(block.footprint._replace(along=core, across=core), block.top)] if block.is_level else []
        if not self.has_fingers:
            return lifted  # the cup and its shaft stay within the block's outline
        tip = self.tip(block)[2]
        frame = Rect(*block.xy, 0.0, 0.0, *heading(block.yaw + grip))
        offset = opening(block, grip) + FINGER_THICKNESS / 2
        fingers = [
            Column(Rect(*frame.point(side, 0.0), FINGER_THICKNESS / 2, FINGER_WIDTH / 2, frame.cos, frame.sin), tip)
            for side in (offset, -offset)
        ]
        return [*lifted, *fingers, *_above_fingers(frame, tip)]

    @property
    def pusher(self) -> tuple[float, float]:
        """Half the closed hand's thickness in the direction of a push, and half its width."""
        return (FINGER_THICKNESS, FINGER_WIDTH / 2) if self.has_fingers else (CUP_RADIUS, CUP_RADIUS)

    def along(self, stroke: Rect, tip: float) -> list[Column]:
        """The room that the closed hand takes as its tip runs the length of `stroke`, a rectangle of no width."""
        closed = Column(stroke._replace(along=stroke.along + self.pusher[0], across=self.pusher[1]), tip)
        return [closed, *_above_fingers(stroke, tip)] if self.has_fingers else [closed]


def opening(block: Body, grip: float) -> float:
    """How far each open finger stands from the middle of the hand."""
    return block.extent[1 if grip else 0] + FINGER_PLAY


def _above_fingers(path: Rect, tip: float) -> list[Column]:
    return [
        Column(path._replace(along=path.along + PALM[0], across=PALM[1]), tip + FINGER_LENGTH),
        Column(path._replace(along=path.along + WRIST_RADIUS, across=WRIST_RADIUS), tip + WRIST_HEIGHT),
    ]


ROBOTS = {
    "arm6": RobotSpec(Area(0.25, 0.65, -0.30, 0.30), reach=(0.16, 0.80), has_fingers=True),
    "scara": RobotSpec(Area(0.12, 0.44, -0.29, 0.29), reach=(0.07, 0.53), has_fingers=False),
}
