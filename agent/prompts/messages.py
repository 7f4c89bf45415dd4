"""The messages for each job. The embedded model gets its few tuned lines, and any other the full instructions."""

from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from armchat.agent.context import Context
from armchat.agent.models.model import Message
from armchat.agent.prompts.tuned import tuned_prompt
from armchat.agent.sandbox.validator import UndefinedCall
from armchat.agent.state import Pending, State
from armchat.agent.wording import changes
from armchat.plugins.contract import Skill
from armchat.plugins.derived import declaration
from armchat.plugins.goals import unmet
from armchat.sim.table import Table

LONGEST_BEFORE = 200  # characters of the previous program that the embedded model is shown
LONGEST_ERROR = 160  # characters, likewise
ACTIONS_SHOWN = 10  # the latest of a request


def for_program(state: State, context: Context) -> list[Message]:
    step = state.steps[state.step].do
    if not context.model().tuned:
        return _instructed("program", state, context, step=step)
    failed, error = (state.program[: 2 * LONGEST_BEFORE], _error(state)) if state.rewrites else ("", "")
    skills = context.retriever.lines(step, context.skills.values(), context.routines.names())
    return _user(tuned_prompt(step, skills=skills, before=_before(state, context), failed=failed, error=error))


def for_plan(state: State, context: Context) -> list[Message]:
    if not context.model().tuned:
        return _instructed("plan", state, context)
    # It cannot tell what is left from the table, so it is only given what is left.
    remaining = " ".join(step.do for step in state.remaining) or state.request
    return _user(tuned_prompt(remaining, error=_error(state), plan=True))


def for_answer(state: State, context: Context, question: Pending, answer: str) -> list[Message]:
    if context.model().tuned:
        return _user(tuned_prompt(answer, asked=question.topic))
    return _instructed("answer", state, context, question=question, answer=answer)


def for_function(state: State, context: Context, call: UndefinedCall, caller: str) -> list[Message]:
    return _instructed("function", state, context, call=call, caller=caller)


def for_tools(state: State, context: Context) -> list[Message]:
    return _instructed("tools", state, context, system="tools_system")


def _before(state: State, context: Context) -> str:
    program = state.finished[-1] if state.finished else context.memory.before
    return program if len(program) <= LONGEST_BEFORE else ""


def _error(state: State) -> str:
    return state.failure.for_model()[:LONGEST_ERROR] if state.failure else ""


def _user(content: str) -> list[Message]:
    return [{"role": "user", "content": content}]


def _instructed(job: str, state: State, context: Context, system: str = "system", **more: Any) -> list[Message]:
    """The system message depends on the skills alone, so that servers can cache it."""
    table, templates = context.world.table(), _templates()
    instructions = _instructions(system, tuple(context.skills.values()))
    facts = {"state": state, "table": table, "memory": context.memory, "routines": context.routines.names()}
    progress = {
        "actions": context.tally.actions[-ACTIONS_SHOWN:],
        "changes": changes(Table.from_json(state.start), table),
        "exchanges": [exchange for exchange in context.tally.questions if exchange.answer and job != "answer"],
        "unmet": unmet(state.owed, table),
    }
    task = templates.get_template(f"{job}.jinja").render(**facts, **progress, **more)
    return [{"role": "system", "content": instructions}, *_user(task)]


@lru_cache(maxsize=4)
def _instructions(name: str, skills: tuple[Skill, ...]) -> str:
    return _templates().get_template(f"{name}.jinja").render(skills=skills)


@cache
def _templates() -> Environment:
    loader = PackageLoader("armchat.agent.prompts", "templates")
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["declaration"] = declaration
    return templates
