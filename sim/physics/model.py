"""The MuJoCo model of a table and its arm."""

import math
from typing import Any

import mujoco

from armchat.sim.body import FLOOR_HEIGHT, RIM_SETBACK, RIM_THICKNESS, TABLE_HALF_WIDTH, Body
from armchat.sim.footprint import heading
from armchat.sim.physics.arm import BLOCK, FIXTURE, TIMESTEP, Arm
from armchat.sim.scene_objects import COLORS
from armchat.sim.table import Table

WOOD_DENSITY = 600.0  # kg/m³
FRICTION = 0.3  # lacquered wood; with much more, a pushed block judders and strays
TABLE_COLOR = (0.87, 0.83, 0.76, 1.0)
RIM_STAVES = 32
FLOOR_DEPTH = 0.02  # m that a floor reaches into the table, so that a falling block cannot pass through it

Geom = mujoco.mjtGeom


def build_model(table: Table, arm: Arm) -> mujoco.MjModel:
    """The objects are the model's last bodies, in the table's order."""
    spec = mujoco.MjSpec()
    spec.option.timestep = TIMESTEP
    # Stiff friction keeps a block from creeping out of the fingers; sleep makes a resting block nearly free.
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
    spec.memory = 8 << 20  # bytes
    spec.default.geom.friction = [FRICTION, 0, 0]
    spec.default.geom.solref = [2 * TIMESTEP, 1]
    spec.default.geom.solimp = [0.9, 0.99, 0.001, 0.5, 2]
    size = [TABLE_HALF_WIDTH, TABLE_HALF_WIDTH, 1]
    spec.worldbody.add_geom(type=Geom.mjGEOM_PLANE, size=size, rgba=TABLE_COLOR, **FIXTURE)
    arm.build(spec)
    for body in table.bodies.values():
        (_add_block if body.kind == "block" else _add_container)(spec.worldbody.add_body(pos=body.xyz), body)
    return spec.compile()


def _add_block(node: Any, block: Body) -> None:
    node.add_freejoint()
    rgba = [*COLORS[block.color], 1]
    node.add_geom(type=Geom.mjGEOM_BOX, size=[block.size / 2] * 3, density=WOOD_DENSITY, rgba=rgba, **BLOCK)


def _add_container(node: Any, container: Body) -> None:
    color = COLORS[container.color]
    inner = container.size + RIM_SETBACK
    node.add_geom(
        type=Geom.mjGEOM_CYLINDER,
        size=[inner + RIM_THICKNESS / 2, (FLOOR_HEIGHT + FLOOR_DEPTH) / 2, 0],
        pos=[0, 0, (FLOOR_HEIGHT - FLOOR_DEPTH) / 2],
        rgba=[*(0.35 + 0.65 * channel for channel in color), 1],  # paler, so that a block of its colour shows
        **FIXTURE,
    )
    half_angle = math.pi / RIM_STAVES
    half_thickness = (container.radius * math.cos(half_angle) - inner) / 2
    for stave in range(RIM_STAVES):
        angle = 360 * stave / RIM_STAVES
        cos, sin = heading(angle / 2)
        node.add_geom(
            type=Geom.mjGEOM_BOX,
            size=[half_thickness, container.radius * math.sin(half_angle), container.height / 2],
            pos=[*((inner + half_thickness) * axis for axis in heading(angle)), container.height / 2],
            quat=[cos, 0, 0, sin],
            rgba=[*color, 1],
            **FIXTURE,
        )
