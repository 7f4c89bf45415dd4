"""Random tables and wordings, from which the generated suites draft their episodes."""

import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from armchat.bench.checker.table import DEFAULT_SIZE_M, RIM_M
from armchat.bench.suites.written import COLORS

SPACING_M = 0.15  # between centres, as in Code as Policies
CLEARANCE_M = 0.03  # free room round every object
REACH_M = (0.2, 0.75)
SPOT_TRIES = 200

Drafted = TypeVar("Drafted")


class InfeasibleError(Exception):
    """This draw cannot be done or has no one right answer, so it is drawn again."""


@dataclass(frozen=True)
class Piece:
    name: str
    kind: str
    color: str
    xy: complex
    size: float

    @property
    def phrase(self) -> str:
        return f"{self.color} {self.kind}"

    @property
    def radius(self) -> float:
        """Of the circle that holds it, m."""
        return self.size * 0.71 if self.kind == "block" else self.size + RIM_M


@dataclass
class Draft:
    """A table being laid. Reserve the spots that a task needs before adding the objects that could take them."""

    random: Random
    pieces: list[Piece] = field(default_factory=list)
    reserved: list[tuple[complex, float]] = field(default_factory=list)  # centre and radius, m

    def add(self, kind: str, color: str = "", xy: complex | None = None, size: float | None = None) -> Piece:
        """By default in a colour that no other of its kind has, at a random free spot."""
        used = [piece.color for piece in self.pieces if piece.kind == kind]
        color = color or self.random.choice([each for each in COLORS if each not in used])
        name = f"{color}_{kind}" + (f"_{used.count(color) + 1}" if color in used else "")
        size = size or DEFAULT_SIZE_M[kind]
        spot = self.free_spot(Piece(name, kind, color, 0j, size).radius) if xy is None else xy
        self.pieces.append(Piece(name, kind, color, spot, size))
        return self.pieces[-1]

    def several(self, kind: str, least: int, most: int) -> list[Piece]:
        return [self.add(kind) for _ in range(self.random.randint(least, most))]

    def reserve(self, xy: complex, radius: float) -> None:
        require(REACH_M[0] <= abs(xy) <= REACH_M[1])
        require(all(abs(xy - piece.xy) >= radius + piece.radius for piece in self.pieces))
        self.reserved.append((xy, radius))

    def free_spot(self, radius: float) -> complex:
        taken = [(piece.xy, max(SPACING_M, piece.radius + radius + CLEARANCE_M)) for piece in self.pieces]
        taken += [(xy, room + radius) for xy, room in self.reserved]
        for _ in range(SPOT_TRIES):
            spot = complex(self.random.randint(270, 630), self.random.randint(-280, 280)) / 1000
            if all(abs(spot - xy) >= distance for xy, distance in taken):
                return spot
        raise InfeasibleError

    def word(self, section: str, key: str, **slots: object) -> str:
        return self.random.choice(wordings()[section][key]).format(**slots)

    def scene(self, without: Iterable[Piece] = ()) -> dict[str, Any]:
        """Sorted by name, so that the order gives no answer away."""
        return {
            "object": [
                {
                    "name": piece.name,
                    "kind": piece.kind,
                    "color": piece.color,
                    "at": [round(piece.xy.real, 3), round(piece.xy.imag, 3)],
                    "size": piece.size,
                }
                for piece in sorted(set(self.pieces) - set(without), key=lambda piece: piece.name)
            ]
        }


def require(condition: bool) -> None:
    if not condition:
        raise InfeasibleError


def draw(seed: str, attempt: Callable[[Draft], Drafted]) -> Drafted:
    """The first feasible draft that follows from a seed."""
    random = Random(seed)
    while True:
        with suppress(InfeasibleError):
            return attempt(Draft(random))


@cache
def wordings() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
