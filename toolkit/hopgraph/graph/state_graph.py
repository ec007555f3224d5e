"""A state graph in a SQLite file.

Methods import what they need when they are called: numpy, numba, igraph and sqlite-utils each take
longer to load than one question takes to answer.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from hopgraph import sources
from hopgraph.errors import InputError, require_choice, whole_or_none, within_memory
from hopgraph.graph.reach import VIAS, Reach, Via, reach
from hopgraph.progress import Progress, silent
from hopgraph.space.puzzle import Limit, Puzzle
from hopgraph.space.space import GoalLike, Position, PositionLike, Space
from hopgraph.store import extent, trust
from hopgraph.store.extent import NO_RADIUS
from hopgraph.store.reader import Info, Store

if TYPE_CHECKING:
    import igraph
    import networkx
    import sqlite_utils

    from hopgraph.export.formats import Export
    from hopgraph.graph.components import Components
    from hopgraph.graph.distances import Distances
    from hopgraph.graph.hubs import Hubs
    from hopgraph.graph.map import Map
    from hopgraph.graph.verify import Verification
    from hopgraph.sql.console import Console, Rows
    from hopgraph.store.builder import Radius
    from hopgraph.store.catalogue import Measure
    from hopgraph.store.conditions import Allowed

PathLike = str | os.PathLike[str]


class StateGraph:
    """A read-only handle on a database. Get one from `build` or `open`.

    It notices when a builder replaces the file. Threads may share one, and take turns to read.
    Close it, or use it in a `with` block.
    """

    def __init__(self, path: PathLike) -> None:
        self._store = Store(path)
        self._consoles: dict[int, Console] = {}  # by thread

    @classmethod
    def open(
        cls,
        path: PathLike,
        *,
        puzzle: Puzzle | PathLike | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Open an existing database. A missing one is an error, and is not created.

        A database holds no code. To search past its rim, give its Python `puzzle` again.
        """
        graph = cls(path)
        try:
            if puzzle is not None:
                graph._attach(_loaded(puzzle), progress or silent)
        except BaseException:
            graph.close()
            raise
        return graph

    @classmethod
    def build(
        cls,
        path: PathLike,
        seeds: Iterable[PositionLike] = (),
        *,
        radius: Radius = None,
        all_states: bool = False,
        rules: Space | None = None,
        puzzle: Puzzle | PathLike | None = None,
        replace: bool = False,
        repair: bool = False,
        max_states: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Store the states within `radius` moves of the seeds, or all states, and open the result.

        An existing database grows to the union, and lends its rules and radius where those are left
        out. A radius of "none" holds all that the seeds can reach. For a new one the radius is 8,
        and the rules are the classic ones with the seeds' piece count. A `puzzle` brings its rules,
        its start as the default seed, and a radius that holds up to a million states; the database
        remembers it. `repair` rebuilds hopgraph's tables and keeps the user's; `replace` starts
        afresh.
        """
        from hopgraph.store import builder, salvage

        radius = NO_RADIUS if radius == "none" else whole_or_none("radius", radius)
        max_states, progress = whole_or_none("max_states", max_states, 1), progress or silent
        if radius is not None and radius > NO_RADIUS:
            raise InputError(f"`radius` can be at most {NO_RADIUS:,}")
        if all_states and radius is not None:
            raise InputError("`all_states` holds every state, so it takes no `radius`")
        if isinstance(seeds, str | Position):
            raise InputError(f"seeds is a list of positions; for one, write [{str(seeds)!r}]")
        path, seeds = Path(path), list(seeds)
        if puzzle is not None:
            puzzle = _loaded(puzzle)
            if rules not in (None, puzzle.rules):
                raise InputError("`puzzle` takes a Puzzle, a name or a path, and no other `rules`")
            rules, seeds = puzzle.rules, seeds or [puzzle.start]
        old = (builder.recipe(path, replace, repair) or salvage.Recipe()).puzzle
        rules = sources.rules_for(seeds, old.rules if old and rules is None else rules)
        reader = puzzle or (old if old and old.rules == rules else Puzzle.of(rules))
        positions = frozenset(map(reader.read_seed, seeds))
        code = puzzle if puzzle and not rules.model else None
        has_other_goal = False
        if code and old and not repair:
            with cls(path) as graph:
                has_other_goal = not graph._attach(code, progress)
        request = builder.Request(
            puzzle or Puzzle.of(rules),
            positions,
            radius,
            all_states,
            replace,
            repair,
            has_other_goal,
        )
        builder.build(path, request, rules.budget(max_states, extent.MAX_STATES), progress)
        graph = cls(path)
        if code:
            graph._store.attach(code)
        return graph

    @classmethod
    def from_graph(
        cls,
        path: PathLike,
        graph: igraph.Graph | networkx.Graph,
        *,
        replace: bool = False,
        repair: bool = False,
        max_states: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Store a graph of networkx or igraph, with its edges' attributes, and open the result.

        The graph must have every vertex of an existing database, and unless `repair` every edge.
        """
        from hopgraph.edge_lists.objects import edges_of
        from hopgraph.store import builder

        given = edges_of(graph, whole_or_none("max_states", max_states, 1) or extent.MAX_STATES)
        if not given.numbers:
            raise InputError("the graph has no vertices")
        builder.load(Path(path), given, replace, repair, progress or silent)
        return cls(path)

    @property
    def path(self) -> Path:
        return self._store.path

    @property
    def rules(self) -> Space:
        return self.info().rules

    @property
    def puzzle(self) -> Puzzle | None:
        """The puzzle that the database was built from, with its start, goal and limit."""
        return self.info().puzzle

    def info(self) -> Info:
        """The rules, seeds, radius and totals."""
        with self._store.snapshot():
            return self._store.info

    def reach(
        self,
        start: PositionLike,
        goal: GoalLike,
        *,
        max_moves: Limit = "puzzle",
        via: Via = "sqlite",
        stored_only: bool = False,
        max_states: int | None = None,
        only: str | None = None,
        avoid: str | None = None,
        through: GoalLike | None = None,
        cost: str | None = None,
    ) -> Reach:
        """Find a shortest path of the puzzle, by stored edges where they are complete.

        `via` names the adjacency: "sqlite", or one that is loaded once and kept: "igraph",
        "networkx" or "arrays". The last is the fastest for many questions. `stored_only` confines
        the path to stored edges. `max_moves` defaults to the puzzle's limit, if it has one.

        The rest keep to stored edges. `only` is a SQL condition on `moves`, and `avoid` is one on
        the `states` that may not be entered. `through` is a position or pattern to visit, or a list
        of them in order. `cost` is a SQL expression on `moves`, and asks for the cheapest path.
        """
        ask = self._asker(max_moves, via, stored_only, max_states, only, avoid, through, cost)
        return ask(start, goal)

    def reach_many(
        self,
        pairs: Iterable[tuple[PositionLike, GoalLike]],
        *,
        max_moves: Limit = "puzzle",
        via: Via = "sqlite",
        stored_only: bool = False,
        max_states: int | None = None,
        only: str | None = None,
        avoid: str | None = None,
        through: GoalLike | None = None,
        cost: str | None = None,
    ) -> Iterator[Reach]:
        """`reach` for each (start, goal), lazily. The work on the conditions is done only once."""
        ask = self._asker(max_moves, via, stored_only, max_states, only, avoid, through, cost)
        for pair in pairs:
            if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2:
                raise InputError(f"each of `pairs` is a start and a goal, not {pair!r}")
            yield ask(*pair)

    def distances(
        self,
        source: GoalLike | None = None,
        *,
        to: GoalLike | None = None,
        only: str | None = None,
        avoid: str | None = None,
        save: str | None = None,
        all_pairs: bool = False,
        sample: int | None = None,
        random_seed: int = 0,
        recompute: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Distances:
        """The distribution of path lengths: from the nearest seed, from `source`, or of all pairs.

        `source` is a position, a pattern, the word "start" or "goal", or a list of these, and the
        nearest counts. `to` takes the same, and gives the moves needed to get there, which differ
        where moves are one-way. `only` and `avoid` are as in `reach`. `save` keeps each state's
        distance and its number of shortest paths in SQL's `saved_distances`.

        `sample` estimates all pairs from that many sources. Results for pairs are saved in the
        database; they are computed on `jobs` threads, or on the Dask cluster at `scheduler`.
        `recompute` replaces a saved result.
        """
        from hopgraph.graph import distances
        from hopgraph.graph.analyses import Effort

        pairs = all_pairs or sample is not None
        if source is not None and to is not None:
            raise InputError("`source` and `to` exclude each other; for one path, use reach")
        name, end = ("source", source) if to is None else ("to", to)
        if pairs and end is not None:
            raise InputError(f"`{name}` goes with neither `all_pairs` nor `sample`")
        if save is not None and end is None:
            raise InputError("`save` goes with `source` or `to`")
        has_conditions = only is not None or avoid is not None
        if has_conditions and end is None:
            raise InputError("`only` and `avoid` go with `source` or `to`")
        effort = Effort(
            sample, random_seed, jobs, scheduler, progress or silent, recompute=recompute
        )
        with within_memory("the analysis", budgeted=False):
            if pairs:
                return distances.between_pairs(self._store, effort)
            if end is None:
                return distances.from_seeds(self._store)
            allow = partial(self._allowed, only, avoid) if has_conditions else None
            return distances.measure(self._store, end, save, allow, backward=to is not None)

    def drop_distances(self, name: str) -> None:
        """Remove the distances that were saved under this name."""
        from hopgraph.graph import distances

        distances.drop(self._store, name)

    def components(self) -> Components:
        """The components, strongly connected if directed. They are saved in SQL's `components`."""
        from hopgraph.graph import components

        with within_memory("the analysis", budgeted=False):
            return components.find(self._store)

    def hubs(
        self,
        by: Measure = "degree",
        *,
        top: int = 10,
        grouped: bool = True,
        exact: bool = False,
        sample: int | None = None,
        random_seed: int = 0,
        recompute: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Hubs:
        """The best states by degree, closeness, betweenness, pagerank or eccentricity.

        If `grouped`, twins under a symmetry of the stored graph are listed once. Betweenness is
        estimated from `sample` sources unless it is quick to compute or `exact` is set. `recompute`
        replaces saved scores.
        """
        from hopgraph.graph import hubs
        from hopgraph.graph.analyses import Effort

        effort = Effort(sample, random_seed, jobs, scheduler, progress or silent, exact, recompute)
        with within_memory("the analysis", budgeted=False):
            return hubs.rank(self._store, by, top, grouped, effort)

    def map(
        self,
        path: PathLike | None = None,
        *,
        start: PositionLike | None = None,
        goal: GoalLike | None = None,
        view: str = "auto",
        by: str | None = None,
        random_seed: int | None = None,
        recompute: bool = False,
        progress: Progress | None = None,
    ) -> Map:
        """Draw the stored graph as a PNG, SVG or PDF, or without a path only return the arrays.

        `view` is "layout", "distances", or "auto" for the one that suits the graph. `by` colours
        the layout by distance from the "start" or the "goal", by "degree", or by a saved measure of
        `hubs`. The layout is saved; another `random_seed`, or `recompute`, replaces it.
        """
        from hopgraph.graph.map import draw

        file, progress = None if path is None else Path(path), progress or silent
        with within_memory("the map", budgeted=False):
            return draw(
                self._store, file, (start, goal), view, by, random_seed, recompute, progress
            )

    def verify(self, *, progress: Progress | None = None) -> Verification:
        """Check the file, every state and edge against the rules, and the saved results."""
        from hopgraph.graph.verify import check

        with within_memory("the check", budgeted=False):
            return check(self._store, progress or silent)

    def to_igraph(self, *, where: str | None = None, quotient: bool = False) -> igraph.Graph:
        """A new graph, directed if the puzzle is. Vertices are named by position, in order of id.

        `where` is a SQL condition on `states` that chooses them. A `quotient` has one vertex for
        each symmetry class, with its `class_size`, and no loops.
        """
        from hopgraph.export import objects
        from hopgraph.export.subgraph import Choice, Subgraph

        choice = Choice(matching=self._matching(where), quotient=quotient)
        with within_memory("loading the graph", budgeted=False), self._store.snapshot():
            return objects.to_igraph(Subgraph(self._store, choice))

    def to_networkx(self, *, where: str | None = None, quotient: bool = False) -> networkx.Graph:
        """The same graph as `to_igraph` gives. Its nodes are the positions' canonical texts."""
        from hopgraph.export import objects
        from hopgraph.export.subgraph import Choice, Subgraph

        choice = Choice(matching=self._matching(where), quotient=quotient)
        with within_memory("loading the graph", budgeted=False), self._store.snapshot():
            return objects.to_networkx(Subgraph(self._store, choice))

    def export(
        self,
        path: PathLike,
        *,
        around: GoalLike | None = None,
        radius: int | None = None,
        where: str | None = None,
        quotient: bool = False,
        valid_ids: bool = False,
        states: bool = False,
        to: GoalLike | None = None,
        per_distance: int | None = None,
        random_seed: int = 0,
    ) -> Export:
        """Write GraphML, DOT, CSV, Parquet or `.npz`. `where` and `quotient` are `to_igraph`'s.

        With `around`, which is read like the source of `distances`, only the states within `radius`
        stored moves of it, 2 by default. With `valid_ids`, GraphML nodes go by state id, as its
        schema allows no spaces there.

        With `states`, write a row for each state instead, as CSV, Parquet or `.npz`. `to` adds its
        exact distance to a goal, its best moves and its number of shortest paths, and
        `per_distance` keeps a sample at each distance.
        """
        from hopgraph.export.graph_file import export
        from hopgraph.export.subgraph import Choice

        if not states and (to is not None or per_distance is not None):
            raise InputError("`to` and `per_distance` go with `states`")
        if states and valid_ids:
            raise InputError("`valid_ids` goes with a .graphml file, and not with `states`")
        choice = Choice(around, radius, self._matching(where), quotient)
        with within_memory("the export", budgeted=False), self._store.snapshot():
            if states:
                from hopgraph.graph.state_table import export_states

                return export_states(self._store, Path(path), choice, to, per_distance, random_seed)
            return export(self._store, Path(path), choice, valid_ids)

    @property
    def db(self) -> sqlite_utils.Database:
        """The database through sqlite-utils: read-only, with hopgraph's SQL functions."""
        return self._sql_console().db

    def sql(self, statement: str, parameters: Mapping[str, Any] | Sequence[Any] = ()) -> Rows:
        """Stream the rows of one read-only statement. Unlike `db`, it raises HopgraphErrors."""
        return self._sql_console().run(statement, parameters)

    def query(self, name: str, /, **parameters: Any) -> Rows:
        """Stream the rows of a named query from `queries/`."""
        from hopgraph.sql import queries

        query = queries.named(name)
        return self.sql(query.statement, query.bind(self._store, parameters))

    def close(self) -> None:
        self._store.close()
        for console in list(self._consoles.values()):
            console.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"StateGraph.open({str(self.path)!r})"

    def _attach(self, code: Puzzle, progress: Progress) -> bool:
        """Take on a puzzle that has the stored moves, and say whether it has the stored goal."""
        from hopgraph.store import audit

        with self._store.snapshot():
            if code.rules.model and self.rules.model:
                raise InputError(f"{self.path} has its own rules, so it takes no `puzzle` here")
            trust.require_sound(self._store)
            has_same_goal = audit.require_same_moves(self._store, code, progress)
            self._store.attach(code)
        return has_same_goal

    def _matching(self, where: str | None) -> list[int] | None:
        from hopgraph.store.conditions import states_where

        return None if where is None else states_where(self._sql_console().fetch, "where", where)

    def _allowed(self, only: str | None, avoid: str | None, cost: str | None = None) -> Allowed:
        from hopgraph.store.conditions import Allowed, Conditions

        return Allowed(self._store, self._sql_console().fetch, Conditions(only, avoid, cost))

    def _asker(
        self,
        limit: Limit,
        via: str,
        stored_only: bool,
        budget: int | None,
        only: str | None,
        avoid: str | None,
        through: GoalLike | None,
        cost: str | None,
    ) -> Callable[[PositionLike, GoalLike], Reach]:
        """A function that answers for a start and a goal, and keeps its work on the conditions."""
        require_choice("via", via, VIAS)
        stops = through if isinstance(through, list) else [] if through is None else [through]
        store, router = self._store, None

        def ask(start: PositionLike, goal: GoalLike) -> Reach:
            nonlocal router
            with within_memory("the search"), store.snapshot():
                if only is avoid is cost is None and not stops:
                    return reach(store, start, goal, limit, via, stored_only, budget)
                from hopgraph.graph.route import Router

                if router is None or router.info is not store.info:  # the file has changed
                    router = Router(store, self._allowed(only, avoid, cost), stops)
                return router.reach(start, goal, limit, budget)

        return ask

    def _sql_console(self) -> Console:
        from hopgraph.sql.console import Console

        # Threads that share a connection with callbacks deadlock between its mutex and the GIL.
        thread = threading.get_ident()
        with self._store.snapshot():  # notices a replaced file, and rolls back a killed write
            console = self._consoles.get(thread)
            if console is None or console.identity != self._store.identity:
                console = self._consoles[thread] = Console(self._store)
        return console


def _loaded(puzzle: Puzzle | PathLike) -> Puzzle:
    if isinstance(puzzle, str | os.PathLike):
        return Puzzle.load(puzzle)
    if not isinstance(puzzle, Puzzle):
        raise InputError("`puzzle` takes a Puzzle, a name or a path, and no other `rules`")
    return puzzle
