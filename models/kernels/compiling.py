"""How kernels are compiled, and the one-word bit operations that they share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import trailing_zeros as _trailing_zeros
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Array = Any
"""A NumPy array. The kernel's Numba signature gives its exact type."""


def kernel(signature: str) -> Callable[[Function], Function]:
    """An entry point: compiled at import, so never on the clock, and cached on disk."""

    def compile_now(function: Function) -> Function:
        options = {"nogil": True, "error_model": "numpy"}
        try:
            return cast(Function, numba.njit(signature, cache=True, **options)(function))
        except (RuntimeError, OSError):  # No folder that the cache may write to.
            return cast(Function, numba.njit(signature, **options)(function))

    return compile_now


def helper(function: Function) -> Function:
    """Compiled into the kernels that call it."""
    return cast(Function, numba.njit(error_model="numpy", forceinline=True)(function))


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A Numba intrinsic: `definition` returns a signature and a function that emits LLVM code."""
    return cast(Callable[..., Any], intrinsic(definition))


lowest_bit: Callable[[int], int] = _trailing_zeros
"""The position of the lowest set bit."""


@primitive
def bit_count(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@primitive
def shift_right(context: Any, word: Any, places: Any) -> Any:
    """`word >> places` that fills with zeros, so that kernels can use signed words throughout."""
    int64 = numba.int64
    return int64(int64, int64), lambda context, builder, signature, args: builder.lshr(*args)
