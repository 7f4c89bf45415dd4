"""The world: a table and an arm under MuJoCo's physics. Metres and degrees."""

import json
import math
import zlib
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from armchat.sim import clearance, falling, rules
from armchat.sim.body import TABLE_HALF_WIDTH, Body
from armchat.sim.errors import MotionError
from armchat.sim.physics import paths
from armchat.sim.physics.arm import TICK, Pose
from armchat.sim.physics.driver import HAND_TICKS, Driver
from armchat.sim.robots import MAX_HEIGHT, opening
from armchat.sim.scene import Scene
from armchat.sim.stage import LIFT, Stage
from armchat.sim.table import Table

RELEASE_GAP = 0.0002  # m that a block drops
RAISE_STEP = 0.002  # m
WEAK_GRASP = 0.0005  # m by which the fingers of a failed grasp stop short
IN_HAND = 0.015  # m between the tip and where it would be on the block
UNMOVED = 0.001  # m
SETTINGS = ("speed", "pick_failure", "place_noise", "layout")


class World(Stage):
    """`pick_failure` is the chance that a grasp slips, and `place_noise` a placement's deviation in each of x and y.

    `on_tick` is called before every control step. It may `drag` a block, or raise `Halted` to stop the arm where it is.
    """

    def __init__(self, scene: Scene, *, seed: int = 0, pick_failure: float = 0.0, place_noise: float = 0.0) -> None:
        self.scene = scene
        self.pick_failure = pick_failure
        self.place_noise = place_noise
        self.on_tick: Callable[[], None] | None = None
        self.layout = 0
        self._rng = np.random.default_rng(seed % 2**64)
        self._driver = Driver(scene.table, self._before_tick)

    @property
    def steps(self) -> int:
        """Control steps so far."""
        return self._driver.steps

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self.steps * TICK

    def table(self) -> Table:
        return self._driver.table()

    def settle(self) -> None:
        self._begin().settle()

    def park(self) -> None:
        driver = self._begin()
        while not driver.park(self.speed):
            pass

    def rearrange(self, table: Table) -> None:
        self.layout += not self._driver.engine.suits(table)
        self._driver.arrange(table)

    def drag(self, name: str, x: float, y: float) -> None:
        """A person moves a block onto whatever is at (x, y). What lay on it drops."""
        table = self.table()
        block = rules.movable(table, name)
        if name == table.holding:
            raise MotionError("hand_full", name=name)
        if not all(abs(value) + block.radius < TABLE_HALF_WIDTH for value in (x, y)):
            raise MotionError("point_out_of_reach", x=x, y=y)
        after = falling.move_by_hand(table, name, x, y)
        block, (*hand, z) = after[name], self._driver.tip
        is_below_hand = block.top + paths.HEADROOM / 2 < z - self._driver.hang
        is_beside_hand = math.dist(block.xy, hand) > block.radius + clearance.HAND_RADIUS
        if block.xyz[2] > MAX_HEIGHT or not (is_below_hand or is_beside_hand):
            raise MotionError("no_room", x=x, y=y)
        self._driver.move_blocks([moved for moved in after.blocks if moved != table[moved.name]])

    def shapes(self) -> list[dict[str, Any]]:
        """What to draw, with MuJoCo's geom types and sizes. `body` indexes `poses`; `layout` counts the changes."""
        return self._driver.engine.shapes()

    def poses(self) -> NDArray[np.float32]:
        """A row for each body of the model: x, y, z, then the quaternion w, x, y, z."""
        return self._driver.engine.poses()

    def snapshot(self) -> bytes:
        """All that `restore` needs to make a world that goes on exactly as this one would."""
        saved = {
            "scene": self.scene.model_dump(mode="json", exclude_unset=True),
            "table": self.table().to_json(),
            "physics": self._driver.engine.state().tolist(),
            "pose": self._driver.pose,
            "steps": self.steps,
            "rng": self._rng.bit_generator.state,
            **{setting: getattr(self, setting) for setting in SETTINGS},
        }
        return zlib.compress(json.dumps(saved).encode())

    @classmethod
    def restore(cls, snapshot: bytes) -> Self:
        saved = json.loads(zlib.decompress(snapshot))
        world = cls(Scene.model_validate(saved["scene"]))
        world.rearrange(Table.from_json(saved["table"]))
        world._driver.restart(np.array(saved["physics"]))
        world._driver.pose, world._driver.steps = Pose(*saved["pose"]), saved["steps"]
        world._rng.bit_generator.state = saved["rng"]
        for setting in SETTINGS:
            setattr(world, setting, saved[setting])
        return world

    def _before_tick(self) -> None:
        if self.on_tick is not None:
            self.on_tick()

    def _begin(self) -> Driver:
        """Start a motion from no more than a snapshot holds, so that a restored world makes the very same one."""
        self._driver.restart(self._driver.engine.state())
        return self._driver

    def _pick(self, block: Body, grip: float, *, exact: bool = False) -> bool:
        driver = self._begin()
        slips = not exact and self._rng.random() < self.pick_failure
        while not driver.travel(driver.pose_on(block, grip), self.speed, opening(block, grip)):
            if not self._is_still_free(block, grip):
                driver.rise(LIFT, self.speed)
                return False
        if slips:
            driver.release(block.size / 2 + WEAK_GRASP)
        else:
            driver.grasp(block, grip)
        driver.wait(HAND_TICKS)
        driver.rise(LIFT, self.speed)
        table = self.table()
        if driver.held is not None and math.dist(driver.tip, table.spec.tip(table[block.name])) > IN_HAND:
            driver.release(opening(block, grip))
            driver.settle()
        return driver.held is not None

    def _is_still_free(self, block: Body, grip: float) -> bool:
        table = self.table()
        grips = clearance.free_grips(table.spec, block, table.neighbours(block.name, *block.xy))
        return math.dist(table[block.name].xyz, block.xyz) < UNMOVED and not table.above(block.name) and grip in grips

    def _place(self, target: Body, *, exact: bool = False) -> None:
        driver = self._begin()
        point = complex(*target.xy) + (0 if exact else complex(*self._rng.normal(0.0, self.place_noise, 2)))
        point *= np.clip(abs(point), *self.table().spec.reach) / abs(point)
        while not driver.carry(self._lowest(target, point.real, point.imag), self.speed):
            pass
        driver.let_go(target)
        driver.rise(LIFT, self.speed)
        driver.settle()

    def _lowest(self, target: Body, x: float, y: float) -> Body:
        """`target` at (x, y), as low as the block and the hand can go: a stray block is dropped, never pressed down."""
        table = self.table()
        near = table.neighbours(target.name, x, y)
        target = clearance.eased(clearance.land(target, x, y, target.yaw, near).block, near)
        (x, y), z = target.xy, target.bottom
        while clearance.obstacles(table.spec.around(target.standing(x, y, z, target.yaw), table.grip), near):
            z += RAISE_STEP
        return target.standing(x, y, z + RELEASE_GAP, target.yaw)

    def _push(self, stroke: rules.Stroke) -> bool:
        driver = self._begin()
        start, end = stroke.hand_travel(self.table())
        z = stroke.block.bottom + rules.PUSH_TIP_HEIGHT
        behind = paths.pose_at(*stroke.point(start), z, math.radians(stroke.bearing), driver.pose, symmetry=math.pi)
        is_done = (
            driver.travel(behind, self.speed, half_width=0.0)
            and driver.slide(*stroke.point(end), self.speed)
            and driver.slide(*stroke.point(end - rules.PUSH_RUN_UP), self.speed)
        )
        driver.rise(LIFT, self.speed)
        driver.settle()
        return is_done
