"""`arm6`: a six-axis arm whose two thin fingers hold a block by friction alone."""

from typing import Any

import mujoco
import numpy as np

from armchat.sim.physics.arm import (
    ACCENT,
    DARK,
    HAND,
    LINK_DENSITY,
    SHELL,
    STEEL,
    Floats,
    capsule,
    cylinder,
    link,
    two_links,
)
from armchat.sim.robots import FINGER_LENGTH, FINGER_THICKNESS, FINGER_WIDTH, PALM, WRIST_HEIGHT, WRIST_RADIUS

SHOULDER_HEIGHT = 0.30  # m
UPPER_ARM = 0.48  # m
FOREARM = 0.47  # m
HAND_LENGTH = 0.22  # m from the wrist's pitch axis to the fingertips
FINGER_STIFFNESS = 2500.0  # N/m
FINGER_INERTIA = 0.5  # kg, with its drive
FINGER_DAMPING = 60.0  # N s/m, nearly critical
SQUEEZE = 0.003  # m that each finger is sent past the block's face, which makes 7.5 N
PAD_FRICTION = 0.7

Y, Z = (0, 1, 0), (0, 0, 1)


class Arm6:
    def build(self, spec: mujoco.MjSpec) -> None:
        base = spec.worldbody.add_body()
        cylinder(base, (0, 0, 0), (0, 0, 0.012), 0.085, DARK)
        cylinder(base, (0, 0, 0.012), (0, 0, 0.13), 0.058, SHELL)
        cylinder(base, (0, 0, 0.13), (0, 0, 0.142), 0.0595, ACCENT)

        turret = link(spec, base, (0, 0, SHOULDER_HEIGHT), Z)
        cylinder(turret, (0, 0, 0.142 - SHOULDER_HEIGHT), (0, 0, 0), 0.052, SHELL)
        _housing(turret, 0.0, -0.056, 0.056)

        upper_arm = link(spec, turret, (0, 0, 0), Y)
        _housing(upper_arm, 0.05, 0.135, 0.054)
        cylinder(upper_arm, (0, 0.092, 0), (0, 0.092, UPPER_ARM), 0.034, SHELL)
        _housing(upper_arm, 0.045, 0.132, 0.045, z=UPPER_ARM)

        elbow = link(spec, upper_arm, (0, 0, UPPER_ARM), Y)
        _housing(elbow, 0.045, -0.04, 0.043)
        cylinder(elbow, (0, 0, 0), (0, 0, 0.16), 0.032, SHELL)
        cylinder(elbow, (0, 0, 0.16), (0, 0, 0.17), 0.033, ACCENT)

        forearm = link(spec, elbow, (0, 0, FOREARM), Z)
        cylinder(forearm, (0, 0, 0.17 - FOREARM), (0, 0, 0), 0.025, SHELL)
        _housing(forearm, 0.0, 0.032, 0.033)
        _housing(forearm, 0.0, -0.032, 0.033)

        wrist = link(spec, forearm, (0, 0, 0), Y)
        cylinder(wrist, (0, 0, 0), (0, 0, WRIST_HEIGHT - HAND_LENGTH + 0.01), WRIST_RADIUS - 0.002, SHELL)
        _build_hand(spec, link(spec, wrist, (0, 0, -HAND_LENGTH), Z))

    def joints(self, poses: Floats) -> Floats:
        radius, bearing, z, yaw = poses.T
        rise = z + HAND_LENGTH - SHOULDER_HEIGHT
        lean, elbow = two_links(UPPER_ARM, FOREARM, np.hypot(radius, rise))
        shoulder = np.arctan2(radius, rise) - lean
        return np.column_stack([bearing, shoulder, elbow, np.zeros_like(z), -shoulder - elbow, yaw - bearing])

    def open(self, half_width: float) -> list[float]:
        return self.fingers(half_width)

    def grasp(self, half_width: float) -> list[float]:
        return self.fingers(half_width - SQUEEZE)

    def fingers(self, half_width: float) -> list[float]:
        return [half_width, half_width]


def _housing(body: Any, start: float, end: float, radius: float, z: float = 0.0) -> None:
    """A motor's drum along y, with a coloured cap at `end`."""
    cylinder(body, (0, start, z), (0, end, z), radius, SHELL)
    cylinder(body, (0, end, z), (0, end + np.sign(end - start) * 0.008, z), radius * 0.86, ACCENT)


def _build_hand(spec: mujoco.MjSpec, hand: Any) -> None:
    """The hand's origin is between its fingertips."""
    box = {"type": mujoco.mjtGeom.mjGEOM_BOX, "density": LINK_DENSITY, **HAND}
    cylinder(hand, (0, 0, WRIST_HEIGHT), (0, 0, WRIST_HEIGHT + 0.01), WRIST_RADIUS, ACCENT)
    capsule(hand, (0, 0, FINGER_LENGTH + 0.02), (0, 0, WRIST_HEIGHT), PALM[1], STEEL)
    hand.add_geom(size=[*PALM, 0.014], pos=[0, 0, FINGER_LENGTH + 0.014], rgba=DARK, **box)
    for side in (1, -1):
        name = f"finger{side}"
        finger = hand.add_body(gravcomp=1)
        finger.add_joint(name=name, type=mujoco.mjtJoint.mjJNT_SLIDE, axis=[side, 0, 0], armature=FINGER_INERTIA)
        finger.add_geom(
            size=[FINGER_THICKNESS / 2, FINGER_WIDTH / 2, FINGER_LENGTH / 2],
            pos=[side * FINGER_THICKNESS / 2, 0, FINGER_LENGTH / 2],
            friction=[PAD_FRICTION, 0, 0],
            rgba=DARK,
            **box,
        )
        drive = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        drive.set_to_position(kp=FINGER_STIFFNESS, kv=FINGER_DAMPING)
