"""Reads a program or a plan out of whatever a model wrote."""

import ast
import json
import re
import textwrap
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from armchat.agent.state import Step

MAX_STEPS = 40
MAX_PLAN_CHARS = 20_000

_REASONING = re.compile(r"<(think|thinking|reasoning)>.*?(</\1>|\Z)|\A.*?</think>", re.DOTALL | re.IGNORECASE)
_FENCED = re.compile(r"```[ \t]*(?:(\w*)[ \t]*\r?\n)?(.*?)(?:```|\Z)", re.DOTALL)


def _listed(value: Any) -> Any:
    return [] if value is None or value == "" else value if isinstance(value, list) else [value]


def _as_step(value: Any) -> Any:
    value = {"do": value} if isinstance(value, str) else value
    return value | {"requires": _listed(value.get("requires"))} if isinstance(value, dict) else value


def _as_text(value: Any) -> Any:
    return ": ".join(map(str, value.values())) if isinstance(value, dict) else value


class Plan(BaseModel):
    steps: Annotated[
        list[Annotated[Step, BeforeValidator(_as_step)]], BeforeValidator(_listed), Field(max_length=MAX_STEPS)
    ] = []
    skipped: Annotated[list[Annotated[str, BeforeValidator(_as_text)]], BeforeValidator(_listed)] = []


PLAN_SCHEMA = {
    "type": "object",
    "properties": {
        "steps": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {
                    "do": {"type": "string"},
                    "requires": {"type": "array", "items": {"type": "string"}},
                    "recover": {"type": "string"},
                },
                "required": ["do", "requires", "recover"],
                "additionalProperties": False,
            },
        },
        "skipped": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["steps", "skipped"],
    "additionalProperties": False,
}


def programs_in(reply: str) -> list[str]:
    """Each block of Python, or else the whole reply."""
    text = _REASONING.sub("", reply)
    blocks = [code for language, code in _FENCED.findall(text) if language.lower() in ("", "py", "python", "python3")]
    found = (textwrap.dedent(block).strip() for block in blocks or [text])
    return list(dict.fromkeys(filter(None, found)))


def plan_in(reply: str) -> Plan | None:
    """The JSON that starts at the reply's first bracket, if it is a plan with anything in it."""
    text = _REASONING.sub("", reply)[:MAX_PLAN_CHARS]
    try:
        value, _ = json.JSONDecoder().raw_decode(text[re.search(r"[{\[]|\Z", text).start() :])  # type: ignore[union-attr]
        plan = Plan.model_validate({"steps": value} if isinstance(value, list) else value)
    except (ValueError, RecursionError, ValidationError):
        return None
    plan.steps = [step for step in plan.steps if step.do.strip()]
    return plan if plan.steps or plan.skipped else None


def single_argument(program: str, function: str) -> str | None:
    """The argument, if the program is just one call of this function with a literal."""
    match = re.fullmatch(rf"""{function}\(("[^"\n]*"|'[^'\n]*'|\d+)\)""", program.strip())
    try:
        return str(ast.literal_eval(match[1])) if match else None
    except (SyntaxError, ValueError):
        return None
