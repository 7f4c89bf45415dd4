"""From a scene's objects to bodies on a table and back, with the checks that concern several objects."""

import math
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import Any

from armchat.sim import clearance, packing
from armchat.sim.body import TABLE_HALF_WIDTH, Body
from armchat.sim.errors import SceneError
from armchat.sim.footprint import wrap
from armchat.sim.robots import MAX_HEIGHT
from armchat.sim.scene_objects import SceneObject, fold
from armchat.sim.table import Table


def lay_out(empty: Table, objects: Sequence[SceneObject]) -> Table:
    """The table on which every object stands as it is described."""
    bodies: dict[str, Body] = {}
    for entry in _supports_first(objects):
        bodies[fold(entry.name)] = _stand(entry, bodies)
    table = replace(empty, bodies={entry.name: bodies[fold(entry.name)] for entry in objects})
    for first, second in combinations(table.bodies.values(), 2):
        _check_apart(first, second)
    for block in table.blocks:
        _check_stands(table, block)
    return table


def describe(table: Table) -> list[dict[str, Any]]:
    """The inverse of `lay_out`. A block that is held, or does not stand by itself, goes to the nearest free spot."""
    tidy, strays = replace(table, bodies={body.name: body for body in table.containers}, holding=None), []
    for block in sorted(table.blocks, key=lambda block: block.bottom):
        landing = clearance.land(block, *block.xy, block.yaw, tidy.resting)
        stands = landing.is_stable and abs(landing.block.bottom - block.bottom) < clearance.SAME_LEVEL
        if stands and block.is_level and block.name != table.holding:
            tidy = tidy.with_body(landing.block)
        else:
            strays.append(block)
    for block in strays:
        spot = tidy.with_body(block).free_spot(block.name, *block.xy)
        tidy = tidy.with_body(block.standing(*spot, 0.0, block.yaw))
    return [_describe(tidy, tidy[name]) for name in table.bodies]


def _describe(table: Table, body: Body) -> dict[str, Any]:
    entry = {"name": body.name, "kind": body.kind, "color": body.color, "size": body.size, "yaw": round(body.yaw, 2)}
    below = table.bodies.get(table.support(body.name) or "")
    if below is None:
        return entry | {"at": [round(value, 5) for value in body.xy]}
    return entry | {"on": below.name, "offset": [round(a - b, 5) for a, b in zip(body.xy, below.xy, strict=True)]}


def _supports_first(objects: Sequence[SceneObject]) -> list[SceneObject]:
    named: dict[str, SceneObject] = {}
    for entry in objects:
        if named.setdefault(fold(entry.name), entry) is not entry:
            raise SceneError(f"object {entry.name!r}: the name is repeated; give each object its own")
    for entry in objects:
        if entry.on is not None and fold(entry.on) not in named:
            names = ", ".join(other.name for other in objects if other is not entry)
            raise SceneError(f"object {entry.name!r}: it is on {entry.on!r}, which is not in the scene ({names})")
    # The order of the file must not matter, and blocks with a set spot in a container go in before the others.
    ordered = sorted(named.items(), key=lambda item: (item[1].offset is None, -item[1].size, item[0]))
    sorter: TopologicalSorter[str] = TopologicalSorter({key: [] for key, _ in ordered})
    for key, entry in ordered:
        sorter.add(key, *([] if entry.on is None else [fold(entry.on)]))
    try:
        return [named[key] for key in sorter.static_order()]
    except CycleError as error:
        cycle = [repr(named[key].name) for key in reversed(error.args[1])]
        raise SceneError(f"object {cycle[0]}: `on` forms a cycle ({' on '.join(cycle)}); give one an `at`") from None


def _stand(entry: SceneObject, bodies: dict[str, Body]) -> Body:
    body = Body(entry.name, entry.kind, entry.color, entry.size, (*(entry.at or (0.0, 0.0)), 0.0), wrap(entry.yaw))
    if entry.on is None:
        return body.standing(*body.xy, 0.0, body.yaw) if body.kind == "block" else body
    below = bodies[fold(entry.on)]
    if below.kind == "block" or entry.offset is not None:
        dx, dy = entry.offset or (0.0, 0.0)
        yaw = entry.yaw if "yaw" in entry.model_fields_set else below.yaw
        return body.standing(below.xyz[0] + dx, below.xyz[1] + dy, below.top, yaw)
    inside = [below, *(other for other in bodies.values() if other.kind == "block" and below.encloses(*other.xy))]
    for spots in packing.candidates(below, entry.size):
        for x, y, yaw in spots:
            placed = body.standing(x, y, below.top, yaw + entry.yaw)
            if all(other.gap(placed.footprint) >= packing.MARGIN / 2 for other in inside):
                return placed
    raise SceneError(f"object {entry.name!r}: there is no room for it in {below.name!r}; enlarge that, or stack it")


def _check_apart(first: Body, second: Body) -> None:
    distance = math.dist(first.xy, second.xy)
    if distance > first.radius + second.radius:
        return
    block, other = (second, first) if second.kind == "block" else (first, second)
    fix = "move one of them"
    if block.kind != "block":
        overlaps = distance < first.size + second.size - clearance.GRAZE
    elif other.kind != "block" and other.encloses(*block.xy) and block.bottom < other.top / 2:
        overlaps, fix = True, f'to start it inside, give it `on = "{other.name}"` instead of `at`'
    else:
        shared_height = min(block.top, other.height) - max(block.bottom, other.bottom)
        overlaps = min(shared_height, -other.gap(block.footprint)) > clearance.GRAZE
    if overlaps:
        raise SceneError(f"object {block.name!r}: it overlaps {other.name!r}; {fix}")


def _check_stands(table: Table, block: Body) -> None:
    if max(map(abs, block.xy)) + block.size / 2 > TABLE_HALF_WIDTH:
        raise SceneError(f"object {block.name!r}: it is off the table, which ends {TABLE_HALF_WIDTH} m from the base")
    if block.xyz[2] > MAX_HEIGHT:
        raise SceneError(f"object {block.name!r}: its stack is past the height limit of {MAX_HEIGHT} m; split it")
    under = [table[name] for name in table.supports(block.name) if name in table]
    floats = block.bottom > (under[0].top if under else 0.0) + clearance.SAME_LEVEL
    if floats or not clearance.balances(block, under, block.xy):
        raise SceneError(f"object {block.name!r}: it would fall off what it is on; make its `offset` smaller")
