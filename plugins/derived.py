"""What follows from a skill's declaration: how it is shown to models and people, its tool schema, the grammar."""

import inspect
import json
import types
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from armchat.plugins.contract import Described, Skill, Thing, Things
from armchat.plugins.places import Amount, Place

_NAMES = [(Thing, "Thing"), (Things, "Things"), (Described, "Things"), (Amount, "Amount"), (type(None), "None")]
_LITERALS = [
    'text ::= "\\"" [^"\\n\\\\]{0,100} "\\""',
    'number ::= "-"? [0-9]{1,3} ("." [0-9]{1,3})?',
]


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


def grammar(functions: Iterable[str]) -> str:
    """GBNF for a program of plain calls to these functions, with one level of `if` or `for`."""
    return "\n".join(
        [
            'root ::= statement ("\\n" statement){0,11}',
            'statement ::= call | "if " test body ("\\nelse" body)? | "for " word " in " (call | range) body',
            'body ::= ": " call | ":" ("\\n    " call){1,4}',
            'test ::= "not "? call ((" > " | " < " | " == ") (call | number))?',
            'call ::= function "(" (value (", " value){0,3})? ")"',
            'value ::= test | text | number | word | "[" value (", " value){0,7} "]"',
            'range ::= "range(" [1-9] ")"',
            "word ::= [a-z_]",
            *_LITERALS,
            f"function ::= {' | '.join(map(_quoted, functions))}",
        ]
    )


def call_grammar(skill: Skill, skills: Iterable[Skill]) -> str:
    """GBNF for one call of a skill, with an argument of the right form for each parameter."""
    arguments = '""'
    for index, (name, parameter) in reversed(list(enumerate(skill.signature.parameters.items()))):
        label = f"{name}=" if parameter.kind is parameter.KEYWORD_ONLY else ""
        arguments = f"{_quoted((', ' if index else '') + label)} {_form(skill.hints[name])} {arguments}"
        arguments = arguments if parameter.default is parameter.empty else f"({arguments})?"
    call = f'{_quoted(skill.name + "(")} {arguments} ")"'
    places = [_quoted(each.name) for each in skills if each.hints.get("return") is Place]
    return "\n".join(
        [
            f"root ::= {call}" if skill.acts else f'root ::= "answer(" {call} ")"',
            f'place ::= ({" | ".join(places)}) "(" (text | number) (", " (text | number))? ")"',
            'anything ::= text | number | "[" anything (", " anything){0,7} "]"',
            *_LITERALS,
        ]
    )


def _form(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _form(parts[0])
    if origin is Literal:
        return f"({' | '.join(_quoted(_quoted(part) if isinstance(part, str) else repr(part)) for part in parts)})"
    if origin in (Union, types.UnionType):
        return f"({' | '.join(map(_form, parts))})"
    if origin is list and parts:
        return f'("[" {_form(parts[0])} (", " {_form(parts[0])}){{0,7}} "]")'
    forms = {str: "text", int: "number", float: "number", bool: '("True" | "False")', type(None): '"None"'}
    return (forms | {Place: "place"}).get(hint, "anything")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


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
