"""After a mishap: which goals are still owed, and how to go on without repeating a finished move."""

import math

from armchat.agent.running.mending import is_within
from armchat.agent.state import State
from armchat.plugins.goals import Goal, unmet
from armchat.plugins.rehearsal import Entry, Rehearsal
from armchat.sim.table import TABLE, Table

# Places that are measured from the block itself, so that asking twice moves it twice as far.
_RELATIVE = ("where.shifted", "where.clockwise", "where.counterclockwise")


def still_owed(state: State, table: Table) -> list[Goal]:
    """The goals of failed programs that have neither come about nor been restated."""
    return [old for old in unmet(state.owed, table) if not any(_restates(new, old) for new in state.goals)]


def resumption(state: State, rehearsal: Rehearsal | None, table: Table) -> Rehearsal | None:
    """What to pursue in place of a program that would repeat a move. `rehearsal` is the program's, if it has one."""
    earlier = {goal.block: goal for goal in [*state.goals, *state.owed]}
    if state.owed and state.program == state.attempted:
        return _pursuing(list(earlier.values()), Rehearsal(), table)
    if rehearsal is None or not (state.owed or state.replans):
        return None
    lifted = {entry.goal.block for entry in rehearsal.entries if entry.goal.kind == "held"}

    def repeats(new: Goal, old: Goal) -> bool:
        if _is_relative(new):
            return bool(state.owed) and new.where == old.where and new != old
        return new.block in lifted and new.holds(table) and old.holds(table)

    kept = {new.block: old for new in rehearsal.goals if (old := earlier.get(new.block)) and repeats(new, old)}
    return _pursuing([kept.get(goal.block, goal) for goal in rehearsal.goals], rehearsal, table) if kept else None


def _pursuing(goals: list[Goal], rehearsal: Rehearsal, table: Table) -> Rehearsal | None:
    """Nothing, if what is left takes more than the arm."""
    entries = [Entry(goal=goal) for goal in unmet(goals, table)]
    if not all(is_within(entry.goal, table.bodies) for entry in entries):
        return None
    return rehearsal.model_copy(update={"entries": entries, "goals": goals})


def _restates(new: Goal, old: Goal) -> bool:
    """Another spot in the same bowl does, and so does another side for "next to". Another bowl does not."""
    if new.block != old.block:
        return False
    if new == old or old.kind == "held":
        return True
    if (new.kind, new.support) != (old.kind, old.support) or _is_relative(old):
        return False
    if old.support != TABLE or old.point is None or (old.where and new.where == old.where):
        return True
    return new.point is not None and math.dist(new.point, old.point) <= old.tolerance


def _is_relative(goal: Goal) -> bool:
    return goal.where is not None and goal.where.key in _RELATIVE
