"""Lets things settle, checks every goal so far, repairs what it can, and says what changed."""

from armchat.agent.context import Context
from armchat.agent.events import Observed
from armchat.agent.ladder import step_done, step_failed
from armchat.agent.narrator import Narrator
from armchat.agent.state import Failure, State, Update
from armchat.agent.wording import changes, goal_sentences
from armchat.plugins.errors import OutOfMotions, SkillError
from armchat.plugins.goals import unmet
from armchat.plugins.hand import Hand
from armchat.plugins.mover import Mover
from armchat.plugins.wording.phrase import in_turn, paragraph, phrase
from armchat.sim.table import Table


def observe(state: State, context: Context) -> Update:
    world, failure, rehearsal = context.world, state.failure, state.rehearsal
    assert rehearsal is not None
    if rehearsal.entries:
        with context.tally.physics():
            world.settle()
    is_physical = failure is None or failure.kind == "mishap"
    if is_physical and context.options.repair and not rehearsal.hopeless:
        failure = _repair(state, context)
    table = world.table()
    missed = unmet(state.goals, table)
    verdict = goal_sentences("unmet", missed, table) or [phrase("think.all_hold", n=len(state.goals))]
    seen = [*changes(Table.from_json(state.start), table), *(verdict if state.goals else [])]
    context.emit(Observed(text=paragraph(seen, state.language), ok=not missed))
    if not missed and is_physical:
        return step_done(state, context, paragraph(seen, "en"))
    met = [goal for goal in state.goals if goal not in missed]
    owed = [*(goal for goal in state.owed if goal.block not in {goal.block for goal in missed}), *missed]
    if any(entry.goal in met and entry.goal.kind != "held" for entry in rehearsal.entries):
        state = state.model_copy(update={"rewrites": 0})  # a try that got somewhere does not count against the step
    failure = failure or Failure(reason=in_turn(verdict), kind="mishap")
    return {"goals": met, "owed": owed} | step_failed(state, context, failure)


def _repair(state: State, context: Context) -> Failure | None:
    narrator = Narrator(context.controls, context.emit, state.language)
    try:
        Mover(Hand(context.world, narrator, state.motions - len(context.tally.actions)), True).restore(state.goals)
    except SkillError as error:
        return Failure(reason=error.reason, kind="mishap")
    except OutOfMotions:
        return Failure(reason=phrase("report.out_of_motions"), kind="final")
    return None
