"""Has the model define the functions that a program calls and nobody wrote, and those that they call in turn."""

import ast

from armchat.agent.consulting import consult
from armchat.agent.context import Context
from armchat.agent.events import Wrote
from armchat.agent.prompts.messages import for_function
from armchat.agent.replies import programs_in
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.validator import check
from armchat.agent.state import State

MAX_DEPTH = 3
MAX_KEPT = 30  # functions in a conversation; the oldest go first


def define_missing(program: str, state: State, context: Context) -> dict[str, str]:
    """The conversation's functions with the new ones. What could not be defined is left for `validate` to report."""
    functions = dict(list(state.functions.items())[-MAX_KEPT:])

    def define(source: str, depth: int) -> bool:
        """Whether everything that the source calls is now defined."""
        for call in check(source, [*context.skills, *functions]).undefined:
            if call.name in functions:
                continue
            if depth == MAX_DEPTH:
                return False
            reply = consult(state, context, "function", for_function(state, context, call, source))
            written = "\n".join(programs_in(reply.text))
            context.emit(Wrote(program=written))
            check(written, context.skills)
            functions[call.name] = _definitions(written, call.name, context)
            if not functions[call.name] or not define(functions[call.name], depth + 1):
                return False
        return True

    try:
        return functions if define(program, 0) else state.functions
    except ProgramError:
        return state.functions


def _definitions(source: str, name: str, context: Context) -> str:
    """Its definitions, imports and constants, if `name` is among them. A sample call would run before every program."""

    def is_inert(node: ast.stmt) -> bool:
        if isinstance(node, ast.FunctionDef):
            return node.name not in context.skills and not node.decorator_list
        is_constant = isinstance(node, ast.Assign) and not any(isinstance(part, ast.Call) for part in ast.walk(node))
        return is_constant or isinstance(node, ast.Import | ast.ImportFrom)

    kept = list(filter(is_inert, ast.parse(source).body))
    is_defined = any(isinstance(node, ast.FunctionDef) and node.name == name for node in kept)
    return "\n".join(map(ast.unparse, kept)) if is_defined else ""
