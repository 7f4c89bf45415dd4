"""Runs the rehearsed program against physics."""

from armchat.agent.context import Context
from armchat.agent.running import Run
from armchat.agent.state import Failure, Mentions, State, Update
from armchat.plugins.wording.phrase import phrase


def execute(state: State, context: Context) -> Update:
    rehearsal = state.rehearsal
    assert rehearsal is not None
    run = Run(context, state, rehearsal).program(state.program)
    finder, telling = run.robot.finder, run.robot.telling
    # A fact that was worked out and never passed to `answer` is the answer, if the program did nothing else.
    facts = [] if rehearsal.entries or telling.replies else [sentence for _, sentence in telling.facts]
    restated = {entry.goal.block for entry in rehearsal.entries if not entry.refusal}
    settled = state.mentions.settled | rehearsal.settled
    return {
        "failure": Failure(reason=phrase("report.departed"), kind="mishap") if run.question else run.failure,
        "goals": rehearsal.goals,
        "owed": [goal for goal in state.owed if goal.block not in restated or _only_held(goal.block, state)],
        "skipped": [*state.skipped, *rehearsal.skipped],
        "replies": [*state.replies, *telling.replies, *facts],
        "mentions": Mentions(focus=finder.focus, mentioned=list(dict.fromkeys(finder.mentioned)), settled=settled),
        "undone": state.undone + run.robot.undone,
        "returned": run.returned if state.calls else None,
        "next": "observe",
    }


def _only_held(block: str, state: State) -> bool:
    """Picking a block up does not settle where it was meant to go."""
    return state.rehearsal is not None and any(g.block == block and g.kind == "held" for g in state.rehearsal.goals)
