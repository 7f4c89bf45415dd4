"""Leaves the arm at rest, and composes the outcome and the reply from what is measured on the table."""

from contextlib import suppress

from armchat.agent.context import Context
from armchat.agent.events import Stopped
from armchat.agent.narrator import Narrator
from armchat.agent.result import Outcome
from armchat.agent.state import State, Update
from armchat.agent.wording import goal_sentences
from armchat.plugins.errors import SkillError
from armchat.plugins.goals import Goal
from armchat.plugins.hand import Hand
from armchat.plugins.memory import differs, has_moved
from armchat.plugins.mover import Mover
from armchat.plugins.wording.naming import all_called, called
from armchat.plugins.wording.phrase import Phrase, phrase
from armchat.sim.errors import Halted
from armchat.sim.table import Table


def report(state: State, context: Context) -> Update:
    if context.tally.actions and state.outcome != "stopped":
        try:
            _come_to_rest(state, context)
        except Halted:
            context.emit(Stopped(step=context.world.steps, node="report"))
            state = state.model_copy(update={"outcome": "stopped"})
    table, start = context.world.table(), Table.from_json(state.start)
    goals = state.rehearsal.goals if state.outcome == "stopped" and state.rehearsal else [*state.goals, *state.owed]
    met = [goal for goal in goals if goal.holds(table)]
    missed = [goal for goal in goals if goal not in met]
    has_acted = bool(context.tally.actions) or bool(goals and differs(start, table))
    outcome = state.outcome or _outcome(state, met, missed, has_acted)
    skipped = [*state.skipped, *_left_undone(state, outcome)]
    reply = [
        *([phrase("report.stopped")] if outcome == "stopped" else []),
        *([_reason(state, outcome)] if state.failure and outcome in ("failed", "refused") else []),
        *goal_sentences("holds" if has_acted else "already", met, table),
        *goal_sentences("unmet", missed, table),
        *_moved_aside(context, goals, start, table),
        *skipped,
        *state.replies,
    ]
    if table.holding and has_acted and table.holding not in [goal.block for goal in met]:
        reply.append(phrase("report.holding", name=called(table, table.holding)))
    if not reply or (outcome in ("failed", "stopped") and not has_acted):
        reply.append(phrase("report.unmoved"))
    return {"outcome": outcome, "recap": reply, "skipped": skipped}


def _come_to_rest(state: State, context: Context) -> None:
    """The hand keeps a block only if the request was to hold it, and was met."""
    world = context.world
    if state.failure or not any(goal.kind == "held" for goal in state.goals):
        with suppress(SkillError):
            Mover(Hand(world, Narrator(context.controls, context.emit, state.language), 0), True).empty_hand()
    if world.table().holding is None:
        with context.tally.physics():
            world.park()


def _outcome(state: State, met: list[Goal], missed: list[Goal], has_acted: bool) -> Outcome:
    is_impossible = state.failure is not None and state.failure.kind in ("refusal", "declined", "forbidden")
    if missed or (state.failure and not is_impossible):
        return "failed"
    if state.failure or state.skipped:
        return "partial" if met else "failed" if has_acted else "refused"
    return "done" if met else "failed" if has_acted else "answered"


def _left_undone(state: State, outcome: Outcome) -> list[Phrase]:
    if outcome != "partial" or not state.failure:
        return []
    steps = state.steps[state.step :] if len(state.steps) > 1 else []
    return [state.failure.reason, *(phrase("report.unfinished", text=step.do) for step in steps)]


def _reason(state: State, outcome: Outcome) -> Phrase:
    assert state.failure is not None
    reason, line = state.failure.reason, state.failure.line
    if line and state.failure.kind in ("program", "forbidden"):
        reason = phrase("report.at_line", line=line, reason=reason)
    if state.failure.kind == "forbidden":
        return phrase("report.unsafe", reason=reason)
    return reason if outcome == "refused" else phrase("report.gave_up", reason=reason)


def _moved_aside(context: Context, goals: list[Goal], start: Table, table: Table) -> list[Phrase]:
    handled = {action.object for action in context.tally.actions} - {goal.block for goal in goals} - {table.holding}
    names = [name for name in table.bodies if name in handled and name in start and has_moved(start[name], table[name])]
    return [phrase("report.aside", names=all_called(table, names))] if names else []
