"""The builtins and modules that a program sees."""

import builtins
import random
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from armchat.agent.sandbox import guards
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.vocabulary import BUILTINS, MODULES, PRELOADED

# Allowed functions import these on first use, which a confined worker cannot do.
_LAZY_IMPORTS = ("heapq", "numpy.ma")


class SkillError(Exception):
    """What a program sees when one of the robot's functions fails."""


class _ArrayType(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, np.ndarray)


# Serves `isinstance` only: the real constructor lays an array over raw memory.
_NDARRAY = _ArrayType("ndarray", (), {})
_PLAIN_TYPES = (bool, complex, dict, float, frozenset, int, list, range, set, str, tuple, type(None))


def _type(value: object) -> type:
    """`type(value)`, with a powerless namesake for any type whose constructor the program may not have."""
    real = type(value)
    if real in _PLAIN_TYPES or isinstance(real, guards.ProgramClass) or isinstance(value, Exception | np.number):
        return real
    return _NDARRAY if real is np.ndarray else type(real.__name__, (), {})


def _default_rng(seed: int | None = None) -> np.random.Generator:
    return np.random.default_rng(np.random.randint(2**31) if seed is None else seed)


def _never_from_entropy(reseed: Callable[[Any], None]) -> Callable[..., None]:
    return lambda seed=None: None if seed is None else reseed(seed)


def _assertion(condition: str, *message: object) -> AssertionError:
    error = AssertionError(*message)
    error.add_note(condition)
    return error


def _modules() -> dict[str, guards.Module]:
    stand_ins: dict[str, object] = {
        "numpy.ndarray": _NDARRAY,
        "numpy.empty": np.zeros,  # uninitialised memory would make runs differ
        "numpy.empty_like": np.zeros_like,
        "numpy.random.default_rng": _default_rng,
        "numpy.random.seed": _never_from_entropy(np.random.seed),
        "random.seed": _never_from_entropy(random.seed),
        **{f"typing.{name}": list for name in MODULES["typing"]},  # any subscriptable thing serves in a type alias
    }
    modules: dict[str, guards.Module] = {}
    for path in sorted(MODULES, reverse=True):  # submodules come before their package
        real = import_module(path)
        members = {name: stand_ins.get(f"{path}.{name}", getattr(real, name)) for name in MODULES[path]}
        stand_ins[path] = modules[path] = guards.Module(path, members)
    return modules


def program_builtins() -> dict[str, Any]:
    """Everything that is the same for all programs. The worker adds `print`, `_fail_` and the host's functions."""
    for name in _LAZY_IMPORTS:
        import_module(name)
    modules = _modules()

    def load(name: str, _globals: object, _locals: object, members: object, _level: int) -> object:
        # NumPy's C code imports its own Python parts through the builtins of the running frame, and passes a list.
        if isinstance(members, list):
            return builtins.__import__(name)
        return modules[name if members else name.partition(".")[0]]

    return {
        **{name: getattr(builtins, name) for name in BUILTINS},
        **{name: modules[path] for name, path in PRELOADED.items()},
        "SkillError": SkillError,
        "type": _type,
        "__build_class__": builtins.__build_class__,
        "__import__": load,
        "__metaclass__": guards.ProgramClass,
        "_assertion_": _assertion,
        "_fatal_": (ProgramError, MemoryError, RecursionError),
        "_getattr_": guards.read,
        "_write_": guards.writable,
    }
