"""The one compiled search: `search.plain`'s algorithm, on arrays.

Unless its source is Bounded, it visits the same states in the same order as the plain search, so
the two engines give identical answers, paths and counts.
"""

from hopgraph.arrays import Array
from hopgraph.kernels.jit import inlined, kernel
from hopgraph.kernels.sources import Source, aim, first_fitting, successors
from hopgraph.kernels.visited import VisitedSet, absorb, begin, forget, make_room

MET, TOO_FAR, DISCONNECTED, FULL = range(4)
"""How a search ends. One that is stopped also says FULL."""

NO_LIMIT = 1 << 62


@kernel
def search(
    source: Source,
    visited: VisitedSet,
    start: int,
    goals: Array,
    limit: int,
    from_start: bool,
    stop: Array,
) -> tuple[int, int, int, int, int, int]:
    """Search from a start to the nearest of other states, or to a pattern that the source has.

    Return the outcome, the layers begun, the entries made, the states expanded, and the entries
    on the start's side and on the goal's where the two met; the last is -1 for a pattern.

    Invariant: after each layer the sides share no state, so the ends are more moves apart than
    the layers grown so far, and the first meeting is on a shortest path.
    """
    states, count = visited.states, 1 + len(goals)
    size = begin(visited, start, goals)
    aim(source, start, goals)
    outcome, expanded, moves, side, near, far = TOO_FAR, 0, 0, 0, 0, -1
    first, end, depth = 0, 1, 0  # the frontier of the side that grows, and its distance
    other_first, other_end, other_depth = 1, count, 0
    while moves < limit and outcome == TOO_FAR:
        # Grow the side with the smaller frontier, and on a tie the start's.
        if not from_start and (other_end - other_first, 1 - side) < (end - first, side):
            side = 1 - side
            first, other_first, end, other_end = other_first, first, other_end, end
            depth, other_depth = other_depth, depth
        moves, depth, layer, frontier = moves + 1, depth + 1, count, states[first:end]
        for entry in range(first, end):
            expanded, known = expanded + 1, count
            found, low, high = successors(source, frontier, entry - first, side, limit - depth)
            size = make_room(visited, size, count, high - low)
            count, contact = absorb(visited, size, count, found[low:high], entry, side + 1)
            fitting = first_fitting(source, states, known, count)
            if fitting >= 0:
                outcome, near = MET, fitting
                break
            if contact >= 0:
                met = _entry_of(states, other_first, other_end, contact)
                outcome, (near, far) = MET, ((met, entry) if side else (entry, met))
                break
            if count == len(states) or stop[0]:
                outcome = FULL
                break
        if outcome == MET and far < 0:  # the states after the one that fits do not count
            forget(visited, near + 1, count)
            count = near + 1
        first, end = layer, count
        visited.layers[moves - 1] = 2 * (end - first) + side
        if outcome == TOO_FAR and first == end:
            outcome = DISCONNECTED
    forget(visited, 0, count)
    return outcome, moves, count, expanded, near, far


@kernel
def search_each(
    source: Source, visited: VisitedSet, cases: Array, limit: int, stop: Array, out: Array
) -> None:
    """For each row of (start, goal), write a row of (outcome, moves)."""
    for case in range(len(cases)):
        out[case, 0], out[case, 1] = MET, 0
        if cases[case, 0] != cases[case, 1]:
            # Always false. For a literal False, numba would compile a second copy of `search`.
            from_start = limit < 0
            found = search(
                source, visited, cases[case, 0], cases[case, 1:], limit, from_start, stop
            )
            out[case, 0], out[case, 1] = found[0], found[1]


@inlined
def _entry_of(states: Array, first: int, end: int, state: int) -> int:
    while first < end - 1 and states[first] != state:
        first += 1
    return first
