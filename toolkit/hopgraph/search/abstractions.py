"""Additive pattern databases (Korf and Felner, "Disjoint Pattern Database Heuristics", 2002).

An abstraction keeps some kinds of piece and drops the rest. Pieces only hinder each other, so it
needs no more moves than the puzzle does. Each move shifts one piece, so the distances in
abstractions that share no kind add up to an admissible bound. Where only one cell is empty, an
abstraction also follows that gap, which makes the bound far stronger.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod

import numpy as np

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import UNREACHED, Databases
from hopgraph.kernels.numbering import unshared
from hopgraph.model import arrangements
from hopgraph.model.gapped import Abstraction, GappedModel
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Pattern, Target
from hopgraph.search.budget import Budget
from hopgraph.search.wave import Wave

Groups = tuple[tuple[int, ...], ...]
"""The kinds of each abstraction."""

TABLE_SIZES = 1 << 20, 1 << 24  # the most ids in one table, for each stage of a growing search
BYTES_PER_STATE = 24  # a table takes a byte for each id, and a budget counts states
_BITS = 62  # the most cells that a kernel's mask holds
_FILLED_PER_SEARCHED = 2  # how many entries are filled in the time that one state is searched
_LEAST_COVER = 0.5  # on an emptier board pieces seldom meet, and the matching says as much

_building = threading.Lock()


class Tables:
    """When to build which tables for one goal. A run of questions with that goal shares one.

    It is a rent-or-buy problem: tables are built once the searches without them have cost as much.
    """

    def __init__(self, target: Target, max_states: int) -> None:
        self.question = target.model, target.patterns
        self.estimator: Callable[[], Databases] | None = None
        self.held = 0  # the tables' memory, counted in states of the budget
        self._stages, self._spent = stages(target, max_states), 0
        self.are_possible = bool(self._stages)

    def build_if_due(self, spent: int, expected: int, budget: Budget) -> bool:
        """Count the states `spent` on a round, and those `expected` of the next. True if built."""
        self._spent += spent
        due = [stage for stage in self._stages if stage.worth <= self._spent + expected]
        if due:
            self.estimator, self.held = due[-1].estimator(budget), due[-1].held
            self._stages = self._stages[self._stages.index(due[-1]) + 1 :]
        return bool(due)


class Stage:
    """A set of tables, which takes as long to build as a search of `worth` states."""

    def __init__(self, target: Target, groups: Groups) -> None:
        self._target, self.groups = target, groups
        models = [_abstraction(target.model, group) for group in groups]
        self.held = sum(each.tile_ids for each in models) // BYTES_PER_STATE
        self.worth = sum(map(_size, models)) // _FILLED_PER_SEARCHED

    def estimator(self, budget: Budget) -> Callable[[], Databases]:
        """A factory of estimators, one for each thread. Tables are kept for the next question."""
        model, (pattern,) = self._target.model, self._target.patterns
        with _building:
            tables = _kept(model, pattern, self.groups)
            if not tables:
                tables += _arrays(model, pattern, self.groups, budget)
        distances, weights, group_of, turned = tables
        shape = 2, len(weights), len(self.groups)

        def for_a_thread() -> Databases:
            work = unshared(prod(shape), np.int64).reshape(shape)
            return Databases(distances, weights, group_of, turned, work)

        return for_a_thread


def stages(target: Target, max_states: int) -> list[Stage]:
    """Ever larger sets of tables for this goal, which leave most of the budget to the search."""
    model = target.model
    covered = sum(kind.count * len(kind.shape) for kind in model.kinds)
    if model.pieces_help:
        return []
    if max(abs(each) for offset in model.offsets for each in offset) > 1:
        return []  # knights leap over their neighbours, and gain nothing from these groups
    is_exact = [each.required.bit_count() for each in target.patterns] == [model.pieces]
    if not is_exact or covered < _LEAST_COVER * model.cells:
        return []
    groupings = dict.fromkeys(_groups(model, target.patterns[0], most) for most in TABLE_SIZES)
    found = (Stage(target, groups) for groups in groupings if groups)
    return [stage for stage in found if stage.held <= max_states // 2]


def _groups(model: Model, goal: Pattern, most_ids: int) -> Groups:
    """Kinds whose goals lie close together, as those get in each other's way most.

    Each group grows from the kind that is farthest from the goal's empty cells. There is none if
    one kind alone has too many ids.
    """
    squares, cells = np.array(model.board.squares), model.cells_of(goal.required)
    homes = [squares[list(cells[span])].mean(axis=0) for span in model.spans]
    empty = list(cells_in((1 << model.cells) - 1 - sum(model.covered(cells)))) or [0]
    if max(model.bases) > most_ids:
        return ()

    def spread(kind: int, others: list[Array]) -> float:
        return float(np.square(np.array(others) - homes[kind]).sum())

    left, groups = list(range(len(homes))), []
    while left:
        group = [max(left, key=lambda kind: spread(kind, list(squares[empty])))]
        left.remove(group[0])
        ids = model.bases[group[0]]
        while fitting := [kind for kind in left if ids * model.bases[kind] <= most_ids]:
            group.append(min(fitting, key=lambda kind: spread(kind, [homes[k] for k in group])))
            left.remove(group[-1])
            ids *= model.bases[group[-1]]
        groups.append(tuple(sorted(group)))
    return tuple(groups)


@lru_cache(maxsize=16)
def _abstraction(model: Model, group: tuple[int, ...]) -> Abstraction:
    kinds = [model.kinds[kind] for kind in group]
    if model.all_squares and model.pieces == model.cells - 1 < _BITS:
        return GappedModel(model.board, kinds, model.offsets)
    return Abstraction(model.board, kinds, model.offsets, model.slides)


def _size(model: Model) -> int:
    """About how many entries a wave will fill."""
    return arrangements.count(model) if model.all_squares else model.id_limit


@lru_cache(maxsize=len(TABLE_SIZES))
def _kept(model: Model, goal: Pattern, groups: Groups) -> list[Array]:
    """The cache of built tables: a list that is empty at first, and which the caller fills."""
    return []


def _arrays(model: Model, goal: Pattern, groups: Groups, budget: Budget) -> list[Array]:
    """Build the tables, and give the fields of a Databases other than its working space."""
    models, cells = [_abstraction(model, group) for group in groups], model.cells_of(goal.required)
    *starts, size = np.cumsum([0, *(each.tile_ids for each in models)]).tolist()
    distances, done = np.full(size, UNREACHED, np.uint8), 0
    weights, group_of = (
        np.zeros((model.pieces, model.cells), np.int64),
        np.zeros(model.pieces, np.int64),
    )
    for number, (group, abstract) in enumerate(zip(groups, models, strict=True)):
        pieces = [piece for piece, kind in enumerate(model.kind_of) if kind in group]
        weights[pieces], group_of[pieces] = np.array(abstract.weights)[:, :-1], number
        weights[pieces[0]] += starts[number]  # so that the sum is an index into all the tables
        home = tuple(cells[piece] for piece in pieces)
        seed = abstract.id_with_gap(home, min(set(range(model.cells)).difference(cells), default=0))
        for filled in _fill(distances[starts[number] :], abstract, seed, budget):
            done += filled
            budget.progress("Building tables of distances", done, sum(map(_size, models)))
    views = list(_views(model, cells))
    return [
        distances,
        np.array([weights[roles][:, turned] for roles, turned in views]),
        np.array([group_of[roles] for roles, _ in views]),
        np.array([turned for _, turned in views]),
    ]


def _fill(distances: Array, model: Abstraction, seed: int, budget: Budget) -> Iterator[int]:
    """Enter each layer of a wave, and yield how many entries were new."""
    wave = Wave(model, np.array([seed]), Budget(sys.maxsize, stop=budget.stop), may_pack=True)
    while True:
        entries = wave.states() % model.tile_ids
        entries = entries[distances[entries] == UNREACHED]
        distances[entries] = min(wave.depth, UNREACHED - 1)
        yield len(entries)
        if not wave.advance():
            return


def _views(model: Model, goal: tuple[int, ...]) -> Iterator[tuple[list[int], list[int]]]:
    """The ways to look a position up: the piece that each plays the part of, and each cell's image.

    Single squares all move alike. So a symmetry of the board keeps the distance if it takes each
    kind's goal cells to those of some kind, once the pieces are renamed to match.
    """
    yield list(range(model.pieces)), list(range(model.cells))
    span_at = {goal[span]: span for span in model.spans}
    for symmetry in model.symmetries[1:] if model.all_squares else ():
        turned = list(symmetry.anchors[0])
        images = [tuple(sorted(turned[cell] for cell in goal[span])) for span in model.spans]
        if all(image in span_at for image in images):
            spans = map(span_at.__getitem__, images)
            yield [piece for span in spans for piece in range(span.start, span.stop)], turned
