"""Gets the program for the current step, and a definition for each function that it calls and nobody wrote."""

from armchat.agent.context import Context
from armchat.agent.events import Job, Planned, Recovering, Wrote
from armchat.agent.ladder import step_failed
from armchat.agent.prompts.messages import for_program
from armchat.agent.running.run import Run
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.state import Failure, State, Step, Update
from armchat.agent.writing.consulting import consult
from armchat.agent.writing.functions import define_missing
from armchat.agent.writing.replies import is_cut_off, programs_in
from armchat.agent.writing.steering import DOUBTFUL, steered
from armchat.agent.writing.tool_calling import next_call
from armchat.plugins.grammar import program_grammar
from armchat.plugins.wording.phrase import phrase


def generate_code(state: State, context: Context) -> Update:
    if context.options.strategy == "tools":
        return next_call(state, context)
    step = state.steps[state.step]
    if not state.rewrites and (false := [test for test in step.requires if not Run(context, state).is_true(test)]):
        return _recover(state, context, step, Failure(reason=phrase("error.precondition", condition=false[0])))
    # The embedded model is held to plain calls, and so is any local one that has failed. Remote models ignore this.
    is_guarded = state.rewrites or context.model().tuned
    guard = program_grammar(context.skills.values(), state.functions) if is_guarded else None
    job: Job = "rewrite" if state.rewrites else "program"
    messages = for_program(state, context)
    reply = consult(state, context, job, messages, grammar=guard)
    if reply.confidence is not None and reply.confidence < DOUBTFUL and not state.rewrites:
        reply = steered(reply, messages, state, context)
    programs = programs_in(reply.text)
    program = "\n".join(programs)
    context.emit(Wrote(program=program))
    update: Update = {"program": program, "confidence": reply.confidence}
    # Several blocks may be parts or alternatives, and a cut may fall between two lines: neither is safe to run.
    if fault := "cut_off" if is_cut_off(reply) else "several_programs" if len(programs) > 1 else None:
        return update | step_failed(state, context, Failure(reason=phrase(f"report.{fault}")))
    try:
        functions = state.functions if context.model().tuned else define_missing(program, state, context)
    except ProgramError as error:
        return update | step_failed(state, context, Failure.of(error))
    return update | {"functions": functions, "next": "validate"}


def _recover(state: State, context: Context, step: Step, failure: Failure) -> Update:
    """The step's own recovery goes before it, once. Without one, the planner is asked again."""
    if not step.recover:
        return {"program": ""} | step_failed(state, context, failure, can_rewrite=False)
    steps = [Step(do=step.recover), step.model_copy(update={"recover": ""}), *state.remaining[1:]]
    context.emit(Recovering(text=failure.reason.sentence(state.language), how="repair"))
    words = phrase("think.plan", n=len(steps)).sentence(state.language)
    context.emit(Planned(text=words, steps=[step.do for step in steps], skipped=[]))
    return {"steps": steps, "step": 0, "extra_calls": state.extra_calls + 1, "next": "generate_code"}
