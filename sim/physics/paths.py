"""Paths of the hand, one `Pose` a control step, within the speed limits. Metres, radians and seconds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from armchat.sim.body import Body
from armchat.sim.physics.arm import TICK, Arm, Floats, Pose

# At speed 1. The limits scale with the speed factor, whose maximum keeps the hand under 1 m/s.
HAND_SPEED = 0.6  # m/s
HAND_ACCELERATION = 3.0  # m/s²
JOINT_SPEED = 2.5  # rad/s
PUSH_SPEED = 0.1  # m/s
HEADROOM = 0.012  # m between the load and the tallest thing that it passes over
ARC = 0.02  # m climbed beyond that, which rounds the corners of the path
CORRIDOR = 0.06  # m to each side of the path
STRAIGHT_DOWN = 0.0005  # m of sideways travel that needs no climb


def pose_at(x: float, y: float, z: float, yaw: float, near: Pose, symmetry: float = math.tau) -> Pose:
    """The pose at a point with the least turning from `near`. Yaws that differ by `symmetry` serve alike."""
    bearing = near.bearing + math.remainder(math.atan2(y, x) - near.bearing, math.tau)
    return Pose(math.hypot(x, y), bearing, z, near.yaw + math.remainder(yaw - near.yaw, symmetry))


def cartesian(poses: Floats) -> Floats:
    radius, bearing, z, _ = poses.T
    return np.stack([radius * np.cos(bearing), radius * np.sin(bearing), z], axis=-1)


def safe_height(start: Pose, goal: Pose, bodies: Sequence[Body]) -> float:
    """The height that clears everything along the way from `start` to `goal`."""
    if not bodies:
        return HEADROOM
    track = cartesian(np.linspace(start, goal, 64))[:, None, :2]
    distances = np.linalg.norm(track - [body.xy for body in bodies], axis=2).min(axis=0)
    passed = (body for body, distance in zip(bodies, distances, strict=True) if distance < body.radius + CORRIDOR)
    return max((body.height for body in passed), default=0.0) + HEADROOM


@dataclass(frozen=True)
class Planner:
    arm: Arm
    speed: float

    def vertical(self, start: Pose, z: float) -> Floats:
        def shape(time: Floats) -> Floats:
            return _between(start, start._replace(z=z), _ease(time, duration))

        duration = _duration(z - start.z)
        return self._sample(shape, duration)

    def over(self, start: Pose, goal: Pose, safe: float) -> Floats:
        """Up, across and down, blended so that all sideways motion and turning happens above the height `safe`."""
        swing = math.hypot(goal.radius - start.radius, max(start.radius, goal.radius) * (goal.bearing - start.bearing))
        turn = abs(goal.yaw - start.yaw)
        if swing + turn * CORRIDOR < STRAIGHT_DOWN:
            return self.vertical(goal._replace(z=start.z), goal.z)
        peak = max(safe + ARC, start.z, goal.z)
        up, down = _duration(peak - start.z), _duration(peak - goal.z)
        roll = max(abs(goal.yaw - goal.bearing - start.yaw + start.bearing), abs(goal.bearing - start.bearing))
        across = max(_duration(swing), math.pi / 2 * roll / JOINT_SPEED)
        leave = up * _time_to(safe - start.z, peak - start.z)
        arrive = down * _time_to(safe - goal.z, peak - goal.z)
        total = max(leave + across + arrive, up + down)

        def shape(time: Floats) -> Floats:
            poses = _between(start, goal, _ease(time - leave, total - leave - arrive))
            poses[:, 2] = start.z + (peak - start.z) * _ease(time, up)
            poses[:, 2] -= (peak - goal.z) * _ease(time - total + down, down)
            return poses

        return self._sample(shape, total)

    def slide(self, start: Pose, x: float, y: float) -> Floats:
        """A slow straight line. It ends gently enough that a pushed block does not coast on."""
        origin = cartesian(np.array(start))[:2]

        def shape(time: Floats) -> Floats:
            points = _between(origin, (x, y), _ease(time, duration))
            return np.array([pose_at(px, py, start.z, start.yaw, start) for px, py in points])

        duration = max(0.4, math.pi / 2 * math.dist(origin, (x, y)) / PUSH_SPEED)
        return self._sample(shape, duration)

    def _sample(self, shape: Callable[[Floats], Floats], duration: float) -> Floats:
        """`shape` at each control step after its start, slowed as a whole where it would break a limit."""
        ticks = math.ceil(duration / self.speed / TICK)
        while True:
            poses = shape(np.linspace(0.0, duration, ticks + 1))
            hand = np.linalg.norm(np.diff(cartesian(poses), axis=0), axis=1).max() / HAND_SPEED
            joint = np.abs(np.diff(self.arm.joints(poses), axis=0)).max() / JOINT_SPEED
            excess = max(hand, joint) / TICK / self.speed
            if excess <= 1:
                return poses[1:]
            ticks = math.ceil(ticks * excess)


def _between(start: Sequence[float] | Floats, goal: Sequence[float], progress: Floats) -> Floats:
    return np.asarray(start + np.outer(progress, np.subtract(goal, start)), dtype=float)


def _ease(time: Floats, duration: float) -> Floats:
    """Half a cosine wave from 0 to 1."""
    return np.asarray(np.sin(np.pi / 2 * np.clip(time / duration, 0.0, 1.0)) ** 2)


def _time_to(part: float, whole: float) -> float:
    """The share of an eased move's time that it takes to cover `part` of `whole`."""
    return math.acos(1 - 2 * part / whole) / math.pi if part > 0 else 0.0


def _duration(distance: float) -> float:
    by_speed = math.pi / 2 * abs(distance) / HAND_SPEED
    return max(by_speed, math.pi * math.sqrt(abs(distance) / 2 / HAND_ACCELERATION), TICK)
