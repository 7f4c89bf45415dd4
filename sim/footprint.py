"""Plane geometry of things seen from above. Metres, and degrees counter-clockwise."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]


def wrap(angle: float) -> float:
    """The same angle in (-180, 180]."""
    return 180.0 - (180.0 - angle) % 360.0


def heading(angle: float) -> Point:
    """The unit vector at `angle`."""
    return math.cos(math.radians(angle)), math.sin(math.radians(angle))


def quarter_turns(angle: float, *, nearest: float) -> list[float]:
    """The four yaws at which a square looks as it does at `angle`, the closest to `nearest` first."""
    return sorted((wrap(angle + 90 * turn) for turn in range(4)), key=lambda yaw: round(abs(wrap(yaw - nearest))))


class Rect(NamedTuple):
    """A rectangle: its centre, its half lengths, and the unit vector of its first axis."""

    x: float
    y: float
    along: float
    across: float
    cos: float
    sin: float

    def point(self, u: float, v: float) -> Point:
        """The point at (u, v) in the rectangle's own frame."""
        return self.x + u * self.cos - v * self.sin, self.y + u * self.sin + v * self.cos

    def local(self, x: float, y: float) -> Point:
        """The inverse of `point`."""
        dx, dy = x - self.x, y - self.y
        return dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin

    def corners(self) -> list[Point]:
        return [self.point(u * self.along, v * self.across) for u, v in ((1, 1), (-1, 1), (-1, -1), (1, -1))]

    def gap(self, other: "Rect") -> float:
        """The widest separation along any edge's normal; negative, by the depth, when the two overlap."""
        cos = abs(self.cos * other.cos + self.sin * other.sin)
        sin = abs(self.cos * other.sin - self.sin * other.cos)
        u, v = self.local(other.x, other.y)
        p, q = other.local(self.x, self.y)
        return max(
            abs(u) - self.along - other.along * cos - other.across * sin,
            abs(v) - self.across - other.along * sin - other.across * cos,
            abs(p) - other.along - self.along * cos - self.across * sin,
            abs(q) - other.across - self.along * sin - self.across * cos,
        )

    def span(self, x: float, y: float) -> tuple[float, float]:
        """The distances from a point to the rectangle's nearest and farthest points."""
        u, v = map(abs, self.local(x, y))
        nearest = math.hypot(max(u - self.along, 0.0), max(v - self.across, 0.0))
        return nearest, math.hypot(u + self.along, v + self.across)

    def overlap(self, other: "Rect") -> list[Point]:
        """The corners of the polygon that the two have in common."""
        polygon = [self.local(*corner) for corner in other.corners()]
        for limit in (self.along, self.across) * 2:
            polygon = [(v, -u) for u, v in _clip(polygon, limit)]  # a quarter turn brings up the next edge
        return [self.point(*corner) for corner in polygon]


def _clip(polygon: Sequence[Point], limit: float) -> list[Point]:
    """The part of a convex polygon whose first coordinate is at most `limit`."""
    kept = []
    for (u, v), (next_u, next_v) in pairwise([*polygon, *polygon[:1]]):
        if u <= limit:
            kept.append((u, v))
        if (u <= limit) != (next_u <= limit):
            kept.append((limit, v + (next_v - v) * (limit - u) / (next_u - u)))
    return kept


def surrounds(points: Iterable[Point], x: float, y: float) -> bool:
    """Whether (x, y) lies inside the points' convex hull."""
    bearings = sorted(math.atan2(py - y, px - x) for px, py in points)
    return bool(bearings) and all(b - a < math.pi for a, b in pairwise([*bearings, bearings[0] + math.tau]))
