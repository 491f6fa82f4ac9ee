"""What a Python program offers, read from its code without running it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from queenslab.runners.loading.syntax import (
    bound_by,
    calls_in,
    free_names,
    is_definition,
    name_of,
    number_assignments,
    returns_a_value,
)

SCRIPT = "__main__"
"""In place of a function's name: the whole file is run."""
NAMES_A_SIZE = re.compile(r"^n$|size|queen", re.IGNORECASE)
SMALLEST_WRITTEN_SIZE = 4
"""No one writes a program for a smaller board, so `n = 0` starts a counter."""
_READS = {"input", "stdin", "argv", "parse_args", "parse_known_args"}
_PRINTS = {"print", "pprint", "write"}
_TAKES_A_COLLECTION = {"len", "enumerate", "zip", "list", "tuple", "set", "sorted", "join", "map"}

Definition = ast.FunctionDef | ast.ClassDef


class Outline:
    def __init__(self, statements: Sequence[ast.stmt]) -> None:
        self.statements = statements
        self._definitions: dict[str, Definition] = {}
        """By name. A method's is `Class.method`."""
        for node in statements:
            if isinstance(node, Definition):
                self._definitions[node.name] = node
            if isinstance(node, ast.ClassDef):
                methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
                self._definitions |= {f"{node.name}.{each.name}": each for each in methods}

    @cached_property
    def has_a_model_form(self) -> bool:
        """Whether it defines or imports `solutions`, or `build` and `search`."""
        kinds = ast.FunctionDef | ast.ImportFrom
        names = bound_by(node for node in self.statements if isinstance(node, kinds))
        return "solutions" in names or {"build", "search"} <= names

    @cached_property
    def reads_a_size(self) -> bool:
        return any(map(_reads_a_size, self.statements))

    @cached_property
    def entries(self) -> list[str]:
        """What could be run: `SCRIPT` if it takes a size, and then each of `functions`."""
        has_a_constant = bool(self._size_constants)
        uses_the_constant = any(self._needs(name, self._size_constants) for name in self.functions)
        function_is_enough = len(self.functions) == 1 and not uses_the_constant
        is_script = self.reads_a_size or (has_a_constant and not function_is_enough)
        does_something = not all(map(_only_defines, self.statements))
        return [SCRIPT, *self.functions] if is_script and does_something else self.functions

    @cached_property
    def functions(self) -> list[str]:
        """Those that take the size, give something, and can be called alone."""
        candidates = [name for name in self._definitions if self._takes_the_size(name)]
        recursive = [name for name in self._definitions if name in self._called[name]]
        methods = [name for name in self._definitions if "." in name]
        helpers = set()
        for caller in *candidates, *recursive, *methods:
            helpers |= self._called[caller] - {caller}
        return [
            name
            for name in candidates
            if name not in helpers
            and self._gives_something(name)
            and not self._needs(name, self._set_after_reading)
        ]

    def without_calls_of(self, entry: str) -> Iterator[ast.stmt]:
        """The statements, but for those that call this function, and those that use their results.

        They may be slow, or leave state behind that spoils the next call.
        """
        target = entry.partition(".")[0]
        callers = {target} | {name for name, called in self._called.items() if target in called}
        results: set[str] = set()
        for node in self.statements:
            calls_it = not callers.isdisjoint(calls_in(node))
            uses_its_results = not results.isdisjoint(free_names(node))
            if (calls_it or uses_its_results) and not is_definition(node):
                results |= bound_by([node])
            else:
                yield node

    def takes_givens_or_weights(self, function: str) -> bool:
        for node in ast.walk(self._definitions[function]):
            if isinstance(node, ast.arguments):  # The first are its own, or its first method's.
                return any(each.arg in ("queens", "weights") for each in node.args[1:])
        return False

    def calls_when_run(self, entry: str) -> bool:
        """Whether the file, when it is run, calls this function of its own."""
        return len(list(self.without_calls_of(entry))) < len(self.statements)

    @cached_property
    def _size_constants(self) -> set[str]:
        return {
            name
            for name, number in number_assignments(self.statements)
            if NAMES_A_SIZE.search(name) and ast.literal_eval(number) >= SMALLEST_WRITTEN_SIZE
        }

    @cached_property
    def _set_after_reading(self) -> set[str]:
        """The names that are set only once the script has read its size."""
        for at, node in enumerate(self.statements):
            if _reads_a_size(node):
                return bound_by(each for each in self.statements[at:] if not is_definition(each))
        return set()

    @cached_property
    def _called(self) -> dict[str, set[str]]:
        """The transitive closure of the call graph: what each one calls, directly or not."""
        direct = {}
        for name, node in self._definitions.items():
            if isinstance(node, ast.ClassDef):
                direct[name] = self._definitions.keys() & {f"{name}.__init__"}
            else:
                owner = name.partition(".")[0]
                direct[name] = self._definitions.keys() & calls_in(node, owner)
        return {name: _reachable_from(name, direct) for name in direct}

    def _with_its_helpers(self, name: str) -> list[Definition]:
        return [self._definitions[each] for each in (name, *self._called[name])]

    def _needs(self, name: str, variables: set[str]) -> bool:
        return any(variables & free_names(each) for each in self._with_its_helpers(name))

    def _takes_the_size(self, name: str) -> bool:
        """A method does so through its class, if the class takes it."""
        owner, _, method = name.partition(".")
        node = self._definitions[name]
        constructor = self._definitions.get(f"{owner}.__init__")
        is_made_with_size = isinstance(constructor, ast.FunctionDef) and _has_a_size(constructor)
        if isinstance(node, ast.ClassDef):
            constructor_does_the_work = bool(self._called[name] - {f"{name}.__init__"})
            return is_made_with_size and constructor_does_the_work
        if method.startswith("_"):
            return False
        if is_made_with_size:
            return _required_parameters(node) == 0
        return _has_a_size(node)

    def _gives_something(self, name: str) -> bool:
        """Whether it returns a value, or it or one of its helpers prints."""
        definition = self._definitions[name]
        if isinstance(definition, ast.FunctionDef) and returns_a_value(definition):
            return True
        functions = (x for x in self._with_its_helpers(name) if isinstance(x, ast.FunctionDef))
        return any(name_of(node) in _PRINTS for each in functions for node in ast.walk(each))


def _reachable_from(start: str, edges: Mapping[str, set[str]]) -> set[str]:
    """By one edge or more, so `start` is among them only if it lies on a cycle."""
    reached = set()
    waiting = list(edges[start])
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += edges[name]
    return reached


def _only_defines(statement: ast.stmt) -> bool:
    has_a_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return is_definition(statement) or not has_a_call


def _reads_a_size(statement: ast.stmt) -> bool:
    """An `input()` whose result is thrown away only waits for a key."""
    pauses = {
        node.value.func
        for node in ast.walk(statement)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    }
    for node in ast.walk(statement):
        if name_of(node) in _READS and node not in pauses:
            return True
        match node:
            case ast.Call(args=[ast.Constant(value=0 | "/dev/stdin"), *_]):
                if name_of(node.func) in ("open", "read"):
                    return True
    return False


def _parameters(function: ast.FunctionDef) -> list[ast.arg]:
    every = [*function.args.posonlyargs, *function.args.args]
    return [each for each in every if each.arg not in ("self", "cls", "weights")]


def _required_parameters(function: ast.FunctionDef) -> int:
    return len(_parameters(function)) - len(function.args.defaults)


def _has_a_size(function: ast.FunctionDef) -> bool:
    """Whether it needs one argument at most, and treats the first as a fixed number."""
    required = _required_parameters(function)
    if not _parameters(function) or required > 1:
        return False
    first = _parameters(function)[0]
    if required == 0 and not ast.unparse(function.args.defaults[0]).isdecimal():
        return False
    if first.annotation and not ast.unparse(first.annotation).strip("'").startswith("int"):
        return False
    is_used = any(name_of(node) == first.arg for node in ast.walk(function))
    return is_used and first.arg not in _collections_and_rows(function)


def _collections_and_rows(function: ast.FunctionDef) -> set[str]:
    """The names that it uses as a collection or as a row, and that are therefore no size."""
    used: list[ast.expr] = []
    for node in ast.walk(function):
        match node:
            case ast.Subscript(value=value) | ast.Attribute(value=value):
                used.append(value)
            case ast.For(iter=value) | ast.comprehension(iter=value):
                used.append(value)
            case ast.Call(args=[*_, value]) if name_of(node.func) in _TAKES_A_COLLECTION:
                used.append(value)
            case ast.Call(args=[ast.BinOp(left=value), *_]) if name_of(node.func) == function.name:
                used.append(value)  # It recurses on this number, which is therefore a row.
    return {each.id for each in used if isinstance(each, ast.Name)}
