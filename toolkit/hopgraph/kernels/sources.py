"""Where a search gets the successors of a state: from the rules, or from stored adjacency."""

from hopgraph.arrays import Array, Digraph
from hopgraph.kernels.generators import moves_from, target_of
from hopgraph.kernels.ids import fits, unrank
from hopgraph.kernels.jit import implements, unsigned
from hopgraph.kernels.permutation_tables import Permuters
from hopgraph.kernels.permuters import read_cells
from hopgraph.kernels.pruning import Bounded, aim_at, prune
from hopgraph.kernels.rewrite_tables import Rewriters
from hopgraph.kernels.rewrites import fits_patterns
from hopgraph.kernels.tables import Hoppers, MoveGenerator, Sliders, Wide
from hopgraph.kernels.traverse import look_ahead, look_at_first
from hopgraph.kernels.wide import key_fits

Source = MoveGenerator | Bounded | Digraph

Span = tuple[Array, int, int]
"""An array, and where a part of it begins and ends. numba lets a step return no slice."""


def aim(source: Source, start: int, goals: Array) -> None:
    """Get ready for a search between these ends."""
    raise NotImplementedError("only kernels call this")


def successors(source: Source, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    """The successors of `frontier[at]`, or on side 1 its predecessors. A bound may drop some."""
    raise NotImplementedError("only kernels call this")


def first_fitting(source: Source, states: Array, first: int, end: int) -> int:
    """The index of the first of these states that fits a pattern of the source's, or -1."""
    raise NotImplementedError("only kernels call this")


@implements(aim, Hoppers, Sliders, Rewriters, Permuters, Wide, Digraph)
def _no_aim(source: Source, start: int, goals: Array) -> None:
    pass


@implements(aim, Bounded)
def _aim_bound(source: Bounded, start: int, goals: Array) -> None:
    cells = source.generator.scratch.cells
    for side, target in enumerate((goals[0], start)):
        unrank(source.generator.numbering, target, cells)
        aim_at(source, side, cells)


@implements(successors, Hoppers, Sliders, Rewriters, Permuters, Wide)
def _by_rules(source: MoveGenerator, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    count = moves_from(source, frontier[at], side)
    for move in range(count):
        source.scratch.targets[move] = target_of(source, frontier[at], move)
    return source.scratch.targets, 0, count


@implements(successors, Bounded)
def _in_time(source: Bounded, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    generator = source.generator
    count = prune(source, side, moves_from(generator, frontier[at], side), moves_left)
    for move in range(count):
        generator.scratch.targets[move] = target_of(generator, frontier[at], move)
    return generator.scratch.targets, 0, count


@implements(successors, Digraph)
def _stored(source: Digraph, frontier: Array, at: int, side: int, moves_left: int) -> Span:
    graph = source.backward if side else source.forward
    if at == 0:
        look_at_first(graph, frontier, 0, len(frontier))
    look_ahead(graph, frontier, at, len(frontier))
    vertex = frontier[unsigned(at)]
    return graph.targets, graph.offsets[unsigned(vertex)], graph.offsets[unsigned(vertex + 1)]


@implements(first_fitting, Hoppers, Sliders)
def _by_patterns(source: Hoppers | Sliders, states: Array, first: int, end: int) -> int:
    for index in range(first, end if len(source.patterns) else first):
        unrank(source.numbering, states[index], source.scratch.cells)
        if fits(source.patterns, source.scratch.cells):
            return index
    return -1


@implements(first_fitting, Rewriters)
def _by_placements(source: Rewriters, states: Array, first: int, end: int) -> int:
    for index in range(first, end if len(source.patterns) else first):
        if fits_patterns(source, states[index]):
            return index
    return -1


@implements(first_fitting, Permuters)
def _by_marks(source: Permuters, states: Array, first: int, end: int) -> int:
    for index in range(first, end if len(source.patterns) else first):
        read_cells(source, states[index])
        if fits(source.patterns, source.scratch.cells):
            return index
    return -1


@implements(first_fitting, Wide)
def _by_keys(source: Wide, states: Array, first: int, end: int) -> int:
    for index in range(first, end if len(source.inner.patterns) else first):
        if key_fits(source.inner, source.fields, source.table.keys[states[index]]):
            return index
    return -1


@implements(first_fitting, Bounded, Digraph)
def _no_patterns(source: Source, states: Array, first: int, end: int) -> int:
    return -1
