"""Compiles a kernel with Numba. Its entry reads the arguments from words that Python has packed."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, get_args

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.core.sigutils import normalize_signature

from queenslab.models.tuned.compiled.intrinsics import primitive

# Kernels allocate nothing, so they need no reference counts. Without those and the wrappers, their
# code calls nothing of Numba's or Python's.
_OPTIONS: dict[str, Any] = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "_nrt": False,
}
_SQUARE_ROOTS = {"sqrt", "sqrtf"}
"""Functions of C's library, which LLVM turns into an instruction."""
_NUMBERS = {int: types.int64, bool: types.boolean, float: types.float64}


def inlined(function: Callable[..., Any]) -> Any:
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def type_of(function: Any) -> Any:
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(function)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes very many objects that live on, and searching them for garbage slows it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def compile_entry(function: Callable[..., Any]) -> tuple[str, bytes]:
    """The entry's symbol, and an object file that has it."""
    *kinds, result = function.__annotations__.values()
    arguments = types.Tuple(list(map(_type, kinds)))
    body = inlined(function)

    @primitive
    def unpack(typing: Any, words: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            each = (builder.load(builder.gep(args[0], [ir.IntType(64)(at)])) for at in count())
            return _unpacked(context, builder, arguments, each)

        return arguments(words), emit

    returned = types.int64
    if get_args(result):
        returned = types.UniTuple(types.int64, len(get_args(result)))
    signature = returned(types.CPointer(types.int64))
    entry = numba.njit(signature, **_OPTIONS)(lambda words: body(*unpack(words)))
    (compiled,) = entry.overloads.values()
    if needed := _outside_symbols(compiled.library):
        raise TypeError(
            f"the kernel {function.__name__} needs {', '.join(needed)},"
            " which a process that loads it without Numba may lack"
        )
    _, _, (code, _) = compiled.library.serialize_using_object_code()
    return compiled.fndesc.mangled_name, code


def _outside_symbols(library: Any) -> list[str]:
    """What the code uses but does not define, apart from LLVM's own operations."""
    module = llvm.parse_assembly(library.get_llvm_str())
    symbols = [*module.functions, *module.global_variables]
    declared = {each.name for each in symbols if each.is_declaration} - _SQUARE_ROOTS
    return sorted(name for name in declared if not name.startswith("llvm."))


def _type(kind: Any) -> Any:
    if kind in _NUMBERS:
        return _NUMBERS[kind]
    if hasattr(kind, "_fields"):
        return types.BaseTuple.from_types(list(map(_type, kind.__annotations__.values())), kind)
    return normalize_signature(f"({kind.__metadata__[0]},)")[0][0]


def _unpacked(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        fields = [_unpacked(context, builder, field, words) for field in kind]
        return context.make_tuple(builder, kind, fields)
    if kind == types.float64:
        return builder.bitcast(next(words), ir.DoubleType())
    if not isinstance(kind, types.Array):
        return context.cast(builder, next(words), types.int64, kind)
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(kind.ndim)]
    strides = [ir.IntType(64)(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()
