"""Measures the graph with a scripted model: recovery from faults, long conversations, and its own cost.

Run it as `python -m armchat.bench.recovery`. It says nothing about how well any model understands.
"""

import math
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle, pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

import typer

from armchat.agent.engine import Engine
from armchat.agent.models.model import Completion, Message, Model
from armchat.agent.result import Result
from armchat.agent.session import Session
from armchat.agent.settings import Settings
from armchat.sim.builtin_scenes import scattered
from armchat.sim.scene import Scene, load_scene
from armchat.sim.world import World

T = TypeVar("T")

PICK_FAILURE = 0.2
PLACE_NOISE = 0.01  # m
SEATED = 0.002  # m by which a block may be above or below the top of the one that carries it
EARLY_TURN = 5
SAMPLES = 25  # of each turn that is timed
THERE_AND_BACK = ('put("red block", inside("tray"))', 'put("red block", inside("blue bowl"))')
MIXED = (*THERE_AND_BACK, 'answer(count("blocks"))', 'put("blue block", inside("bowl"))', "undo()", "no program")


class Recital(Model):
    """Gives its programs in a circle, whatever it is asked."""

    name = "scripted"

    def __init__(self, *programs: str) -> None:
        self._programs = cycle(programs)

    def complete(self, messages: Sequence[Message], **_: Any) -> Completion:
        return Completion(next(self._programs))


class ClockedWorld(World):
    """Adds up the CPU time of its motions."""

    seconds = 0.0

    def pick(self, name: str) -> bool:
        return self._clocked(super().pick, name)

    def place(self, x: float, y: float, yaw: float | None = None) -> None:
        self._clocked(super().place, x, y, yaw)

    def settle(self) -> None:
        self._clocked(super().settle)

    def park(self) -> None:
        self._clocked(super().park)

    def _clocked(self, motion: Callable[..., T], *args: object) -> T:
        began = time.thread_time()
        value = motion(*args)
        self.seconds += time.thread_time() - began
        return value


def stands(result: Result, scene: Scene) -> bool:
    """Judged from the final poses alone: each block sits on the one below, with its centre over it."""
    poses = [(pose.xyz, scene.table[name].size) for name, pose in result.objects.items()]
    poses.sort(key=lambda pose: pose[0][2])
    return result.holding is None and all(
        abs(upper[2] - lower[2] - (size + below) / 2) < SEATED
        and math.dist(upper[:2], lower[:2]) < below / math.sqrt(2)
        for (lower, below), (upper, size) in pairwise(poses)
    )


def towers(engine: Engine, count: int) -> str:
    """Three blocks of random sizes, places and yaws."""
    standing = falsely_done = falsely_failed = extra_calls = faults = 0
    for seed in range(count):
        scene, model = scattered(Random(seed), blocks=3), Recital('stack("blocks")')
        session = Session(
            scene, engine=engine, model=model, seed=seed, pick_failure=PICK_FAILURE, place_noise=PLACE_NOISE
        )
        result = session.send("stack the blocks")
        is_standing = stands(result, scene)
        standing += is_standing
        falsely_done += result.ok and not is_standing
        falsely_failed += is_standing and not result.ok
        extra_calls += result.model_calls - 1
        faults += sum(not action.ok for action in result.actions)
    return (
        f"{standing} of {count} towers stand after {faults} slips and misses; {extra_calls} extra model calls, "
        f"{falsely_done} falsely done, {falsely_failed} falsely failed"
    )


def turns(engine: Engine, count: int) -> str:
    """Early and late turns alternate, so that both meet the same load on the machine."""

    def after(requests: int) -> Session:
        session = Session(engine=engine, model=Recital(*THERE_AND_BACK))
        for _ in range(requests):
            session.send("move the red block")
        return session

    def seconds(session: Session) -> float:
        began = time.process_time()
        assert session.send("move the red block").outcome == "done"
        return time.process_time() - began

    late, pairs = after(count - 1 - count % 2), []
    for _ in range(SAMPLES):
        seconds(late)  # back to the bowl, so that both turns make the same move
        pairs.append((seconds(after(EARLY_TURN - 1)), seconds(late)))
    first, last = (1000 * median(column) for column in zip(*pairs, strict=True))
    return f"turn {EARLY_TURN} takes {first:.0f} ms of CPU, and those after turn {count} {last:.0f} ms"


def overhead(engine: Engine, count: int) -> str:
    """The whole call, less the model and the physics. Only the wall time includes the sandbox's own process."""
    world = ClockedWorld(load_scene("default", 0))
    session = Session(world, engine=engine, model=Recital(*THERE_AND_BACK))

    def spans() -> tuple[float, float, float]:
        wall, cpu, world.seconds = time.perf_counter(), time.process_time(), 0.0
        seconds = session.send("move the red block").seconds
        own_cpu = time.process_time() - cpu - world.seconds
        return time.perf_counter() - wall - seconds.model - seconds.physics, own_cpu, world.seconds

    spans()
    wall, cpu, physics = (1000 * median(column) for column in zip(*(spans() for _ in range(count)), strict=True))
    return f"{wall:.0f} ms of wall time and {cpu:.0f} ms of CPU outside the model and physics; {physics:.0f} ms in it"


def soak(engine: Engine, count: int) -> str:
    """One conversation of moves, questions, undos and bad replies."""
    import resource  # Windows has none

    session, peaks = Session(engine=engine, model=Recital(*MIXED), pick_failure=PICK_FAILURE), []
    for _ in range(count):
        session.send("next", ["either"])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks.append(peak / (2**20 if sys.platform == "darwin" else 2**10))
    return "peak memory is " + ", ".join(f"{peaks[n - 1]:.0f} MB after {n}" for n in (count // 10, count // 2, count))


MEASURES = {"soak": (soak, 1000), "towers": (towers, 200), "turns": (turns, 200), "overhead": (overhead, 100)}


def main(
    measures: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(MEASURES)}.")] = None,
    count: Annotated[int | None, typer.Option(min=10, help="Requests, in place of each measure's own number.")] = None,
) -> None:
    if unknown := set(measures or []) - MEASURES.keys():
        raise typer.BadParameter(f"there is no measure {unknown.pop()}")
    with TemporaryDirectory() as home, Engine(Settings(home=Path(home))) as engine:
        for name in measures or MEASURES:
            measure, usual = MEASURES[name]
            print(f"{name}: {measure(engine, count or usual)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
