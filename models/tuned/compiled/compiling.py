"""Compiles kernels, the Numba functions that Python calls, and defines their bit operations."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy.ma  # noqa: F401  (Numba would import it at a kernel's first call, which is timed.)
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Array = Any
"""A NumPy array. The kernel's Numba signature gives its exact type."""

# Kernels allocate nothing, so they need no reference counts, which would dominate inner loops.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
# These two checksums go into the names of the cache's files. Numba checks only a kernel's own file
# for changes, so without the first an edited helper would leave stale code in use.
_SOURCES = zlib.crc32(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
)
# Numba tells kinds of processor apart only in the cache's index. Without the second, two kinds that
# compile into one folder at the same time could load each other's code.
_PROCESSOR = zlib.crc32(repr(cpu_target.target_context.codegen().magic_tuple()).encode())


def kernel(*signatures: Any) -> Callable[[Function], Function]:
    """An entry point: compiled at import, so outside the measured time, and cached on disk."""

    def compile_now(function: Function) -> Function:
        function.__qualname__ += f"_{_SOURCES:08x}_{_PROCESSOR:08x}"  # It names the cache's files.
        try:
            compiled = numba.njit([*signatures], cache=True, nogil=True, **_OPTIONS)(function)
        except (RuntimeError, OSError):  # No folder that the cache may write to.
            compiled = numba.njit([*signatures], nogil=True, **_OPTIONS)(function)
        except Exception:  # Unpickling a damaged cache file can raise any exception.
            numba.njit(cache=True)(function).recompile()  # This empties the cache's index.
            compiled = numba.njit([*signatures], cache=True, nogil=True, **_OPTIONS)(function)
        return cast(Function, compiled)

    return compile_now


def helper(function: Function) -> Function:
    """Compiled into the kernels that call it."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


def record_type(record: Any) -> Any:
    """The Numba type of a NamedTuple whose fields are `Annotated[..., "i8[::1]"]` and the like."""
    fields = [each.__metadata__[0] for each in record.__annotations__.values()]
    types, _ = numba.core.sigutils.normalize_signature(f"({', '.join(fields)},)")
    return numba.types.BaseTuple.from_types(types, record)


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A Numba intrinsic: `definition` returns a signature and a function that emits LLVM code."""
    return cast(Callable[..., Any], intrinsic(definition))


@primitive
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not 0."""
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.cttz(
        args[0], ir.IntType(1)(1)
    )


@primitive
def bit_count(typing: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(*args)


@primitive
def shift_right(typing: Any, word: Any, places: Any) -> Any:
    """`word >> places` that fills with zeros, so that kernels can use signed words throughout."""
    int64 = numba.int64
    return int64(int64, int64), lambda context, builder, signature, args: builder.lshr(*args)


@primitive
def natural(typing: Any, index: Any) -> Any:
    """Cast an index that is never negative to unsigned, so Numba omits its wraparound check."""
    return numba.uint64(numba.int64), lambda context, builder, signature, args: args[0]


@primitive
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start bringing an element into the cache, for a read that comes soon."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # To read; keep it close; data.
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return numba.void(array, numba.int64), emit
