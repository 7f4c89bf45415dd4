"""The twin: the same table and rules as the world, with an arm that moves in no time and never slips."""

from dataclasses import replace

from armchat.sim import falling
from armchat.sim.body import Body
from armchat.sim.rules import Stroke
from armchat.sim.stage import LIFT, Stage
from armchat.sim.table import Table


class Twin(Stage):
    """`fallen` names the blocks that have toppled here. Where those lie is only a guess."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.fallen: set[str] = set()

    def table(self) -> Table:
        return self._table

    def settle(self) -> None:
        """Nothing is ever in motion."""

    def park(self) -> None:
        """There is no arm to see."""

    def rearrange(self, table: Table) -> None:
        self._table = table

    def _pick(self, block: Body, grip: float, *, exact: bool = False) -> bool:
        lifted = block.standing(*block.xy, block.bottom + LIFT, block.yaw)
        self._table = replace(self._table.with_body(lifted), holding=block.name, grip=grip)
        return True

    def _place(self, target: Body, *, exact: bool = False) -> None:
        released = replace(self._table.with_body(target), holding=None, grip=0.0)
        self._table = falling.topple(released, target.name)
        self.fallen |= {block.name for block in self._table.blocks if block is not released[block.name]}

    def _push(self, stroke: Stroke) -> bool:
        self._table = self._table.with_body(stroke.pushed)
        return True
