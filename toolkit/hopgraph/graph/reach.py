"""Bidirectional search over stored adjacency, which falls back on the rules where that ends."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from hopgraph.errors import DatabaseError, InputError, require_choice, whole, whole_or_none
from hopgraph.puzzle.position import Path
from hopgraph.puzzle.rules import PositionLike
from hopgraph.search import plain
from hopgraph.search.solver import Solution, neighbours_by_rules
from hopgraph.store import files
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.arrays import Array
    from hopgraph.graph.convert import Lookup
    from hopgraph.search.compiled import Searcher

MAX_STATES = 5_000_000
"""The default budget: about 700 MB of Python objects."""

Via = Literal["sqlite", "igraph", "networkx", "arrays"]
VIAS = get_args(Via)

_FIRST_LOOKUP, _LARGEST_LOOKUP = 64, 1 << 14


@dataclass(frozen=True)
class Reach(Solution):
    """A Solution that also counts the states expanded by stored edges, and by the rules."""

    expanded_stored: int
    expanded_rules: int


def reach(
    store: Store,
    start: PositionLike,
    goal: PositionLike,
    max_moves: int | None,
    via: str,
    stored_only: bool,
    max_states: int,
) -> Reach:
    require_choice("via", via, VIAS)
    max_moves = whole_or_none("max_moves", max_moves)
    info, rules = store.info, store.info.rules
    ends = rules.position(start), rules.position(goal)
    if stored_only:
        for end in ends:
            store.require_held(end)
    question = ends[0].id, ends[1].id, max_moves, whole("max_states", max_states, 1)

    if via == "arrays" and (stored_only or info.states == rules.states):
        found, expanded = _search_arrays(store, *question)
    else:
        expand = _Expand(store, via, stored_only)
        found = plain.bidirectional(expand, *question)
        expanded = expand.by_edges, expand.by_rules
    try:
        path = Path(map(rules.from_id, found.path))
    except InputError:
        raise _stray_edge(store) from None
    scope = "stored" if stored_only else "puzzle"
    return Reach(path, found.reason, found.visited, scope, max_moves, *expanded)


class _Expand:
    """A frontier's neighbours: from the adjacency for a state whose edges are all stored."""

    def __init__(self, store: Store, via: str, stored_only: bool) -> None:
        self.store, self.rules, self.stored_only = store, store.info.rules, stored_only
        self.by_edges = self.by_rules = 0
        self.lookup: Lookup
        if via == "sqlite":
            self.lookup = store.neighbours
        else:
            from hopgraph.graph import convert

            self.lookup = store.cached(convert.LOOKUPS[via])

    def __call__(self, frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
        # The last layer is seldom needed whole, so the lookups start small.
        done, size = 0, _FIRST_LOOKUP
        while part := frontier[done : done + size]:
            done, size = done + size, min(2 * size, _LARGEST_LOOKUP)
            stored = self.lookup(part, self.stored_only)
            for item in stored.items():
                self.by_edges += 1
                yield item
            if not self.stored_only:
                beyond = [state for state in part if state not in stored]
                if not all(0 <= state < self.rules.states for state in beyond):
                    raise _stray_edge(self.store)  # kernels check no bounds
                for item in neighbours_by_rules(self.rules, beyond):
                    self.by_rules += 1
                    yield item


def _stray_edge(store: Store) -> DatabaseError:
    return files.damaged(store.path, "an edge's target is no state id")


def _search_arrays(
    store: Store, start: int, goal: int, max_moves: int | None, max_states: int
) -> tuple[plain.Found[int], tuple[int, int]]:
    """Where the rules are never needed, the whole search can run compiled."""
    ids, searcher = store.cached(_load_arrays)
    if len(ids) == store.info.rules.states:  # each id is its own vertex number
        return searcher.find(start, goal, max_moves, max_states), (searcher.expanded, 0)
    first, last = ids.searchsorted((start, goal)).clip(max=len(ids) - 1).tolist()
    if (ids[first], ids[last]) != (start, goal):
        raise files.damaged(store.path, "a state is missing")
    vertices, reason, visited = searcher.find(first, last, max_moves, max_states)
    return plain.Found(ids[vertices].tolist(), reason, visited), (searcher.expanded, 0)


def _load_arrays(store: Store) -> tuple[Array, Searcher]:
    from hopgraph.search.compiled import Searcher
    from hopgraph.store import columns

    return columns.ids(store), Searcher(store.info.rules, columns.adjacency(store))
