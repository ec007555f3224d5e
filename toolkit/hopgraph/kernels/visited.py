"""The visited set of a compiled search: the states found, their parents and their sides."""

from typing import NamedTuple

import numpy as np

from hopgraph import crossovers
from hopgraph.arrays import Array
from hopgraph.kernels.bits import lowest_bit
from hopgraph.kernels.jit import inlined, unsigned

_FIRST_SLOTS = 1 << 10
SPREAD = 0x61C8864680B583EB  # 2^64 over the golden ratio, negated: Fibonacci hashing


class VisitedSet(NamedTuple):
    """The states found so far, as entries in order of discovery: the start, the goals, the rest.

    A state's owner is the side that found it: 1 for the start's, 2 for the goal's, 0 for neither.

    A small graph has a byte for every state's owner. A large one has a hash table instead, of
    which a search uses only as much as it needs.
    """

    states: Array  # in order of discovery, so that each layer is a range
    parents: Array  # the entry that each was reached from; -1 for the ends
    owners: Array  # all 0 between searches
    slots: Array  # open addressing: state + 1 for owner 1, negated for owner 2, or 0
    layers: Array  # in order of growth: twice each one's size, plus 1 if it is on the goal's side


def visited_set(capacity: int, graph_size: int) -> VisitedSet:
    """Room for `capacity` states. Pages that a small search never touches cost nothing."""
    entries, small = capacity + 1, graph_size <= crossovers.MOST_OWNERS
    slots = max(_FIRST_SLOTS, 1 << (entries * 8 // 5).bit_length())
    index = np.int32 if entries < 2**30 else np.int64
    return VisitedSet(
        np.empty(entries, np.int64),
        np.empty(entries, index),
        np.zeros(graph_size if small else 0, np.uint8),
        np.empty(0 if small else slots, np.int64),
        np.zeros(entries, index),
    )


@inlined
def begin(visited: VisitedSet, start: int, goals: Array) -> int:
    """Enter the ends, which are distinct, and return the number of slots in use."""
    states, parents, owners, _, _ = visited
    for entry in range(1 + len(goals)):
        states[entry], parents[entry] = goals[entry - 1] if entry else start, -1
        if len(owners):
            owners[states[entry]] = 2 if entry else 1
    return make_room(visited, 0, 1 + len(goals), 0)


@inlined
def absorb(
    visited: VisitedSet, size: int, count: int, found: Array, parent: int, owner: int
) -> tuple[int, int]:
    """Enter the new states among `found`, and return the count of entries and a state or -1.

    It stops early at a state of the other owner, which it returns, or when the set is full.
    """
    states, parents, owners, slots, _ = visited
    if len(owners):
        for at in range(len(found)):
            state = found[at]
            had = owners[unsigned(state)]
            if had == 3 - owner:
                return count, state
            # Written whether or not it is new: a branch here would be mispredicted too often.
            states[unsigned(count)], parents[unsigned(count)] = state, parent
            owners[unsigned(state)] = owner
            count += had == 0
            if count == len(states):
                break
        return count, -1
    for state in found:
        slot, key = _find(slots, size, state), state + 1 if owner == 1 else -1 - state
        if slots[slot] == -key:
            return count, state
        if slots[slot] == 0:
            states[count], parents[count], slots[slot] = state, parent, key
            count += 1
            if count == len(states):
                break
    return count, -1


@inlined
def make_room(visited: VisitedSet, size: int, count: int, more: int) -> int:
    """Keep the hash table sparse enough for more entries, and return the number of slots in use."""
    wanted = size
    while 3 * (count + more) > wanted and wanted < len(visited.slots):
        wanted = min(max(4 * wanted, _FIRST_SLOTS), len(visited.slots))
    return _rehash(visited, count, wanted) if wanted > size else size


@inlined
def forget(visited: VisitedSet, first: int, end: int) -> None:
    if len(visited.owners):
        for entry in range(first, end):
            visited.owners[unsigned(visited.states[unsigned(entry)])] = 0


@inlined
def _find(slots: Array, size: int, state: int) -> int:
    """The slot that holds this state, or else the empty one where it belongs."""
    # Use the product's top bits. They alone depend on the id's high bits, where ids often differ.
    slot: int = (state * SPREAD) >> 64 - lowest_bit(size) & (size - 1)
    while slots[slot] != 0 and abs(slots[slot]) != state + 1:
        slot = (slot + 1) & (size - 1)
    return slot


@inlined
def _rehash(visited: VisitedSet, count: int, size: int) -> int:
    """Lay the entries out in the first `size` slots. An entry has the same owner as its parent."""
    states, parents, _, slots, _ = visited
    for slot in range(size):
        slots[slot] = 0
    backward, parent = False, -1
    for entry in range(count):
        state = states[entry]
        if parents[entry] < 0:
            backward = entry > 0
        elif parents[entry] != parent:
            parent = parents[entry]
            backward = slots[_find(slots, size, states[parent])] < 0
        slots[_find(slots, size, state)] = -1 - state if backward else state + 1
    return size
