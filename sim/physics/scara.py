"""`scara`: two links that swing above the table, and a vertical slide with a suction cup."""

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
from armchat.sim.robots import CUP_RADIUS

INNER_LINK = 0.30  # m
OUTER_LINK = 0.25  # m
LINK_HEIGHT = 0.58  # m; above the tallest tower
SHAFT_LENGTH = 0.66  # m
SUCTION = 12.0  # N
DRAUGHT_RADIUS = 0.003  # m
DRAUGHT_RANGE = 0.009  # m; any farther, and it would tug at the neighbours of a small block
LIP_FRICTION = 1.2
CUP_HEIGHT = 0.012  # m

Z = (0, 0, 1)


class Scara:
    def build(self, spec: mujoco.MjSpec) -> None:
        base = spec.worldbody.add_body()
        cylinder(base, (0, 0, 0), (0, 0, 0.012), 0.04, DARK)
        cylinder(base, (0, 0, 0.012), (0, 0, LINK_HEIGHT + 0.03), 0.032, SHELL)
        cylinder(base, (0, 0, LINK_HEIGHT + 0.02), (0, 0, LINK_HEIGHT + 0.03), 0.034, ACCENT)

        inner = link(spec, base, (0, 0, LINK_HEIGHT + 0.06), Z)
        capsule(inner, (0, 0, 0), (INNER_LINK, 0, 0), 0.026, SHELL)
        for x in (0.0, INNER_LINK):
            cylinder(inner, (x, 0, -0.03), (x, 0, 0.03), 0.038, SHELL)
            cylinder(inner, (x, 0, 0.03), (x, 0, 0.037), 0.033, ACCENT)

        outer = link(spec, inner, (INNER_LINK, 0, -0.055), Z)
        capsule(outer, (0, 0, 0), (OUTER_LINK, 0, 0), 0.021, SHELL)
        cylinder(outer, (0, 0, -0.024), (0, 0, 0.024), 0.036, SHELL)
        cylinder(outer, (OUTER_LINK, 0, -0.01), (OUTER_LINK, 0, 0.024), 0.027, SHELL)
        cylinder(outer, (OUTER_LINK, 0, 0.024), (OUTER_LINK, 0, 0.03), 0.023, ACCENT)

        shaft = link(spec, outer, (OUTER_LINK, 0, -LINK_HEIGHT - 0.005), Z, slides=True)
        cylinder(shaft, (0, 0, CUP_HEIGHT), (0, 0, SHAFT_LENGTH), 0.007, STEEL)

        cup = link(spec, shaft, (0, 0, 0), Z)
        cup.name = "cup"
        cylinder(cup, (0, 0, 0), (0, 0, CUP_HEIGHT), CUP_RADIUS, DARK)
        cylinder(cup, (0, 0, CUP_HEIGHT), (0, 0, 0.03), CUP_RADIUS - 0.001, ACCENT)
        # Two unseen squares: the lip gives a steady footing, and the draught in its middle pulls a tilted face flush.
        for half_width, gap in ((CUP_RADIUS, 0.0), (DRAUGHT_RADIUS, DRAUGHT_RANGE)):
            cup.add_geom(
                type=mujoco.mjtGeom.mjGEOM_BOX,
                size=[half_width, half_width, CUP_HEIGHT / 2],
                pos=[0, 0, CUP_HEIGHT / 2],
                gap=gap,
                rgba=[0, 0, 0, 0],
                friction=[LIP_FRICTION, 0, 0],
                density=LINK_DENSITY,
                **HAND,
            )
        spec.add_actuator(target="cup", trntype=mujoco.mjtTrn.mjTRN_BODY).set_to_adhesion(gain=SUCTION)
        spec.actuators[-1].ctrlrange = [0, 1]

    def joints(self, poses: Floats) -> Floats:
        radius, bearing, z, yaw = poses.T
        lean, elbow = two_links(INNER_LINK, OUTER_LINK, radius)
        shoulder = bearing - lean
        return np.column_stack([shoulder, elbow, z, yaw - shoulder - elbow])

    def open(self, half_width: float) -> list[float]:
        return [0.0]

    def grasp(self, half_width: float) -> list[float]:
        return [1.0]

    def fingers(self, half_width: float) -> list[float]:
        return []
