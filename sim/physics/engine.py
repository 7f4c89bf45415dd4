"""One MuJoCo simulation: it takes joint targets, and gives back the objects' poses."""

import math
from dataclasses import replace
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from armchat.sim.body import Body
from armchat.sim.footprint import wrap
from armchat.sim.physics.arm import SUBSTEPS, TICK, Arm, Floats, Pose
from armchat.sim.physics.arm6 import Arm6
from armchat.sim.physics.model import build_model
from armchat.sim.physics.scara import Scara
from armchat.sim.table import Table

ARMS: dict[str, Arm] = {"arm6": Arm6(), "scara": Scara()}
STILL = 0.002  # m/s, and ten times that in rad/s
STATE = mujoco.mjtState.mjSTATE_QPOS | mujoco.mjtState.mjSTATE_QVEL | mujoco.mjtState.mjSTATE_CTRL


def _build_of(table: Table) -> object:
    return table.robot, [
        (body.name, body.kind, body.color, body.size, body.kind == "block" or body.xyz)
        for body in table.bodies.values()
    ]


class Engine:
    def __init__(self, table: Table) -> None:
        self._build = _build_of(table)
        self.arm = ARMS[table.robot]
        self.model = build_model(table, self.arm)
        self.data = mujoco.MjData(self.model)
        self._picture = mujoco.MjData(self.model)  # for viewers, so that watching cannot alter a run
        self._bodies = dict(table.bodies)
        self._ids = {name: index for index, name in enumerate(table.bodies, self.model.nbody - len(table.bodies))}
        self._free = {
            block.name: self.data.joint(self.model.body_jntadr[self._ids[block.name]]) for block in table.blocks
        }
        self._axes = self.model.nu - len(self.arm.open(0.0))
        self._arm_dofs = self.model.nv - 6 * len(self._free)

    def suits(self, table: Table) -> bool:
        """Whether `table` differs from the model's own only in the poses of its blocks."""
        return _build_of(table) == self._build

    def step(self, joints: Floats) -> None:
        """One control step, at whose end the arm's joints are at `joints`."""
        self.data.ctrl[: self._axes] = (joints - self.data.qpos[: self._axes]) / TICK
        mujoco.mj_step(self.model, self.data, SUBSTEPS)

    def command_hand(self, controls: list[float]) -> None:
        self.data.ctrl[self._axes :] = controls

    def brake(self, held: str | None) -> None:
        self.data.qvel[: self._axes] = 0
        if held is not None:
            self._free[held].qvel = 0

    def is_still(self) -> bool:
        speeds = np.abs(self.data.qvel[self._arm_dofs :]).reshape(-1, 2, 3)
        return bool((speeds < [[STILL], [10 * STILL]]).all())

    def set_arm(self, pose: Pose, half_width: float) -> None:
        self.data.qpos[: self._arm_dofs] = [*self.arm.joints(np.array([pose]))[0], *self.arm.fingers(half_width)]
        self.data.qvel[: self._arm_dofs] = 0

    def set_block(self, block: Body) -> None:
        joint = self._free[block.name]
        joint.qpos[:3], joint.qvel = block.xyz, 0
        mujoco.mju_euler2Quat(joint.qpos[3:], np.radians([block.yaw, block.pitch, block.roll]), "zyx")

    def bodies(self) -> dict[str, Body]:
        return {name: self.block(name) if name in self._free else body for name, body in self._bodies.items()}

    def block(self, name: str) -> Body:
        """A block as it lies, with whichever of its faces is uppermost taken as its top."""
        qpos = self._free[name].qpos
        matrix = np.empty(9)
        mujoco.mju_quat2Mat(matrix, qpos[3:])
        axes = matrix.reshape(3, 3).T.tolist()
        up = max(range(3), key=lambda axis: abs(axes[axis][2]))
        sign = math.copysign(1.0, axes[up][2])
        forward, left = axes[(up + 1) % 3], axes[(up + 2) % 3]
        angles = (
            math.atan2(forward[1], forward[0]),
            -math.asin(forward[2]),
            math.atan2(sign * left[2], sign * axes[up][2]),
        )
        yaw, pitch, roll = (round(math.degrees(angle), 3) + 0.0 for angle in angles)
        x, y, z = (round(value, 6) + 0.0 for value in qpos[:3].tolist())
        return replace(self._bodies[name], xyz=(x, y, z), yaw=wrap(yaw), pitch=pitch, roll=roll)

    def state(self) -> Floats:
        state = np.empty(mujoco.mj_stateSize(self.model, STATE))
        mujoco.mj_getState(self.model, self.data, state, STATE)
        return state

    def restart(self, state: Floats) -> None:
        """Go on from `state` alone: every block wakes, and the solver forgets its past."""
        mujoco.mj_resetData(self.model, self.data)
        mujoco.mj_setState(self.model, self.data, state, STATE)

    def shapes(self) -> list[dict[str, Any]]:
        names = {index: name for name, index in self._ids.items()}
        geoms = (self.model.geom(index) for index in range(self.model.ngeom))
        return [
            {
                "body": geom.bodyid.item(),
                "name": names.get(geom.bodyid.item()),
                "type": mujoco.mjtGeom(geom.type.item()).name.removeprefix("mjGEOM_").lower(),
                **{key: getattr(geom, key).astype(float).round(6).tolist() for key in ("size", "pos", "quat", "rgba")},
            }
            for geom in geoms
            if geom.rgba[3] > 0
        ]

    def poses(self) -> NDArray[np.float32]:
        self._picture.qpos = self.data.qpos
        mujoco.mj_kinematics(self.model, self._picture)
        return np.hstack([self._picture.xpos, self._picture.xquat], dtype=np.float32)
