"""`Lanes`: 512 bits as one value: a bit for each source of a sweep, or a byte for each matching.

numba will not reliably vectorise a loop over eight words, so this spells it as an LLVM vector,
which becomes one, two or four machine registers as the processor allows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from hopgraph.arrays import Array
from hopgraph.kernels.bits import element, intrinsic

WORDS = 8
BYTES, WIDTH = 8 * WORDS, 64 * WORDS
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(LanesType)(_LanesModel)
_LANES = LanesType()


def empty_rows(count: int) -> Array:
    """Zeros for `load` and `store`, each row within one cache line."""
    words = np.zeros((count + 1) * WORDS, np.int64)
    first = -words.ctypes.data // 8 % WORDS
    return words[first : first + count * WORDS].reshape(count, WORDS)


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first_word = builder.mul(args[1], ir.Constant(ir.IntType(64), WORDS))
    address = element(context, builder, signature.args[0], args[0], first_word)
    return builder.bitcast(address, _VECTOR.as_pointer())


@intrinsic
def load(typing_context: Any, rows: Any, index: Any) -> Any:
    """`load(rows, index)` reads a row of an array of shape (n, WORDS)."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row(context, builder, signature, args), align=8)

    return _LANES(rows, types.int64), generate


@intrinsic
def store(typing_context: Any, rows: Any, index: Any, lanes: Any) -> Any:
    """`store(rows, index, lanes)` writes one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, signature, args), align=8)

    return types.none(rows, types.int64, _LANES), generate


@intrinsic
def broadcast(typing_context: Any, word: Any) -> Any:
    """`broadcast(word)` has that word in every place."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = _VECTOR(None)
        for place in range(WORDS):
            lanes = builder.insert_element(lanes, args[0], ir.IntType(32)(place))
        return lanes

    return _LANES(types.int64), generate


def _word_by_word(instruction: str) -> Callable[[Any, Any], Any]:
    def combine(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args)

        return _LANES(_LANES, _LANES), generate

    return intrinsic(combine)


union, overlap, add, subtract = map(_word_by_word, ("or_", "and_", "add", "sub"))


@intrinsic
def any_byte_below_128(typing_context: Any, lanes: Any) -> Any:
    """`any_byte_below_128(lanes)` looks at the top bits of all 64 bytes at once."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        as_bytes = ir.VectorType(ir.IntType(8), BYTES)
        below = builder.icmp_signed(">=", builder.bitcast(args[0], as_bytes), as_bytes(None))
        mask = builder.bitcast(below, ir.IntType(BYTES))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(_LANES), generate


@intrinsic
def count(typing_context: Any, lanes: Any) -> Any:
    """`count(lanes)` is how many are set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.ctpop(builder.bitcast(args[0], ir.IntType(WIDTH)))
        return builder.trunc(bits, ir.IntType(64))

    return types.int64(_LANES), generate


@intrinsic
def least(typing_context: Any, lanes: Any) -> Any:
    """`least(lanes)` is the least of the words."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [_VECTOR])
        name = f"llvm.vector.reduce.smin.v{WORDS}i64"
        return builder.call(builder.module.declare_intrinsic(name, (), kind), args)

    return types.int64(_LANES), generate
