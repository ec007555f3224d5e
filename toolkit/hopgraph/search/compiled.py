"""The compiled search from Python: its memory, its threads, and tracing its paths."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any

import numpy as np

from hopgraph import crossovers
from hopgraph.arrays import Array, Digraph
from hopgraph.errors import BudgetError
from hopgraph.kernels import pruning, search
from hopgraph.kernels.room import with_room
from hopgraph.kernels.sources import Source
from hopgraph.kernels.tables import generator_for
from hopgraph.kernels.visited import VisitedSet, visited_set
from hopgraph.model.model import Model
from hopgraph.model.target import Pattern
from hopgraph.search.budget import Budget
from hopgraph.search.plain import DISCONNECTED, FORWARD, TOO_FAR, Found, unfinished
from hopgraph.threads import Pool

QUICK = 1 << 16
"""A search of up to this many states is so short that it needs no thread to watch for Ctrl-C."""

_GROWTH = 64
_SECONDS_BETWEEN_REPORTS = 0.05

_own = threading.local()


class Searcher:
    """One thread's searches, over one source of successors."""

    def __init__(self, source: Source, size: int, model: Model | None = None) -> None:
        self._source, self._size = source, size
        self._with_room: Callable[..., Any] = partial(with_room, model, source)
        self._never = np.zeros(1, bool)
        self.expanded = 0  # by the latest `find`

    @classmethod
    def by_rules(cls, model: Model, patterns: Sequence[Pattern] = ()) -> "Searcher":
        """Over state ids. A search ends at the `patterns`, if it has no goals of its own."""
        return cls(generator_for(model, patterns), model.id_limit, model)

    @classmethod
    def bounded(cls, model: Model) -> "Searcher":
        """Over state ids, to one goal, dropping states that cannot be on a path within the limit.

        That is faster, but `visited` differs from the plain search's and every NO is "too far".
        """
        return cls(pruning.bounded_where_it_helps(model), model.id_limit, model)

    @classmethod
    def stored(cls, graph: Digraph) -> "Searcher":
        """Over vertex numbers."""
        return cls(graph, graph.vertices)

    def find(
        self,
        start: int,
        goals: Sequence[int],
        max_moves: int | None,
        budget: Budget,
        from_start: bool = False,
    ) -> Found[int]:
        """Search with a small visited set, and start again with a larger one whenever it fills."""
        self.expanded = 0
        if start in goals:
            return Found([start], None, 1)
        question = int(start), np.array(goals, np.int64), _limit(max_moves), from_start
        # A one-way search enters all the goals too, but counts only one, as the plain search does.
        uncounted = len(goals) - 1 if from_start else 0
        least = len(goals) + 1
        most = max(min(budget.max_states + uncounted, self._size + 1), least)
        if least <= QUICK <= budget.max_states + uncounted:
            visited = _quick_set(self._size)
        else:
            visited = visited_set(min(most, max(QUICK, 2 * least)), self._size)
        found = self._with_room(
            budget.max_states,
            lambda source: search.search(source, visited, *question, self._never),
        )
        while found[0] == search.FULL and len(visited.states) <= most:
            visited = visited_set(min(len(visited.states) * _GROWTH, most), self._size)
            watched = partial(self._watched, visited, question, budget)
            found = self._with_room(budget.max_states, watched)

        outcome, moves, count, self.expanded, near, far = found
        layers = [divmod(each, 2) for each in visited.layers[:moves].tolist()]
        if outcome == search.FULL:
            raise unfinished(budget.max_states, layers[:-1])
        if from_start:
            count -= len(goals)
            if far >= 0:  # the goal that it met
                count, layers[-1] = count + 1, (layers[-1][0] + 1, FORWARD)
        if outcome == search.MET:
            path = _way_back(visited, near)[::-1] + _way_back(visited, far)
            return Found(path, None, count, layers)
        is_proved = outcome == search.DISCONNECTED and not isinstance(self._source, pruning.Bounded)
        return Found([], DISCONNECTED if is_proved else TOO_FAR, count, layers)

    def try_each(self, cases: Array, max_moves: int | None, max_states: int, stop: Array) -> Array:
        """Rows of (outcome, moves) for rows of (start, goal). A large search ends as FULL."""
        out = np.empty((len(cases), 2), np.int64)
        if max_states >= QUICK:
            visited = _quick_set(self._size)
        else:
            visited = visited_set(max(max_states, 2), self._size)
        arguments = visited, cases, _limit(max_moves), stop, out
        try:
            self._with_room(max_states, lambda source: search.search_each(source, *arguments))
        except BudgetError:  # from the free moves of some case
            out[:, 0] = search.FULL
        return out

    def _watched(
        self,
        visited: VisitedSet,
        question: tuple[int, Array, int, bool],
        budget: Budget,
        source: Source,
    ) -> tuple[int, int, int, int, int, int]:
        """Search on another thread, so that this one can report progress and hear Ctrl-C."""
        with Pool(1) as pool:
            running = pool.submit(
                lambda visited: search.search(source, visited, *question, pool.stop), visited
            )
            layers = states = 0
            while wait([running], _SECONDS_BETWEEN_REPORTS).not_done:
                budget.heed_stop()
                while size := visited.layers.item(layers) // 2:
                    layers, states = layers + 1, states + size
                budget.progress(f"Searching beyond {layers} moves", states, None)
            return running.result()


def _quick_set(graph_size: int) -> VisitedSet:
    """This thread's set for QUICK searches. Touching new memory would cost as much as they do."""
    visited: VisitedSet | None = getattr(_own, "visited", None)
    is_hashed = graph_size > crossovers.MOST_OWNERS
    if not (visited and (len(visited.slots) if is_hashed else len(visited.owners) >= graph_size)):
        visited = _own.visited = visited_set(QUICK, graph_size)
    return visited


def _limit(max_moves: int | None) -> int:
    return search.NO_LIMIT if max_moves is None else min(max_moves, search.NO_LIMIT)


def _way_back(visited: VisitedSet, entry: int) -> list[int]:
    path = []
    while entry >= 0:
        path.append(visited.states.item(entry))
        entry = visited.parents.item(entry)
    return path
