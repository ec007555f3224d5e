"""What every family of move generator can do. numba chooses the family's code while compiling."""

from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import MoveGenerator


def moves_from(generator: MoveGenerator, state: int, side: int) -> int:
    """List a state's moves and count them. On side 1 they lead to its predecessors."""
    raise NotImplementedError("only kernels call this")


def target_of(generator: MoveGenerator, state: int, move: int) -> int:
    """The id after one of the listed moves."""
    raise NotImplementedError("only kernels call this")


def least_after(generator: MoveGenerator, symmetries: SymmetryTable, state: int, move: int) -> int:
    """The least of that id and its images."""
    raise NotImplementedError("only kernels call this")


def image_after(
    generator: MoveGenerator, symmetries: SymmetryTable, symmetry: int, move: int
) -> int:
    """One of those images. Only the families that a wave packs into two bits have this."""
    raise NotImplementedError("only kernels call this")


def inner(generator: MoveGenerator) -> MoveGenerator:
    """The generator that lists the moves: this one, unless it only gives ids to wide states."""
    raise NotImplementedError("only kernels call this")


def describe(generator: MoveGenerator, move: int) -> tuple[int, int, int]:
    """A listed move's origin, landing and kind. The first two are -1 if no one piece makes it."""
    raise NotImplementedError("only kernels call this")
