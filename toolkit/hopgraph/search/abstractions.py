"""Additive pattern databases (Korf and Felner, "Disjoint Pattern Database Heuristics", 2002).

An abstraction keeps some kinds of piece and drops the rest. Pieces only hinder each other, so it
needs no more moves than the puzzle does. Each move shifts one piece, so the distances in
abstractions that share no kind add up to an admissible bound. Among tiles, an abstraction also
follows the one empty cell, which makes the bound far stronger. Where a move permutes many pieces,
the distances do not add up, and only IDA* uses them.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import comb, prod
from operator import mul
from pathlib import Path

import numpy as np

from hopgraph import crossovers
from hopgraph.arrays import Array
from hopgraph.kernels.estimates import UNREACHED, Databases
from hopgraph.kernels.numbering import unshared
from hopgraph.model import arrangements
from hopgraph.model.model import Model
from hopgraph.model.moves import cells_in
from hopgraph.model.target import Pattern, Target
from hopgraph.search import table_cache
from hopgraph.search.budget import Budget
from hopgraph.search.table_layers import layers_of
from hopgraph.threads import Pool

Groups = tuple[tuple[int, ...], ...]
"""The kinds of each abstraction."""

_FIRST_TABLES = 1 << 13  # with which IDA* begins, as it has no other bound
BYTES_PER_STATE = 24  # a table takes a byte for each id, and a budget counts states

_MOST_KEPT = 3

_building = threading.Lock()
_kept: dict[tuple[Model, Pattern, Groups], list[Array]] = {}  # the latest used comes last


class Tables:
    """When to build which tables for one goal. A run of questions with that goal shares one.

    It is a rent-or-buy problem: tables are built once the searches without them have cost as much.
    """

    def __init__(self, target: Target, max_states: int, depth_first: bool = False) -> None:
        self.question = target.model, target.patterns
        self.estimator: Callable[[], Databases] | None = None
        self.held = 0  # the tables' memory, counted in states of the budget
        self._stages = stages(target, max_states, depth_first)
        # Tables change no shortest path of IDA*, so its threads may pool what they spend.
        self._spent = _pooled(*self.question) if depth_first else [0]
        self.are_possible = bool(self._stages)

    def until_due(self) -> int:
        """How many more states may be searched before the next tables are worth building."""
        return max(self._stages[0].worth - self._spent[0], 0) if self._stages else sys.maxsize

    def take_ready(self, budget: Budget) -> None:
        """Use the largest tables that an earlier search has left, in memory or on disk."""
        if ready := [stage for stage in self._stages if stage.is_ready]:
            self._take(ready[-1], budget)

    def spend(self, states: int) -> None:
        self._spent[0] += states

    def build_if_due(self, expected: int, budget: Budget) -> bool:
        """`expected` is the states that the next round will search. True if tables were built."""
        due = [stage for stage in self._stages if stage.worth <= self._spent[0] + expected]
        if due:
            self._take(due[-1], budget)
        return bool(due)

    def _take(self, stage: "Stage", budget: Budget) -> None:
        self.estimator, self.held = stage.estimator(budget), stage.held
        self._stages = self._stages[self._stages.index(stage) + 1 :]


@lru_cache(maxsize=_MOST_KEPT)
def _pooled(model: Model, patterns: Sequence[Pattern]) -> list[int]:
    return [0]


def forget() -> None:
    """Free the tables that are kept in memory for the next question. Those on disk stay."""
    with _building:
        _kept.clear()


class Stage:
    """A set of tables, which takes as long to build as a search of `worth` states."""

    def __init__(self, target: Target, groups: Groups) -> None:
        self._target, self.groups = target, groups
        models = [_abstraction(target.model, group) for group in groups]
        self.held = sum(each.id_limit for each in models) // BYTES_PER_STATE
        self.worth = sum(map(_size, models)) // crossovers.FILLED_PER_SEARCHED

    @property
    def is_ready(self) -> bool:
        question = self._target.model, self._target.patterns[0], self.groups
        return question in _kept or _file(*question).exists()

    def estimator(self, budget: Budget) -> Callable[[], Databases]:
        """A factory of estimators, one for each thread. Tables are kept for the next question."""
        model, (pattern,) = self._target.model, self._target.patterns
        with _building:
            question = model, pattern, self.groups
            tables = _kept.pop(question, None) or _arrays(*question, budget)
            _kept[question] = tables
            if len(_kept) > _MOST_KEPT:
                del _kept[next(iter(_kept))]
        distances, weights, group_of, turned = tables
        shape = 2, len(weights), len(self.groups)

        def for_a_thread() -> Databases:
            work = unshared(prod(shape), np.int64).reshape(shape)
            return Databases(distances, weights, group_of, turned, work)

        return for_a_thread


def stages(target: Target, max_states: int, depth_first: bool = False) -> list[Stage]:
    """Ever larger sets of tables for this goal, which leave most of the budget to the search."""
    model = target.model
    covered = sum(kind.count * len(kind.shape) for kind in model.kinds)
    if model.pieces_help and not (depth_first and model.are_shuffled):
        return []
    if any(abs(each) > 1 for offset in model.offsets for each in offset):
        return []  # knights leap over their neighbours, and gain nothing from these groups
    is_exact = [each.required.bit_count() for each in target.patterns] == [model.pieces]
    if not is_exact or covered < crossovers.LEAST_COVER * model.cells:
        return []
    goal, sizes = target.patterns[0], [*[_FIRST_TABLES] * depth_first, *crossovers.TABLE_SIZES]
    groupings = dict.fromkeys(_groups(model, goal, most) for most in sizes)
    found = (Stage(target, groups) for groups in groupings if groups)
    return [stage for stage in found if stage.held <= max_states // 2]


def _groups(model: Model, goal: Pattern, most_ids: int) -> Groups:
    """Kinds whose goals lie close together, as those get in each other's way most.

    The kinds are put in order along a snake, two columns wide, from the corner nearest the goal's
    empty cells. Groups are cut from each end in turn. There is none if one kind has too many ids.
    """
    bases = [comb(len(at), kind.count) for kind, at in zip(model.kinds, model.anchors, strict=True)]
    if max(bases) > most_ids:
        return ()
    squares, cells = np.array(model.board.squares), model.cells_of(goal.required)
    empty = list(cells_in((1 << model.cells) - 1 - sum(model.covered(cells)))) or [0]
    low, high = squares.min(axis=0), squares.max(axis=0)
    squares = abs(squares - np.where(2 * squares[empty].mean(axis=0) > low + high, high, low))

    def along_snake(kind: int) -> tuple[float, ...]:
        row, col = squares[list(cells[model.spans[kind]])].mean(axis=0)
        return col // 2, -row if col // 2 % 2 else row, col

    left, groups = sorted(range(len(model.kinds)), key=along_snake), []
    while left:
        ids = accumulate((bases[kind] for kind in left), mul)
        size = sum(each <= most_ids for each in ids)
        groups.append(tuple(sorted(left[:size])))
        left = left[size:][::-1]
    return tuple(groups)


@lru_cache(maxsize=16)
def _abstraction(model: Model, group: tuple[int, ...]) -> Model:
    kinds = [model.kinds[kind] for kind in group]
    return Model(model.board, kinds, model.offsets, "none", model.slides)


def _size(model: Model) -> int:
    """About how many entries a wave will fill."""
    return arrangements.count(model) if model.all_squares else model.id_limit


def _file(model: Model, goal: Pattern, groups: Groups) -> Path:
    rules = model.board.marks, model.kinds, model.offsets, model.slides, model.generators
    return table_cache.file_for((rules, hex(goal.required), groups))


def _arrays(model: Model, goal: Pattern, groups: Groups, budget: Budget) -> list[Array]:
    """Build the tables, and give the fields of a Databases other than its working space."""
    models, cells = [_abstraction(model, group) for group in groups], model.cells_of(goal.required)
    starts, homes = np.cumsum([0, *(each.id_limit for each in models)]).tolist(), []
    weights, group_of = (
        np.zeros((model.pieces, model.cells), np.int64),
        np.zeros(model.pieces, np.int64),
    )
    for number, (group, abstract) in enumerate(zip(groups, models, strict=True)):
        pieces = [piece for piece, kind in enumerate(model.kind_of) if kind in group]
        weights[pieces], group_of[pieces] = np.array(abstract.weights)[:, :-1], number
        weights[pieces[0]] += starts[number]  # so that the sum is an index into all the tables
        homes.append(abstract.encode(tuple(cells[piece] for piece in pieces)))
    if (distances := table_cache.load(file := _file(model, goal, groups))) is None:
        distances = np.full(starts[-1], UNREACHED, np.uint8)
        layers = [layers_of(model, *each, cells) for each in zip(models, homes, strict=True)]
        _fill(np.split(distances, starts[1:-1]), layers, sum(map(_size, models)), budget)
        if len(distances) >= crossovers.LEAST_SAVED:
            table_cache.save(file, distances)
    views = list(_views(model, cells))
    return [
        distances,
        np.array([weights[roles][:, turned] for roles, turned in views]),
        np.array([group_of[roles] for roles, _ in views]),
        np.array([turned for _, turned in views]),
    ]


def _fill(tables: list[Array], layers: list[Iterator[Array]], total: int, budget: Budget) -> None:
    """Enter the layers around each abstraction's goal, a table on each core."""
    done = [0] * len(tables)

    def fill(number: int) -> None:
        table = tables[number]
        for depth, ids in enumerate(layers[number]):
            table[fresh := ids[table[ids] == UNREACHED]] = min(depth, UNREACHED - 1)
            done[number] += len(fresh)
            if pool.stop[0]:
                return

    with Pool() as pool:
        for _ in pool.watched(fill, len(tables)):
            budget.heed_stop()
            budget.progress("Building tables of distances", min(sum(done), total), total)


def _views(model: Model, goal: tuple[int, ...]) -> Iterator[tuple[list[int], list[int]]]:
    """The ways to look a position up: the piece that each plays the part of, and each cell's image.

    Single squares all move alike. So a symmetry of the board keeps the distance if it takes each
    kind's goal cells to those of some kind, once the pieces are renamed to match.
    """
    yield list(range(model.pieces)), list(range(model.cells))
    span_at = {goal[span]: span for span in model.spans}
    for symmetry in model.symmetries[1:] if model.all_squares and not model.generators else ():
        turned = list(symmetry.anchors[0])
        images = [tuple(sorted(turned[cell] for cell in goal[span])) for span in model.spans]
        if all(image in span_at for image in images):
            spans = map(span_at.__getitem__, images)
            yield [piece for span in spans for piece in range(span.start, span.stop)], turned
