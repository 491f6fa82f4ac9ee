"""Runs someone's Python file or notebook as a module."""

import builtins
import os
import sys
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.notebooks import read_program


@cache  # Grading asks many questions of one process.
def module_of(own: Path | Function) -> ModuleType:
    if isinstance(own, Function) or own.suffix == ".ipynb":
        vars(builtins)["display"] = lambda *shown, **options: None
        os.environ["MPLBACKEND"] = "agg"  # A plot must not wait in a window.
    if isinstance(own, Path):
        return _import(own)
    module = ModuleType(own.name)
    vars(module)["solutions"] = own.unpack()
    return module


def _import(path: Path) -> ModuleType:
    file = path.resolve()
    # A real module, so that pickling works in it. A file called constraint.py must not hide the
    # library, so it gives up a name that is taken, and its folder goes last on the path.
    is_free = file.stem.isidentifier() and not (file.stem in sys.modules or find_spec(file.stem))
    name = file.stem if is_free else "queenslab_user_model"
    spec = spec_from_loader(name, SourceFileLoader(name, str(file)))
    assert spec
    sys.path.append(str(file.parent))
    sys.argv[:] = [str(path)]
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(read_program(file).source, file, "exec", dont_inherit=True), vars(module))
    return module
