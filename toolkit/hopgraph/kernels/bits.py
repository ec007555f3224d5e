"""Intrinsics that numba lacks. LLVM compiles each to the best that the processor has."""

from collections.abc import Callable
from typing import Any

import numba.extending
from llvmlite import ir
from numba import types

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic


def element(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """The address of an element of a contiguous array, taken as flat."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


@intrinsic
def lowest_bit(typing_context: Any, word: Any) -> Any:
    """`lowest_bit(word)` is the index of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), generate


@intrinsic
def count_bits(typing_context: Any, word: Any) -> Any:
    """`count_bits(word)` is how many are set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@intrinsic
def atomic_or(typing_context: Any, words: Any, index: Any, bits: Any) -> Any:
    """`atomic_or(words, index, bits)` sets bits in one step, and returns the word as it was."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = element(context, builder, words, args[0], args[1])
        return builder.atomic_rmw("or", address, args[2], "monotonic")

    return types.int64(words, types.int64, types.int64), generate


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)` asks for an element to be cached. It cannot fault on any index."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(element(context, builder, array, *args), byte_pointer)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        for_reading, keep_close, as_data = int32(0), int32(3), int32(1)
        builder.call(function, [address, for_reading, keep_close, as_data])

    return types.none(array, types.int64), generate
