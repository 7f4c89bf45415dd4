"""What a turn comes to, for the user: a question, and the result line."""

from armchat.agent.conversation.saved import Open
from armchat.agent.events import Asked
from armchat.agent.result import Pose, Result
from armchat.agent.state import State
from armchat.plugins.wording.phrase import paragraph
from armchat.sim.table import Table
from armchat.sim.world import World


def question_of(state: State, table: Table) -> Asked:
    question = state.question
    assert question is not None
    return Asked(
        text=question.text.sentence(state.language),
        options=question.options,
        labels=[label.words(state.language) for label in question.labels],
        objects=[option for option in question.options if option in table],
    )


def result_of(state: State, request: Open, world: World, id: str) -> Result:
    table, tally, language = world.table(), request.tally, state.language
    return Result(
        id=id or request.trace,
        request=state.request,
        outcome=state.outcome or "needs_answer",
        reply=paragraph([state.question.text] if state.question else state.recap, language),
        skipped=list(dict.fromkeys(reason.sentence(language) for reason in state.skipped)),
        objects=poses_of(table),
        holding=table.holding,
        seconds=tally.stop_clock(),
        sim_seconds=round(world.time - request.began, 3),
        trace=request.trace,
        **tally.model_dump(include={"questions", "said", "programs", "actions", "model_calls", "tokens"}),
    )


def poses_of(table: Table) -> dict[str, Pose]:
    """To a micrometre and a thousandth of a degree."""
    return {
        name: Pose.model_validate(
            {"xyz": [round(v, 6) + 0.0 for v in body.xyz], "yaw": round(body.yaw, 3) + 0.0, "on": table.support(name)}
        )
        for name, body in table.bodies.items()
    }
