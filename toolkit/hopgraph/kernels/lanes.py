"""`Lanes`: 512 bits as one value, a lane for each source of a sweep.

numba will not reliably vectorise a loop over eight words, so this spells it as an LLVM vector,
which becomes one, two or four machine registers as the processor allows.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from hopgraph.kernels.bits import element, intrinsic

WORDS = 8
WIDTH = 64 * WORDS
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(LanesType)(_LanesModel)
_LANES = LanesType()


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
def union(typing_context: Any, first: Any, second: Any) -> Any:
    """`union(a, b)` has the lanes that are set in either."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.or_(*args)

    return _LANES(_LANES, _LANES), generate


@intrinsic
def count(typing_context: Any, lanes: Any) -> Any:
    """`count(lanes)` is how many are set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.ctpop(builder.bitcast(args[0], ir.IntType(WIDTH)))
        return builder.trunc(bits, ir.IntType(64))

    return types.int64(_LANES), generate
