"""Where the graph goes when a step ends: on to the next, or up the ladder of rewrite, replan and report."""

import json

from armchat.agent.context import Context
from armchat.agent.events import Recovering, StepEnded
from armchat.agent.state import Failure, State, Update
from armchat.plugins.wording.phrase import phrase

REWRITES = 2  # of one step, with no progress in between
REPLANS = 2


def step_done(state: State, context: Context, observation: str) -> Update:
    done = {"failure": None, "rewrites": 0, "finished": [*state.finished, state.program]}
    if state.calls:
        return done | tool_result(state, f"{json.dumps(state.returned, ensure_ascii=False)}\n{observation}".strip())
    context.emit(StepEnded(index=state.step, ok=True))
    return done | {"step": state.step + 1, "next": "generate_code" if state.step + 1 < len(state.steps) else "report"}


def step_failed(state: State, context: Context, failure: Failure, *, can_rewrite: bool = True) -> Update:
    if failure.kind == "declined" and state.failure and state.failure.kind == "refusal":
        # What the rehearsal found is a better reason than the model's own.
        failure = state.failure.model_copy(update={"kind": "declined"})
    # The embedded model does not see the table, so another try could only land on a look-alike.
    is_final = (
        state.is_exec or failure.kind in ("final", "declined") or (failure.kind == "refusal" and context.model().tuned)
    )
    if state.calls and not is_final:
        return {"failure": failure} | tool_result(state, f"Error: {failure.reason.words('en')}")
    is_stuck = failure == state.failure and failure.kind == "refusal"
    if not (is_final or is_stuck) and can_rewrite and state.rewrites < REWRITES:
        context.emit(
            Recovering(text=phrase("think.rewrite", reason=failure.reason).sentence(state.language), how="rewrite")
        )
        return {"failure": failure, "rewrites": state.rewrites + 1, "next": "generate_code"}
    context.emit(StepEnded(index=state.step, ok=False))
    if not is_final and context.options.strategy != "code" and state.replans < REPLANS:
        context.emit(
            Recovering(text=phrase("think.replan", reason=failure.reason).sentence(state.language), how="replan")
        )
        return {"failure": failure, "rewrites": 0, "replans": state.replans + 1, "next": "plan"}
    return {"failure": failure, "next": "report"}


def tool_result(state: State, content: str) -> Update:
    message = {"role": "tool", "tool_call_id": state.calls[0]["id"], "content": content}
    return {"transcript": [*state.transcript, message], "calls": state.calls[1:], "next": "generate_code"}
