"""What a piece of Python's syntax tree sets, reads and calls. outline.py builds on these."""

import ast
from collections.abc import Iterable, Iterator


def name_of(node: ast.AST) -> str:
    """That of a variable, or the last part of `a.b`. It is empty for anything else."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return ""


def is_definition(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


def bound_by(statements: Iterable[ast.AST]) -> set[str]:
    """The names that these statements set."""
    names = set()
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            names |= bound_by(ast.iter_child_nodes(node))
    return names


def free_names(code: ast.stmt) -> set[str]:
    """The names that it takes from outside. A function's own variables are not among them."""
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    local = {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    if is_definition(code):
        local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    shared = {name for node in ast.walk(code) if type(node) is ast.Global for name in node.names}
    return (read - local) | shared


def calls_in(code: ast.AST, owner: str = "") -> Iterator[str]:
    """The names that it calls. `self.method()` is given as "OWNER.method"."""
    for node in ast.walk(code):
        match node:
            case ast.Call(func=ast.Name(id=name)):
                yield name
            case ast.Call(func=ast.Attribute(value=ast.Name(id="self"), attr=name)):
                yield f"{owner}.{name}"


def number_assignments(statements: Iterable[ast.stmt]) -> Iterator[tuple[str, ast.Constant]]:
    """Each `NAME = 8`, at any depth."""
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.Assign(targets=[target], value=ast.Constant(value=int()) as number):
                    yield name_of(target), number
                case ast.AnnAssign(target=target, value=ast.Constant(value=int()) as number):
                    yield name_of(target), number


def returns_a_value(function: ast.FunctionDef) -> bool:
    kinds = ast.Return | ast.Yield | ast.YieldFrom
    return any(isinstance(node, kinds) and node.value for node in ast.walk(function))
