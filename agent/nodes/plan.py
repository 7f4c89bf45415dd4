"""Splits the request into steps. A simple request is one step, and costs no model call."""

import re

from armchat.agent.context import Context
from armchat.agent.events import Planned, Wrote
from armchat.agent.prompts.messages import for_plan
from armchat.agent.state import State, Step, Update
from armchat.agent.writing.consulting import consult
from armchat.agent.writing.replies import PLAN_SCHEMA, Plan, plan_in
from armchat.plugins.wording.phrase import phrase

LONG_REQUEST = 7  # sentences; from here on `auto` pays for a planner
_SENTENCE_END = re.compile(r"[.!?;]\s+(?=\D)|[。！？\n]")


def plan(state: State, context: Context) -> Update:
    found = _from_model(state, context) if _needs_planner(state, context) else None
    # With no usable plan, the request as a whole is still a step that a program may serve.
    found = _continuing(found, state) if found else Plan(steps=state.remaining or [Step(do=state.request)])
    count = len(found.steps)
    words = phrase("think.plan" if count > 1 else "think.one_step" if count else "think.skips", n=count)
    context.emit(Planned(text=words.sentence(state.language), steps=[s.do for s in found.steps], skipped=found.skipped))
    skipped = [*state.skipped, *(phrase("report.planner_skipped", text=text) for text in found.skipped)]
    extra_calls = state.extra_calls + (count if count > 1 else 0)
    update = {"steps": found.steps, "step": 0, "skipped": skipped, "extra_calls": extra_calls}
    if state.is_exec:
        context.emit(Wrote(program=state.program))
        return update | {"next": "validate"}
    return update | {"next": "generate_code" if found.steps else "report"}


def _continuing(found: Plan, state: State) -> Plan:
    """A new plan neither repeats the finished steps nor quietly drops the one that failed."""
    done, left = [step.do for step in state.steps[: state.step]], [step.do for step in state.remaining]
    steps, texts = found.steps, [step.do for step in found.steps]
    if texts[: len(done)] == done and len(texts) > len(done) and texts != left:
        steps, texts = steps[len(done) :], texts[len(done) :]
    is_dropped = left and texts == left[1:] and not found.skipped
    return Plan(steps=steps, skipped=left[:1] if is_dropped else found.skipped)


def _needs_planner(state: State, context: Context) -> bool:
    strategy = context.options.strategy
    is_long = len(list(filter(str.strip, _SENTENCE_END.split(state.request)))) >= LONG_REQUEST
    return not state.is_exec and (strategy == "hierarchical" or state.replans > 0 or (strategy == "auto" and is_long))


def _from_model(state: State, context: Context) -> Plan | None:
    schema = None if context.model().tuned else PLAN_SCHEMA
    return plan_in(consult(state, context, "plan", for_plan(state, context), json_schema=schema).text)
