"""The decoding grammar, in GBNF: it holds a local model to calls that fit the skills' signatures."""

import json
from collections.abc import Collection, Iterable
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from armchat.plugins.contract import Skill
from armchat.plugins.places import Place

_PROGRAM = r"""
root ::= statement ("\n" statement){0,11}
statement ::= action | "if " test body ("\nelse" body)? | "for " variable " in " (listing | "range(" [1-9] ")") body
body ::= ": " action | ":" ("\n    " action){1,4}
"""
_VALUES = r"""
test ::= "not "? value ((" > " | " < " | " >= " | " <= " | " == ") (value | number))?
anything ::= test | text | number | "[" anything (", " anything){0,7} "]"
variable ::= [a-z_]
text ::= "\"" [^"\n\\]{0,100} "\""
number ::= "-"? [0-9]{1,3} ("." [0-9]{1,3})?
"""
_FORMS = {str: "text", int: "number", float: "number", bool: '("True" | "False")', type(None): '"None"', Place: "place"}


def program_grammar(skills: Collection[Skill], functions: Iterable[str] = ()) -> str:
    """Plain calls, with one level of `if` or `for`. `functions` are others, whose signatures are not known."""
    calls = [_call(skill) for skill in skills if skill.acts]
    calls += [f'{_quoted(name + "(")} (anything (", " anything){{0,3}})? ")"' for name in functions]
    return f"{_PROGRAM}action ::= {' | '.join(calls)}\n{_values(skills)}"


def call_grammar(skill: Skill, skills: Collection[Skill]) -> str:
    """One call of one skill."""
    root = _call(skill) if skill.acts else f'"answer(" {_call(skill)} ")"'
    return f"root ::= {root}\n{_values(skills)}"


def _values(skills: Collection[Skill]) -> str:
    returned = [(skill.hints["return"], _call(skill)) for skill in skills if not skill.acts]
    rules = {
        "place": [call for hint, call in returned if hint is Place],
        "listing": [call for hint, call in returned if get_origin(hint) is list],
        "value": [call for hint, call in returned if hint is not Place],
    }
    return "\n".join(f"{name} ::= {' | '.join(calls)}" for name, calls in rules.items()) + _VALUES


def _call(skill: Skill) -> str:
    arguments = '""'
    for index, (name, parameter) in reversed(list(enumerate(skill.signature.parameters.items()))):
        label = f"{name}=" if parameter.kind is parameter.KEYWORD_ONLY else ""
        arguments = f"{_quoted((', ' if index else '') + label)} {_form(skill.hints[name])} {arguments}"
        arguments = arguments if parameter.default is parameter.empty else f"({arguments})?"
    return f'{_quoted(skill.name + "(")} {arguments} ")"'


def _form(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _form(parts[0])
    if origin is Literal:
        return f"({' | '.join(_quoted(_quoted(part) if isinstance(part, str) else repr(part)) for part in parts)})"
    if origin in (Union, UnionType):
        return f"({' | '.join(map(_form, parts))})"
    if origin is list and parts:
        return f'("[" {_form(parts[0])} (", " {_form(parts[0])}){{0,7}} "]" | listing | variable)'
    return _FORMS.get(hint, "anything")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
