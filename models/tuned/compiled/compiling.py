"""Marks the functions that Numba compiles, and calls their machine code without importing it."""

import ctypes
import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, wraps
from importlib import import_module
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_args

import numpy as np
from llvmlite import binding as llvm

from queenslab.models.tuned.compiled import announce_compiling
from queenslab.models.tuned.compiled.cache import cached

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

Function = TypeVar("Function", bound=Callable[..., Any])
Array = Any
"""A NumPy array. For a kernel's argument, `Annotated` adds its type in Numba's notation."""
Words = Annotated[Array, "i8[::1]"]
Table = Annotated[Array, "i8[:, ::1]"]
int64: Any = np.int64
"""A cast, whose result a kernel uses as any other integer."""

# Numba's convention: a status from the addresses of the result, of an exception and of our words.
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3)
_engines: list[Any] = []
"""They own the memory that the machine code is in."""


class _ArrayKind(NamedTuple):
    item: Any
    dimensions: int


@cache
def features() -> str:
    """Those of the processor that Numba compiles for. Its settings may turn some off."""
    return cached("features", lambda: _numba_side("target").features().encode()).decode()


def kernel(function: Function, variant: str = "") -> Function:
    """An entry point, which releases the interpreter's lock. It is ready at import, off the clock.

    It takes numbers, arrays and NamedTuples of them, as annotated, and returns integers or a bool.
    Where one function is compiled with different helpers, each needs a `variant` to name its file.
    """
    *kinds, result = function.__annotations__.values()
    entry = _Entry(_load(*_machine_code(function, variant)))
    leaves = [leaf for kind in kinds for leaf in _leaves(kind)]
    words = struct.Struct("".join(_format(leaf) for leaf in leaves))
    returns_tuple = bool(get_args(result))
    results = ctypes.c_int64 * (len(get_args(result)) if returns_tuple else 1)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        numbers: list[Any] = []
        for leaf, value in zip(leaves, _values(arguments), strict=True):
            if not isinstance(leaf, _ArrayKind):
                numbers.append(value)
            elif (value.dtype, value.ndim) == leaf and value.flags.c_contiguous:
                numbers += value.ctypes.data, *value.shape
            else:
                raise TypeError(f"{function.__name__} needs a contiguous array of {leaf}")
        returned, exception = results(), results()
        if entry(returned, exception, words.pack(*numbers)):
            raise RuntimeError(f"the kernel {function.__name__} raised an exception")
        return tuple(returned) if returns_tuple else result(returned[0])

    return cast(Function, call)


def _machine_code(function: Callable[..., Any], variant: str) -> tuple[str, bytes]:
    """The symbol of the kernel's entry, and an object file that has it."""
    module = function.__module__.removeprefix("queenslab.models.tuned.")

    def compile_it() -> bytes:
        _numba_side("target").refuse_if_jit_is_disabled()
        announce_compiling(module.partition(".")[0])
        symbol, code = _numba_side("lowering").compile_entry(function)
        return b"\n".join([symbol.encode(), code])

    name = ".".join(filter(None, [module, function.__name__, variant, "kernel"]))
    content = cached(name, compile_it, depends_on=features())
    symbol, code = content.split(b"\n", 1)
    return symbol.decode(), code


def _load(symbol: str, code: bytes) -> int:
    """Load an object file with LLVM alone, and return the symbol's address."""
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    _engines.append(engine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))


def _leaves(kind: Any) -> Iterator[Any]:
    """The type of each number, and the kind of each array, that an argument consists of."""
    if hasattr(kind, "_fields"):
        for field in kind.__annotations__.values():
            yield from _leaves(field)
    elif kind in (int, bool, float):
        yield kind
    else:
        item, axes = kind.__metadata__[0].split("[")
        yield _ArrayKind(np.dtype(item), axes.count(",") + 1)


def _values(arguments: Iterable[Any]) -> list[Any]:
    """The numbers and arrays, in the order of `_leaves`."""
    values = []
    for argument in arguments:
        if isinstance(argument, tuple):
            values += _values(argument)
        else:
            values.append(argument)
    return values


def _format(leaf: Any) -> str:
    """For `struct`. An array is its address, and its length along each axis."""
    if isinstance(leaf, _ArrayKind):
        return f"{1 + leaf.dimensions}q"
    return "d" if leaf is float else "q"


def _numba_side(name: str) -> Any:
    return import_module(f"{__package__}.{name}")


class _ForNumba:
    """Stands for a function that only kernels call, until Numba meets it and asks for its type."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    @cached_property
    def _numba_type_(self) -> Any:
        self._made = self._make()  # The type has only a weak reference to it.
        return _numba_side("lowering").type_of(self._made)


def helper(function: Function) -> Function:
    """Compiled into the kernels that call it."""
    return cast(Function, _ForNumba(lambda: _numba_side("lowering").inlined(function)))


def primitives(names: str) -> list[Any]:
    """These functions of `intrinsics.py`, which says what each does."""
    return [
        _ForNumba(lambda name=name: getattr(_numba_side("intrinsics"), name))  # type: ignore[misc]
        for name in names.split()
    ]


lowest_bit, bit_count, shift_right, ones_if_zero, natural, prefetch = primitives(
    "lowest_bit bit_count shift_right ones_if_zero natural prefetch"
)
