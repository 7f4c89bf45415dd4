"""What the twin and the world have in common: the arm's motions, and the checks that come before them."""

from abc import ABC, abstractmethod

from armchat.sim import clearance, rules
from armchat.sim.body import Body
from armchat.sim.errors import MotionError
from armchat.sim.table import Table

MIN_SPEED = 0.25
MAX_SPEED = 1.6
LIFT = 0.05  # m that a pick raises its block


class Stage(ABC):
    """A table with an arm. Metres and degrees. A motion that cannot be made raises `MotionError` and moves nothing."""

    _speed = 1.0

    @property
    def speed(self) -> float:
        """The arm's pace as a factor of its usual one, kept between `MIN_SPEED` and `MAX_SPEED`."""
        return self._speed

    @speed.setter
    def speed(self, factor: float) -> None:
        self._speed = min(MAX_SPEED, max(MIN_SPEED, factor))

    @abstractmethod
    def table(self) -> Table:
        """How things stand now."""

    def pick(self, name: str) -> bool:
        """Lift a block. False when the grasp slipped, which leaves the hand empty."""
        table = self.table()
        grip = rules.check_pick(table, name)
        return self._pick(table[name], grip)

    def place(self, x: float, y: float, yaw: float | None = None) -> None:
        """Set the held block on whatever is at (x, y), turned to `yaw`, or to any yaw that fits."""
        table = self.table()
        target = rules.check_place(table, x, y, yaw)
        grips = list(clearance.free_grips(table.spec, target, table.neighbours(target.name, x, y)))
        if table.grip in grips or self._regrip(table, target, grips[0]):
            self._place(target)

    def push(self, name: str, x: float, y: float) -> None:
        """Slide a block to (x, y) with the closed hand."""
        for _ in rules.check_push(self.table(), name, x, y):
            try:
                strokes = rules.check_push(self.table(), name, x, y)
            except MotionError:
                return  # the table changed under way: the block stays where it has got to
            if strokes and not self._push(strokes[0]):
                return

    @abstractmethod
    def settle(self) -> None:
        """Wait until nothing moves."""

    @abstractmethod
    def park(self) -> None:
        """Move the arm out of the camera's way."""

    @abstractmethod
    def rearrange(self, table: Table) -> None:
        """Make `table` the way things stand, with no motion."""

    def _regrip(self, table: Table, target: Body, grip: float) -> bool:
        """Put the block down nearby and take it by its other two faces, for a yaw at which only those are free."""
        x, y = table.free_spot(target.name, *target.xy)
        self._place(target.standing(x, y, 0.0, table[target.name].yaw), exact=True)
        return self._pick(self.table()[target.name], grip, exact=True)

    @abstractmethod
    def _pick(self, block: Body, grip: float, *, exact: bool = False) -> bool:
        """Lift `block`. An `exact` motion is spared the faults, which strike once for each motion asked for."""

    @abstractmethod
    def _place(self, target: Body, *, exact: bool = False) -> None:
        """Let go of the held block in the pose of `target`."""

    @abstractmethod
    def _push(self, stroke: rules.Stroke) -> bool:
        """Make one stroke. False when it was cut short."""
