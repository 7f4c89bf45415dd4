"""Turns a program's values into plain, finite, bounded JSON. The worker does it, and the host does it again."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.limits import MAX_NUMBER, MAX_VALUE_DEPTH, MAX_VALUE_SIZE


def to_json(value: object) -> Any:
    """A copy of `value` made of dicts, lists, strings, numbers, booleans and None."""
    room = MAX_VALUE_SIZE

    def convert(value: Any, depth: int) -> Any:
        nonlocal room
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            value = value.tolist()
        room -= 1 + (len(value) if isinstance(value, str) else 0)
        if room < 0:
            raise ProgramError(f"a value is too large: over {MAX_VALUE_SIZE:,} items and characters", kind="limit")
        if depth > MAX_VALUE_DEPTH:
            raise ProgramError(f"a value is nested more than {MAX_VALUE_DEPTH} deep, or contains itself", kind="limit")
        match value:
            case None | bool():
                return value
            case str():
                return value.encode(errors="replace").decode()  # a lone surrogate could be neither shown nor stored
            case Real():
                return _number(value)
            case Mapping():
                return {str(convert(key, depth + 1)): convert(item, depth + 1) for key, item in value.items()}
            case Iterable():
                return [convert(item, depth + 1) for item in value]
        what = "a function" if callable(value) else f"a value of type {type(value).__name__}"
        raise ProgramError(f"{what} cannot be given to the robot; use numbers, text, lists and dicts")

    return convert(value, 0)


def _number(value: Any) -> int | float:
    if not abs(value) <= MAX_NUMBER:
        what = repr(value) if isinstance(value, float) else "a huge number"
        raise ProgramError(f"{what} cannot be given to the robot; numbers must be finite and of ordinary size")
    return int(value) if isinstance(value, Integral) else float(value)
