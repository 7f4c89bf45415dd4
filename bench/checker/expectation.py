"""Evaluates an expectation. Every expression has a list of values, one for each way to read it."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import combinations, product
from operator import and_
from typing import Any

from armchat.bench.checker import positions, replies, shapes
from armchat.bench.checker.table import PLACES, Finding, Table

CLAIMS: dict[str, Callable[..., Finding]] = {
    claim.__name__: claim for claim in (*positions.CLAIMS, *shapes.CLAIMS, *replies.CLAIMS)
}


def findings(expect: str, table: Table) -> list[Finding]:
    """What each reading of the expectation makes of the table."""
    return _values(ast.parse(expect, mode="eval").body, table)


def _values(node: ast.expr, table: Table) -> list[Any]:
    match node:
        case ast.BoolOp(ast.Or(), options):
            return [value for option in options for value in _values(option, table)]
        case ast.BoolOp(ast.And(), claims):
            return [reduce(and_, reading) for reading in _readings(claims, table)]
        case ast.List(items):
            return [_flattened(reading) for reading in _readings(items, table)]
        case ast.Name("blocks"):
            return [table.blocks]
        case ast.Name(name) if name in table.objects or name in PLACES:
            return [name]
        case ast.Call(ast.Name("some"), arguments):
            return [list(few) for size, names in _readings(arguments, table) for few in combinations(names, size)]
        case ast.Call(ast.Name("after"), [ast.Constant(int(request)), claim]):
            earlier = _values(claim, table.after(request))
            faults = min((reading.faults for reading in earlier), key=len)
            return [Finding(tuple(f"{fault} after request {request}" for fault in faults))]
        case ast.Call(ast.Name(name), arguments) if name in CLAIMS:
            found = [CLAIMS[name](table, *reading) for reading in _readings(arguments, table)]
            return [replace(each, faults=(f"not {ast.unparse(node)}",)) if each.faults else each for each in found]
        case ast.Constant() | ast.UnaryOp() | ast.Tuple():
            return [ast.literal_eval(node)]
    raise ValueError(f"{ast.unparse(node)} is no claim, place or object of this scene")


def _readings(nodes: list[ast.expr], table: Table) -> list[tuple[Any, ...]]:
    return list(product(*(_values(node, table) for node in nodes)))


def _flattened(items: tuple[Any, ...]) -> list[Any]:
    return [name for item in items for name in (item if isinstance(item, list) else [item])]
