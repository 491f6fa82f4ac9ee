"""Keeps kernels' machine code on disk, and loads it with LLVM alone, since Numba is slow to import.

A file's name tells installations, libraries and processors apart, so that they can share a folder.
It starts with a digest of all that, the sources and the code, so one that is stale or damaged is
compiled again.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import numpy
from llvmlite import binding as llvm

from queenslab._util.saving import write_bytes
from queenslab.errors import InputError
from queenslab.models.tuned.compiled import on_compiling

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_SETTINGS = {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}
_CHOSEN_FOLDER = _SETTINGS.pop("NUMBA_CACHE_DIR", None)
_HOST = llvm.get_host_cpu_features().flatten()
_IS_HOST = _SETTINGS.keys().isdisjoint({"NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX"})
FEATURES = _HOST if _IS_HOST else ""
"""Those that Numba is sure to compile for."""

_TUNED = Path(__file__).parents[1]
_SOURCES = sha256(b"".join(map(Path.read_bytes, sorted(_TUNED.rglob("*.py"))))).digest()
_NUMBA: Any = find_spec("numba")
_VERSIONS = sys.version, numpy.__version__, llvmlite.__version__, os.path.getmtime(_NUMBA.origin)
_TARGET = llvm.get_process_triple(), llvm.get_host_cpu_name(), _HOST, sorted(_SETTINGS.items())
_SETUP = sha256(repr((_TUNED, _VERSIONS, _TARGET)).encode()).hexdigest()[:16]
_engines: list[Any] = []
"""They own the memory that the code is in."""


def address(function: Callable[..., Any], compile_it: Callable[[], tuple[str, bytes]]) -> int:
    """Where a kernel's entry is. `compile_it` gives its symbol and its object file."""
    name = f"{function.__module__.removeprefix('queenslab.models.tuned.')}.{function.__name__}"
    paths = [folder / f"{name}-{_SETUP}.kernel" for folder in _folders()]
    if not (content := next(filter(None, map(_read, paths)), None)):
        for listener in on_compiling:
            listener(name)
        symbol, code = compile_it()
        content = symbol.encode() + b"\n" + code
        any(_write(path, content) for path in paths)
    entry, code = content.split(b"\n", 1)
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return int(engine.get_function_address(entry.decode()))


def _folders() -> list[Path]:
    if _CHOSEN_FOLDER:
        return [Path(_CHOSEN_FOLDER)]
    own = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "queenslab")
    return [_TUNED / "__pycache__", *[own] * own.is_absolute()]


def _seal(path: Path, content: bytes) -> bytes:
    return sha256(path.name.encode() + _SOURCES + content).digest()


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        data = path.read_bytes()
        return data[32:] if data[:32] == _seal(path, data[32:]) else None
    return None


def _write(path: Path, content: bytes) -> bool:
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, _seal(path, content) + content)
        return True
    return False
