"""Measures the simulator: accuracy, towers, the twin's agreement with the physics, and speed.

Run it as `python -m armchat.bench.physics`. Every trial is a function of its seed. Times are CPU times.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random
from statistics import median
from typing import Annotated

import typer

from armchat.sim.builtin_scenes import scattered
from armchat.sim.errors import MotionError
from armchat.sim.robots import ROBOTS
from armchat.sim.stage import Stage
from armchat.sim.table import TABLE, Table
from armchat.sim.twin import Twin
from armchat.sim.world import World

ON_TARGET = 0.005  # m
UNDISTURBED = 0.002  # m
MOVES_PER_SCENE = 10
PROGRAM_LENGTH = 5

Command = Callable[[Stage], object]


@dataclass(frozen=True)
class Move:
    name: str
    x: float
    y: float
    yaw: float | None = None

    def __call__(self, stage: Stage) -> None:
        stage.pick(self.name)
        stage.place(self.x, self.y, self.yaw)


def _any_point(rng: Random, table: Table) -> tuple[float, float]:
    return rng.uniform(table.area.x_min, table.area.x_max), rng.uniform(table.area.y_min, table.area.y_max)


def random_move(rng: Random, table: Table) -> Move:
    """A move that the rules allow: to the table (with no margin), onto a block or into a bowl; half with a set yaw."""
    while True:
        block, other = rng.choice(table.blocks), rng.choice(table.resting)
        if table.above(block.name) or not table.can_grip(block.name) or other is block:
            continue
        yaw = rng.choice([None, rng.uniform(-180, 180)])
        if rng.random() < 0.5:
            move, on = Move(block.name, *_any_point(rng, table), yaw), TABLE
        elif other.kind == "block":
            move, on = Move(block.name, *other.xy, yaw), other.name
        elif slots := table.slots(other.name, block.name):
            move, on = Move(block.name, *slots[0]), other.name
        else:
            continue
        if table.fits(move.name, move.x, move.y, move.yaw, on=on):
            return move


def placements(robot: str, seed: int) -> Iterator[tuple[float, float]]:
    """For each move on one scene: how far the block ends from its target, and the farthest that a bystander moves."""
    rng = Random(seed)
    world = World(scattered(rng, blocks=8, bowls=1, robot=robot))
    for _ in range(MOVES_PER_SCENE):
        before = world.table()
        move = random_move(rng, before)
        height = before.surface_at(move.name, move.x, move.y, move.yaw)[0] + before[move.name].size / 2
        move(world)
        after = world.table()
        shifts = (math.dist(body.xyz, after[body.name].xyz) for body in before.blocks if body.name != move.name)
        yield math.dist(after[move.name].xyz, (move.x, move.y, height)), max(shifts)


def tower_stands(robot: str, seed: int) -> bool:
    """Stack eight blocks of mixed sizes in random order, and wait."""
    world = World(scattered(Random(seed), blocks=8, robot=robot))
    names = [block.name for block in world.table().blocks]
    try:
        for below, name in pairwise(names):
            Move(name, *world.table()[below].xy)(world)
    except MotionError:
        return False
    world.park()
    world.settle()
    return world.table().above(names[0]) == names[:0:-1]


def overhang_falls(robot: str, seed: int) -> bool:
    """Set a block down with its centre 1 to 10 mm past an edge of another."""
    rng = Random(seed)
    world = World(scattered(rng, blocks=2, robot=robot))
    below, block = world.table().blocks
    points = (below.footprint.point(side * (below.size / 2 + rng.uniform(0.001, 0.01)), 0.0) for side in (1, -1))
    Move(block.name, *next(point for point in points if world.table().is_reachable(*point)))(world)
    return world.table().support(block.name) != below.name


def random_command(rng: Random, table: Table) -> Command:
    """A command that heeds no rule: its block may be buried, and its point over a rim or an edge."""
    name, other = (block.name for block in rng.sample(table.blocks, 2))
    bowl = rng.choice(table.containers).name
    (x, y), yaw = _any_point(rng, table), rng.choice([None, rng.uniform(-180, 180)])

    def to_point(stage: Stage) -> None:
        Move(name, x, y, yaw)(stage)

    def onto_block(stage: Stage) -> None:
        Move(name, *stage.table()[other].xy, yaw)(stage)

    def into_bowl(stage: Stage) -> None:
        for slot in stage.table().slots(bowl, name)[:1]:
            Move(name, *slot)(stage)

    def push(stage: Stage) -> None:
        stage.push(name, x, y)

    return rng.choice([to_point, to_point, onto_block, onto_block, into_bowl, into_bowl, push])


@dataclass(frozen=True)
class Comparison:
    agrees: bool
    topples: bool


def compare_with_twin(robot: str, seed: int) -> Comparison:
    """Whether a random program ends alike on both: the same refusals and supports, and positions within 5 mm.

    A block that has fallen, or stands on one that has, is compared by its support alone.
    """
    rng = Random(seed)
    scene = scattered(rng, blocks=6, bowls=2, robot=robot)
    program = [random_command(rng, scene.table) for _ in range(PROGRAM_LENGTH)]
    twin, world = Twin(scene.table), World(scene)
    same_refusals = _refusals(twin, program) == _refusals(world, program)
    rehearsed, real = twin.table(), world.table()
    guessed = twin.fallen.union(*map(rehearsed.above, twin.fallen))
    same_ending = all(
        rehearsed.support(name) == real.support(name)
        and (name in guessed or math.dist(rehearsed[name].xyz, real[name].xyz) < ON_TARGET)
        for name in real.bodies
    )
    return Comparison(agrees=same_refusals and same_ending, topples=bool(twin.fallen))


def _refusals(stage: Stage, program: list[Command]) -> list[tuple[int, str]]:
    """Run a program. It goes on after a refusal, unless that leaves a block in the hand."""
    refusals = []
    for line, command in enumerate(program):
        try:
            command(stage)
        except MotionError as error:
            refusals.append((line, error.code))
            if stage.table().holding:
                break
    return refusals


def speed(robot: str, blocks: int) -> str:
    """Build a world, and make ten moves on it and on its twin."""
    rng = Random(blocks)
    scene = scattered(rng, blocks=blocks, bowls=1, robot=robot)
    twin, moves = Twin(scene.table), []
    for _ in range(MOVES_PER_SCENE):
        moves.append(random_move(rng, twin.table()))
        moves[-1](twin)
    build = median(_cpu_seconds(lambda: World(scene)) for _ in range(5))
    world, twin = World(scene), Twin(Table.from_json(scene.table.to_json()))
    physics, rehearsal = (sum(_cpu_seconds(partial(move, stage)) for move in moves) for stage in (world, twin))
    return (
        f"{blocks} blocks and a bowl: {world.time / physics:.0f} times real time, "
        f"{physics / len(moves) * 1000:.0f} ms a move, "
        f"{rehearsal * 1000:.1f} ms to rehearse {len(moves)} moves, {build * 1000:.0f} ms to build"
    )


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def report(robot: str, scenes: int, first_seed: int) -> Iterator[str]:
    seeds = range(first_seed, first_seed + scenes)
    misses, shifts = zip(*(result for seed in seeds for result in placements(robot, seed)), strict=True)
    hits = sum(miss <= ON_TARGET for miss in misses)
    yield f"within 5 mm: {hits} of {len(misses)}, worst {max(misses) * 1000:.2f} mm"
    yield f"bystander moved 2 mm: {sum(shift > UNDISTURBED for shift in shifts)}, worst {max(shifts) * 1000:.2f} mm"
    yield f"tower of 8 stands: {sum(tower_stands(robot, seed) for seed in seeds)} of {scenes}"
    yield f"overhang falls: {sum(overhang_falls(robot, seed) for seed in seeds)} of {scenes}"
    programs = [compare_with_twin(robot, seed) for seed in range(10 * seeds.start, 10 * seeds.stop)]
    calm = [program.agrees for program in programs if not program.topples]
    yield f"twin agrees: {sum(program.agrees for program in programs)} of {len(programs)} programs"
    yield f"twin agrees where nothing topples: {sum(calm)} of {len(calm)}"
    yield from (speed(robot, blocks) for blocks in (3, 8, 39))


def main(
    scenes: Annotated[
        int, typer.Option(min=1, help="Scenes for each measure; each makes ten moves and ten programs.")
    ] = 100,
    seed: Annotated[int, typer.Option(help="The first scene's seed.")] = 0,
) -> None:
    """Measure the simulator with each robot."""
    for robot in ROBOTS:
        for line in report(robot, scenes, seed):
            typer.echo(f"{robot}: {line}")


if __name__ == "__main__":
    typer.run(main)
