"""The `tools` strategy: each function call is a one-line program, validated and run like any other."""

import json

from armchat.agent.context import Context
from armchat.agent.events import Json, Said, StepEnded, Wrote
from armchat.agent.ladder import step_failed
from armchat.agent.prompts.messages import for_tools
from armchat.agent.state import Failure, State, Update
from armchat.agent.writing.consulting import consult
from armchat.agent.writing.replies import MAX_STEPS
from armchat.plugins.derived import tool_schemas
from armchat.plugins.wording.phrase import phrase


def next_call(state: State, context: Context) -> Update:
    if not state.calls:
        transcript = state.transcript or for_tools(state, context)
        reply = consult(state, context, "tools", transcript, tools=tool_schemas(context.skills.values()))
        # The last call of a reply that was cut off may have lost its arguments.
        if reply.cut_off or not reply.tool_calls:
            return _finish(state, context, reply.text, is_cut_off=reply.cut_off)
        if len(reply.tool_calls) > MAX_STEPS:
            return step_failed(
                state, context, Failure(reason=phrase("report.too_many_calls", n=MAX_STEPS), kind="final")
            )
        calls = [{"id": call.id, "name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
        message = {"role": "assistant", "content": reply.text, "tool_calls": [_as_sent(call) for call in calls]}
        state = state.model_copy(update={"transcript": [*transcript, message], "calls": calls})
    name, arguments = state.calls[0]["name"], state.calls[0]["arguments"]
    update = {"transcript": state.transcript, "calls": state.calls}
    if name not in context.skills:
        return update | step_failed(state, context, Failure(reason=phrase("report.no_function", name=name)))
    plain = all(key.isidentifier() for key in arguments)
    program = f"{name}({', '.join(f'{k}={v!r}' for k, v in arguments.items()) if plain else f'**{arguments!r}'})"
    context.emit(Wrote(program=program))
    return update | {"program": program, "next": "validate"}


def _finish(state: State, context: Context, text: str, *, is_cut_off: bool) -> Update:
    """The model's closing words are its own, and prove nothing."""
    if text.strip():
        context.emit(Said(text=text.strip()))
    failure = state.unserved
    if is_cut_off or not (failure or state.goals or state.replies or state.facts):
        failure = Failure(reason=phrase("report.cut_off" if is_cut_off else "report.no_program"))
    context.emit(StepEnded(index=0, ok=failure is None))
    return {"failure": failure, "step": int(failure is None), "next": "report"}


def _as_sent(call: Json) -> Json:
    function = {"name": call["name"], "arguments": json.dumps(call["arguments"], ensure_ascii=False)}
    return {"id": call["id"], "type": "function", "function": function}
