"""The one compiled search: `search.plain`'s algorithm, on a hash table.

With no bound it visits the same states in the same order as the plain search, so the two engines
give identical answers, paths and counts.
"""

from typing import NamedTuple

import numpy as np

from hopgraph.arrays import Adjacency, Array
from hopgraph.kernels.bound import Bound, after_move, prepare
from hopgraph.kernels.jit import inlined, kernel
from hopgraph.kernels.moves import legal_moves, state_after, unrank
from hopgraph.kernels.tables import Scratch, Tables

TOO_FAR, DISCONNECTED, FULL = -1, -2, -3
"""What a search returns in place of a number of moves. A stopped search also says FULL."""

NO_LIMIT = 1 << 62
_FIRST_SLOTS = 1 << 10
_SPREAD = 0x61C8864680B583EB  # 2^64 over the golden ratio, negated: Fibonacci hashing


class Space(NamedTuple):
    """One thread's view of a graph: stored if `adjacency` has vertices, else made by the rules."""

    tables: Tables
    scratch: Scratch
    bound: Bound
    adjacency: Adjacency
    neighbours: Array  # room for one state's


class Memory(NamedTuple):
    """What both sides have found. Entry 0 is the start and entry 1 the goal."""

    states: Array  # in order of discovery, so that each layer is a range
    parents: Array  # the entry that each was reached from; -1 for the two ends
    slots: Array  # open addressing: state + 1 for the start's side, negated for the goal's, or 0


def memory_for(capacity: int) -> Memory:
    """Room for this many states. Pages that a small search never touches cost nothing."""
    slots = _FIRST_SLOTS
    while _is_crowded(capacity, slots):
        slots *= 2
    return Memory(
        np.empty(capacity, np.int64), np.empty(capacity, np.int32), np.empty(slots, np.int64)
    )


def _is_crowded(entries: int, slots: int) -> bool:
    return 8 * entries > 5 * slots


@kernel
def search(
    space: Space, memory: Memory, start: int, goal: int, limit: int, one_way: bool, stop: Array
) -> tuple[int, int, int, int, int]:
    """Return the moves, the states visited and expanded, and the two entries where the sides met.

    Invariant: after each layer the sides share no state, so the ends are more moves apart than
    the layers grown so far, and the first meeting is on a shortest path.
    """
    states, parents, slots = memory
    states[0], states[1], parents[0], parents[1] = start, goal, -1, -1
    if start == goal:
        return 0, 1, 0, 0, -1
    size = _rehash(memory, 2, _FIRST_SLOTS)
    bounded = len(space.bound.others) > 0
    if bounded:
        unrank(space.tables.binomials, goal, space.bound.ends[0])
        unrank(space.tables.binomials, start, space.bound.ends[1])

    count, expanded, moves, side = 2, 0, 0, 0
    first, end, depth = 0, 1, 0  # the frontier of the side that grows, and its distance
    other_first, other_end, other_depth = 1, 2, 0
    while moves < limit:
        if not one_way and (other_end - other_first, 1 - side) < (end - first, side):
            side = 1 - side
            first, other_first, end, other_end = other_first, first, other_end, end
            depth, other_depth = other_depth, depth
        moves, depth, layer = moves + 1, depth + 1, count
        for entry in range(first, end):
            if stop[0]:
                return FULL, count, expanded, 0, 0
            expanded += 1
            for index in range(_neighbours(space, states[entry], side, limit - depth)):
                state = space.neighbours[index]
                key = -1 - state if side else state + 1
                slot = _find(slots, size, state)
                if slots[slot] == -key:
                    met = other_first
                    while met < other_end - 1 and states[met] != state:
                        met += 1
                    near, far = (met, entry) if side else (entry, met)
                    return moves, count, expanded, near, far
                if slots[slot] == 0:
                    if count == len(states):
                        return FULL, count, expanded, 0, 0
                    slots[slot], states[count], parents[count] = key, state, entry
                    count += 1
                    if 3 * count > size and size < len(slots):
                        size = _rehash(memory, count, min(4 * size, len(slots)))
        first, end = layer, count
        if first == end:
            return TOO_FAR if bounded else DISCONNECTED, count - one_way, expanded, 0, 0
    return TOO_FAR, count - one_way, expanded, 0, 0


@kernel
def search_each(
    space: Space, memory: Memory, cases: Array, limit: int, one_way: bool, stop: Array, out: Array
) -> None:
    """For each row of (start, goal), write a row of (moves, states visited)."""
    for case in range(len(cases)):
        found = search(space, memory, cases[case, 0], cases[case, 1], limit, one_way, stop)
        out[case, 0], out[case, 1] = found[0], found[1]


@inlined
def _neighbours(space: Space, state: int, side: int, moves_left: int) -> int:
    """List a state's neighbours, less those that the bound puts beyond `moves_left`."""
    tables, scratch, bound, adjacency, neighbours = space
    count = 0
    if len(adjacency.offsets):
        for edge in range(adjacency.offsets[state], adjacency.offsets[state + 1]):
            neighbours[count] = adjacency.targets[edge]
            count += 1
        return count
    moves = legal_moves(tables, scratch, state)
    bounded = len(bound.others) > 0
    if bounded:
        prepare(bound, scratch.cells, side)
    for move in range(moves):
        piece, landing = scratch.movers[move], scratch.landings[move]
        if not bounded or after_move(bound, side, piece, landing) <= moves_left:
            neighbours[count] = state_after(tables.binomials, scratch, state, move)
            count += 1
    return count


@inlined
def _find(slots: Array, size: int, state: int) -> int:
    """The slot that holds this state, or else the empty one where it belongs."""
    slot = (state * _SPREAD) >> 32 & (size - 1)
    while slots[slot] != 0 and abs(slots[slot]) != state + 1:
        slot = (slot + 1) & (size - 1)
    return slot


@inlined
def _rehash(memory: Memory, count: int, size: int) -> int:
    """Lay the entries out in the first `size` slots. An entry is on its parent's side."""
    states, parents, slots = memory
    for slot in range(size):
        slots[slot] = 0
    backward, parent = False, -1
    for entry in range(count):
        state = states[entry]
        if parents[entry] < 0:
            backward = entry == 1
        elif parents[entry] != parent:
            parent = parents[entry]
            backward = slots[_find(slots, size, states[parent])] < 0
        slots[_find(slots, size, state)] = -1 - state if backward else state + 1
    return size
