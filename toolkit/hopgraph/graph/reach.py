"""Bidirectional search over stored edges, using the rules beyond the stored region."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from hopgraph import crossovers
from hopgraph.errors import DatabaseError, InputError, whole_or_none
from hopgraph.questions.solve import Solution, as_positions
from hopgraph.search import engine, invariants, plain
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solver, is_large, with_proof
from hopgraph.space.path import Path
from hopgraph.space.puzzle import Limit
from hopgraph.space.space import Goal, GoalLike, PositionLike
from hopgraph.store import files, held, trust
from hopgraph.store.reader import Store

if TYPE_CHECKING:
    from hopgraph.arrays import Array
    from hopgraph.graph.lookups import Lookup
    from hopgraph.search.compiled import Searcher

MAX_STATES = 5_000_000
"""The default budget: about 700 MB of Python objects."""

Via = Literal["sqlite", "igraph", "networkx", "arrays"]
VIAS = get_args(Via)

_FIRST_LOOKUP, _LARGEST_LOOKUP = 64, 1 << 14


@dataclass(frozen=True)
class Reach(Solution):
    """A Solution that also counts the states expanded by stored edges, and by the rules.

    `conditions` has those of `only`, `avoid`, `cost` and `through` that were given.
    """

    expanded_stored: int
    expanded_rules: int
    cost: float | None = field(default=None, kw_only=True)
    conditions: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        unasked = {"cost": "cost" not in self.conditions, "conditions": not self.conditions}
        return {key: value for key, value in super().to_dict().items() if not unasked.get(key)}


def reach(
    store: Store,
    start: PositionLike,
    goal: GoalLike,
    limit: Limit,
    via: str,
    stored_only: bool,
    budget: int | None,
) -> Reach:
    puzzle = store.puzzle
    max_moves = whole_or_none("max_moves", puzzle.limit(limit))
    max_states = whole_or_none("max_states", budget, 1) or MAX_STATES
    start, goal = puzzle.read_position(start), puzzle.read_goal(goal)
    origin, goals, model = start.id, goal.listed, puzzle.rules.model
    # An edited file must be checked row by row. Where the rules alone can answer, that is quicker.
    is_untouched = trust.is_untouched(store)
    has_edges = is_untouched or stored_only or via != "sqlite" or not model
    if has_edges and not is_untouched:
        trust.require_sound(store)
    if stored_only:
        for end in start, *(() if goal.ends_freely else goal.positions):
            store.require_held(end)
    elif model and (proof := invariants.separating(origin, goal.target)):
        return Reach(Path(), plain.DISCONNECTED, 1, "puzzle", max_moves, 0, 0, proof=proof)
    # The search runs from both ends if `goals` lists their ids, and with None from the start alone.
    needs_held_goals = store.info.directed or not model
    if stored_only or (needs_held_goals and has_edges and _stays_inside(store, origin, None)):
        if goals is not None:
            goals = list(filter(store.holds, goals))
        elif not model:
            goals = held.any_fitting(store, goal)
    elif not (model or puzzle.rules.backward()):
        goals = None

    try:
        if via == "arrays" and (stored_only or _stays_inside(store, origin, goals)):
            found, expanded = _search_arrays(
                store, origin, goal, goals, max_moves, Budget(max_states)
            )
        else:
            expand = _Neighbours(store, via if has_edges else None, stored_only, origin)
            with as_positions(goal), puzzle.rules.faults_named():
                found = _search_plain(expand, origin, goal, goals, max_moves, max_states)
            expanded = expand.by_edges, expand.by_rules
    except plain.Unfinished as error:
        raise (error if stored_only else with_proof(error, error.at_least or 0)) from None
    try:
        path = Path.to(goal, found.path)
    except InputError:
        raise _stray_edge(store) from None
    scope = "stored" if stored_only else "puzzle"
    assumes = puzzle.rules.assumes if expanded[1] and goals is not None else ()
    return Reach(path, found.reason, found.visited, scope, max_moves, *expanded, assumes=assumes)


def _stays_inside(store: Store, start: int, goals: list[int] | None) -> bool:
    """Whether a search from these ends can meet no state that is not held."""
    if store.info.all_states:
        return True
    return not store.info.rim and all(map(store.holds, [start, *(goals or [])]))


def _search_plain(
    expand: _Neighbours,
    start: int,
    goal: Goal,
    goals: list[int] | None,
    max_moves: int | None,
    max_states: int,
) -> plain.Found[int]:
    """Search in plain Python, and hand over to informed search if most states are not held."""
    model = goal.rules.model
    most_by_rules = crossovers.MOST_BY_RULES if model and is_large(model) else math.inf

    def is_goal(state: int) -> bool:
        return goal.target.fits(model.placements_of(state)) if model else goal.matches(state)

    limits = max_moves, max_states, lambda: expand.by_rules > most_by_rules
    if goals is None:
        found = plain.unidirectional(expand, start, is_goal, *limits)
    else:
        found = plain.bidirectional(expand, start, goals, *limits, expand.predecessors)
    if found.reason != plain.GAVE_UP:
        return found
    solver = Solver("auto", max_moves, Budget(max_states))
    path, reason, visited, *_ = solver.informed(start, goal.target, len(found.layers) + 1, 0)
    expand.by_rules += visited
    return plain.Found(path, reason, expand.by_edges + expand.by_rules)


class _Neighbours:
    """A frontier's neighbours: from the adjacency for a state whose edges are all stored.

    The rim marks the states that have successors missing. In a directed graph any state may have
    predecessors missing, so the stored ones will do only if no path from the start leaves the file.
    """

    def __init__(self, store: Store, via: str | None, stored_only: bool, start: int) -> None:
        self.store, self.space, self.stored_only = store, store.info.rules, stored_only
        self.by_edges = self.by_rules = 0
        self.has_predecessors = stored_only or _stays_inside(store, start, None)
        self.lookup: Lookup
        if via is None:
            self.lookup = lambda *_: {}
        elif via == "sqlite":
            self.lookup = store.neighbours
        else:
            from hopgraph.graph import lookups

            self.lookup = store.cached(lookups.LOOKUPS[via])

    def predecessors(self, frontier: list[int]) -> Iterator[tuple[int, list[int]]]:
        return self(frontier, backward=self.space.directed)

    def __call__(
        self, frontier: list[int], backward: bool = False
    ) -> Iterator[tuple[int, list[int]]]:
        id_limit = self.space.model.ids_in_use if self.space.model else math.inf
        is_stored = self.has_predecessors or not backward
        # The last layer is seldom needed whole, so the lookups start small.
        done, size = 0, _FIRST_LOOKUP
        while part := frontier[done : done + size]:
            done, size = done + size, min(2 * size, _LARGEST_LOOKUP)
            stored = self.lookup(part, self.stored_only, backward) if is_stored else {}
            for item in stored.items():
                self.by_edges += 1
                yield item
            beyond = [] if self.stored_only else [state for state in part if state not in stored]
            if beyond:
                if not all(0 <= state < id_limit for state in beyond):
                    raise _stray_edge(self.store)  # kernels check no bounds
                for item in engine.successors(
                    self.space, beyond, backward or not self.space.directed
                ):
                    self.by_rules += 1
                    yield item


def _stray_edge(store: Store) -> DatabaseError:
    return files.damaged(store.path, "an edge's target is no state id")


def _search_arrays(
    store: Store,
    start: int,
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

        goals = ids[fitting(goal.target, ids)].tolist()
    if ids.item(-1) == len(ids) - 1 >= max(start, *goals, 0):  # each id is its own vertex number
        return searcher.find(start, goals, max_moves, budget, from_start), (searcher.expanded, 0)
    ends = ids.searchsorted([start, *goals]).clip(max=len(ids) - 1)
    if ids[ends].tolist() != [start, *goals]:
        raise files.damaged(store.path, "a state is missing")
    first, *last = ends.tolist()
    found = searcher.find(first, last, max_moves, budget, from_start)
    return found._replace(path=ids[found.path].tolist()), (searcher.expanded, 0)


def _load_arrays(store: Store) -> tuple[Array, Searcher]:
    from hopgraph.search.compiled import Searcher
    from hopgraph.store import columns

    return columns.ids(store), Searcher.stored(columns.digraph(store))
