"""Checks and compiles a program in the host, without running any of it."""

import ast
import builtins
import threading
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Literal

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.limits import MAX_ERROR_CHARS, MAX_PRELUDE_CHARS, MAX_PROGRAM_CHARS, MAX_SYNTAX_DEPTH
from armchat.agent.sandbox.policy import Policy
from armchat.agent.sandbox.scopes import defined_names, free_names
from armchat.agent.sandbox.vocabulary import BUILTINS, PRELOADED

Role = Literal["program", "expression", "prelude"]

_PROVIDED = BUILTINS | {*PRELOADED, "SkillError", "__name__"}
_TOO_DEEP = "the program is nested too deeply; split it into simple statements"
# CPython 3.11 counts the depth of a syntax tree in a variable that all threads share.
_COMPILER = threading.Lock()


@dataclass(frozen=True)
class UndefinedCall:
    """A function that the program calls and nobody defines, with the source text of its first call."""

    name: str
    example: str


@dataclass(frozen=True)
class Call:
    """A call to one of the host's functions. `positional` is None when `*` or `**` hides the arguments."""

    name: str
    positional: int | None
    keywords: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class Checked:
    """A program that obeys the rules: what it calls, in source order, and the global names that it defines."""

    undefined: tuple[UndefinedCall, ...]
    calls: tuple[Call, ...]
    defined: frozenset[str]
    code: CodeType = field(repr=False)


def check(source: str, functions: Collection[str], role: Role = "program") -> Checked:
    """Raise `ProgramError` unless `source` may run with the host's `functions`."""
    limit = MAX_PRELUDE_CHARS if role == "prelude" else MAX_PROGRAM_CHARS
    if len(source) > limit:
        raise ProgramError(f"the {role} has {len(source):,} characters, and the limit is {limit:,}", kind="limit")
    try:
        return _check(source, frozenset(functions), role)
    except SyntaxError as error:
        text = f" in `{error.text.strip()[:MAX_ERROR_CHARS]}`" if error.text and error.text.strip() else ""
        raise ProgramError(f"{error.msg}{text}", error.lineno or None, "syntax") from None
    except ValueError as error:  # null bytes and lone surrogates
        raise ProgramError(str(error), kind="syntax") from None
    except (RecursionError, MemoryError):  # how the parser reports a full stack
        raise ProgramError(_TOO_DEEP, kind="limit") from None


@lru_cache(maxsize=32)  # a program is checked, rehearsed and run
def _check(source: str, functions: frozenset[str], role: Role) -> Checked:
    filename = "<prelude>" if role == "prelude" else "<program>"
    mode = "eval" if role == "expression" else "exec"
    warnings.filterwarnings("ignore", module=filename)
    with _COMPILER:
        tree = ast.parse(source, filename, mode)
        _check_depth(tree)
        guarded = ast.fix_missing_locations(Policy().visit(ast.parse(source, filename, mode)))
        code = compile(guarded, filename, mode, dont_inherit=True, optimize=0)

    defined = defined_names(tree)
    call_of = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    lines = source.encode().splitlines(keepends=True)
    calls: list[Call] = []
    undefined: dict[str, UndefinedCall] = {}
    for name in sorted(free_names(tree, defined), key=lambda name: (name.lineno, name.col_offset)):
        call = call_of.get(name)
        if name.id in functions:
            calls += [_describe(name.id, call)] if call else []
        elif name.id in _PROVIDED:
            continue
        elif hasattr(builtins, name.id):
            raise ProgramError(f"{name.id} is not available to programs", name.lineno, "forbidden")
        elif call and name.id not in undefined:
            undefined[name.id] = UndefinedCall(name.id, _quote(lines, call))
    return Checked(tuple(undefined.values()), tuple(calls), defined, code)


def _check_depth(tree: ast.AST) -> None:
    level = [tree]
    for _ in range(MAX_SYNTAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ProgramError(_TOO_DEEP, getattr(level[0], "lineno", None), "limit")


def _quote(lines: list[bytes], call: ast.Call) -> str:
    """As `ast.get_source_segment`, which splits the source anew for each call: seconds, on a hostile program."""
    quoted = lines[call.lineno - 1 : call.end_lineno]
    quoted[-1] = quoted[-1][: call.end_col_offset]
    return b"".join(quoted)[call.col_offset :].decode(errors="replace")


def _describe(name: str, call: ast.Call) -> Call:
    keywords = tuple(keyword.arg for keyword in call.keywords if keyword.arg)
    starred = len(keywords) < len(call.keywords) or any(isinstance(arg, ast.Starred) for arg in call.args)
    return Call(name, None if starred else len(call.args), keywords, call.lineno)
