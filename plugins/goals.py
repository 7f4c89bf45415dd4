"""Goals: the relations that a program is meant to bring about. `done` means that they hold on the settled world."""

import math
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from armchat.plugins.memory import TURNED
from armchat.plugins.wording.naming import called, coordinates
from armchat.plugins.wording.phrase import Phrase, phrase
from armchat.sim.footprint import Point, wrap
from armchat.sim.table import TABLE, Table

TOLERANCE = 0.02  # m from its point within which a block is there
FINEST = 0.003  # m; the arm's own accuracy
ANCHOR_DRIFT = 0.025  # m that an anchor may move before "left of it" is no longer claimed


class Goal(BaseModel):
    """One block is held, is gone, rests on `support`, or is inside it; and, if given, near `point` and at `yaw`.

    `aim` is where to set it down, if not at `point`. `where` words the goal, and stays true only while the objects in
    `anchors` stay where they were. A point on another block moves with that block. `label` is what
    a block that is gone was called.
    """

    model_config = ConfigDict(frozen=True)

    block: str
    kind: Literal["held", "gone", "on", "inside"] = "on"
    support: str = TABLE
    point: Point | None = None
    aim: Point | None = None
    tolerance: float = TOLERANCE
    yaw: float | None = None
    where: Phrase | None = None
    label: Phrase | None = None
    anchors: dict[str, Point] = {}

    @classmethod
    def at(cls, table: Table, block: str, point: Point, support: str = TABLE, **more: object) -> "Goal":
        """The goal that a block rests at a point, on the table, on a block or in a container."""
        is_container = support != TABLE and table[support].kind != "block"
        anchors = {} if support == TABLE else {support: table[support].xy}
        fields = {"kind": "inside" if is_container else "on", "support": support, "anchors": anchors}
        return cls.model_validate({"block": block, "point": point, **fields, **more})

    @classmethod
    def as_on(cls, table: Table, block: str, **more: object) -> "Goal":
        """The goal that a block is just as it is on `table`."""
        support = table.support(block)
        if support is None:
            return cls(block=block, kind="held")
        return cls.at(table, block, table[block].xy, support, **{"yaw": table[block].yaw, **more})

    def holds(self, table: Table) -> bool:
        if self.kind == "gone" or self.block not in table:
            return self.kind == "gone" and self.block not in table
        if self.kind == "held":
            return table.holding == self.block
        body = table[self.block]
        if self.kind == "inside":
            rests = table.container(self.block) == self.support
        else:
            rests = body.is_level and self.support in table.supports(self.block)
        is_there = self.point is None or math.dist(body.xy, self.carried(table, self.point)) <= self.tolerance
        return rests and is_there and (self.yaw is None or abs(wrap(body.yaw - self.yaw)) <= TURNED)

    def carried(self, table: Table, point: Point) -> Point:
        """Where a point of this goal is now, given that its support may have moved."""
        if self.support not in self.anchors or self.support not in table:
            return point
        then, now = self.anchors[self.support], table[self.support].xy
        return point[0] + now[0] - then[0], point[1] + now[1] - then[1]

    def worded(self, table: Table) -> Phrase:
        """The place, as in "the red block is ..."."""
        stayed = all(n in table and math.dist(table[n].xy, xy) < ANCHOR_DRIFT for n, xy in self.anchors.items())
        if self.where and stayed:
            return self.where
        if self.kind in ("held", "gone"):
            return phrase(f"where.{self.kind}")
        if self.support != TABLE:
            return phrase(f"where.{self.kind}", anchor=called(table, self.support))
        return coordinates(*self.point) if self.point else phrase("where.table")


def tolerance_for(distance: float) -> float:
    """Tighter for a short move, which would otherwise count as made before it began."""
    return min(TOLERANCE, max(FINEST, distance / 3))


def with_goal(goals: Iterable[Goal], goal: Goal) -> list[Goal]:
    """A later goal for a block replaces an earlier one."""
    return [*(earlier for earlier in goals if earlier.block != goal.block), goal]


def unmet(goals: Iterable[Goal], table: Table) -> list[Goal]:
    """The goals that do not hold, supports before what rests on them."""
    goals = list(goals)
    supports = {goal.block: goal.support for goal in goals}

    def storey(goal: Goal) -> int:
        below, count = goal.support, 0
        while below in supports and count < len(goals):
            below, count = supports[below], count + 1
        return len(goals) + 1 if goal.kind == "held" else count

    return sorted(
        (goal for goal in goals if not goal.holds(table)), key=lambda goal: (storey(goal), goal.block != table.holding)
    )
