"""What the physics needs of an arm, and the parts that both arms are built from. Metres, radians and seconds."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import mujoco
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TIMESTEP = 0.005  # s
SUBSTEPS = 4
TICK = TIMESTEP * SUBSTEPS  # s, one control step
DRIVE_INERTIA = 50.0  # kg m² (kg for a slide): the geared motor, which dwarfs the links and the load
LINK_DENSITY = 100.0  # kg/m³, of a hollow shell

SHELL = (0.90, 0.91, 0.93, 1.0)
ACCENT = (0.05, 0.58, 0.62, 1.0)
DARK = (0.17, 0.19, 0.22, 1.0)
STEEL = (0.66, 0.69, 0.73, 1.0)

# Collision bits: blocks meet everything, and the hand meets blocks, containers and the table.
FIXTURE = {"contype": 1, "conaffinity": 0}
HAND = {"contype": 2, "conaffinity": 1}
BLOCK = {"contype": 1, "conaffinity": 3}
INTANGIBLE = {"contype": 0, "conaffinity": 0}


class Pose(NamedTuple):
    """The hand's tip in cylindrical coordinates, pointing down. The angles count whole turns."""

    radius: float
    bearing: float
    z: float
    yaw: float


class Arm(Protocol):
    """The joints come first in the model, each with a velocity drive, and the hand's actuators follow."""

    def build(self, spec: mujoco.MjSpec) -> None: ...

    def joints(self, poses: Floats) -> Floats:
        """Inverse kinematics: a row of joint positions for each row of `Pose` values."""

    def open(self, half_width: float) -> list[float]:
        """The hand's controls that let go, with the fingers `half_width` from the middle."""

    def grasp(self, half_width: float) -> list[float]:
        """The hand's controls that hold a block."""

    def fingers(self, half_width: float) -> list[float]:
        """The positions of the hand's own joints at that opening."""


def link(spec: mujoco.MjSpec, parent: Any, pos: Sequence[float], axis: Sequence[float], *, slides: bool = False) -> Any:
    """A body on a driven joint. The drive reaches the speed that it is given within one timestep."""
    name = f"joint{len(spec.actuators) + 1}"
    body = parent.add_body(pos=pos, gravcomp=1)
    kind = mujoco.mjtJoint.mjJNT_SLIDE if slides else mujoco.mjtJoint.mjJNT_HINGE
    body.add_joint(name=name, type=kind, axis=axis, armature=DRIVE_INERTIA)
    spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_velocity(kv=DRIVE_INERTIA / TIMESTEP)
    return body


def cylinder(body: Any, start: Sequence[float], end: Sequence[float], radius: float, rgba: Sequence[float]) -> None:
    _rod(body, mujoco.mjtGeom.mjGEOM_CYLINDER, [*start, *end], radius, rgba)


def capsule(body: Any, start: Sequence[float], end: Sequence[float], radius: float, rgba: Sequence[float]) -> None:
    _rod(body, mujoco.mjtGeom.mjGEOM_CAPSULE, [*start, *end], radius, rgba)


def _rod(body: Any, kind: int, ends: list[float], radius: float, rgba: Sequence[float]) -> None:
    body.add_geom(type=kind, fromto=ends, size=[radius, 0, 0], rgba=rgba, density=LINK_DENSITY, **INTANGIBLE)


def two_links(first: float, second: float, distance: Floats) -> tuple[Floats, Floats]:
    """For two links that span `distance`: the first one's angle off the straight line, and the bend between them."""
    bend = np.arccos(np.clip((distance**2 - first**2 - second**2) / (2 * first * second), -1.0, 1.0))
    return np.arctan2(second * np.sin(bend), first + second * np.cos(bend)), bend
