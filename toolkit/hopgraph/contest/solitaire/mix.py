"""The mix that a careful setter of Solitaire would write, and clues to a program's fault."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile

import numpy as np

from hopgraph.arrays import Array
from hopgraph.contest.case import BEYOND_LIMIT, Case, with_purpose
from hopgraph.contest.finder import interleaved
from hopgraph.contest.solitaire.disconnected import disconnected
from hopgraph.contest.solitaire.extremes import extremes, farthest
from hopgraph.contest.solitaire.misreadings import Misreading, by_the_rules, misreadings
from hopgraph.contest.solitaire.pairs import FARTHEST_GUESS, PairFinder
from hopgraph.model.board import Cells
from hopgraph.search.expansion import ids_of
from hopgraph.space.path import Path

SHAPES = ("corners", "edges", "clusters")
_ROUNDS = 12  # attempts to find cases of a special kind, before settling for fewer
_SHUFFLES = 8


class SolitaireFinder(PairFinder):
    @property
    def reach(self) -> int:
        limit = self.problem.limit
        return FARTHEST_GUESS if limit is None else limit + BEYOND_LIMIT

    def mix(self, wanted: int) -> list[Case]:
        return _mix(self, self.problem.limit, wanted)

    def samples(self, moves: int, count: int) -> list[Case]:
        each = max(1, count // (2 * len(SHAPES)))
        cases = self.at(moves, len(SHAPES) * each)
        for shape in SHAPES:
            cases += _shaped(self, shape, range(moves, moves + 1), each)
        return cases

    def reorderings(self, case: Case, path: Path) -> list[Case]:
        """The pieces sorted, shuffled, and with each goal cell written in its own piece's place."""
        orders = [(tuple(sorted(case.start)), tuple(sorted(case.goal)))]
        for _ in range(_SHUFFLES):
            start, goal = self.random.permuted([case.start, case.goal], axis=1).tolist()
            orders.append((tuple(start), tuple(goal)))
        if path:
            pieces, cell_at = list(case.start), self.model.board.cells
            for move in path.moves:
                pieces[pieces.index(cell_at[move.route[0]])] = cell_at[move.route[-1]]
            orders.append((case.start, tuple(pieces)))
        return [case._replace(start=start, goal=goal) for start, goal in orders]

    def explanations(self, verdicts: Sequence[tuple[Case, bool]]) -> list[str]:
        limit = self.problem.limit

        def gives(reading: Misreading, case: Case, says_yes: bool) -> bool:
            """A lenient misreading keeps a YES, and a strict one a NO."""
            truth = case.is_within(limit)
            return says_yes == (truth if truth == reading.lenient else reading.says_yes(case))

        readings = misreadings(self.model, limit)
        return [each.name for each in readings if all(gives(each, *said) for said in verdicts)]


def _mix(finder: PairFinder, limit: int | None, wanted: int) -> list[Case]:
    """Up to `wanted` cases: each distance to the limit plus 2, traps, and the rest at the limit."""
    each = max(1, min(wanted // 50, 25))
    # The extreme cases are particular pairs, so they are set aside before any are drawn at random.
    special = farthest(finder, each) if limit is None else extremes(finder, limit)
    taken = list(chain(*special))

    def at(moves: int) -> list[Case]:
        return finder.at(moves, each) or [case for case in taken if case.moves == moves][:1]

    groups = list(takewhile(bool, map(at, range(finder.reach + 1))))
    longest = len(groups) - 1  # a small puzzle may end before the limit
    hardest = longest if limit is None else min(limit, longest)
    apart = disconnected(finder, 2 * each)
    # Both verdicts come first, so that even a mix of two has them.
    groups = [*groups[hardest : hardest + 2], apart, *groups[:hardest], *groups[hardest + 2 :]]
    if hardest == limit:
        readings = misreadings(finder.model, limit)
        groups += [_flipping(finder, reading, hardest, each) for reading in readings]
    groups += [_shaped(finder, shape, range(hardest, hardest + 2), 2 * each) for shape in SHAPES]
    cases = interleaved([*groups, *special])[:wanted]
    if hardest == longest:  # no distance gives a NO
        cases += disconnected(finder, (wanted - len(cases)) // 2)
    if limit is not None:
        # Most traps are one move past the limit, so first add as many cases at the limit.
        tally = Counter(case.moves for case in cases)
        behind = min(tally[hardest + 1] - tally[hardest], wanted - len(cases))
        cases += finder.spread(range(hardest, hardest + 1), behind)
        cases += finder.spread(range(hardest, hardest + 2), wanted - len(cases))
    cases += finder.spread(range(longest + 1), wanted - len(cases))
    cases += disconnected(finder, wanted - len(cases))
    return finder.shuffled(cases)


def _shaped(finder: PairFinder, shape: str, distances: range, wanted: int) -> list[Case]:
    """Up to `wanted` cases with one end in the corners, on the edges or packed together."""
    cases: list[Case] = []
    for _ in range(_ROUNDS):
        if len(cases) == wanted or distances[0] >= finder.out_of_reach:
            break
        shapes = ids_of(finder.model, [_place(finder, shape) for _ in range(2 * wanted + 4)])
        ends = np.column_stack((shapes, finder.wander(shapes, distances[-1])))
        cases += _fitting(
            finder, finder.random.permuted(ends, axis=1), distances, wanted - len(cases)
        )
    return with_purpose(shape, cases)


def _fitting(finder: PairFinder, ends: Array, distances: range, most: int) -> list[Case]:
    """Cases from those rows of (start, goal) that are a suitable distance apart."""
    moves = finder.measure(ends[:, 0], ends[:, 1], distances[-1])
    fit = np.flatnonzero(moves >= distances[0])[:most]
    return finder.take([(start, goal) for start, goal in ends[fit].tolist()], moves[fit].tolist())


def _place(finder: PairFinder, shape: str) -> Cells:
    """The pieces on the cells that suit the shape best, give or take some chance."""
    board, random = finder.model.board, finder.random
    squares = np.array(board.squares)
    to_edges = np.minimum(squares - 1, np.array([board.rows, board.cols]) - squares)
    if shape == "corners":
        unfit = to_edges.sum(axis=1) + 1.5 * random.random(len(squares))
    elif shape == "edges":
        unfit = to_edges.min(axis=1) + random.random(len(squares))
    else:
        to_centre = np.abs(squares - random.choice(squares)).sum(axis=1)
        unfit = to_centre + 1.5 * random.random(len(squares))
    return tuple(np.argsort(unfit)[: finder.model.pieces].tolist())


def _flipping(finder: PairFinder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Up to `wanted` cases that a program with this misreading gets wrong."""
    if reading.limit is not None and reading.limit != limit:
        cases = finder.at(max(limit, reading.limit), wanted)
    elif reading.lenient:
        cases = _wrong_yes(finder, reading, limit, wanted)
    else:
        cases = _wrong_no(finder, reading, limit, wanted)
    return with_purpose(f"flips under {reading.name}", cases)


def _wrong_yes(finder: PairFinder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Cases that a lenient misreading answers YES, though they are beyond the limit.

    A walk under the misread rules gives the YES, so only the true distance needs a search.
    """
    cases: list[Case] = []
    beyond = range(limit + 1, limit + BEYOND_LIMIT + 1)
    legal = replace(reading, targets=by_the_rules(finder.model, finder.model.jumps))

    @cache  # on a small board, the walks pass the same few positions again and again
    def moves_from(here: Cells) -> dict[Cells, bool]:
        allowed = set(legal.neighbours(here))
        return {there: there in allowed for there in sorted(reading.neighbours(here))}

    for _ in range(3 * _ROUNDS):
        if len(cases) == wanted or beyond[0] >= finder.out_of_reach:
            break
        walks = [_misread_walk(finder, moves_from, limit) for _ in range(2 * wanted + 8)]
        ids = ids_of(finder.model, list(chain(*walks))).reshape(-1, 2)
        cases += _fitting(finder, ids, beyond, wanted - len(cases))
    return cases


def _wrong_no(finder: PairFinder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Try cases exactly at the limit. With no move to spare, a stricter reading often fails."""
    cases: list[Case] = []
    candidates = finder.at(limit, _ROUNDS * (wanted + 2))
    for case in candidates:
        says_yes = reading.says_yes(case)
        if says_yes is False:
            cases.append(case)
        if says_yes is None or len(cases) == wanted:  # None: over budget, and so would the rest be
            break
    for case in candidates:
        if case not in cases:
            finder.put_back(case)
    return cases


def _misread_walk(
    finder: PairFinder, moves_from: Callable[[Cells], dict[Cells, bool]], limit: int
) -> tuple[Cells, Cells]:
    """The ends of a walk as long as the limit, which makes an illegal move whenever it can.

    `moves_from` gives a position's neighbours under the misreading, and whether each is legal.
    """
    start = tuple(sorted(_place(finder, finder.random.choice(SHAPES))))
    here, left = start, set[int]()
    for _ in range(limit):
        is_legal = moves_from(here)
        onward = list(filter(left.isdisjoint, is_legal))
        illegal = [there for there in onward if not is_legal[there]]
        if choices := illegal or onward:
            there = choices[finder.random.integers(len(choices))]
            here, left = there, left | set(here) - set(there)
    return start, here
