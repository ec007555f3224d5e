"""IDA*, for pieces that all differ. It beats a wave where few paths lead to the same state."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from math import prod

import numpy as np

from hopgraph.arrays import Array
from hopgraph.errors import BudgetError
from hopgraph.kernels import depth_first as kernel
from hopgraph.kernels.depth_first import CHEAPEST_CUT, FOUND_AT, LENGTH, NONE, VISITED, Round, Trail
from hopgraph.kernels.estimates import UNREACHED, Databases
from hopgraph.kernels.numbering import unshared
from hopgraph.model.board import Cells
from hopgraph.model.target import Target
from hopgraph.search.abstractions import Tables
from hopgraph.search.budget import Budget
from hopgraph.search.move_trees import padded, tree_of
from hopgraph.search.plain import DISCONNECTED, TOO_FAR, Found
from hopgraph.threads import Pool

VISITS_PER_STATE = 100
"""A search that holds no states may visit so many for each that the budget allows."""

_VISITS_PER_WAVE_STATE = 16  # which take about as long as each other
_REPORT_SIZE = 32  # so that no two threads write to one cache line


class DepthFirst:
    """The searches for one goal. They share tables, which grow as the searches do."""

    def __init__(self, target: Target, max_states: int) -> None:
        self.question = target.model, target.patterns, max_states
        self._model, self._tree = target.model, tree_of(target.model)
        self._tables = Tables(target, max_states, depth_first=True)
        self._follows, self._depth = padded(self._tree.follows), None
        if self._tables.are_possible:
            goal = self._model.cells_of(target.patterns[0].required)
            self._depth = self._tree.depth_with_few_repeats(goal)

    @property
    def pays(self) -> bool:
        return self._depth is not None

    def find(self, start: int, most: int | None, budget: Budget, hasty: bool = False) -> Found[int]:
        """A path of placements. A `hasty` one comes far sooner, and is at most twice as long."""
        cells, trust, limit, visited = self._model.cells_of(start), 1 + hasty, 0, 0
        while True:
            tables = self._best_tables(budget)
            distances = tables.distances[_indexes(tables, cells)]
            if limit == NONE or (distances == UNREACHED).any():
                return Found([], DISCONNECTED, visited)
            bound = int(self._tree.bounds(distances).max())
            limit = max(limit, trust * bound)
            # No state on a shortest path costs more than `trust` times that path's moves.
            at_least = -(-limit // trust)
            if most is not None and at_least > most:
                return Found([], TOO_FAR, visited)
            if (allowed := VISITS_PER_STATE * budget.max_states - visited) <= 0:
                raise _out_of_visits(budget, at_least)
            allowed = min(allowed, self._tables.until_due() * _VISITS_PER_WAVE_STATE)
            report = partial(_report, budget, f"At least {at_least} moves", visited)
            moves, limit, spent = self._round(tables, cells, limit, trust, allowed, report)
            visited += spent
            self._tables.spend(-(-spent // _VISITS_PER_WAVE_STATE))
            if moves or not bound:
                path = map(
                    self._model.placements, accumulate(moves, self._tree.after, initial=cells)
                )
                return Found(list(path), None, visited, at_least=at_least if hasty else None)

    def _round(
        self,
        tables: Databases,
        cells: Cells,
        limit: int,
        trust: int,
        allowed: int,
        report: Callable[[int], None],
    ) -> tuple[list[int], int, int]:
        """The moves of a path if one is found, the limit to try next, and the states visited."""
        space = self._tree.compiled(tables)
        with Pool() as pool:
            trails = [self._trail(tables, cells, limit + 2) for _ in range(pool.jobs)]
            reports = np.zeros((pool.jobs, _REPORT_SIZE), np.int64)
            reports[:, FOUND_AT] = NONE
            plan = Round(
                self._follows, limit, trust, (self._depth or 1) * 3 // 2, reports, pool.stop
            )

            def run(thread: int) -> None:
                kernel.descend(space, trails[thread], plan, thread)

            for _ in pool.watched(run, pool.jobs):
                report(visited := int(reports[:, VISITED].sum()))
                if visited > allowed and reports[:, FOUND_AT].min() == NONE:
                    return [], limit, visited
        first, visited = reports[:, FOUND_AT].argmin(), int(reports[:, VISITED].sum())
        moves = trails[first].moves[1 : 1 + reports[first, LENGTH]].tolist()
        return moves, int(reports[:, CHEAPEST_CUT].min()), visited

    def _best_tables(self, budget: Budget) -> Databases:
        budget.heed_stop()
        self._tables.take_ready(budget)
        self._tables.build_if_due(0 if self._tables.estimator else self._tables.until_due(), budget)
        assert self._tables.estimator
        return self._tables.estimator()

    def _trail(self, tables: Databases, cells: Cells, depths: int) -> Trail:
        places, indexes = self._tree.places(cells), _indexes(tables, cells)
        shapes = [(len(places),), indexes.shape, (depths, len(indexes)), (depths,), (depths,)]
        trail = Trail(*(unshared(prod(shape), np.int64).reshape(shape) for shape in shapes))
        trail.places[:], trail.indexes[:], trail.moves[0] = places, indexes, self._tree.root(cells)
        trail.bounds[0] = self._tree.bounds(tables.distances[indexes])
        return trail


def _indexes(tables: Databases, cells: Cells) -> Array:
    """[view, group]: where the position's distances are."""
    views = zip(tables.group_of, tables.weights[:, np.arange(len(cells)), list(cells)], strict=True)
    return np.array([np.bincount(groups, shares) for groups, shares in views], np.int64)


def _report(budget: Budget, stage: str, before: int, visited: int) -> None:
    budget.heed_stop()
    budget.progress(stage, before + visited, None)


def _out_of_visits(budget: Budget, at_least: int) -> BudgetError:
    visits = f"{VISITS_PER_STATE} visits for each of {budget.max_states:,} states"
    error = BudgetError(f"{budget.work} needs more than {visits}; raise `max_states`")
    error.at_least = at_least
    return error
