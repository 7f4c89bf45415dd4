"""The first wall: RestrictedPython's rules, adjusted so that ordinary Python passes."""

import ast
from typing import NoReturn

from RestrictedPython.transformer import RestrictingNodeTransformer

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.vocabulary import MODULES, PRELOADED

_SPECIAL_METHODS = {"__init__", "__repr__", "__str__", "__eq__", "__lt__", "__le__", "__gt__", "__ge__"}


def _call(guard: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(guard, ast.Load()), list(args), [])


class Policy(RestrictingNodeTransformer):
    """Refuses unknown syntax and private names, and sends attribute access through the guards.

    Guards have names of the form `_name_`, which a program can neither read nor bind. Annotations are dropped.
    """

    def error(self, node: ast.AST, info: str) -> NoReturn:
        raise ProgramError(info, getattr(node, "lineno", None), "forbidden")

    def _allow(self, node: ast.AST) -> ast.AST:
        return self.node_contents_visit(node)

    # A program only ever holds containers that are its own, so items, iteration and unpacking need no guard.
    visit_Assign = visit_AugAssign = visit_Subscript = visit_For = visit_comprehension = visit_With = _allow
    visit_Call = visit_Nonlocal = _allow
    visit_Match = visit_match_case = visit_MatchValue = visit_MatchSingleton = _allow
    visit_MatchSequence = visit_MatchOr = _allow

    def check_name(self, node: ast.AST, name: str | None, allow_magic_methods: bool = False) -> None:
        if name is None or not name.strip("_") or (allow_magic_methods and name in _SPECIAL_METHODS):
            return
        if name.startswith("__") or (name.startswith("_") and name.endswith("_")):
            self.error(node, f"the name {name} is not allowed; use a name without underscores around it")

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if not (node.id == "__name__" and isinstance(node.ctx, ast.Load)):
            self.check_name(node, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr == "__name__" and isinstance(node.ctx, ast.Load):
            return ast.copy_location(_call("_getattr_", self.visit(node.value), ast.Constant(node.attr)), node)
        if isinstance(node.value, ast.Name) and node.value.id in PRELOADED:
            self._check_member(node, PRELOADED[node.value.id], node.attr)
        guarded = super().visit_Attribute(node)
        assert isinstance(guarded, ast.AST)
        return guarded

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar | ast.MatchMapping) -> ast.AST:
        self.check_name(node, node.rest if isinstance(node, ast.MatchMapping) else node.name)
        return self._allow(node)

    visit_MatchStar = visit_MatchMapping = visit_MatchAs

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.AST:
        if node.kwd_attrs:
            self.error(node, "patterns with attributes are not allowed; use `if`")
        return self._allow(node)

    def visit_Import(self, node: ast.Import) -> ast.AST:
        for alias in node.names:
            self._check_module(node, alias.name)
            self.check_name(node, alias.asname)
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        module = "." * node.level + (node.module or "")
        if module == "__future__":
            return ast.copy_location(ast.Pass(), node)
        self._check_module(node, module)
        for alias in node.names:
            if alias.name != "*":
                self._check_member(node, module, alias.name)
            self.check_name(node, alias.asname)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Pass() if node.value is None else self._allow(ast.Assign([node.target], node.value))
        return ast.copy_location(plain, node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        super().visit_FunctionDef(node)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        guarded = super().visit_ClassDef(node)
        assert isinstance(guarded, ast.ClassDef)
        return ast.copy_location(guarded, node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        condition = ast.Constant(ast.unparse(node.test))
        self._allow(node)
        failure = _call("_assertion_", condition, *([node.msg] if node.msg else []))
        return ast.copy_location(ast.If(node.test, [ast.Pass()], [ast.Raise(failure)]), node)

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """Put a handler of ours first, so that the program's own never see a limit or a refusal."""
        self._allow(node)
        node.handlers.insert(0, ast.ExceptHandler(ast.Name("_fatal_", ast.Load()), None, [ast.Expr(_call("_fail_"))]))
        return node

    def _check_module(self, node: ast.AST, module: str) -> None:
        if module not in MODULES:
            self.error(node, f"importing {module} is not allowed; the modules are {', '.join(MODULES)}")

    def _check_member(self, node: ast.AST, module: str, name: str) -> None:
        if name not in MODULES[module]:
            self.error(node, f"{module}.{name} is not available")
