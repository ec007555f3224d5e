"""Sets of test cases: at chosen distances, or the mix that a careful problem setter would write."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile, zip_longest

import numpy as np

from hopgraph.arrays import Array
from hopgraph.contest.case import BEYOND_LIMIT, Case
from hopgraph.contest.disconnected import disconnected
from hopgraph.contest.extremes import extremes, farthest
from hopgraph.contest.finder import FARTHEST_GUESS, Finder
from hopgraph.contest.misreadings import Misreading, by_the_rules, misreadings
from hopgraph.errors import BudgetError, InputError
from hopgraph.model.board import Cells
from hopgraph.search.expansion import ids_of
from hopgraph.wording import plural

SHAPES = ("corners", "edges", "clusters")
_ROUNDS = 12  # attempts to find cases of a special kind, before settling for fewer


def at_distances(finder: Finder, distances: range, wanted: int) -> list[Case]:
    """Cases spread evenly over the distances, as far as each has enough, in random order."""
    cases = _spread(finder, distances, wanted)
    if len(cases) < wanted:
        span = f"{distances[0]} to " * (len(distances) > 1) + plural(distances[-1], "move")
        raise _shortfall(finder, len(cases), wanted, f" {span} apart")
    return _shuffled(finder, cases)


def mix(finder: Finder, limit: int | None, wanted: int) -> list[Case]:
    """Up to `wanted` cases: each distance to the limit plus 2, traps, and the rest at the limit."""
    each = max(1, min(wanted // 50, 25))
    # The extreme cases are particular pairs, so they are set aside before any are drawn at random.
    special = [farthest(finder, each)] if limit is None else extremes(finder, limit)
    taken = list(chain(*special))

    def at(moves: int) -> list[Case]:
        return finder.at(moves, each) or [case for case in taken if case.moves == moves][:1]

    groups = list(takewhile(bool, map(at, range(_reach_of_mix(limit) + 1))))
    longest = len(groups) - 1  # a small puzzle may end before the limit
    hardest = longest if limit is None else min(limit, longest)
    apart = disconnected(finder, 2 * each)
    # Both verdicts come first, so that even a mix of two has them.
    groups = [*groups[hardest : hardest + 2], apart, *groups[:hardest], *groups[hardest + 2 :]]
    if hardest == limit:
        readings = misreadings(finder.rules, limit)
        groups += [_flipping(finder, reading, hardest, each) for reading in readings]
    groups += [shaped(finder, shape, range(hardest, hardest + 2), 2 * each) for shape in SHAPES]
    # Take from the groups in turn, so that even a short mix has one case of each kind.
    dealt = dict.fromkeys(chain(*zip_longest(*groups, *special)))
    cases = [case for case in dealt if case][:wanted]
    if hardest == longest:  # no distance gives a NO
        cases += disconnected(finder, (wanted - len(cases)) // 2)
    if limit is not None:
        # Most traps are one move past the limit, so first add as many cases at the limit.
        tally = Counter(case.moves for case in cases)
        behind = min(tally[hardest + 1] - tally[hardest], wanted - len(cases))
        cases += _spread(finder, range(hardest, hardest + 1), behind)
        cases += _spread(finder, range(hardest, hardest + 2), wanted - len(cases))
    cases += _spread(finder, range(longest + 1), wanted - len(cases))
    cases += disconnected(finder, wanted - len(cases))
    return _shuffled(finder, cases)


def full_mix(finder: Finder, limit: int | None, wanted: int) -> list[Case]:
    cases = mix(finder, limit, wanted)
    if len(cases) < wanted:
        reach = _reach_of_mix(limit)
        found = sum(case.is_within(reach) for case in cases)
        raise _shortfall(finder, found, wanted, f" within {reach} moves")
    return cases


def _reach_of_mix(limit: int | None) -> int:
    return FARTHEST_GUESS if limit is None else limit + BEYOND_LIMIT


def shaped(finder: Finder, shape: str, distances: range, wanted: int) -> list[Case]:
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
    return [replace(case, purpose=shape) for case in cases]


def _fitting(finder: Finder, ends: Array, distances: range, most: int) -> list[Case]:
    """Cases from those rows of (start, goal) that are a suitable distance apart."""
    moves = finder.measure(ends[:, 0], ends[:, 1], distances[-1])
    fit = np.flatnonzero(moves >= distances[0])[:most]
    return finder.take([(start, goal) for start, goal in ends[fit].tolist()], moves[fit].tolist())


def _spread(finder: Finder, distances: range, wanted: int) -> list[Case]:
    """Equal shares for the distances. Where one has too few pairs, the others make up for it."""
    cases: list[Case] = []
    # The range may be huge. Only the first distances receive cases, so skip the rest.
    live = list(distances[: max(wanted, 0) + finder.handed_out])
    while live and len(cases) < wanted:
        share, extra = divmod(wanted - len(cases), len(live))
        quotas = {moves: share + (index < extra) for index, moves in enumerate(live)}
        # Random walks that end too near supply the shorter distances, so the longest go first.
        # Past FARTHEST_GUESS the shortest go first, as one with no pair rules out all longer ones.
        for moves in sorted(live, key=lambda m: -m if m <= FARTHEST_GUESS else m):
            found = finder.at(moves, quotas[moves]) if quotas[moves] else []
            cases += found
            if len(found) < quotas[moves]:
                del quotas[moves]
        live = [moves for moves in quotas if moves < finder.out_of_reach]
    return cases


def _place(finder: Finder, shape: str) -> Cells:
    """The pieces on the cells that suit the shape best, give or take some chance."""
    board, random = finder.rules.board, finder.random
    squares = np.array(board.squares)
    to_edges = np.minimum(squares - 1, np.array([board.rows, board.cols]) - squares)
    if shape == "corners":
        unfit = to_edges.sum(axis=1) + 1.5 * random.random(len(squares))
    elif shape == "edges":
        unfit = to_edges.min(axis=1) + random.random(len(squares))
    else:
        to_centre = np.abs(squares - random.choice(squares)).sum(axis=1)
        unfit = to_centre + 1.5 * random.random(len(squares))
    return tuple(np.argsort(unfit)[: finder.rules.pieces].tolist())


def _flipping(finder: Finder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Up to `wanted` cases that a program with this misreading gets wrong."""
    if reading.limit is not None and reading.limit != limit:
        cases = finder.at(max(limit, reading.limit), wanted)
    elif reading.lenient:
        cases = _wrong_yes(finder, reading, limit, wanted)
    else:
        cases = _wrong_no(finder, reading, limit, wanted)
    return [replace(case, purpose=f"flips under {reading.name}") for case in cases]


def _wrong_yes(finder: Finder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Cases that a lenient misreading answers YES, though they are beyond the limit.

    A walk under the misread rules gives the YES, so only the true distance needs a search.
    """
    cases: list[Case] = []
    beyond = range(limit + 1, limit + BEYOND_LIMIT + 1)
    legal = replace(reading, targets=by_the_rules(finder.rules, finder.rules.jumps))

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


def _wrong_no(finder: Finder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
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
    finder: Finder, moves_from: Callable[[Cells], dict[Cells, bool]], limit: int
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


def _shuffled(finder: Finder, cases: list[Case]) -> list[Case]:
    return [cases[at] for at in finder.random.permutation(len(cases))]


def _shortfall(finder: Finder, found: int, wanted: int, where: str) -> Exception:
    if finder.gave_up:
        return BudgetError(
            f"gave up with {found:,} of {wanted:,} cases{where}; "
            "lower --count or --moves, or raise --max-states"
        )
    if found:
        return InputError(f"the puzzle has only {plural(found, 'case')}{where}; lower --count")
    return InputError(f"no two positions are{where} with {finder.rules}")
