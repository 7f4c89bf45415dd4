"""What follows from a skill's declaration: how it is shown to models and people, and its tool schema."""

import inspect
import json
import types
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from armchat.plugins.contract import Described, Skill, Thing, Things
from armchat.plugins.places import Amount, Place

_NAMES = [(Thing, "Thing"), (Things, "Things"), (Described, "Things"), (Amount, "Amount"), (type(None), "None")]


def declaration(skill: Skill) -> str:
    """Such as `stack(things: Things, place: Place | None = None)`."""
    parameters = [
        f"{name}: {type_name(skill.hints[name])}{_default(parameter, ' = ')}"
        for name, parameter in skill.signature.parameters.items()
    ]
    return f"{skill.name}({', '.join(parameters)}){'' if skill.acts else ' -> ' + type_name(skill.hints['return'])}"


def brief_parameters(skill: Skill) -> list[str]:
    """The parameters in as few tokens as will do: `block`, `times=2`, `side: left|right`."""
    return [
        f"{name}: {'|'.join(map(str, get_args(skill.hints[name])))}"
        if get_origin(skill.hints[name]) is Literal
        else name + _default(parameter, "=")
        for name, parameter in skill.signature.parameters.items()
    ]


def type_name(hint: Any) -> str:
    if name := next((name for known, name in _NAMES if hint == known), None):
        return name
    if get_origin(hint) is Annotated:
        return type_name(get_args(hint)[0])
    if get_origin(hint) is Literal:
        return " | ".join(json.dumps(choice, ensure_ascii=False, default=str) for choice in get_args(hint))
    if get_origin(hint) in (Union, types.UnionType):
        return " | ".join(map(type_name, get_args(hint)))
    if get_origin(hint) and get_args(hint):
        return f"{get_origin(hint).__name__}[{', '.join(map(type_name, get_args(hint)))}]"
    return str(getattr(hint, "__name__", hint))


def tool_schemas(skills: Iterable[Skill]) -> list[dict[str, Any]]:
    """OpenAI function tools. A place is passed as an object, so the skills that only build one are left out."""
    return [
        {
            "type": "function",
            "function": {
                "name": skill.name,
                "description": skill.summary,
                "parameters": {
                    "type": "object",
                    "properties": {name: _schema(skill, name) for name in skill.signature.parameters},
                    "required": [name for name, p in skill.signature.parameters.items() if p.default is p.empty],
                },
            },
        }
        for skill in skills
        if skill.hints.get("return") is not Place
    ]


def _default(parameter: inspect.Parameter, equals: str) -> str:
    if parameter.default is parameter.empty:
        return ""
    return equals + (json.dumps(parameter.default) if isinstance(parameter.default, str) else repr(parameter.default))


def _schema(skill: Skill, parameter: str) -> Any:
    whole = skill.adapters[parameter].json_schema()

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return inlined(whole["$defs"][part["$ref"].rpartition("/")[2]])
        # Strict endpoints refuse an array with no `items`.
        part = {"items": part["prefixItems"][0], **part} if "prefixItems" in part else part
        return {key: inlined(value) for key, value in part.items() if key not in ("title", "prefixItems")}

    return inlined(whole["prefixItems"][0])
