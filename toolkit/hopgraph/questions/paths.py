"""All the shortest paths between two ends, as a graph in layers."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

from hopgraph.errors import within_memory
from hopgraph.export import formats
from hopgraph.export.formats import Export
from hopgraph.progress import Progress
from hopgraph.questions.solve import as_positions, ends_of
from hopgraph.search.all_paths import count_paths, each_path, layers_on_paths
from hopgraph.search.solver import Solver
from hopgraph.space.path import Path
from hopgraph.space.space import Goal, GoalLike, Move, Position, PositionLike, Space
from hopgraph.tabular import Table, Tabular
from hopgraph.wording import plural

if TYPE_CHECKING:
    from threading import Event

    import igraph
    import networkx

_ATTRIBUTES = {"moves": "int", "symmetry_class": "string"}


@dataclass(frozen=True, repr=False)
class Paths(Tabular):
    """Every shortest path. Iterating gives them lazily, in order of state ids.

    If there is none, `count` is 0 and `reason` and `proof` are those of a `Solution`.
    """

    count: int
    reason: str | None
    max_moves: int | None
    _goal: Goal
    _layers: Sequence[Sequence[int]] = field(hash=False)  # for each move, ascending state ids
    proof: str | None = None
    assumes: tuple[str, ...] = ()

    @property
    def reachable(self) -> bool:
        return self.count > 0

    @property
    def moves(self) -> int | None:
        return len(self._layers) - 1 if self._layers else None

    @property
    def widths(self) -> tuple[int, ...]:
        """How many states some path is in after 0, 1, 2 ... moves."""
        return tuple(map(len, self._layers))

    @property
    def states(self) -> int:
        """How many states lie on some path, ends included."""
        return sum(self.widths)

    @property
    def bottlenecks(self) -> tuple[Position, ...]:
        """The positions on every path, in order and without the ends."""
        return tuple(self._rules.from_id(each[0]) for each in self._layers[1:-1] if len(each) == 1)

    @property
    def title(self) -> str:
        if self.moves is None:
            return f"No path: {self.reason}"
        paths = "path" if self.count == 1 else "paths"
        # Python refuses to print an int of over 4,300 digits, but prints any Decimal.
        return f"{Decimal(self.count):,} shortest {paths} of {plural(self.moves, 'move')}"

    def _table(self) -> Table:
        return ["moves", "states"], enumerate(self.widths)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = "reachable", "moves", "count", "states", "reason", "max_moves"
        lists = {"widths": list(self.widths), "bottlenecks": list(map(str, self.bottlenecks))}
        lists |= {"assumes": list(self.assumes)} if self.assumes else {}
        return {name: getattr(self, name) for name in names + ("proof",) * bool(self.proof)} | lists

    def to_networkx(self) -> networkx.Graph:
        """The graph of all the paths, directed if the puzzle is. Nodes are canonical texts."""
        import networkx

        graph = networkx.DiGraph() if self._directed else networkx.Graph()
        graph.add_nodes_from((vertex["position"], vertex) for vertex in self._vertices())
        graph.add_edges_from(
            (str(before), str(move.result), {"kind": move.kind}) for before, move in self._edges()
        )
        return graph

    def to_igraph(self) -> igraph.Graph:
        """The same graph, with its vertices in order of moves from the start."""
        import igraph

        vertices = [{"name": vertex["position"], **vertex} for vertex in self._vertices()]
        edges = [(str(before), str(move.result), move.kind) for before, move in self._edges()]
        graph = igraph.Graph(directed=self._directed)
        for vertex in vertices[:1]:
            graph.add_vertices(len(vertices), {key: [v[key] for v in vertices] for key in vertex})
        graph.add_edges([edge[:2] for edge in edges], {"kind": [edge[2] for edge in edges]})
        return graph

    def export(self, path: str | os.PathLike[str], *, valid_ids: bool = False) -> Export:
        """Write the graph as `StateGraph.export` does. Each edge's source is nearer the start."""
        file = pathlib.Path(path)
        writer = formats.writer_for(file, valid_ids)
        states = (list(vertex.values()) for vertex in self._vertices())
        moves = (
            (*ends, *((*move.route[0], *move.route[-1]) if move.route else [None] * 4), move.kind)
            for before, move in self._edges()
            for ends in [
                (before.id, move.result.id) if valid_ids else (str(before), str(move.result))
            ]
        )
        listing = formats.Listing(self.states, _ATTRIBUTES, states, moves, directed=self._directed)
        return formats.write(file, writer, listing._replace(has_free_text=not self._rules.model))

    def __iter__(self) -> Iterator[Path]:
        every = each_path(self._rules, self._layers)
        return (Path.to(self._goal, ids) for ids in every)

    def __bool__(self) -> bool:
        return self.reachable

    def __repr__(self) -> str:
        return f"<Paths: {self.title}>"

    @property
    def _rules(self) -> Space:
        return self._goal.rules

    @property
    def _directed(self) -> bool:
        return self._rules.directed

    def _vertices(self) -> Iterator[dict[str, Any]]:
        for moves, layer in enumerate(self._layers):
            for state in layer:
                position = self._rules.from_id(state)
                values = state, str(position), moves, self._rules.model and position.images()[0].id
                yield dict(zip(chain(["state_id", "position"], _ATTRIBUTES), values, strict=True))

    def _edges(self) -> Iterator[tuple[Position, Move]]:
        for layer, onward in pairwise(map(set, self._layers)):
            for before in map(self._rules.from_id, sorted(layer)):
                moves = self._rules.moves(before)
                yield from ((before, move) for move in moves if move.result.id in onward)


def paths(
    start: PositionLike,
    goal: GoalLike,
    rules: Space | None = None,
    *,
    max_moves: int | None = None,
    max_states: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Paths:
    """Find all the shortest paths to a position, to a pattern, or to the nearest in a list of them.

    The arguments and errors are those of `solve`.

    >>> found = paths("4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6")
    >>> found.moves, found.count, found.states
    (7, 280, 48)
    """
    solver = Solver.checked("auto", max_moves, max_states, progress, stop)
    return paths_by(solver, *ends_of(start, goal, rules))[0]


def paths_by(solver: Solver, origin: Position, target: Goal) -> tuple[Paths, int]:
    """Also how many states the search for the first path visited."""
    with as_positions(target), origin.rules.faults_named():
        found = solver.between(origin, target)
        layers = layers_on_paths(target, found, solver.budget) if found.path else ()
        with within_memory("counting the paths"):
            total = count_paths(target.rules, layers, solver.budget) if layers else 0
    facts = total, found.reason, solver.max_moves, target, layers, found.proof, found.assumes
    return Paths(*facts), found.visited
