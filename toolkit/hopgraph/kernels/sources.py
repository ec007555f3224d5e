"""Where a search gets the successors of a state: from the rules, or from stored adjacency."""

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels.ids import fits, state_after, unrank
from hopgraph.kernels.jit import implements, unsigned
from hopgraph.kernels.moves import legal_moves
from hopgraph.kernels.pruning import Bounded, aim_at, prune
from hopgraph.kernels.tables import Hoppers, MoveGenerator, Sliders
from hopgraph.kernels.traverse import look_ahead, look_at_first

Source = MoveGenerator | Bounded | Adjacency

Span = tuple[Array, int, int]
"""An array, and where a part of it begins and ends. numba lets a step return no slice."""


def aim(source: Source, start: int, goals: Array) -> None:
    """Get ready for a search between these ends."""
    raise NotImplementedError("only kernels call this")


def successors(source: Source, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    """The neighbours of `frontier[at]`, perhaps less those that cannot arrive in time."""
    raise NotImplementedError("only kernels call this")


def first_fitting(source: Source, states: Array, first: int, end: int) -> int:
    """The index of the first of these states that fits a pattern of the source's, or -1."""
    raise NotImplementedError("only kernels call this")


@implements(aim, Hoppers, Sliders, Adjacency)
def _no_aim(source: Source, start: int, goals: Array) -> None:
    pass


@implements(aim, Bounded)
def _aim_bound(source: Bounded, start: int, goals: Array) -> None:
    cells = source.generator.scratch.cells
    for side, target in enumerate((goals[0], start)):
        unrank(source.generator.numbering, target, cells)
        aim_at(source, side, cells)


@implements(successors, Hoppers, Sliders)
def _by_rules(source: MoveGenerator, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    numbering, scratch = source.numbering, source.scratch
    unrank(numbering, frontier[at], scratch.cells)
    count = legal_moves(source)
    for move in range(count):
        scratch.targets[move] = state_after(numbering, scratch, frontier[at], move)
    return scratch.targets, 0, count


@implements(successors, Bounded)
def _in_time(source: Bounded, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    numbering, scratch = source.generator.numbering, source.generator.scratch
    unrank(numbering, frontier[at], scratch.cells)
    count = prune(source, side, legal_moves(source.generator), moves_left)
    for move in range(count):
        scratch.targets[move] = state_after(numbering, scratch, frontier[at], move)
    return scratch.targets, 0, count


@implements(successors, Adjacency)
def _stored(source: Adjacency, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    if at == 0:
        look_at_first(source, frontier, 0, len(frontier))
    look_ahead(source, frontier, at, len(frontier))
    vertex = frontier[unsigned(at)]
    return source.targets, source.offsets[unsigned(vertex)], source.offsets[unsigned(vertex + 1)]


@implements(first_fitting, Hoppers, Sliders)
def _by_patterns(source: MoveGenerator, states: Array, first: int, end: int) -> int:
    for index in range(first, end if len(source.patterns) else first):
        unrank(source.numbering, states[index], source.scratch.cells)
        if fits(source.patterns, source.scratch.cells):
            return index
    return -1


@implements(first_fitting, Bounded, Adjacency)
def _no_patterns(source: Source, states: Array, first: int, end: int) -> int:
    return -1
