"""Best-first search on the kernels. Its paths may be far from the shortest.

Two searches take turns, one from each end, and the first to arrive gives the path. They seldom
meet, but one direction is often far the easier: a box that is pulled is never stuck in a corner.
"""

from array import array
from collections import defaultdict

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.kernels.tables import symmetry_table
from hopgraph.model.model import Model
from hopgraph.model.target import Target
from hopgraph.search import bounds, frozen
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import cells_and_images, expand, fitting, targets_of
from hopgraph.search.id_sets import Union, set_of
from hopgraph.search.lone_piece import without_dead_ends
from hopgraph.search.plain import DISCONNECTED, Found

_LEAST_BATCH, _MOST_BATCH = 16, 4096  # states expanded at once
_HELD_PER_BATCH_STATE = 2000  # a batch grows with the search, which spreads Python's overhead
_ESTIMATES = 1024  # rows of the novelty table, which is indexed by estimate modulo this


def find(start: int, target: Target, budget: Budget) -> Found[int]:
    model, searches = target.model, [_Search([start], target, budget)]
    if target.listed:
        home = without_dead_ends(Target.of_state(model.undoing, start))
        searches.append(_Search(target.listed, home, budget))
    while True:
        search = min(searches, key=lambda each: each.held)
        path, held = search.advance(), sum(each.held for each in searches)
        if path and search is not searches[0]:
            path = [start, *map(model.id_of, model.redone(list(map(model.placements_of, path))))]
        if path or not search.waiting.queues:
            return Found(path, None if path else DISCONNECTED, held)
        budget.require_room(held)
        budget.progress("Searching for any path", held, None)


class _Search:
    """From some states to a target. The seeds themselves are known not to fit it."""

    def __init__(self, seeds: list[int], target: Target, budget: Budget) -> None:
        self._target, self._model, self._budget = target, target.model, budget
        self._estimator = bounds.to_patterns(target.model, target.patterns)()
        self._are_lost, self._no_symmetries = (
            frozen.test_for(target),
            symmetry_table(self._model, ()),
        )
        self._seeds, self._seen, self._batches = set(seeds), Union(), list[Array]()
        self.waiting, self.held = _OpenList(target.model, seeds), len(seeds)
        self._seen.add(np.sort(seeds))

    def advance(self) -> list[int]:
        """Expand the best few states. If a successor fits the target, give the path to it."""
        size = min(_LEAST_BATCH + self.held // _HELD_PER_BATCH_STATE, _MOST_BATCH)
        batch = np.array(self.waiting.take(size))
        if self._are_lost:
            batch = batch[~self._are_lost(self._cells(batch))]
        self._batches.append(batch)
        limits = self._estimator, bounds.NO_WAY - 1, self._budget.max_states
        for found, estimates, _ in targets_of(self._model, batch, self._no_symmetries, *limits):
            states, first = np.unique(found, return_index=True)
            self._seen.add(fresh := set_of([states], without=self._seen.runs))
            estimates = estimates[first[states.searchsorted(fresh)]]
            self.held += len(fresh)
            near = fresh[estimates == 0]
            if len(near) and len(arrived := near[fitting(self._target, near)]):
                return self._way_to(int(arrived[0]))
            self.waiting.add(fresh, estimates, self._cells(fresh))
        return []

    def _cells(self, states: Array) -> Array:
        return cells_and_images(self._model, states, self._no_symmetries)[0]

    def _way_to(self, state: int) -> list[int]:
        """Go back each time to the predecessor that was expanded first."""
        expanded = np.concatenate(self._batches)
        turns = np.argsort(expanded)
        ascending, path = expanded[turns], [state]
        while path[-1] not in self._seeds:
            _, rows = expand(self._model.backward, np.array(path[-1:]))
            at = locate(ascending, rows[:, 1])
            path.append(int(expanded[turns[at[at >= 0]].min()]))
        return path[::-1]


class _OpenList:
    """The states to expand: the novel ones and then the others, each in order of estimate.

    A state is novel if it has a piece where no earlier state with its estimate had one. Without
    that, a search spends its budget on the endless variations of one promising dead end. This is
    best-first width search (Lipovetzky and Geffner, 2017). A piece that moves for free is left out.
    """

    def __init__(self, model: Model, seeds: list[int]) -> None:
        # A queue of ids for each (is not novel, estimate)
        self.queues: dict[tuple[bool, int], array[int]] = defaultdict(lambda: array("q"))
        self.queues[False, 0].extend(seeds)
        is_free = [bool(own & model.freely_changed) for own in model.placements_by_kind]
        self._pieces = [piece for piece, kind in enumerate(model.kind_of) if not is_free[kind]]
        self._offsets = np.array(model.kind_of, np.int64)[self._pieces] * model.cells
        self._seen = np.zeros((_ESTIMATES, len(model.kinds) * model.cells), bool)  # by placement

    def add(self, states: Array, estimates: Array, cells: Array) -> None:
        placements = self._offsets + cells[:, self._pieces]
        pairs = estimates[:, None] % _ESTIMATES * self._seen.shape[1] + placements
        state, piece = np.nonzero(~self._seen.take(pairs))
        new, first = np.unique(pairs[state, piece], return_index=True)
        self._seen.put(new, True)
        is_stale = np.ones(len(states), bool)
        is_stale[state[first]] = False
        keys = zip(is_stale.tolist(), estimates.tolist(), strict=True)
        for key, each in zip(keys, states.tolist(), strict=True):
            self.queues[key].append(each)

    def take(self, size: int) -> list[int]:
        taken: list[int] = []
        while self.queues and len(taken) < size:
            queue = self.queues[key := min(self.queues)]
            taken += queue[: (wanted := size - len(taken))]
            del queue[:wanted]
            if not queue:
                del self.queues[key]
        return taken
