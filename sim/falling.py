"""The twin's stand-in for gravity: it tells whether blocks fall, and roughly where they end."""

import math
from dataclasses import replace
from statistics import fmean

from armchat.sim import clearance
from armchat.sim.body import Body
from armchat.sim.footprint import Point, heading
from armchat.sim.table import Table

TUMBLE = 0.75  # of its edge: how far a falling block gets before it can land
SLIDE_STEP = 0.01  # m


def topple(table: Table, name: str) -> Table:
    """The table once block `name`, just set down, and the stack under it have stood or fallen."""
    load = [table[name]]
    while under := [table[below] for below in table.supports(load[-1].name) if below in table]:
        weight = _centre_of_mass(load)
        if not clearance.balances(load[-1], under, weight):
            bearing = math.degrees(math.atan2(weight[1] - under[0].xyz[1], weight[0] - under[0].xyz[0]))
            for block in reversed(load):
                table = table.with_body(_tumble(table, block, bearing))
            break
        if len(under) > 1 or under[0].kind != "block" or len(table.above(under[0].name)) > len(load):
            break
        load.append(under[0])
    return table


def move_by_hand(table: Table, name: str, x: float, y: float) -> Table:
    """The table once a person has pulled block `name` from under its load and set it down at (x, y)."""
    moves = [(table[other], table[other].xy) for other in reversed(table.above(name))] + [(table[name], (x, y))]
    lifted = {block.name for block, _ in moves}
    table = replace(table, bodies={key: body for key, body in table.bodies.items() if key not in lifted})
    for block, point in moves:
        landing = clearance.land(block, *point, block.yaw, clearance.nearby(table.resting, block, *point))
        table = table.with_body(landing.block)
        if landing.is_on_rim:
            container = landing.under[0]
            side = -1 if container.encloses(*point) else 1
            outward = math.atan2(side * (point[1] - container.xyz[1]), side * (point[0] - container.xyz[0]))
            table = table.with_body(_tumble(table, landing.block, math.degrees(outward)))
        table = topple(table, block.name)
    return table


def _centre_of_mass(blocks: list[Body]) -> Point:
    masses = [block.size**3 for block in blocks]
    return fmean([block.xyz[0] for block in blocks], masses), fmean([block.xyz[1] for block in blocks], masses)


def _tumble(table: Table, block: Body, bearing: float) -> Body:
    """`block` at the first lower place in the direction `bearing` where it would stay."""
    dx, dy = heading(bearing)
    distance = TUMBLE * block.size
    while True:
        x, y = block.xyz[0] + distance * dx, block.xyz[1] + distance * dy
        landing = clearance.land(block, x, y, block.yaw, table.neighbours(block.name, x, y))
        if landing.is_stable and landing.block.bottom < block.bottom:
            return landing.block
        distance += SLIDE_STEP
