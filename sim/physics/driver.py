"""Moves the arm one control step at a time, over whatever stands on the table. Metres and radians."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from armchat.sim.body import Body
from armchat.sim.errors import Halted
from armchat.sim.physics import paths
from armchat.sim.physics.arm import Floats, Pose
from armchat.sim.physics.engine import Engine
from armchat.sim.robots import opening
from armchat.sim.table import Table

PARKING_BEARING = math.radians(-105)
PARKING_STRETCH = 0.8  # of the reach; folded closer, the elbow stands up in front of the camera
PARKING_HEIGHT = 0.16  # m
IDLE_OPENING = 0.02  # m
HAND_TICKS = 4  # for the fingers to close or open
AIM_TICKS = 6  # over which a corrected aim is blended in, just before the descent
SETTLE_TICKS = 200
STILL_TICKS = 3  # a rocking block is motionless for an instant at each end of its swing


def _parked(table: Table) -> Pose:
    return Pose(PARKING_STRETCH * table.spec.reach[1], PARKING_BEARING, PARKING_HEIGHT, PARKING_BEARING)


class Driver:
    """`held` is the block that the hand was told to hold, and `grip` the hand's yaw less that block's, in degrees."""

    def __init__(self, table: Table, before_tick: Callable[[], None]) -> None:
        self.engine = Engine(table)
        self.pose = _parked(table)
        self.steps = 0
        self._before_tick = before_tick
        self._is_disturbed = False
        self.arrange(table)

    def arrange(self, table: Table) -> None:
        """Put every block where `table` has it, and the hand on the held one or else clear of them all."""
        if not self.engine.suits(table):
            self.engine = Engine(table)
        self._arranged = table
        self.move_blocks(table.blocks)
        if table.holding is None:
            self.release(IDLE_OPENING)
            self.pose = self.pose._replace(z=max(self.pose.z, self.safe_height(self.pose, self.pose)))
            self.engine.set_arm(self.pose, IDLE_OPENING)
        else:
            block = table[table.holding]
            self.grasp(block, table.grip)
            self.pose = self.pose_on(block, table.grip)
            self.engine.set_arm(self.pose, block.size / 2)

    def move_blocks(self, blocks: list[Body]) -> None:
        for block in blocks:
            self.engine.set_block(block)
        self.restart(self.engine.state())
        self._is_disturbed = True

    def restart(self, state: Floats) -> None:
        self.engine.restart(state)
        self._seen: Table | None = None

    def table(self) -> Table:
        if self._seen is None:
            self._seen = replace(self._arranged, bodies=self.engine.bodies(), holding=self.held, grip=self.grip)
        return self._seen

    # The hand

    def grasp(self, block: Body, grip: float) -> None:
        self.engine.command_hand(self.engine.arm.grasp(block.size / 2))
        self.note_held(block.name, grip)

    def release(self, half_width: float) -> None:
        self.engine.command_hand(self.engine.arm.open(half_width))
        self.note_held(None)

    def note_held(self, name: str | None, grip: float = 0.0) -> None:
        self.held, self.grip, self._seen = name, grip, None

    @property
    def tip(self) -> tuple[float, float, float]:
        x, y, z = paths.cartesian(np.array(self.pose)).tolist()
        return x, y, z

    @property
    def hang(self) -> float:
        """How far below the tip the held block reaches."""
        return 0.0 if self.held is None else self.pose.z - self.engine.block(self.held).bottom

    def pose_on(self, block: Body, grip: float) -> Pose:
        """The pose in which the hand takes `block`."""
        tip = self._arranged.spec.tip(block)
        return paths.pose_at(*tip, math.radians(block.yaw + grip), self.pose, symmetry=math.pi)

    def _pose_for(self, target: Body, near: Pose) -> Pose:
        """The pose that brings the held block, just as it sits in the hand, to `target`."""
        block = self.engine.block(target.name)
        turn = math.radians(target.yaw - block.yaw)
        tip = complex(*target.xy) + (complex(*self.tip[:2]) - complex(*block.xy)) * cmath.rect(1, turn)
        return paths.pose_at(tip.real, tip.imag, target.bottom + self.hang, self.pose.yaw + turn, near)

    def safe_height(self, start: Pose, goal: Pose) -> float:
        return paths.safe_height(start, goal, self.table().resting) + self.hang

    # Motion. Those that return a bool give up, with False, when someone moves a block meanwhile.

    def travel(self, goal: Pose, speed: float, half_width: float | None = None) -> bool:
        """Go over everything to `goal`, and set the fingers to `half_width` once they are clear."""
        safe = self.safe_height(self.pose, goal)
        path = paths.Planner(self.engine.arm, speed).over(self.pose, goal, safe)
        clear = int(np.argmax(path[:, 2] >= safe))
        if not self._follow(path[:clear], cautious=True):
            return False
        if half_width is not None:
            self.release(half_width)
        return self._follow(path[clear:], cautious=True)

    def carry(self, target: Body, speed: float) -> bool:
        """Take the held block over everything to `target`. A swing shifts it in the hand, so the aim is taken twice."""
        goal = self._pose_for(target, near=self.pose)
        safe = self.safe_height(self.pose, goal)
        path = paths.Planner(self.engine.arm, speed).over(self.pose, goal, safe)
        approach = max(0, int(np.flatnonzero(path[:, 2] >= safe).max(initial=0)) - AIM_TICKS)
        if not self._follow(path[:approach], cautious=True):
            return False
        blend = np.minimum(np.arange(1, len(path) - approach + 1) / AIM_TICKS, 1.0)
        correction = np.outer(blend, np.subtract(self._pose_for(target, near=goal), goal))
        return self._follow(path[approach:] + correction, cautious=True)

    def slide(self, x: float, y: float, speed: float) -> bool:
        return self._follow(paths.Planner(self.engine.arm, speed).slide(self.pose, x, y), cautious=True)

    def rise(self, distance: float, speed: float) -> None:
        self._follow(paths.Planner(self.engine.arm, speed).vertical(self.pose, self.pose.z + distance))

    def park(self, speed: float) -> bool:
        parked = _parked(self._arranged)
        x, y, z = paths.cartesian(np.array(parked)).tolist()
        yaw = parked.yaw if self.held is None else self.pose.yaw
        goal = paths.pose_at(x, y, max(z, self.safe_height(parked, parked)), yaw, self.pose, symmetry=math.pi)
        return math.dist(goal, self.pose) < paths.STRAIGHT_DOWN or self.travel(goal, speed)

    def let_go(self, block: Body) -> None:
        self.release(opening(block, self.grip))
        self.wait(HAND_TICKS)

    def wait(self, ticks: int) -> None:
        self._follow(np.tile(self.pose, (ticks, 1)))

    def settle(self) -> None:
        still = 0
        for _ in range(SETTLE_TICKS):
            self.wait(1)
            still = still + 1 if self.engine.is_still() else 0
            if still == STILL_TICKS:
                return

    def _follow(self, path: Floats, *, cautious: bool = False) -> bool:
        for pose, joints in zip(path.tolist(), self.engine.arm.joints(path), strict=True):
            self._is_disturbed = False
            try:
                self._before_tick()
            except Halted:
                self.engine.brake(self.held)
                raise
            if cautious and self._is_disturbed:
                self.engine.brake(self.held)
                self._step(self.pose, self.engine.arm.joints(np.array([self.pose]))[0])
                return False
            self._step(Pose(*pose), joints)
        return True

    def _step(self, pose: Pose, joints: Floats) -> None:
        self.engine.step(joints)
        self.pose, self._seen = pose, None
        self.steps += 1
