"""What holds on the twin and under physics alike."""

import math
from itertools import combinations_with_replacement

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from armchat.bench.physics import compare_with_twin
from armchat.sim.errors import MotionError
from armchat.sim.footprint import wrap


def move(stage, name, *where):
    assert stage.pick(name)
    stage.place(*where)


@pytest.mark.parametrize(
    ("held", "call", "code", "details"),
    [
        (None, ("pick", "ghost"), "unknown", {"name": "ghost"}),
        (None, ("pick", "bowl"), "fixed", {"name": "bowl"}),
        (None, ("pick", "far"), "out_of_reach", {"name": "far"}),
        (None, ("pick", "under"), "covered", {"name": "under", "other": "top"}),
        (None, ("pick", "huge"), "no_grip", {"name": "huge"}),
        (None, ("place", 0.4, 0.0), "hand_empty", {}),
        (None, ("push", "free", 0.4, 0.25), "blocked", {"name": "free", "other": "under"}),
        ("free", ("pick", "top"), "hand_full", {"name": "free"}),
        ("free", ("place", 1.0, 0.0), "point_out_of_reach", {"x": 1.0, "y": 0.0}),
        ("free", ("place", math.inf, 0.0), "point_out_of_reach", {"x": math.inf, "y": 0.0}),
        ("free", ("place", 0.6, 0.07), "no_room", {"x": 0.6, "y": 0.07}),
    ],
)
def test_a_forbidden_motion_moves_nothing(stage_of, held, call, code, details):
    huge = {"at": (0.3, -0.25), "size": 0.08}
    stage = stage_of(free=(0.4, -0.1), under=(0.4, 0.1), top="under", far=(1, 0), bowl=(0.6, 0), huge=huge)
    if held:
        stage.pick(held)
    before = stage.table()
    with pytest.raises(MotionError) as refusal:
        getattr(stage, call[0])(*call[1:])
    assert (refusal.value.code, refusal.value.details) == (code, details)
    assert stage.table() == before


@pytest.mark.parametrize("yaw", [90, 180, -135])
def test_a_block_is_truly_turned(stage_of, robot, yaw):
    stage = stage_of(robot, a={"at": (0.4, 0), "yaw": 10})
    move(stage, "a", 0.3, 0.2, yaw)
    assert wrap(stage.table()["a"].yaw - yaw) == pytest.approx(0, abs=1)


@pytest.mark.parametrize("yaw", [0, 90])
def test_a_block_goes_into_a_tight_gap_at_either_yaw(stage_of, yaw):
    stage = stage_of(a=(0.3, 0.2), left=(0.5, 0.042), right=(0.5, -0.042))
    move(stage, "a", 0.5, 0, yaw)
    table = stage.table()
    assert table["a"].xyz == pytest.approx((0.5, 0, 0.02), abs=0.001)
    assert table["a"].yaw == pytest.approx(yaw, abs=1)
    assert table["left"].xy == pytest.approx((0.5, 0.042), abs=0.0005)


def test_a_block_can_go_right_against_another(stage_of, robot):
    stage = stage_of(robot, a=(0.3, 0.2), b=(0.4, 0))
    move(stage, "a", 0.4, 0.04)
    assert stage.table()["a"].xyz == pytest.approx((0.4, 0.04, 0.02), abs=0.001)
    assert stage.table()["b"].xy == pytest.approx((0.4, 0), abs=0.0005)


@pytest.mark.parametrize("sizes", list(combinations_with_replacement([0.05, 0.03], 4)))
def test_four_blocks_go_into_a_bowl_and_come_out_in_any_order(stage_of, sizes):
    blocks = {f"b{i}": {"at": (0.3, 0.1 * i), "size": size, "yaw": 25 * i} for i, size in enumerate(sizes)}
    stage = stage_of(bowl=(0.55, -0.1), **blocks)
    for name in blocks:
        move(stage, name, *stage.table().slots("bowl", name)[0])
    assert {stage.table().support(name) for name in blocks} == {"bowl"}
    for name, keys in blocks.items():
        move(stage, name, *keys["at"])
    assert stage.table().contents("bowl") == []


@pytest.mark.parametrize(
    ("container", "keys", "first", "count"),
    [("bowl", {}, {"offset": (0, 0)}, 4), ("tray", {}, {}, 12), ("tray", {"size": 0.06}, {}, 4)],
)
def test_slots_fill_a_container_that_is_not_empty(stage_of, robot, container, keys, first, count):
    blocks = {f"b{i}": (0.2 + 0.07 * (i % 4), 0.06 + 0.07 * (i // 4)) for i in range(count - 1)}
    stage = stage_of(robot, **{container: {"at": (0.3, -0.2), **keys}}, first={"on": container, **first}, **blocks)
    for name in blocks:
        move(stage, name, *stage.table().slots(container, name)[0])
    assert {stage.table().support(block.name) for block in stage.table().blocks} == {container}


def test_a_pyramid_stands(stage_of, robot):
    stage = stage_of(robot, **{f"b{i}": (0.25, 0.07 * i - 0.2) for i in range(6)})
    for i, y in enumerate([-0.043, 0, 0.043, -0.0215, 0.0215, 0]):
        move(stage, f"b{i}", 0.42, y)
    assert sorted(stage.table().supports("b5")) == ["b3", "b4"]
    assert stage.table().above("b0") == ["b5", "b3"]


@pytest.mark.parametrize(("offset", "support"), [(0.017, "b"), (0.023, "table")])
def test_a_block_falls_when_its_centre_is_past_the_edge(stage_of, robot, offset, support):
    stage = stage_of(robot, a=(0.3, 0.2), b=(0.4, 0))
    move(stage, "a", 0.4 + offset, 0)
    assert stage.table().support("a") == support


def test_a_stack_that_leans_too_far_falls_as_a_whole(stage_of):
    stage = stage_of(a=(0.4, 0), b={"on": "a", "offset": (0.016, 0)}, c=(0.3, 0.2))
    move(stage, "c", 0.432, 0)
    assert stage.table().support("c") != "b"


def test_a_push_slides_a_block_without_lifting_it(stage_of, robot):
    stage = stage_of(robot, a={"at": (0.3, 0), "yaw": 20})
    stage.push("a", 0.38, 0.15)
    assert stage.table()["a"].xyz == pytest.approx((0.38, 0.15, 0.02), abs=0.003)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(["arm6", "scara"]), st.integers(0, 10**6))
def test_the_twin_foresees_the_ending_of_a_program_that_topples_nothing(robot, seed):
    comparison = compare_with_twin(robot, seed)
    assume(not comparison.topples)
    assert comparison.agrees
