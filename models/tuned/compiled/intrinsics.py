"""LLVM code for the operations on bits and on vectors that kernels use."""

import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from queenslab.errors import UnsupportedError
from queenslab.models.tuned.compiled import target
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES

_FEATURES = target.features()
if VECTOR_BYTES == 64 and "+avx512bw" not in _FEATURES:  # LLVM would abort.
    raise UnsupportedError("Numba's settings changed after the first kernel was loaded; run again")

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_WORDS = ir.VectorType(_I32, 8)


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A Numba intrinsic: `definition` returns a signature and a function that emits LLVM code."""
    return cast(Callable[..., Any], intrinsic(definition))


@primitive
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not 0."""
    return int64(int64), lambda context, builder, signature, args: builder.cttz(
        args[0], ir.IntType(1)(1)
    )


@primitive
def bit_count(typing: Any, word: Any) -> Any:
    return int64(int64), lambda context, builder, signature, args: builder.ctpop(*args)


@primitive
def natural(typing: Any, index: Any) -> Any:
    """Cast an index that is never negative to unsigned, so Numba omits its wraparound check."""
    return types.uint64(int64), lambda context, builder, signature, args: args[0]


@primitive
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start bringing an element into the cache, for a read that comes soon."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # To read; keep it close; data.
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(array, int64), emit


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lane_bits: int) -> None:
        self.lane_bits, self.lanes = lane_bits, 8 * VECTOR_BYTES // lane_bits
        super().__init__(f"Vector{self.lanes}x{lane_bits}")

    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.lane_bits), self.lanes)


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm())


register_model(Vector)(_VectorModel)


def _plain(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Adapts `emit(builder, *arguments)`. An array arrives as the address of its data."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        return emit(builder, *values)

    return generate


def _address(builder: Any, data: Any, index: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _in_every_lane(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, vector.count)(None))


@primitive
def load(typing: Any, array: Any, index: Any) -> Any:
    vector = Vector(array.dtype.bitwidth)
    return vector(array, int64), _plain(
        lambda builder, data, at: builder.load(_address(builder, data, at, vector.llvm()), align=1)
    )


@primitive
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(builder: Any, data: Any, at: Any, value: Any) -> None:
        builder.store(value, _address(builder, data, at, value.type), align=1)

    return types.void(array, int64, vector), _plain(emit)


@primitive
def spread(typing: Any, array: Any, number: Any) -> Any:
    """The number in every lane of a vector like those of the array."""
    vector = Vector(array.dtype.bitwidth)
    return vector(array, int64), _plain(
        lambda builder, data, value: _in_every_lane(builder, value, vector.llvm())
    )


def _word_or_vector(kind: Any) -> Any:
    return kind if isinstance(kind, Vector) else int64


@primitive
def shift_right(typing: Any, word: Any, places: Any) -> Any:
    """`word >> places` that fills with zeros, so that kernels can use signed words throughout.

    It takes a vector too.
    """

    def emit(builder: Any, value: Any, number: Any) -> Any:
        if isinstance(word, Vector):
            number = _in_every_lane(builder, number, value.type)
        return builder.lshr(value, number)

    kind = _word_or_vector(word)
    return kind(kind, int64), _plain(emit)


@primitive
def ones_if_zero(typing: Any, word: Any) -> Any:
    """All ones if the word is 0, and otherwise 0. On a vector, that for each lane."""

    def emit(builder: Any, value: Any) -> Any:
        return builder.sext(builder.icmp_unsigned("==", value, value.type(None)), value.type)

    kind = _word_or_vector(word)
    return kind(kind), _plain(emit)


def _comparison(relation: str) -> Callable[..., Any]:
    def definition(typing: Any, vector: Any, number: Any) -> Any:
        def emit(builder: Any, value: Any, bound: Any) -> Any:
            holds = builder.icmp_unsigned(
                relation, value, _in_every_lane(builder, bound, value.type)
            )
            return builder.zext(builder.bitcast(holds, ir.IntType(vector.lanes)), _I64)

        return int64(vector, int64), _plain(emit)

    return primitive(definition)


# Each takes a vector and a number, and returns a mask with one bit for each lane that qualifies.
lanes_above = _comparison(">")
lanes_at_most = _comparison("<=")


@primitive
def packed(typing: Any, vector: Any, mask: Any) -> Any:
    """The lanes in the mask, moved to the front in order. For lanes of 32 or 64 bits."""

    def emit(builder: Any, value: Any, kept: Any) -> Any:
        lanes = vector.lanes
        if VECTOR_BYTES == 64:
            flags = builder.bitcast(
                builder.trunc(kept, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes)
            )
            name = f"llvm.x86.avx512.mask.compress.v{lanes}i{vector.lane_bits}"
            return _call(builder, name, value, value, flags)
        order = builder.load(builder.gep(_packing_orders(builder, lanes), [_I64(0), kept]))
        return builder.bitcast(
            _permuted(builder, builder.bitcast(value, _WORDS), order), value.type
        )

    return vector(vector, int64), _plain(emit)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """Call an LLVM intrinsic whose result has the type of its first argument."""
    kind = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _packing_orders(builder: Any, lanes: int) -> Any:
    """A table: for each mask, the order of the eight 32-bit words that puts its lanes first."""

    def order(mask: int) -> Any:
        words = sorted(range(8), key=lambda word: not mask >> (word * lanes // 8) & 1)
        return _WORDS([_I32(word) for word in words])

    name = f"packing_orders_{lanes}"
    if name not in builder.module.globals:
        table = ir.ArrayType(_WORDS, 1 << lanes)([order(mask) for mask in range(1 << lanes)])
        cgutils.global_constant(builder, name, table)
    return builder.module.globals[name]


def _permuted(builder: Any, words: Any, order: Any) -> Any:
    if "+avx2" in _FEATURES:  # LLVM does not find this instruction in the portable form below.
        return _call(builder, "llvm.x86.avx2.permd", words, order)
    result = _WORDS(None)
    for place in map(_I32, range(8)):
        word = builder.extract_element(words, builder.extract_element(order, place))
        result = builder.insert_element(result, word, place)
    return result


def _define(operation: Any, emit: Callable[..., Any]) -> None:
    """Make a Python operator work on vectors. A number as second operand fills every lane."""

    @primitive
    def unary(typing: Any, vector: Any) -> Any:
        return vector(vector), _plain(emit)

    @primitive
    def binary(typing: Any, left: Any, right: Any) -> Any:
        if isinstance(right, Vector):
            return left(left, right), _plain(emit)
        return left(left, int64), _plain(
            lambda builder, value, number: emit(
                builder, value, _in_every_lane(builder, number, value.type)
            )
        )

    # Numba wants these two to have the very signatures of their lambdas.
    def for_one_operand(vector):  # type: ignore[no-untyped-def]
        return (lambda vector: unary(vector)) if isinstance(vector, Vector) else None

    def for_two_operands(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: binary(left, right)) if isinstance(left, Vector) else None

    if operation in (operator.invert, operator.neg):
        overload(operation)(for_one_operand)
    else:
        overload(operation)(for_two_operands)


_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.invert, ir.IRBuilder.not_)
_define(operator.neg, lambda builder, value: builder.sub(value.type(None), value))
