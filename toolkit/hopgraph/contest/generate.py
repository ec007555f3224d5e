"""Sets of test cases: at chosen distances, or the mix that a careful problem setter would write."""

from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

import numpy as np

from hopgraph.contest.case import Case
from hopgraph.contest.finder import Finder
from hopgraph.contest.misreadings import Misreading, by_the_rules, misreadings
from hopgraph.errors import BudgetError, InputError
from hopgraph.puzzle.notation import Cells, count
from hopgraph.search.compiled import ids_of

SHAPES = ("corners", "edges", "clusters")
_TRIES_PER_CASE = 60


def at_distances(finder: Finder, distances: range, wanted: int) -> list[Case]:
    """Cases spread evenly over the distances, as far as each has enough, in random order."""
    cases = _spread(finder, distances, wanted)
    if len(cases) < wanted:
        span = f"{distances[0]} to " * (len(distances) > 1) + count(distances[-1], "move")
        raise _shortfall(finder, len(cases), wanted, f" {span} apart")
    return _shuffled(finder, cases)


def mix(finder: Finder, limit: int, wanted: int) -> list[Case]:
    """Up to `wanted` cases: every distance to the limit plus 2, traps, and the rest at the limit."""
    each = max(1, min(wanted // 50, 25))
    groups = [finder.at(moves, each) for moves in range(limit + 3)]
    groups += [
        _flipping(finder, reading, limit, each) for reading in misreadings(finder.rules, limit)
    ]
    groups += [shaped(finder, shape, range(limit, limit + 2), 2 * each) for shape in SHAPES]
    # Dealt in turns, so that a short mix still has one of each for as long as there is room.
    cases = [case for case in chain(*zip_longest(*groups)) if case][:wanted]
    for distances in range(limit, limit + 2), range(limit + 3):  # a small puzzle may have too few
        cases += _spread(finder, distances, wanted - len(cases))
    return _shuffled(finder, cases)


def full_mix(finder: Finder, limit: int, wanted: int) -> list[Case]:
    cases = mix(finder, limit, wanted)
    if len(cases) < wanted:
        raise _shortfall(finder, len(cases), wanted, f" within {limit + 2} moves")
    return cases


def shaped(finder: Finder, shape: str, distances: range, wanted: int) -> list[Case]:
    """Up to `wanted` cases with one end in the corners, on the edges or packed together."""
    tries = wanted * _TRIES_PER_CASE // 4
    shapes = ids_of(finder.rules, [_place(finder, shape) for _ in range(tries)])
    others = finder.wander(shapes, distances[-1])
    moves = finder.measure(shapes, others, distances[-1])
    fit = np.flatnonzero(moves >= distances[0])[:wanted]
    pairs = [(int(shapes[at]), int(others[at])) for at in fit]
    pairs[::2] = [(goal, start) for start, goal in pairs[::2]]
    return finder.take(pairs, moves[fit].tolist(), shape)


def _spread(finder: Finder, distances: range, wanted: int) -> list[Case]:
    cases: list[Case] = []
    live = list(distances[:wanted])
    while live and len(cases) < wanted:
        share, extra = divmod(wanted - len(cases), len(live))
        for index, moves in enumerate(list(live)):
            quota = share + (index < extra)
            found = finder.at(moves, quota)
            cases += found
            if len(found) < quota:
                live.remove(moves)
                if not finder.has_seen(moves):  # then there are none farther apart either
                    live = [other for other in live if other < moves]
                    break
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
        unfit = np.abs(squares - random.choice(squares)).sum(axis=1) + 1.5 * random.random(
            len(squares)
        )
    return tuple(np.argsort(unfit)[: finder.rules.pieces].tolist())


def _flipping(finder: Finder, reading: Misreading, limit: int, wanted: int) -> list[Case]:
    """Up to `wanted` cases that a program with this misreading gets wrong."""
    purpose = f"flips under {reading.name}"
    if reading.limit != limit:
        cases = finder.at(max(limit, reading.limit), wanted)
    elif not reading.lenient:
        cases = [case for case in finder.at(limit, 4 * wanted) if reading.says_yes(case) is False]
    else:
        # A walk by the misread rules proves their YES, so only the true NO has to be measured.
        walk = partial(_misread_walk, finder, reading)
        ends = ids_of(finder.rules, [*chain(*(walk() for _ in range(wanted * _TRIES_PER_CASE)))])
        moves = finder.measure(ends[::2], ends[1::2], limit + 2)
        flips = np.flatnonzero(moves > limit)[:wanted]
        pairs = [(int(ends[2 * at]), int(ends[2 * at + 1])) for at in flips]
        cases = finder.take(pairs, moves[flips].tolist())
    return [replace(case, purpose=purpose) for case in cases[:wanted]]


def _misread_walk(finder: Finder, reading: Misreading) -> tuple[Cells, Cells]:
    """The ends of a walk as long as the limit, which makes an illegal move whenever it can."""
    legal = replace(reading, targets=by_the_rules(finder.rules, finder.rules.jumps))
    start = tuple(sorted(_place(finder, finder.random.choice(SHAPES))))
    here, left = start, set[int]()
    for _ in range(reading.limit):
        onward = sorted(each for each in reading.neighbours(here) if left.isdisjoint(each))
        illegal = sorted(set(onward) - set(legal.neighbours(here)))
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
        return InputError(f"there are only {count(found, 'distinct case')}{where}, not {wanted:,}")
    return InputError(f"no two positions are{where} with {finder.rules}")
