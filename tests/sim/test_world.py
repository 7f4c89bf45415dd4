import json
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from armchat.bench.physics import placements, tower_stands
from armchat.sim.errors import Halted, MotionError
from armchat.sim.physics.arm import TICK
from armchat.sim.scene import load_scene
from armchat.sim.world import World


@pytest.fixture
def world(scene_of, robot):
    return World(scene_of(robot, a=(0.4, 0.1), b=(0.3, -0.2), c=(0.2, 0.3)))


def at_step(world, step, action):
    world.on_tick = lambda: world.steps == step and action()


def halt():
    raise Halted


def carry(world):
    if world.table().holding or world.pick("a"):
        world.place(0.3, -0.2)


def test_placements_are_accurate_and_leave_bystanders_alone(robot):
    misses, shifts = zip(*(result for seed in range(4) for result in placements(robot, seed)), strict=True)
    assert max(misses) < 0.002
    assert max(shifts) < 0.001


def test_a_tower_of_eight_stands(robot):
    assert all(tower_stands(robot, seed) for seed in range(3))


@pytest.mark.parametrize("x", [0.25, 0.65])
def test_the_tallest_tower_can_be_built_at_the_edges_of_the_area_and_carried_over(scene_of, x):
    world = World(scene_of(**{f"b{i}": {"at": (0.45, 0.07 * i - 0.3), "size": 0.05} for i in range(9)}))
    world.speed = 10
    for i in range(8):
        world.pick(f"b{i}")
        world.place(x, 0.3)
    world.pick("b8")
    world.place(x - 0.08, 0.42)
    assert len(world.table().above("b0")) == 7


def test_faster_is_faster_and_the_hand_stays_under_a_metre_a_second(scene_of, robot):
    seconds = []
    for speed in (0.0, 1.0, 100.0):
        world, track = World(scene_of(robot, a=(0.5, 0.1))), []
        world.speed = speed
        world.on_tick = lambda world=world, track=track: track.append(world.poses()[-2, :3])  # the arm's last body
        world.pick("a")
        world.place(-0.3, -0.4)
        assert max(math.dist(*pair) for pair in pairwise(track)) / TICK < 1.0
        assert world.table()["a"].xy == pytest.approx((-0.3, -0.4), abs=0.001)
        seconds.append(world.time)
    assert seconds[0] > 3 * seconds[1] > 4 * seconds[2]


def test_a_halt_at_any_moment_stops_the_arm_and_the_work_can_go_on(world):
    start = world.snapshot()
    carry(world)
    for step in range(0, world.steps, 5):
        halted = World.restore(start)
        at_step(halted, step, halt)
        with pytest.raises(Halted):
            carry(halted)
        assert halted.steps == step
        halted.on_tick, poses, held = None, halted.poses(), halted.table().holding
        halted.settle()
        assert halted.poses()[:-5, :3] == pytest.approx(poses[:-5, :3], abs=0.001)
        assert halted.table().holding == held
        halted.park()
        carry(halted)
        assert halted.table()["a"].xyz == pytest.approx((0.3, -0.2, 0.06), abs=0.001), step


def test_a_failed_grasp_leaves_the_block_behind(world):
    world.pick_failure = 1.0
    assert not world.pick("a")
    assert world.table().holding is None
    assert world.table()["a"].xyz == pytest.approx((0.4, 0.1, 0.02), abs=0.001)
    world.pick_failure = 0.0
    assert world.pick("a")


def test_faults_follow_their_settings_and_their_seed(scene_of):
    def run(seed):
        world, slips, errors = World(scene_of(a=(0.4, 0)), seed=seed, pick_failure=0.5, place_noise=0.02), 0, []
        for _ in range(30):
            while not world.pick("a"):
                slips += 1
            world.place(0.4, 0)
            errors += np.subtract(world.table()["a"].xy, (0.4, 0)).tolist()
        return slips, errors

    slips, errors = run(1)
    assert 15 < slips < 50
    assert np.std(errors) == pytest.approx(0.02, rel=0.25)
    assert run(1) == (slips, errors) != run(2)


def test_a_pick_gives_up_when_its_block_is_dragged_away(world):
    at_step(world, 20, lambda: world.drag("a", 0.2, 0.3))
    assert not world.pick("a")
    assert world.table().support("a") == "c"


def test_a_block_dragged_into_the_target_is_landed_on_and_not_crushed(world):
    world.pick("a")
    at_step(world, world.steps + 10, lambda: world.drag("c", 0.3, -0.2))
    world.place(0.3, -0.2)
    assert world.table().above("b") == ["a", "c"]


def test_what_lay_on_a_dragged_block_drops(world):
    carry(world)
    world.drag("b", 0.4, 0.1)
    assert [world.table().support(name) for name in "ab"] == ["table", "table"]


@pytest.mark.parametrize(
    ("name", "point", "code"),
    [("red_block", (0.3, 0), "hand_full"), ("tray", (0.3, 0), "fixed"), ("blue_block", (2, 0), "point_out_of_reach")],
)
def test_some_drags_are_refused(name, point, code):
    world = World(load_scene("default"))
    world.pick("red_block")
    with pytest.raises(MotionError, match=code):
        world.drag(name, *point)


def test_a_restored_world_goes_on_bit_for_bit_watched_or_not(world):
    world.place_noise, world.speed = 0.01, 1.3
    world.rearrange(world.table().with_body(replace(world.table()["c"], name="d", xyz=(0.3, 0.0, 0.02))))
    carry(world)
    world.pick("c")
    copy = World.restore(world.snapshot())
    copy.on_tick = lambda: (copy.poses(), copy.table(), copy.snapshot())
    for each in (world, copy):
        each.place(0.3, 0.02)
        each.park()
    assert copy.snapshot() == world.snapshot()


def test_rearranging_keeps_a_held_block_and_changes_the_layout_only_with_the_bodies(world):
    world.pick("a")
    table, layout = world.table(), world.layout
    world.rearrange(replace(table, bodies={name: table[name] for name in "ab"}))
    assert world.layout != layout
    world.place(0.3, -0.2)
    assert world.table().support("a") == "b"
    layout = world.layout
    world.rearrange(world.table())
    assert world.layout == layout


def test_shapes_and_poses_draw_every_object_where_it_is():
    world = World(load_scene("clutter"))
    drawn = {shape["name"]: shape["body"] for shape in json.loads(json.dumps(world.shapes()))}
    for name, body in world.table().bodies.items():
        assert world.poses()[drawn[name], :3] == pytest.approx(body.xyz, abs=1e-6)


def test_a_block_that_leans_on_a_rim_can_be_fetched_back(scene_of, robot):
    world = World(scene_of(robot, bowl=(0.4, 0), a=(0.3, 0.2)))
    world.rearrange(world.table().with_body(world.table()["a"].standing(0.4, 0.066, 0.017, 0)))
    world.settle()
    assert not world.table()["a"].is_level
    assert world.table().support("a") == "bowl"
    assert world.pick("a")
    world.place(0.3, 0.2)
    assert world.table()["a"].xyz == pytest.approx((0.3, 0.2, 0.02), abs=0.01)
