"""Machine instructions that numba has no word for. LLVM finds the nearest on any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def element(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """The address of an element of a contiguous array, taken as flat."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), generate


def _atomic_or(typing_context: Any, words: Any, index: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = element(context, builder, words, args[0], args[1])
        return builder.atomic_rmw("or", address, args[2], "monotonic")

    return types.int64(words, types.int64, types.int64), generate


lowest_bit = intrinsic(_lowest_bit)
"""`lowest_bit(word)` is the index of the lowest set bit."""

atomic_or = intrinsic(_atomic_or)
"""`atomic_or(words, index, bits)` sets bits in one step, and returns the word as it was."""
