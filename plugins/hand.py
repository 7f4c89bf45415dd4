"""Single motions: each is counted against the budget, judged from the world, and reported."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from armchat.plugins.errors import OutOfMotions, motion_rules
from armchat.plugins.goals import Goal
from armchat.sim import rules
from armchat.sim.stage import Stage


class Watcher:
    """Told what the robot does, as it does it. This one, for rehearsals, ignores it all."""

    def acting(self, motion: str, block: str) -> None: ...

    def acted(self, motion: str, block: str, ok: bool) -> None: ...

    def repairing(self, goal: Goal) -> None: ...

    def said(self, text: str) -> None: ...


@dataclass
class _Attempt:
    ok: bool = False


@dataclass
class Hand:
    stage: Stage
    watcher: Watcher
    budget: int
    motions: int = 0

    def pick(self, block: str) -> bool:
        with self._attempt("pick", block, lambda: rules.check_pick(self.stage.table(), block)) as attempt:
            attempt.ok = self.stage.pick(block)
        return attempt.ok

    def place(self, goal: Goal, x: float, y: float, yaw: float | None) -> bool:
        with self._attempt("place", goal.block, lambda: rules.check_place(self.stage.table(), x, y, yaw)) as attempt:
            self.stage.place(x, y, yaw)
            attempt.ok = goal.holds(self.stage.table())
        return attempt.ok

    def push(self, goal: Goal, x: float, y: float) -> bool:
        with self._attempt(
            "push", goal.block, lambda: rules.check_push(self.stage.table(), goal.block, x, y)
        ) as attempt:
            self.stage.push(goal.block, x, y)
            attempt.ok = goal.holds(self.stage.table())
        return attempt.ok

    @contextmanager
    def _attempt(self, motion: str, block: str, check: Callable[[], object]) -> Iterator[_Attempt]:
        """A motion that the rules forbid is no attempt. Setting a block down is allowed past the budget."""
        with motion_rules(self.stage):
            check()
            if self.motions >= self.budget and motion != "place":
                raise OutOfMotions
            self.watcher.acting(motion, block)
            self.motions += 1
            attempt = _Attempt()
            try:
                yield attempt
            finally:
                self.watcher.acted(motion, block, attempt.ok)
