"""Runs someone's Python file or notebook, a statement at a time."""

import __future__

import ast
import builtins
import os
import sys
import typing
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from queenslab.runners.loading.files_used import files_used
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.outline import SCRIPT, Outline
from queenslab.runners.loading.syntax import bound_by

# Code for an online judge such as LeetCode uses these without importing them.
_TYPING_NAMES = "Dict", "List", "Optional", "Set", "Tuple"


class Failure(NamedTuple):
    """A statement that failed while the file was loaded."""

    error: BaseException
    line: int | None
    names: set[str]
    """Those that it would have set."""


class PythonFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.program = read_program(path)
        statements, errors = self.program.parsed()
        self.outline = Outline(statements)
        self.failures = [Failure(error, error.lineno, set()) for error in errors]
        # A file called constraint.py must not hide the library, so it gives up a name that is
        # taken. Its folder goes last on the path, so that it hides nothing that we import later.
        stem = self.path.stem
        is_free = stem.isidentifier() and not (stem in sys.modules or find_spec(stem))
        self._name = stem if is_free else "queenslab_user_model"
        sys.path.append(str(self.path.parent))
        sys.argv[:] = [str(path)]
        self._own_modules = _OwnModules(self.path)

    def load(self, entry: str | None = None) -> ModuleType:
        """A fresh module. Whatever fails is left out, since the function may not need it."""
        self._own_modules.put_first()
        module = self.new_module(self._name)
        statements = self.outline.without_calls_of(entry) if entry else self.outline.statements
        for node in statements:
            try:
                self.run([node], module)
            except MemoryError:
                raise
            except BaseException as error:  # Even sys.exit.
                self.failures.append(Failure(error, node.lineno, bound_by([node])))
        return module

    def new_module(self, name: str = SCRIPT) -> ModuleType:
        """A real one, so that pickling works in it."""
        spec = spec_from_loader(name, SourceFileLoader(name, str(self.path)))
        assert spec
        module = sys.modules[name] = module_from_spec(spec)
        vars(module).update((each, getattr(typing, each)) for each in _TYPING_NAMES)
        module.__spec__ = None if name == SCRIPT else spec
        return module

    def run(self, statements: Iterable[ast.stmt], module: ModuleType) -> None:
        """Compiled afresh: cached bytecode can miss an edit made within the same second."""
        for node in statements:
            # `from __future__ import annotations` must hold for the later statements too.
            is_lazy = vars(module).get("annotations") is __future__.annotations
            flags = __future__.annotations.compiler_flag if is_lazy else 0
            code = compile(ast.Module([node], []), self.path, "exec", flags, dont_inherit=True)
            exec(code, vars(module))

    def cause_of_missing(self, name: str | None) -> BaseException | None:
        """The failure that left this name unset. A syntax error or `import *` may hide any."""
        hiding = [x for x in self.failures if "*" in x.names or isinstance(x.error, SyntaxError)]
        own = [each for each in self.failures if name in each.names]
        return next((each.error for each in own + hiding), None)


class _OwnModules:
    """Finds the modules beside a file that it imports, as Python would: even a queue.py."""

    def __init__(self, file: Path) -> None:
        self._folder = file.parent
        self._names = set()
        for used in files_used(file)[1:]:
            if self._folder in used.parents and used.suffix == ".py":
                module_or_package = used.relative_to(self._folder).parts[0]
                self._names.add(Path(module_or_package).stem)
        self._names -= {"queenslab", *sys.builtin_module_names}

    def put_first(self) -> None:
        """They are imported afresh with the file, so that none keeps an earlier run's state."""
        for name in [each for each in sys.modules if each.partition(".")[0] in self._names]:
            del sys.modules[name]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *more: Any, **options: Any) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self._folder)]) if name in self._names else None


def act_as_a_notebook() -> None:
    vars(builtins)["display"] = lambda *shown, **options: None
    os.environ["MPLBACKEND"] = "agg"  # A plot must not wait in a window.


@contextmanager
def blaming(file: PythonFile | None) -> Iterator[None]:
    """A name that is missing because its statement failed raises that failure."""
    try:
        yield
    except NameError as error:
        cause = file.cause_of_missing(error.name) if file else None
        raise cause or error from None
