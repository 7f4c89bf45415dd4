"""The points of a shape, about its centre. Metres; `pitch` is the least distance between two of them."""

import math
from typing import Literal

from armchat.sim.footprint import Point

Shape = Literal[
    "line", "horizontal line", "vertical line", "diagonal line", "circle", "triangle", "square", "grid", "pyramid"
]

FEWEST = {"circle": 3, "triangle": 3, "square": 4, "pyramid": 3}
_LINES: dict[str, Point] = {"vertical line": (1, 0), "diagonal line": (1, -1)}
_CORNERS = {"triangle": 3, "square": 4}


def outline(shape: Shape, count: int, pitch: float, clear: float = 0.0, turn: float = 0.0) -> list[Point]:
    """A closed shape keeps `clear` from its centre, and is turned by `turn` radians. Lines run left to right."""
    if shape == "circle":
        return arc(count, max(clear, pitch * math.sqrt(2) / 2 / math.sin(math.pi / count)), turn, math.tau / count)
    if shape in _CORNERS:
        return _polygon(_CORNERS[shape], count, pitch * math.sqrt(2), clear, turn)
    if shape == "grid":
        columns = math.ceil(math.sqrt(count))
        rows = math.ceil(count / columns)
        return [
            ((n // columns - (rows - 1) / 2) * pitch, ((columns - 1) / 2 - n % columns) * pitch) for n in range(count)
        ]
    dx, dy = _LINES.get(shape, (0, -1))
    return [((n - (count - 1) / 2) * pitch * dx, (n - (count - 1) / 2) * pitch * dy) for n in range(count)]


def arc(count: int, radius: float, start: float, step: float) -> list[Point]:
    return [(radius * math.cos(start + n * step), radius * math.sin(start + n * step)) for n in range(count)]


def _polygon(sides: int, count: int, pitch: float, clear: float, turn: float) -> list[Point]:
    """A block on every corner, and the rest shared out along the edges."""
    per_side = [count // sides + (side < count % sides) for side in range(sides)]
    half = math.pi / sides
    radius = max(clear / math.cos(half), per_side[0] * pitch / 2 / math.sin(half))
    corners = arc(sides + 1, radius, turn + (half if sides == 4 else 0.0), 2 * half)
    return [
        (x0 + (x1 - x0) * n / share, y0 + (y1 - y0) * n / share)
        for (x0, y0), (x1, y1), share in zip(corners, corners[1:], per_side, strict=False)
        for n in range(share)
    ]
