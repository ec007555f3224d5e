"""One round of IDA* (Korf, 1985): depth first, as far as a lower bound allows.

Moves are made and undone in place. So a round stores nothing but its path, and needs no state ids.
The tables are those of a `Databases`, for pieces that all differ.
"""

from typing import NamedTuple

from hopgraph.arrays import Array
from hopgraph.kernels.jit import implements, inlined, kernel, unsigned

NONE = 1 << 40
VISITED, CHEAPEST_CUT, FOUND_AT, LENGTH = range(4)
"""The fields of a thread's report. It can be read while the thread runs."""

_BETWEEN_REPORTS = (1 << 14) - 1


class Tiles(NamedTuple):
    """A move shifts one piece into the gap, so the groups' distances add up."""

    ends: Array  # [move]: its origin and its landing
    distances: Array
    weights: Array  # [view, piece, cell]
    group_of: Array  # [view, piece]


class Turns(NamedTuple):
    """A move permutes the cells, so only the greatest of the groups' distances is a bound."""

    carries: Array  # [move, cell]: where it goes
    returns: Array  # [move, cell]: where it came from
    distances: Array
    weights: Array  # [piece, cell]
    members: Array  # [group]: its pieces, and then -1


class Trail(NamedTuple):
    """A thread's position, and the way to it."""

    places: Array  # each cell's piece for Tiles, and each piece's cell for Turns
    indexes: Array  # for Tiles: [view, group]
    bounds: Array  # for Tiles: [depth, view]
    moves: Array  # [depth]: the last one. The first stands for the start
    tried: Array  # [depth]: how many moves


class Round(NamedTuple):
    follows: Array  # [move]: the moves worth trying after it, and then -1
    limit: int
    trust: int  # a state costs its moves, plus so many times its bound
    shared_depth: int  # every thread walks the tree down to here, and they take turns below
    reports: Array  # [thread]
    stop: Array


@kernel
def descend(space: Tiles | Turns, trail: Trail, plan: Round, thread: int) -> None:
    """Look for the first path on which no state costs more than the limit.

    Subtrees are numbered in order, and a thread stops at one that comes after any thread's find.
    So the path does not depend on the threads' timing, nor, with a `trust` of 1, on the tables.
    """
    report, moves, tried = plan.reports[thread], trail.moves, trail.tried
    depth, subtree, visited, cheapest = 0, 0, 0, NONE
    while depth >= 0:
        last = unsigned(moves[unsigned(depth)])
        move = plan.follows[last, unsigned(tried[unsigned(depth)])]
        tried[unsigned(depth)] += 1
        if move < 0:
            if depth:
                _make(space, trail, last, 1)
            depth -= 1
            continue
        visited += 1
        if not visited & _BETWEEN_REPORTS:
            report[VISITED] = visited
            if plan.stop[0] or _is_late(plan.reports, subtree):
                break
        most = (plan.limit - depth - 1) // plan.trust
        bound = _bound_after(space, trail, unsigned(move), unsigned(depth), most)
        if bound > most:
            cheapest = min(cheapest, depth + 1 + plan.trust * bound)
            continue
        if depth + 1 == plan.shared_depth:
            subtree += 1
            if subtree % len(plan.reports) != thread:
                continue
        _make(space, trail, unsigned(move), 0)
        depth += 1
        moves[unsigned(depth)], tried[unsigned(depth)] = move, 0
        if bound == 0:
            report[LENGTH], report[FOUND_AT] = depth, 2 * subtree + (depth < plan.shared_depth)
            break
    report[VISITED], report[CHEAPEST_CUT] = visited, cheapest


def _bound_after(space: Tiles | Turns, trail: Trail, move: int, depth: int, most: int) -> int:
    """The bound after a move. Once it is known to pass `most`, the rest may go unread."""
    raise NotImplementedError("only kernels call this")


def _make(space: Tiles | Turns, trail: Trail, move: int, backward: int) -> None:
    raise NotImplementedError("only kernels call this")


@implements(_bound_after, Tiles)
def _sum_after(space: Tiles, trail: Trail, move: int, depth: int, most: int) -> int:
    """Only the mover's group changes its distance."""
    origin, landing = unsigned(space.ends[move, 0]), unsigned(space.ends[move, 1])
    piece, best = unsigned(trail.places[origin]), 0
    for view in range(len(trail.indexes)):
        before = trail.indexes[view, unsigned(space.group_of[view, piece])]
        after = before + space.weights[view, piece, landing] - space.weights[view, piece, origin]
        bound = trail.bounds[depth, view] + space.distances[unsigned(after)]
        bound -= space.distances[unsigned(before)]
        trail.bounds[unsigned(depth + 1), view], best = bound, max(best, bound)
        if best > most:
            break
    return best


@implements(_make, Tiles)
def _shift(space: Tiles, trail: Trail, move: int, backward: int) -> None:
    origin, landing = unsigned(space.ends[move, backward]), unsigned(space.ends[move, 1 - backward])
    piece = unsigned(trail.places[origin])
    trail.places[landing] = piece
    for view in range(len(trail.indexes)):
        step = space.weights[view, piece, landing] - space.weights[view, piece, origin]
        trail.indexes[view, unsigned(space.group_of[view, piece])] += step


@implements(_bound_after, Turns)
def _greatest_after(space: Turns, trail: Trail, move: int, depth: int, most: int) -> int:
    best = 0
    for group in range(len(space.members)):
        index = 0
        for piece in space.members[group]:
            if piece >= 0:
                cell = space.carries[move, unsigned(trail.places[unsigned(piece)])]
                index += space.weights[unsigned(piece), unsigned(cell)]
        best = max(best, space.distances[unsigned(index)] + 0)
        if best > most:
            break
    return best


@implements(_make, Turns)
def _turn(space: Turns, trail: Trail, move: int, backward: int) -> None:
    to = space.returns if backward else space.carries
    for piece in range(len(trail.places)):
        trail.places[piece] = to[move, unsigned(trail.places[piece])]


@inlined
def _is_late(reports: Array, subtree: int) -> bool:
    is_late = False
    for thread in range(len(reports)):
        is_late |= reports[thread, FOUND_AT] < 2 * subtree
    return is_late
