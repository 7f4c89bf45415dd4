"""Has the model define the functions that a program calls and nobody wrote, and those that they call in turn."""

import ast
import re
from collections.abc import Mapping

from armchat.agent.context import Context
from armchat.agent.events import Wrote
from armchat.agent.prompts.messages import for_function
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.validator import UndefinedCall, check
from armchat.agent.state import Failure, State
from armchat.agent.writing.consulting import consult
from armchat.agent.writing.replies import is_cut_off, programs_in

MAX_DEPTH = 3
MAX_KEPT = 30  # functions in a conversation; the oldest go first

_IN_HELPER = re.compile(r"\(in (a|the) helper\b.*\)$")  # how the sandbox marks an error outside the program itself


def define_missing(program: str, state: State, context: Context) -> dict[str, str]:
    """The conversation's functions with the new ones. Raises `ProgramError` if one cannot be defined."""
    functions = dict(list(state.functions.items())[-MAX_KEPT:])

    def define(source: str, depth: int) -> None:
        for call in check(source, [*context.skills, *functions]).undefined:
            if call.name in functions:
                continue
            if depth == MAX_DEPTH:
                raise ProgramError(f"there is no function {call.name}, and helpers nest {MAX_DEPTH} deep at most")
            functions[call.name] = _written(call, source, state, context)
            define(functions[call.name], depth + 1)

    try:
        check(program, context.skills)
    except ProgramError:
        return functions  # the program's own faults are for `validate` to report
    define(program, 0)
    return functions


def needed_by(program: str, functions: Mapping[str, str]) -> dict[str, str]:
    """The functions that a program calls, directly or through others."""
    needed: dict[str, str] = {}
    while True:
        words = set(re.findall(r"\w+", "\n".join([program, *needed.values()])))
        found = {name: source for name, source in functions.items() if name in words}
        if found == needed:
            return needed
        needed = found


def without_culprits(failure: Failure, state: State) -> dict[str, str]:
    """If a generated function is at fault, those of the program are forgotten, so that they get written afresh."""
    is_theirs = failure.kind != "mishap" and _IN_HELPER.search(failure.reason.words("en"))
    culprits = needed_by(state.program, state.functions) if is_theirs else {}
    return {name: source for name, source in state.functions.items() if name not in culprits}


def _written(call: UndefinedCall, caller: str, state: State, context: Context) -> str:
    """The reply's definitions, imports and constants. A sample call would run before every program."""
    reply = consult(state, context, "function", for_function(state, context, call, caller))
    source = "\n".join(programs_in(reply.text))
    context.emit(Wrote(program=source))
    try:
        check(source, context.skills)
    except ProgramError as error:
        raise ProgramError(f"{error.message} (in the definition of {call.name})", kind=error.kind) from None
    kept = [node for node in ast.parse(source).body if _is_inert(node, context)]
    if is_cut_off(reply) or not any(isinstance(node, ast.FunctionDef) and node.name == call.name for node in kept):
        raise ProgramError(f"there is no function {call.name}, and the reply held no whole definition of it")
    return "\n".join(map(ast.unparse, kept))


def _is_inert(node: ast.stmt, context: Context) -> bool:
    """Whether it defines something, and neither calls a skill nor replaces one in doing so."""
    if isinstance(node, ast.FunctionDef):
        evaluated: list[ast.AST] = [node.args, *node.decorator_list, *filter(None, [node.returns])]
        return node.name not in context.skills and not any(_calls_or_binds(part, context) for part in evaluated)
    return isinstance(node, ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom) and not _calls_or_binds(
        node, context
    )


def _calls_or_binds(tree: ast.AST, context: Context) -> bool:
    """Calls into `math` and `np` go by attribute, and are harmless."""
    return any(
        (isinstance(node, ast.Call) and not isinstance(node.func, ast.Attribute))
        or (isinstance(node, ast.Name) and node.id in context.skills)
        for node in ast.walk(tree)
    )
