"""A stand-in for gravity: it tells whether blocks fall, and guesses where they end."""

import cmath
from dataclasses import replace
from statistics import fmean

from armchat.sim import clearance, packing
from armchat.sim.body import Body
from armchat.sim.clearance import Landing
from armchat.sim.footprint import Point
from armchat.sim.table import Table

SLIDE_STEP = 0.002  # m
SOFT_DROP = 0.015  # m; after a longer fall a block does not stay on another
ROLL = 0.4  # of its edge: how far a block rolls on once it is clear of what it fell from; the mean under physics


def topple(table: Table, name: str) -> Table:
    """The table once block `name`, just set down, and the stack under it have stood or fallen."""
    load = [table[name]]
    while under := [table[below] for below in table.supports(load[-1].name) if below in table]:
        weight = _centre_of_mass(load)
        if not clearance.balances(load[-1], under, weight):
            direction = _over_the_edge(under[0], weight)
            for block in reversed(load):
                table = table.with_body(_tumble(table, block, direction))
            break
        if len(under) > 1 or under[0].kind != "block" or len(table.above(under[0].name)) > len(load):
            break
        load.append(under[0])
    return table


def move_by_hand(table: Table, name: str, x: float, y: float) -> Table:
    """The table once a person has pulled block `name` from under its load, and stood it at or near (x, y)."""
    moves = [(table[other], table[other].xy) for other in reversed(table.above(name))] + [(table[name], (x, y))]
    lifted = {block.name for block, _ in moves}
    table = replace(table, bodies={key: body for key, body in table.bodies.items() if key not in lifted})
    for block, point in moves:
        tries = (_land(table, block, complex(*spot)) for spot in packing.spiral(*point, SLIDE_STEP))
        table = table.with_body(next(landing.block for landing in tries if landing.is_stable))
    return table


def _centre_of_mass(blocks: list[Body]) -> Point:
    masses = [block.size**3 for block in blocks]
    return fmean([block.xyz[0] for block in blocks], masses), fmean([block.xyz[1] for block in blocks], masses)


def _over_the_edge(support: Body, weight: Point) -> complex:
    """The direction in which a load tips off `support`, as a unit complex number."""
    face = support.footprint
    u, v = face.local(*weight)
    beyond = complex(u - max(-face.along, min(face.along, u)), v - max(-face.across, min(face.across, v)))
    return cmath.rect(1, cmath.phase(beyond or complex(u, v))) * complex(face.cos, face.sin)


def _tumble(table: Table, block: Body, direction: complex) -> Body:
    """`block` at the first lower place in `direction` that holds it. It may end astride a rim."""
    point = complex(*block.xy)
    while True:
        point += SLIDE_STEP * direction
        landing = _land(table, block, point)
        drop = block.bottom - landing.block.bottom
        bounces_off = drop > SOFT_DROP and any(body.kind == "block" for body in landing.under)
        if drop > clearance.SAME_LEVEL and (landing.is_stable or landing.is_on_rim) and not bounces_off:
            break
    for _ in range(round(ROLL * block.size / SLIDE_STEP)):
        point += SLIDE_STEP * direction
        further = _land(table, block, point)
        if not (further.is_stable or further.is_on_rim) or further.block.bottom > landing.block.bottom:
            break
        landing = further
    return landing.block


def _land(table: Table, block: Body, point: complex) -> Landing:
    near = clearance.nearby(table.resting, block, point.real, point.imag)
    return clearance.land(block, point.real, point.imag, block.yaw, near)
