"""The scenes that come with armchat. Each is a function of the seed, registered in the group `armchat.scenes`."""

import math
from random import Random
from typing import Any

from armchat.sim.robots import ROBOTS
from armchat.sim.scene import BLOCK_SIZES, COLORS, Scene
from armchat.sim.scene_objects import DEFAULT_SIZES

ELBOW_ROOM = 0.025  # m between the objects of a random scene


def _entry(name: str, **keys: Any) -> dict[str, Any]:
    """An object whose name ends in its colour and its kind, and may start with its size."""
    *adjectives, kind = name.split("_")
    return {"name": name, "kind": kind, "color": adjectives[-1], "size": BLOCK_SIZES.get(adjectives[0]), **keys}


def default(seed: int) -> Scene:
    """Three blocks in reach and one beyond it, two bowls and a tray."""
    objects = [
        _entry("red_block", at=(0.40, 0.10)),
        _entry("blue_block", at=(0.36, -0.14)),
        _entry("green_block", at=(0.52, -0.04)),
        _entry("yellow_block", at=(0.92, -0.10)),
        _entry("blue_bowl", at=(0.68, 0.13)),
        _entry("green_bowl", at=(0.68, -0.13)),
        {"name": "tray", "kind": "tray", "color": "gray", "at": (0.42, 0.42)},
    ]
    return Scene.model_validate({"object": objects})


def classic(seed: int) -> Scene:
    """The textbook's table, with its planar arm."""
    objects = [
        _entry("red_block", at=(0.40, 0.10)),
        _entry("blue_block", at=(0.30, -0.25)),
        _entry("green_block", at=(0.15, 0.40)),
        _entry("yellow_block", at=(0.62, -0.05)),
        {"name": "tray", "kind": "tray", "color": "gray", "at": (-0.25, 0.30), "size": 0.06},
    ]
    return Scene.model_validate({"robot": "scara", "object": objects})


def bowls(seed: int) -> Scene:
    """Three blocks, and a bowl of each one's colour."""
    objects = [
        _entry("red_block", at=(0.36, -0.13)),
        _entry("green_block", at=(0.38, 0.15)),
        _entry("blue_block", at=(0.37, 0.06)),
        _entry("red_bowl", at=(0.52, 0.13)),
        _entry("green_bowl", at=(0.71, 0.0)),
        _entry("blue_bowl", at=(0.52, -0.13)),
    ]
    return Scene.model_validate({"object": objects})


def clutter(seed: int) -> Scene:
    """Repeated colours, three sizes, stacks, and a bowl that is not empty."""
    objects = [
        _entry("large_red_block", at=(0.38, 0.14), yaw=20),
        _entry("small_blue_block", on="large_red_block"),
        _entry("small_red_block", at=(0.33, -0.08), yaw=-15),
        _entry("large_blue_block", at=(0.52, 0.06)),
        _entry("green_block", on="large_blue_block"),
        _entry("small_yellow_block", on="green_block"),
        _entry("large_yellow_block", at=(0.40, -0.18), yaw=35),
        _entry("purple_block", at=(0.52, 0.18), yaw=-30),
        _entry("orange_block", at=(0.31, 0.07), yaw=10),
        _entry("pink_block", on="white_bowl"),
        _entry("white_bowl", at=(0.53, -0.12)),
        _entry("blue_bowl", at=(0.68, 0.12)),
        {"name": "tray", "kind": "tray", "color": "gray", "at": (0.42, 0.42)},
    ]
    return Scene.model_validate({"object": objects})


def random(seed: int) -> Scene:
    """Four to eight blocks of any size and one to three bowls."""
    rng = Random(seed)
    return scattered(rng, blocks=rng.randint(4, 8), bowls=rng.randint(1, 3))


def scattered(rng: Random, *, blocks: int, bowls: int = 0, robot: str = "arm6") -> Scene:
    """Objects strewn over the work area, and beyond it within reach once the area is crowded."""
    spec = ROBOTS[robot]
    objects: list[dict[str, Any]] = []
    taken: list[tuple[tuple[float, float], float]] = []
    for kind, count in (("bowl", bowls), ("block", blocks)):
        colors = rng.sample(list(COLORS), len(COLORS))
        for index in range(count):
            lap, color = index // len(colors), colors[index % len(colors)]
            size = rng.choice(list(BLOCK_SIZES.values())) if kind == "block" else DEFAULT_SIZES[kind]
            radius = size / math.sqrt(2) if kind == "block" else size
            spill = 0.0
            while True:
                x = round(rng.uniform(spec.area.x_min - spill, spec.area.x_max + spill), 3)
                y = round(rng.uniform(spec.area.y_min - spill, spec.area.y_max + spill), 3)
                is_clear = all(math.dist(at, (x, y)) > radius + other + ELBOW_ROOM for at, other in taken)
                if is_clear and spec.reach[0] + radius < math.hypot(x, y) < spec.reach[1] - radius:
                    break
                spill = spill + 0.001 if blocks > len(COLORS) else 0.0
            taken.append(((x, y), radius))
            name = f"{color}_{kind}_{lap + 1}" if lap else f"{color}_{kind}"
            yaw = rng.randint(-45, 45) if kind == "block" else 0
            objects.append({"name": name, "kind": kind, "color": color, "at": (x, y), "size": size, "yaw": yaw})
    return Scene.model_validate({"robot": robot, "object": objects})
