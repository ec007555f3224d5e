"""Admissible bounds: for each move, an estimate that never exceeds the true value.

`search.bounds`, `crossing` and `abstractions` derive their tables, and say where each holds.
"""

from typing import NamedTuple

import hopgraph.kernels.rewrites  # noqa: F401 (it implements the generators' functions)
from hopgraph.arrays import Array
from hopgraph.kernels.bits import count_bits, lowest_bit
from hopgraph.kernels.jit import implements, inlined, unsigned
from hopgraph.kernels.numbering import Numbering
from hopgraph.kernels.rewrite_tables import PASSED, RESULTS, Rewriters
from hopgraph.kernels.tables import MoveGenerator

UNREACHED = 255  # in a table of distances
_UNSEEN = 1 << 60


class Matching(NamedTuple):
    """The cheapest way to give each piece a goal of its own, if pieces never hindered each other.

    There are as many goals as pieces, and a piece may take those of its own kind.
    """

    fewest: Array  # [cell, goal]: the fewest moves for one piece
    work: Array  # six rows, each with an entry for each piece and one more


class Advance(NamedTuple):
    """The most progress along a line that the pieces can have made after `moves_left` more moves.

    A position's progress is the sum of its pieces' levels, less `halfway`. The estimate is the
    negative of that bound, so that lower is better, as it is for a Matching.
    """

    level: Array  # [cell]
    highest: Array  # the highest levels of all cells, descending
    stride: int  # how many levels one step can gain
    stones: int  # the highest level of a stone
    halfway: int
    moves_left: int
    seen: Array  # a flag for each progress from 0 up that some move has reached; threads share it
    work: Array  # two rows, each with an entry for each piece and one more


class Tally(NamedTuple):
    """For drawn moves: the matching, or the bound from the numbers of pieces if that is more."""

    matching: Matching
    kinds: Array  # [kind, word]: the placements of each kind that varies in number
    by_number: Array  # [kind, number]: the fewest moves from so many pieces


class Databases(NamedTuple):
    """Additive pattern databases: see `search.abstractions`. The best of some views counts."""

    distances: Array  # the tables, end to end
    weights: Array  # [view, piece, cell]: what a piece adds to the index of its group's entry
    group_of: Array  # [view, piece]
    turned: Array  # [view, cell]: its image, which orders the pieces of a kind
    work: Array  # [index | distance, view, group]


Estimator = Matching | Advance | Tally | Databases


def estimate(estimator: Estimator, generator: MoveGenerator, moves: int) -> None:
    """Write to `scratch.targets` the estimate for the position after each listed move."""
    raise NotImplementedError("only kernels call this")


@implements(estimate, Matching)
def _matchings(estimator: Matching, generator: MoveGenerator, moves: int) -> None:
    """Solve the assignment problem once, and then price each move by its dual solution.

    The Hungarian method gives each piece and each goal a price, such that no piece is nearer a goal
    than the sum of their two prices. By duality, the total of all prices is then a lower bound. It
    remains one after a move if only the mover's price is recomputed, which takes linear time.
    """
    numbering, scratch = generator.numbering, generator.scratch
    total = _solve(estimator, numbering, scratch.cells)
    for move in range(moves):
        piece = scratch.movers[move]
        price = _price(estimator, numbering, piece, scratch.landings[move])
        scratch.targets[move] = max(total - estimator.work[0, piece] + price, 0)


@implements(estimate, Tally)
def _tallies(estimator: Tally, generator: Rewriters, moves: int) -> None:
    """As `_matchings`, where a move may shift any number of pieces."""
    numbering, placements, matching = generator.numbering, generator.placements, estimator.matching
    before = generator.lists.words[PASSED, 0]
    total = _solve(matching, numbering, generator.scratch.cells)
    for move in range(moves):
        after, bound = generator.lists.words[RESULTS, move], total
        for word in range(len(before)):
            changed = before[word] ^ after[word]
            while changed:
                bit, changed = lowest_bit(changed), changed & changed - 1
                piece = placements.piece_of[64 * word + bit]
                cell = placements.cell_of[64 * word + bit]
                if piece >= 0:
                    sign = 2 * (after[word] >> bit & 1) - 1
                    bound += sign * _price(matching, numbering, piece, cell)
        for kind in range(len(estimator.kinds)):
            number = 0
            for word in range(len(after)):
                number += count_bits(after[word] & estimator.kinds[kind, word])
            bound = max(bound, estimator.by_number[kind, number])
        generator.scratch.targets[move] = max(bound, 0)


@inlined
def _solve(estimator: Matching, numbering: Numbering, cells: Array) -> int:
    """Set the prices of the pieces and the goals, and return their total."""
    piece_price, goal_price, total = estimator.work[0], estimator.work[1], 0
    for piece in range(len(cells)):
        piece_price[piece], goal_price[piece], estimator.work[2, piece] = 0, 0, -1
    for piece in range(len(cells)):
        _assign(estimator, cells, piece, numbering.first[piece], numbering.end[piece])
    for piece in range(len(cells)):
        total += piece_price[piece] + goal_price[piece]
    return total


@inlined
def _price(estimator: Matching, numbering: Numbering, piece: int, cell: int) -> int:
    """The highest price that the goals' prices allow for a piece of this kind on this cell."""
    price = _UNSEEN
    for goal in range(numbering.first[piece], numbering.end[piece]):
        price = min(price, estimator.fewest[cell, goal] - estimator.work[1, goal])
    return price


@inlined
def _assign(estimator: Matching, cells: Array, new: int, first: int, end: int) -> None:
    """One round of the Hungarian method: the cheapest augmenting path from a new piece."""
    work = estimator.work
    piece_price, goal_price, holder, slack, via = work[0], work[1], work[2], work[3], work[4]
    is_reached = work[5]
    for goal in range(first, end):
        slack[goal], is_reached[goal] = _UNSEEN, False
    at = root = unsigned(len(cells))  # a spare goal, which the new piece holds for now
    holder[root] = new
    while holder[at] >= 0:
        piece, least, nearest = unsigned(holder[at]), _UNSEEN, root
        for goal in range(first, end):
            if not is_reached[goal]:
                cost = estimator.fewest[cells[piece], goal] - piece_price[piece] - goal_price[goal]
                if cost < slack[goal]:
                    slack[goal], via[goal] = cost, at
                if slack[goal] < least:
                    least, nearest = slack[goal], goal
        piece_price[new] += least
        for goal in range(first, end):
            if is_reached[goal]:
                piece_price[unsigned(holder[goal])] += least
                goal_price[goal] -= least
            else:
                slack[goal] -= least
        at, is_reached[nearest] = nearest, True
    while at != root:
        holder[at], at = holder[via[at]], unsigned(via[at])


@implements(estimate, Advance)
def _advances(estimator: Advance, generator: MoveGenerator, moves: int) -> None:
    """Bound the progress after each listed move and `moves_left` more.

    A chain needs something to jump over, so a move lands at most one stride beyond the front piece
    or stone. The front therefore advances by at most one stride a move, and the n-th move from now
    lands at most n strides ahead of it. The gain is greatest if the rearmost pieces make one each.
    """
    scratch = generator.scratch
    level, cells = estimator.level, scratch.cells
    ranked, others = estimator.work[0], estimator.work[1]
    pieces, progress = len(cells), -estimator.halfway
    for piece in range(pieces):  # an insertion sort
        own, at = level[cells[piece]], piece
        while at > 0 and ranked[unsigned(at - 1)] > own:
            ranked[unsigned(at)], at = ranked[unsigned(at - 1)], at - 1
        ranked[unsigned(at)] = own
        progress += own
    mover, origin, most = -1, 0, -1
    for move in range(moves):
        if scratch.movers[move] != mover:
            mover = scratch.movers[move] + 0
            origin = level[cells[unsigned(mover)]]
            others[0], others[pieces] = -_UNSEEN, _UNSEEN  # the other pieces go between these
            for at in range(pieces - 1):
                others[at + 1] = ranked[at] if ranked[at] < origin else ranked[at + 1]
        landing = level[scratch.landings[move]]
        best = progress - origin + landing
        most = max(most, best)
        reach = max(others[pieces - 1], landing, estimator.stones)
        reach += estimator.stride * estimator.moves_left
        for at in range(min(estimator.moves_left, pieces)):
            own = min(max(others[at], landing), others[at + 1])  # as if sorted with the landing
            best += max(0, min(reach - estimator.stride * at, estimator.highest[at]) - own)
        scratch.targets[move] = -best
    if most >= 0 and not estimator.seen[most]:
        estimator.seen[most] = True


@implements(estimate, Databases)
def _lookups(estimator: Databases, generator: MoveGenerator, moves: int) -> None:
    """Look the position up once. A move then changes the entry of only its mover's group."""
    numbering, (cells, _, movers, landings, _, estimates) = generator.numbering, generator.scratch
    for move in range(moves):
        estimates[move] = 0
    for view in range(len(estimator.weights)):
        index, distance, total = estimator.work[0, view], estimator.work[1, view], 0
        for group in range(len(index)):
            index[group] = 0
        for piece in range(len(cells)):
            group = estimator.group_of[view, piece]
            index[unsigned(group)] += _share(estimator, numbering, view, cells, piece)
        for group in range(len(index)):
            distance[group] = estimator.distances[unsigned(index[group])]
            total += _UNSEEN // 64 if distance[group] == UNREACHED else distance[group]
        for move in range(moves):
            piece = movers[move]
            group, origin = unsigned(estimator.group_of[view, piece]), cells[piece]
            after = index[group] - _kind_share(estimator, numbering, view, cells, piece)
            cells[piece] = landings[move]
            after += _kind_share(estimator, numbering, view, cells, piece)
            cells[piece] = origin
            change = estimator.distances[unsigned(after)] - distance[group]
            estimates[move] = max(estimates[move], total + change)


@inlined
def _kind_share(
    estimator: Databases, numbering: Numbering, view: int, cells: Array, piece: int
) -> int:
    share = 0
    for other in range(numbering.first[piece], numbering.end[piece]):
        share += _share(estimator, numbering, view, cells, other)
    return share


@inlined
def _share(estimator: Databases, numbering: Numbering, view: int, cells: Array, piece: int) -> int:
    """A piece's weight, which depends on its rank among the images of its kind's cells."""
    rank, end, turned = numbering.first[piece] + 0, numbering.end[piece], estimator.turned[view]
    if end - rank > 1:
        for other in range(rank, end):
            rank += turned[cells[unsigned(other)]] < turned[cells[piece]]
    return estimator.weights[view, unsigned(rank), cells[piece]]  # type: ignore[no-any-return]
