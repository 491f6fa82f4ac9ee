"""Patterns in a model's code that may explain its wrong answers. Alone they prove nothing."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from queenslab.runners.loading.syntax import name_of

_SOLVER_LIBRARIES = re.compile(r"\b(?:ortools|py\w*sat|constraint|cpmpy|z3|pycsp3|pulp|clingo)\b")
_CHANCE = re.compile(rb"\brandom(?:_device|_shuffle)?\b|Random\b|\b[ds]?rand(?:48)?\s*\(|mt19937")
_CALLS_AT_ONCE = {"all", "any", "filter", "map", "max", "min", "sort", "sorted", "reduce"}
_UNMARKS = {"pop", "remove", "discard", "clear", "difference_update"}


@dataclass(frozen=True)
class StaticChecks:
    uses_solver: bool = False
    late_binding: int | None = None
    """The line of a function that is made in a loop and reads the loop's variables."""
    not_undone: int | None = None
    """The line of a change before a recursive call that nothing takes back."""


def static_checks(statements: list[ast.stmt]) -> StaticChecks:
    tree = ast.Module(statements, [])
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    not_undone = [line for function in functions for line in _not_undone(function)]
    return StaticChecks(
        uses_solver=any(_SOLVER_LIBRARIES.search(ast.unparse(each)) for each in imports),
        late_binding=min(_late_bindings(tree), default=None),
        not_undone=min(not_undone, default=None),
    )


def uses_chance(source: bytes) -> bool:
    """In any of the languages. It need not be exact: it only has questions asked several times."""
    return bool(_CHANCE.search(source))


def _names(nodes: Sequence[ast.AST], context: type[ast.expr_context]) -> set[str]:
    inside = (node for top in nodes for node in ast.walk(top))
    return {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _late_bindings(tree: ast.AST) -> Iterator[int]:
    """The lines of the functions that are made in a loop, and read its variables later."""
    called_at_once = {
        argument
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and name_of(call.func) in _CALLS_AT_ONCE
        for argument in [*call.args, *(keyword.value for keyword in call.keywords)]
    }
    for loop in ast.walk(tree):
        if not isinstance(loop, ast.For | ast.While | ast.ListComp | ast.DictComp):
            continue
        loop_variables = _names([loop], ast.Store)
        for function in ast.walk(loop):
            if not isinstance(function, ast.Lambda | ast.FunctionDef) or function in called_at_once:
                continue
            if isinstance(function, ast.FunctionDef) and _line_of_call(loop, function):
                continue  # Called while the variables are still current.
            if loop_variables & _free_variables(function):
                yield function.lineno


def _free_variables(function: ast.Lambda | ast.FunctionDef) -> set[str]:
    """The names that its body reads from outside. Its defaults are read when it is made."""
    body = [function.body] if isinstance(function, ast.Lambda) else function.body
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return _names(body, ast.Load) - parameters - _names(body, ast.Store)


def _line_of_call(code: ast.AST, function: ast.FunctionDef) -> int | None:
    """The first line at which this code calls the function."""
    calls = (node for node in ast.walk(code) if isinstance(node, ast.Call))
    return min((call.lineno for call in calls if name_of(call.func) == function.name), default=None)


def _not_undone(function: ast.FunctionDef) -> Iterator[int]:
    for loop in ast.walk(function):
        if not isinstance(loop, ast.For):
            continue
        recursion = _line_of_call(loop, function)
        if recursion is None:
            continue
        # A name that is assigned in the loop is a fresh copy, or is put back.
        safe = _names([loop], ast.Store)
        safe |= {_changed(node) for node in ast.walk(loop) if _may_undo(node, recursion)}
        for node in ast.walk(loop):
            if _marks(node) and node.lineno < recursion and _changed(node) not in safe:
                yield node.lineno


def _marks(node: ast.AST) -> TypeGuard[ast.Attribute | ast.Assign]:
    """As in `taken.add(column)` or `grid[row][column] = True`."""
    match node:
        case ast.Attribute(attr="add" | "append"):
            return True
        case ast.Assign(targets=[*_, ast.Subscript()], value=ast.Constant()):
            return True
    return False


def _may_undo(node: ast.AST, recursion_line: int) -> bool:
    if isinstance(node, ast.Subscript):
        return not isinstance(node.ctx, ast.Load) and node.lineno > recursion_line
    return isinstance(node, ast.Attribute) and node.attr in _UNMARKS


def _changed(node: ast.AST) -> str:
    """The name of the container that this statement or method changes."""
    target = node.targets[-1] if isinstance(node, ast.Assign) else getattr(node, "value", node)
    return ast.unparse(target).partition("[")[0]
