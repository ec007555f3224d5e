"""Bidirectional search over stored adjacency, which falls back on the rules where that ends."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from hopgraph.errors import DatabaseError, InputError, require_choice, whole, whole_or_none
from hopgraph.puzzle.goal import Goal, exact_positions, fits, listed, patterns_of
from hopgraph.puzzle.position import Path, Position
from hopgraph.puzzle.puzzle import goal_named, position_named
from hopgraph.puzzle.rules import GoalLike, PositionLike, model_of
from hopgraph.search import plain
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solution, Solver, is_large, neighbours_by_rules, with_proof
from hopgraph.store import files
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.arrays import Array
    from hopgraph.export.objects import Lookup
    from hopgraph.search.compiled import Searcher

MAX_STATES = 5_000_000
"""The default budget: about 700 MB of Python objects."""

Via = Literal["sqlite", "igraph", "networkx", "arrays"]
VIAS = get_args(Via)

_FIRST_LOOKUP, _LARGEST_LOOKUP = 64, 1 << 14
_MOST_BY_RULES = 20_000


@dataclass(frozen=True)
class Reach(Solution):
    """A Solution that also counts the states expanded by stored edges, and by the rules."""

    expanded_stored: int
    expanded_rules: int


def reach(
    store: Store,
    start: PositionLike,
    goal: GoalLike,
    max_moves: int | None,
    via: str,
    stored_only: bool,
    max_states: int,
) -> Reach:
    require_choice("via", via, VIAS)
    max_moves = whole_or_none("max_moves", max_moves)
    max_states = whole("max_states", max_states, 1)
    info, model = store.info, model_of(store.info.rules)
    start = position_named(start, info.rules, info.puzzle)
    goal = goal_named(goal, info.rules, info.puzzle)
    cells = listed(goal)
    goals = None if cells is None else list(map(model.encode, cells))
    if stored_only:
        for end in start, *exact_positions(goal):
            store.require_held(end)
        goals = goals and list(filter(store.holds, goals))

    try:
        if via == "arrays" and (stored_only or _stays_inside(store, start, goals)):
            found, expanded = _search_arrays(
                store, start, goal, goals, max_moves, Budget(max_states)
            )
        else:
            expand = _Neighbours(store, via, stored_only)
            found = _search_plain(expand, start, goal, goals, max_moves, max_states)
            expanded = expand.by_edges, expand.by_rules
    except plain.Unfinished as error:
        raise (error if stored_only else with_proof(error, error.at_least or 0)) from None
    try:
        path = Path(map(info.rules.from_id, found.path))
    except InputError:
        raise _stray_edge(store) from None
    scope = "stored" if stored_only else "puzzle"
    return Reach(path, found.reason, found.visited, scope, max_moves, *expanded)


def _stays_inside(store: Store, start: Position, goals: list[int] | None) -> bool:
    """Whether a search from these ends can meet no state that is not held."""
    if store.info.all_states:
        return True
    return not store.info.rim and all(map(store.holds, [start.id, *(goals or [])]))


def _search_plain(
    expand: _Neighbours,
    start: Position,
    goal: Goal,
    goals: list[int] | None,
    max_moves: int | None,
    max_states: int,
) -> plain.Found[int]:
    """Search in plain Python, and hand over to informed search if most states are not held."""
    model = model_of(goal.rules)
    most_by_rules = _MOST_BY_RULES if is_large(model) else math.inf

    def is_goal(state: int) -> bool:
        return fits(patterns_of(goal), model.placements(model.decode(state)))

    limits = max_moves, max_states, lambda: expand.by_rules > most_by_rules
    if goals is None:
        found = plain.unidirectional(expand, start.id, is_goal, *limits)
    else:
        found = plain.bidirectional(expand, start.id, goals, *limits)
    if found.reason != plain.GAVE_UP:
        return found
    solver = Solver("auto", max_moves, Budget(max_states))
    path, reason, visited, _ = solver.informed(start, goal, len(found.layers) + 1, 0)
    expand.by_rules += visited
    return plain.Found([each.id for each in path], reason, expand.by_edges + expand.by_rules)


class _Neighbours:
    """A frontier's neighbours: from the adjacency for a state whose edges are all stored."""

    def __init__(self, store: Store, via: str, stored_only: bool) -> None:
        self.store, self.rules, self.stored_only = store, store.info.rules, stored_only
        self.by_edges = self.by_rules = 0
        self.id_limit = model_of(self.rules).id_limit
        self.lookup: Lookup
        if via == "sqlite":
            self.lookup = store.neighbours
        else:
            from hopgraph.export import objects

            self.lookup = store.cached(objects.LOOKUPS[via])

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
                if not all(0 <= state < self.id_limit for state in beyond):
                    raise _stray_edge(self.store)  # kernels check no bounds
                for item in neighbours_by_rules(self.rules, beyond):
                    self.by_rules += 1
                    yield item


def _stray_edge(store: Store) -> DatabaseError:
    return files.damaged(store.path, "an edge's target is no state id")


def _search_arrays(
    store: Store,
    start: Position,
    goal: Goal,
    goals: list[int] | None,
    max_moves: int | None,
    budget: Budget,
) -> tuple[plain.Found[int], tuple[int, int]]:
    """Where the rules are never needed, the whole search can run compiled."""
    ids, searcher = store.cached(_load_arrays)
    from_start = goals is None
    if goals is None:
        from hopgraph.search.expansion import fitting

        goals = ids[fitting(goal, ids)].tolist()
    if len(ids) == model_of(start.rules).id_limit:  # each id is its own vertex number
        return searcher.find(start.id, goals, max_moves, budget, from_start), (searcher.expanded, 0)
    ends = ids.searchsorted([start.id, *goals]).clip(max=len(ids) - 1)
    if ids[ends].tolist() != [start.id, *goals]:
        raise files.damaged(store.path, "a state is missing")
    first, *last = ends.tolist()
    found = searcher.find(first, last, max_moves, budget, from_start)
    return found._replace(path=ids[found.path].tolist()), (searcher.expanded, 0)


def _load_arrays(store: Store) -> tuple[Array, Searcher]:
    from hopgraph.search.compiled import Searcher
    from hopgraph.store import columns

    return columns.ids(store), Searcher.stored(columns.adjacency(store))
