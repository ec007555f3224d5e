"""What the two views of a whole stored graph are drawn from.

A `layout` is a place for each state, to be joined by `edges`. It depends on no question, and is
saved. A `survey` is each state's distance from a start and to a goal. The distances view counts
those. The layout view takes from them its colours, one shortest path, and the *band*: the states on
any shortest path.

Every array has an entry for each held state, in order of id, and a *vertex* is an index into them.
All distances are by stored edges. Each function takes its own snapshot; `layout` must be called
outside any other, as it writes.
"""

from dataclasses import dataclass, field
from threading import Event
from typing import Literal

import numpy as np

from hopgraph.analysis.dag_layout import lay_out_layers, layers_of
from hopgraph.analysis.depths import depths_from
from hopgraph.analysis.layout import lay_out
from hopgraph.arrays import Adjacency, Array, frozen
from hopgraph.errors import InputError, whole_or_none
from hopgraph.graph import analyses, distances
from hopgraph.progress import Progress, silent
from hopgraph.space.look import Look
from hopgraph.space.space import Goal, GoalLike, Position, PositionLike
from hopgraph.store import columns, results, trust
from hopgraph.store.catalogue import ANALYSIS_OF
from hopgraph.store.reader import Info, Store, puzzle_in

View = Literal["layout", "distances"]

MOST_STATES, MOST_EDGES = 250_000, 2_500_000
"""A larger graph is not laid out. The distances view has no limit."""

SIDE = 2**16 - 1
"""The greatest coordinate of a layout."""

_ALWAYS_LEGIBLE = 2_000  # a component of so few states is worth a layout, whatever its shape
_MOST_DIMENSIONS = 3


@dataclass(frozen=True, eq=False)
class Layout:
    """`places` has a row of uint16 (x, y) for each state, with y downwards.

    The axes have one scale. Both start at 0, and the longer ends at `SIDE`.
    """

    ids: Array = field(repr=False)
    places: Array = field(repr=False)
    random_seed: int
    why_unsaved: str | None = None


@dataclass(frozen=True, eq=False)
class Survey:
    """The stored graph as seen from a start and a goal. A distance is -1 where there is no path.

    `path` is the vertices of one shortest path, from the start, and is empty if there is none.
    `view` is the one that suits the graph. If `goal_is_farthest`, there was no goal, and a state
    farthest from the start stands in for one. A state is `lost` if the graph is directed and it is
    proved that no path leads from there to the goal, not even through states that are not held.
    """

    info: Info = field(repr=False)
    start: Position
    goal: Goal
    goal_is_farthest: bool
    view: View
    ids: Array = field(repr=False)
    from_start: Array = field(repr=False)
    to_goal: Array = field(repr=False)
    path: Array = field(repr=False)
    lost: Array = field(repr=False)

    @property
    def moves(self) -> int | None:
        """The length of a shortest path, if there is one."""
        return len(self.path) - 1 if len(self.path) else None

    @property
    def goal_name(self) -> str:
        return "farthest state" if self.goal_is_farthest else "goal"

    @property
    def look(self) -> Look:
        """The boards' colours and goal squares. A stand-in for the goal marks none."""
        end = self.info.rules.from_id(self.ids.item(self.path[-1])) if len(self.path) else None
        return puzzle_in(self.info).look(None if self.goal_is_farthest else self.goal, end)

    @property
    def goals(self) -> Array:
        """The vertices that fit the goal. There may be none."""
        return np.flatnonzero(self.to_goal == 0)

    @property
    def band(self) -> Array:
        """Whether each state lies on some shortest path from the start to the goal."""
        has_paths = (self.from_start >= 0) & (self.to_goal >= 0)
        on_path: Array = has_paths & (self.from_start + self.to_goal == self.moves)
        return on_path

    def in_band(self, edges: Array) -> Array:
        """Those of the edges that lie on some shortest path."""
        gains = np.diff(self.from_start[edges])[:, 0]
        is_onward = (gains if self.info.directed else np.abs(gains)) == 1
        found: Array = edges[self.band[edges].all(axis=1) & is_onward]
        return found

    def counts(self) -> Array:
        """The distances view: a row of (from start, to goal, states) for each cell, ascending.

        Only states that the start reaches are counted. With no path, `to goal` is -1.
        """
        reached, width = self.from_start >= 0, int(self.to_goal.max()) + 2
        keys = self.from_start[reached].astype(np.int64) * width + self.to_goal[reached] + 1
        cells, counts = np.unique(keys, return_counts=True)
        return np.column_stack((cells // width, cells % width - 1, counts))

    def cell(self, from_start: int, to_goal: int) -> Array:
        """The vertices that one cell of `counts` counts, ascending."""
        return np.flatnonzero((self.from_start == from_start) & (self.to_goal == to_goal))


def survey(store: Store, start: PositionLike | None = None, goal: GoalLike | None = None) -> Survey:
    """Measure from a start, which must be held, and to a goal: positions or patterns.

    The start defaults to the puzzle's, or else the first seed, or else the first state. The goal
    defaults to the puzzle's, or else to a state farthest from the start.
    """
    with store.snapshot():
        info, ids, graph = store.info, columns.ids(store), columns.digraph(store)
        goal = store.puzzle.goal_for(start, goal)
        start = _default_start(store) if start is None else store.puzzle.read_position(start)
        store.require_held(start)
        source = int(ids.searchsorted(start.id))
        from_start = depths_from(graph.forward, source)
        farthest = int(from_start.argmax())
        target = store.puzzle.read_goal(
            info.rules.from_id(ids.item(farthest)) if goal is None else goal
        )
        to_goal = distances.depths_to(store, target)
        can_lose = info.directed and goal is not None
        lost = distances.lost_states(store, to_goal) if can_lose else np.zeros(len(ids), bool)
    is_legible = not why_no_layout(info) and (
        layers_of(graph) or _has_shape(depths_from(graph.undirected(), farthest))
    )
    return Survey(
        info,
        start,
        target,
        goal is None,
        "layout" if is_legible else "distances",
        ids,
        frozen(from_start),
        frozen(to_goal),
        frozen(_descent(graph.forward, to_goal, source)),
        frozen(lost),
    )


def why_no_layout(info: Info) -> str | None:
    if info.states <= MOST_STATES and info.edges <= MOST_EDGES:
        return None
    return f"a layout takes at most {MOST_STATES:,} states and {MOST_EDGES:,} edges"


def layout(
    store: Store,
    random_seed: int | None = None,
    *,
    recompute: bool = False,
    save: bool = True,
    progress: Progress = silent,
    stop: Event | None = None,
) -> Layout:
    """The saved layout, or else a new one, which takes seconds and is saved if that is possible.

    A directed graph without cycles is laid out in layers, with the states from which the puzzle's
    goal can be reached in the middle.

    With no seed, any saved layout will do, and a new one has the seed 0.
    A new layout that is not saved, by choice or because the file is not writable, is cached in
    this Store. A graph that is too large is an InputError.
    """
    random_seed = whole_or_none("random_seed", random_seed)
    with store.snapshot():
        if limit := why_no_layout(store.info):
            raise InputError(
                f"{limit}, and {store.path} has {store.info.states:,} and {store.info.edges:,}; "
                "the `view` of distances has no limit"
            )
        known = None if recompute else ready_layout(store)
        if known and random_seed in (None, known.random_seed):
            return known
        progress("Loading the graph", 0, None)
        ids, graph, unsaved = columns.ids(store), columns.digraph(store), store.cached(_unsaved)
        layers, goal = layers_of(graph), store.info.puzzle.goal if store.info.puzzle else None
        can_win = (
            distances.depths_to(store, goal) >= 0 if layers and goal else np.zeros(len(ids), bool)
        )
        identity = store.identity
    random_seed = random_seed or 0
    if layers:
        exact = lay_out_layers(graph, layers, can_win, random_seed, stop)
    else:
        exact = lay_out(graph.undirected(), random_seed, progress, stop)
    places = np.rint(exact * SIDE / (exact.max() or 1)).astype(np.uint16)
    cause = None
    if save:
        x, y = places.T.tolist()
        details = {"random_seed": random_seed, "x": x, "y": y}
        cause = results.save(store, identity, "layout", details, {}, None)
    found = Layout(ids, frozen(places), random_seed, cause)
    unsaved[:] = [found] if cause or not save else []
    return found


def ready_layout(store: Store) -> Layout | None:
    """The layout, of any seed, if it needs no computing."""
    with store.snapshot():
        return next(iter(store.cached(_unsaved)), None) or store.cached(_saved_layout)


def edges(store: Store) -> Array:
    """A row of two uint32 vertices for each edge, ascending. If undirected, the lower is first."""
    with store.snapshot():
        graph, is_directed = columns.adjacency(store), store.info.directed
    sources = graph.sources
    once = (sources < graph.targets) | is_directed
    return np.column_stack((sources[once], graph.targets[once]))


def scores(store: Store) -> dict[str, Array]:
    """Each state's score by `degree`, and by every measure that is saved. Nothing is computed."""
    with store.snapshot():
        saved = {name: analyses.read_back(store, name) for name in set(ANALYSIS_OF.values())}
        found = {by: each.scores[by] for by, name in ANALYSIS_OF.items() if (each := saved[name])}
        return {"degree": columns.integers(store, "degree"), **found}


def hubs(
    store: Store, measures: dict[str, Array], by: str | None = None, top: int = 10
) -> tuple[str, Array]:
    """A measure out of `scores`, and its best vertices. By default, betweenness or else degree.

    A tie is never split: states that share the last place with others left out are left out too.
    """
    by = by or ("betweenness" if "betweenness" in measures else "degree")
    saved = analyses.read_back(store, "all_pairs") if by == "eccentricity" else None
    merit = analyses.eccentricity_merit(saved) if saved else measures[by]
    order = np.argsort(-merit, kind="stable")[: top + 1]
    return by, order[merit[order] > merit[order[-1]]]


def _default_start(store: Store) -> Position:
    info = store.info
    if info.puzzle and store.holds(info.puzzle.start.id):
        return info.puzzle.start
    return info.seeds[0] if info.seeds else info.rules.from_id(columns.ids(store).item(0))


def _descent(graph: Adjacency, to_goal: Array, start: int) -> Array:
    """A shortest path, which at each step takes the first neighbour that is closer to the goal."""
    path = [start] if to_goal[start] >= 0 else []
    for left in reversed(range(to_goal[start])):
        around = graph.targets[graph.offsets[path[-1]] : graph.offsets[path[-1] + 1]]
        path.append(int(around[to_goal[around] == left][0]))
    return np.array(path, np.int64)


def _has_shape(depths: Array) -> bool:
    """Whether a layout of a component would show structure, and not a featureless ball.

    `depths` are from a peripheral vertex, so their greatest estimates the diameter. A graph like a
    grid of d dimensions has about `diameter ** d` vertices, and a plane cannot show a large d.
    """
    size, diameter = int((depths >= 0).sum()), int(depths.max())
    return size <= max(_ALWAYS_LEGIBLE, diameter**_MOST_DIMENSIONS)


def _unsaved(_: Store) -> list[Layout]:
    """A place in the Store's cache for a layout that was not saved."""
    return []


def _saved_layout(store: Store) -> Layout | None:
    saved, ids = results.details(store, "layout"), columns.ids(store)
    if "layout" in trust.edited_results(store):
        return None
    if not saved or any(len(saved[axis]) != len(ids) or max(saved[axis]) > SIDE for axis in "xy"):
        return None
    places = np.column_stack((saved["x"], saved["y"])).astype(np.uint16)
    return Layout(ids, frozen(places), saved["random_seed"])
