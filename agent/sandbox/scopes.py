"""Which names a program defines, and which it expects from outside."""

import ast
from collections.abc import Iterator

from armchat.agent.sandbox.vocabulary import MODULES

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def defined_names(tree: ast.AST) -> frozenset[str]:
    """The program's global names."""
    declared = (name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names)
    return frozenset([*_bound(tree), *declared])


def free_names(node: ast.AST, known: frozenset[str]) -> Iterator[ast.Name]:
    """Each use of a name that is neither in `known` nor local to a scope around it."""
    if isinstance(node, _SCOPES + _COMPREHENSIONS):
        known = known.union(_bound(node))
    if isinstance(node, ast.Name) and node.id not in known:
        yield node
    for child in ast.iter_child_nodes(node):
        yield from free_names(child, known)


def _bound(scope: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                yield name
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]):
                yield from MODULES.get(module, ())
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.MatchMapping(rest=str(name)) | ast.AST(name=str(name)):  # type: ignore[misc]
                yield name
        if not isinstance(node, _SCOPES + _COMPREHENSIONS):
            yield from _bound(node)
