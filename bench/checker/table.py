"""The table as the checker sees it, and what a claim about it comes to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

Line = Mapping[str, Any]  # the result of one request
Poses = Mapping[str, Mapping[str, Any]]  # a result's "objects"
Names = str | list[str]

DEFAULT_SIZE_M = {"block": 0.04, "bowl": 0.07, "tray": 0.11}
RIM_M = 0.005
UNMOVED_M = 0.025

# Points are complex numbers, x + yj, so that `abs` measures and division turns into a direction's own frame.
WAYS = {
    "top": 1 + 0j,
    "bottom": -1 + 0j,
    "left": 1j,
    "right": -1j,
    "top_left": 1 + 1j,
    "top_right": 1 - 1j,
    "bottom_left": -1 + 1j,
    "bottom_right": -1 - 1j,
}
MIDDLE = 0.45 + 0j
PLACES = {name: MIDDLE + complex(0.15 * way.real, 0.25 * way.imag) for name, way in WAYS.items()} | {"middle": MIDDLE}
CORNERS = [name for name in WAYS if "_" in name]


@dataclass(frozen=True)
class Finding:
    """One reading of an expectation: what is wrong under it, and what it allows."""

    faults: tuple[str, ...] = ()
    movers: frozenset[str] = frozenset()
    targets: frozenset[str] = frozenset()  # stay put, but may be cleared
    held: frozenset[str] = frozenset()

    def __and__(self, other: "Finding") -> "Finding":
        return Finding(
            self.faults + other.faults, self.movers | other.movers, self.targets | other.targets, self.held | other.held
        )


def finding(holds: bool, movers: Iterable[str] = (), targets: Iterable[str] = ()) -> Finding:
    """The result of one claim. The evaluator fills in the claim's text."""
    return Finding(() if holds else ("",), frozenset(movers), frozenset(targets))


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else names


@dataclass(frozen=True)
class Table:
    """The table after the last of `results`."""

    objects: Mapping[str, Mapping[str, Any]]  # the scene's entries, by name
    requests: Sequence[str]
    start: Poses
    results: Sequence[Line]

    def after(self, requests: int) -> Self:
        return replace(self, requests=self.requests[:requests], results=self.results[:requests])

    @property
    def poses(self) -> Poses:
        return self.results[-1]["objects"] if self.results else self.start

    @property
    def blocks(self) -> list[str]:
        return [name for name in self.objects if self.is_block(name)]

    def is_block(self, name: str) -> bool:
        return bool(self.objects[name]["kind"] == "block")

    def xy(self, name: str) -> complex:
        return complex(*self.poses[name]["xyz"][:2])

    def radius(self, name: str) -> float:
        """From the centre to a block's face, or to the outside of a rim."""
        size: float = self.objects[name].get("size", DEFAULT_SIZE_M[self.objects[name]["kind"]])
        return size / 2 if self.is_block(name) else size + RIM_M

    def gap(self, one: str, other: str) -> float:
        return abs(self.xy(one) - self.xy(other)) - self.radius(one) - self.radius(other)

    def support(self, name: str) -> str | None:
        support: str | None = self.poses[name]["on"]
        return support

    def beneath(self, name: str) -> list[str]:
        """The objects under this one, from the top down."""
        chain: list[str] = []
        while (below := self.support(name)) in self.objects and below not in chain:
            chain.append(name := str(below))
        return chain

    def foot(self, name: str) -> str:
        """The object that this one's tower stands on the table with."""
        return [name, *self.beneath(name)][-1]

    def standing(self, name: str) -> bool:
        """On the table or in a tower on it: not held, and not in a bowl or tray."""
        return self.is_block(self.foot(name)) and self.support(self.foot(name)) == "table"

    def flat(self, names: Iterable[str]) -> bool:
        return all(self.support(name) == "table" for name in names)

    def as_in(self, earlier: Self, name: str, within_m: float = UNMOVED_M) -> bool:
        """Whether a block is where it was. One spot in a bowl or tray is as good as another."""
        support = self.support(name)
        if support != earlier.support(name):
            return False
        contained = support in self.objects and not self.is_block(str(support))
        return contained or abs(self.xy(name) - earlier.xy(name)) <= within_m
