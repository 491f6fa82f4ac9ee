"""What a Python program offers, read from its code without running it."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

SCRIPT = "__main__"
"""In place of a function's name: the whole file is run."""
_READS = {"input", "stdin", "argv", "parse_args", "parse_known_args"}
_PRINTS = {"print", "pprint", "write"}
_TAKES_A_COLLECTION = {"len", "enumerate", "zip", "list", "tuple", "set", "sorted", "join", "map"}


class Outline:
    def __init__(self, statements: Sequence[ast.stmt]) -> None:
        self.statements = statements
        self._definitions: dict[str, ast.FunctionDef | ast.ClassDef] = {}
        for node in statements:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._definitions[node.name] = node
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(method, ast.FunctionDef):
                    self._definitions[f"{node.name}.{method.name}"] = method  # type: ignore[attr-defined]

    @cached_property
    def has_our_form(self) -> bool:
        """Whether it defines or imports `solutions`, or `build` and `search`."""
        kinds = ast.FunctionDef | ast.ImportFrom
        names = bound_by(node for node in self.statements if isinstance(node, kinds))
        return "solutions" in names or {"build", "search"} <= names

    @cached_property
    def entries(self) -> list[str]:
        """The functions that take the size and are not another's helper, or else `SCRIPT`."""
        reading = [at for at, node in enumerate(self.statements) if _reads_a_size(node)]
        # A function that needs what the script sets up after reading cannot be called alone.
        later = self.statements[reading[0] :] if reading else ()
        set_up = bound_by(node for node in later if not _is_definition(node))
        takers = [name for name in self._definitions if self._takes_the_size(name)]
        recursive = [name for name in self._definitions if name in self._called[name]]
        callers = {*recursive, *takers, *(name for name in self._definitions if "." in name)}
        found = [
            name
            for name in takers
            if not any(name in self._called[other] for other in callers - {name})
            and self._gives_something(name)
            and not any(set_up & _free_names(each) for each in self._reached(name))
        ]
        return [SCRIPT] if reading and len(found) != 1 else found

    def without_driver_code(self, entry: str) -> Iterator[ast.stmt]:
        """Code that calls the function may be slow, or leave its results in the next call's way."""
        drivers = {entry.partition(".")[0]}
        drivers |= {name for name, called in self._called.items() if drivers & called}
        results: set[str] = set()
        for node in self.statements:
            is_driver = drivers & set(_calls(node, "")) or results & _free_names(node)
            if is_driver and not _is_definition(node):
                results |= bound_by([node])
            else:
                yield node

    @cached_property
    def _called(self) -> dict[str, set[str]]:
        """The file's own functions that each one calls, directly or not."""
        direct = {
            name: self._definitions.keys() & _calls(node, name.partition(".")[0])
            if isinstance(node, ast.FunctionDef)
            else self._definitions.keys() & {f"{name}.__init__"}
            for name, node in self._definitions.items()
        }
        for middle in direct:
            for called in direct.values():
                called |= direct[middle] if middle in called else set()
        return direct

    def _reached(self, name: str) -> list[ast.stmt]:
        return [self._definitions[each] for each in (name, *self._called[name])]

    def _takes_the_size(self, name: str) -> bool:
        """A method does so through its class, if the class takes it."""
        owner, _, method = name.partition(".")
        node, maker = self._definitions[name], self._definitions.get(f"{owner}.__init__")
        is_made_with_size = isinstance(maker, ast.FunctionDef) and _has_a_size(maker)
        if isinstance(node, ast.ClassDef) or method.startswith("_"):
            return is_made_with_size and not method and len(self._called[name]) > 1
        return not _required(node) if is_made_with_size else _has_a_size(node)

    def _gives_something(self, name: str) -> bool:
        is_returning = isinstance(own := self._definitions[name], ast.FunctionDef) and any(
            isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value
            for node in ast.walk(own)
        )
        functions = (each for each in self._reached(name) if isinstance(each, ast.FunctionDef))
        return is_returning or any(
            name_of(node) in _PRINTS for each in functions for node in ast.walk(each)
        )


def name_of(node: ast.AST) -> str:
    """That of a variable, or the last part of `a.b`."""
    return str(getattr(node, "id", getattr(node, "attr", "")))


def bound_by(statements: Iterable[ast.AST]) -> set[str]:
    """The names that these statements set."""
    names = set()
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            names.add(getattr(node, "asname", None) or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            names |= bound_by(ast.iter_child_nodes(node))
    return names


def _is_definition(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


def _reads_a_size(statement: ast.stmt) -> bool:
    return any(
        name_of(node) in _READS or (isinstance(node, ast.Call) and ast.unparse(node) == "open(0)")
        for node in ast.walk(statement)
    )


def _free_names(code: ast.stmt) -> set[str]:
    """Those that it reads, and in a function never sets."""
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    own = {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store) and _is_definition(code)}
    shared = {name for node in ast.walk(code) if type(node) is ast.Global for name in node.names}
    return {node.id for node in names if isinstance(node.ctx, ast.Load)} - own | shared


def _calls(code: ast.AST, owner: str) -> Iterator[str]:
    for node in ast.walk(code):
        match node:
            case ast.Call(func=ast.Name(id=name)):
                yield name
            case ast.Call(func=ast.Attribute(value=ast.Name(id="self"), attr=name)):
                yield f"{owner}.{name}"


def _parameters(function: ast.FunctionDef) -> list[ast.arg]:
    every = [*function.args.posonlyargs, *function.args.args]
    return [each for each in every if each.arg not in ("self", "cls", "weights")]


def _required(function: ast.FunctionDef) -> int:
    return len(_parameters(function)) - len(function.args.defaults)


def _has_a_size(function: ast.FunctionDef) -> bool:
    """Whether it needs one argument at most, and treats the first as a fixed number."""
    if not _parameters(function) or _required(function) > 1:
        return False
    first = _parameters(function)[0]
    if not _required(function) and not ast.unparse(function.args.defaults[0]).isdecimal():
        return False
    for node in ast.walk(function):
        match node:
            case ast.Subscript(value=used) | ast.Attribute(value=used) | ast.For(iter=used):
                pass
            case ast.comprehension(iter=used):
                pass
            case ast.Call(args=[*_, used]) if name_of(node.func) in _TAKES_A_COLLECTION:
                pass
            case ast.Call(args=[ast.BinOp(left=used), *_]) if name_of(node.func) == function.name:
                pass  # It recurses on this number, which is therefore a row.
            case _:
                continue
        if isinstance(used, ast.Name) and used.id == first.arg:
            return False
    is_used = any(name_of(node) == first.arg for node in ast.walk(function))
    return is_used and (first.annotation is None or "int" in ast.unparse(first.annotation)[:4])
