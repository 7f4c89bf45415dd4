"""The checks that run inside a program, each time it reads or writes an attribute."""

import string
from collections.abc import Mapping
from typing import Any, NoReturn

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.vocabulary import ATTRIBUTES


def forbid(message: str) -> NoReturn:
    raise ProgramError(message, kind="forbidden")


class Module:
    """The allowed members of a real module, which the program never holds."""

    def __init__(self, name: str, members: Mapping[str, object]) -> None:
        vars(self).update(members, _name=name, __all__=list(members))

    def __repr__(self) -> str:
        return f"<module {self._name}>"

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        forbid(f"{self._name}.{name} is not available")


class ProgramClass(type):
    """The type of each class that a program defines. Only these and their instances can be changed."""

    def __init__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> None:
        if not all(base is object or isinstance(base, ProgramClass) or issubclass(base, Exception) for base in bases):
            forbid("a class may extend only an exception or another class of the program")


def read(owner: object, name: str) -> object:
    """`owner.name`, if the program may have it."""
    if name == "format" and not _is_own(owner):
        if not isinstance(owner, str):
            forbid('call format on the text itself, as in "{}".format(x)')
        _check_fields(owner)
    value = getattr(owner, name)
    if not (name in ATTRIBUTES or isinstance(owner, Module) or _is_own(owner)):
        forbid(f"the attribute {name} is not available")
    return value


def writable(owner: object) -> object:
    """`owner`, if the program may set its attributes."""
    if not _is_own(owner):
        forbid("attributes of modules and built-in values cannot be changed; use a variable")
    return owner


def _is_own(value: object) -> bool:
    return isinstance(value, ProgramClass) or isinstance(type(value), ProgramClass)


def _check_fields(template: str) -> None:
    for _, field, spec, _ in string.Formatter().parse(template):
        if "." in (field or ""):
            forbid("a format string may not read attributes; use an f-string")
        if spec:
            _check_fields(spec)
