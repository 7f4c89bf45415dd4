"""Gets the program for the current step, and a definition for each function that it calls and nobody wrote."""

from armchat.agent.consulting import consult
from armchat.agent.context import Context
from armchat.agent.events import Planned, Recovering, Wrote
from armchat.agent.functions import define_missing
from armchat.agent.ladder import step_failed
from armchat.agent.prompts.messages import for_program
from armchat.agent.replies import programs_in
from armchat.agent.running import Run
from armchat.agent.state import Failure, State, Step, Update
from armchat.agent.tool_calling import next_call
from armchat.plugins.derived import grammar
from armchat.plugins.wording.phrase import phrase


def generate_code(state: State, context: Context) -> Update:
    if context.options.strategy == "tools":
        return next_call(state, context)
    step = state.steps[state.step]
    if not state.rewrites and (false := [test for test in step.requires if not Run(context, state).is_true(test)]):
        return _recover(state, context, step, Failure(reason=phrase("error.precondition", condition=false[0])))
    # A small local model that has failed once is held to plain calls. Remote models ignore the grammar.
    guard = grammar([*context.skills, *state.functions]) if state.rewrites else None
    job = "rewrite" if state.rewrites else "program"
    reply = consult(state, context, job, for_program(state, context), grammar=guard)  # type: ignore[arg-type]
    programs = programs_in(reply.text)
    program = "\n".join(programs)
    context.emit(Wrote(program=program))
    update: Update = {"program": program, "confidence": reply.confidence}
    # Several blocks may be parts or alternatives, and a cut may fall between two lines: neither is safe to run.
    if fault := "cut_off" if reply.cut_off else "several_programs" if len(programs) > 1 else None:
        return update | step_failed(state, context, Failure(reason=phrase(f"report.{fault}")))
    if not context.model().tuned:
        update["functions"] = define_missing(program, state, context)
    return update | {"next": "validate"}


def _recover(state: State, context: Context, step: Step, failure: Failure) -> Update:
    """The step's own recovery goes before it, once. Without one, the planner is asked again."""
    if not step.recover:
        return {"program": ""} | step_failed(state, context, failure, can_rewrite=False)
    steps = [Step(do=step.recover), step.model_copy(update={"recover": ""}), *state.steps[state.step + 1 :]]
    context.emit(Recovering(text=failure.reason.sentence(state.language), how="repair"))
    words = phrase("think.plan", n=len(steps)).sentence(state.language)
    context.emit(Planned(text=words, steps=[step.do for step in steps], skipped=[]))
    return {"steps": steps, "step": 0, "next": "generate_code"}
