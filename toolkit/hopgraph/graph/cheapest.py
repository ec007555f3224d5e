"""The cheapest route through a sequence of stops, by igraph's Dijkstra."""

import math
import warnings

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.errors import InputError
from hopgraph.export.objects import bare_igraph

_EXACT_AS_FLOAT = 2**53


class Cheapest:
    """A directed multigraph with costs. The ends of its moves are indexes into `ids`.

    Each stop is the ids of the states that fit it. It gets an extra vertex, with an edge to each of
    them that costs as much as the best route so far to that state. A search from that vertex then
    continues all those routes at once, so the whole route is cheapest, and not merely each leg.
    """

    def __init__(
        self, ids: Array, sources: Array, targets: Array, costs: Array, stops: list[list[int]]
    ) -> None:
        self._ids, self._stops = ids, [ids.searchsorted(stop) for stop in stops]
        extra = [(np.full(len(stop), len(ids) + n), stop) for n, stop in enumerate(self._stops)]
        self._graph = bare_igraph(len(ids) + len(stops), iter([(sources, targets), *extra]), True)
        self._firsts = len(costs) + offsets_of(np.array(list(map(len, stops)), np.int64))
        self._targets = np.concatenate([targets, *self._stops], dtype=np.uint32, casting="unsafe")
        self._weights = np.concatenate([costs, np.zeros(self._firsts[-1] - len(costs))])
        self._is_whole = costs.dtype.kind == "i"

    def route(self, start: int, goals: list[int]) -> tuple[list[int], float | None]:
        """The ids along the route, and its cost. There are none if there is no route."""
        origins, ends = [int(self._ids.searchsorted(start))], self._ids.searchsorted(goals)
        for number, stop in enumerate(self._stops):
            first, last = self._firsts[number : number + 2]
            self._weights[first:last] = self._costs(origins[-1], stop)
            origins.append(len(self._ids) + number)
        if not goals:
            return [], None
        end = ends[np.argmin(self._costs(origins[-1], ends))] if len(ends) > 1 else ends[0]
        moves: list[int] = []
        for origin in reversed(origins):
            edges = self._edges(origin, end)
            if not edges and origin != end:
                return [], None
            if origin >= len(self._ids):
                end = self._targets[edges.pop(0)]
            moves[:0] = edges
        return [start, *self._ids[self._targets[moves]].tolist()], self._total(moves)

    def _costs(self, origin: int, ends: Array) -> list[float]:
        found: list[float] = self._graph.distances(origin, ends.tolist(), self._weights.data)[0]
        return found

    def _edges(self, origin: int, end: int) -> list[int]:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of no path
            (edges,) = self._graph.get_shortest_paths(
                origin, int(end), self._weights.data, output="epath"
            )
        return list(edges)

    def _total(self, moves: list[int]) -> float:
        costs = self._weights[moves].tolist()
        if sum(costs) >= (_EXACT_AS_FLOAT if self._is_whole else math.inf):
            raise InputError("the total `cost` is too large to add up exactly; scale it down")
        total = math.fsum(costs)
        return int(total) if total.is_integer() and total < _EXACT_AS_FLOAT else total
