"""Patterns in a model's code that may explain its wrong answers. Alone they prove nothing."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

_SOLVER_LIBRARIES = {
    *("ortools", "pysat", "constraint", "cpmpy", "z3", "pycosat", "pycryptosat"),
    *("pycsp3", "minizinc", "pulp", "mip", "clingo"),
}
_CALLS_AT_ONCE = {"all", "any", "filter", "map", "max", "min", "sort", "sorted", "reduce"}
_UNMARKS = {"pop", "remove", "discard", "clear", "difference_update"}


@dataclass(frozen=True)
class StaticChecks:
    uses_solver: bool = False
    is_recursive: bool = False
    late_binding: int | None = None
    """The line of a function that is made in a loop and reads the loop's variables."""
    not_undone: int | None = None
    """The line of a change before a recursive call that nothing takes back."""
    has_class: bool = False
    reads_input: frozenset[int] = frozenset()
    """The lines that read the keyboard or the command line."""
    defines_model: bool = True
    """As far as can be told: code that does not parse may."""
    imports: frozenset[str] = frozenset()


def static_checks(source: bytes) -> StaticChecks:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return StaticChecks()
    recursive = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _calls(node, node)
    ]
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    defined |= _names([node for node in tree.body if isinstance(node, ast.Assign)], ast.Store)
    defined |= {node.asname or "" for node in ast.walk(tree) if isinstance(node, ast.alias)}
    named = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
    imports = frozenset(_imported(tree))
    return StaticChecks(
        not _SOLVER_LIBRARIES.isdisjoint(imports),
        bool(recursive),
        min(_late_bindings(tree), default=None),
        min((line for function in recursive for line in _not_undone(function)), default=None),
        any(isinstance(node, ast.ClassDef) for node in tree.body),
        frozenset(node.lineno for node in named if _name_of(node) in ("input", "stdin", "argv")),
        "solutions" in defined or {"build", "search"} <= defined,
        imports,
    )


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (part for alias in node.names for part in alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module or "").split(".")


def _names(nodes: Sequence[ast.AST], context: type[ast.expr_context]) -> set[str]:
    inside = (node for top in nodes for node in ast.walk(top))
    return {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _name_of(node: ast.AST) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _late_bindings(tree: ast.AST) -> Iterator[int]:
    harmless = {
        argument
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and _name_of(call.func) in _CALLS_AT_ONCE
        for argument in [*call.args, *(keyword.value for keyword in call.keywords)]
    }
    for loop in ast.walk(tree):
        if not isinstance(loop, ast.For | ast.While | ast.ListComp | ast.DictComp):
            continue
        changing = _names([loop], ast.Store)
        for made in ast.walk(loop):
            if isinstance(made, ast.FunctionDef) and _calls(loop, made):
                continue  # Called while the variables are still current.
            if isinstance(made, ast.Lambda | ast.FunctionDef) and made not in harmless:
                body: list[ast.AST] = [made.body] if isinstance(made, ast.Lambda) else [*made.body]
                own = {node.arg for node in ast.walk(made.args) if isinstance(node, ast.arg)}
                if changing & _names(body, ast.Load) - own - _names(body, ast.Store):
                    yield made.lineno


def _calls(code: ast.AST, function: ast.FunctionDef) -> int | None:
    """The first line at which this code calls the function."""
    calls = (node for node in ast.walk(code) if isinstance(node, ast.Call))
    return min(
        (call.lineno for call in calls if _name_of(call.func) == function.name), default=None
    )


def _not_undone(function: ast.FunctionDef) -> Iterator[int]:
    for loop in ast.walk(function):
        if not isinstance(loop, ast.For) or not (recursion := _calls(loop, function)):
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
