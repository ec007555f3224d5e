"""The work that is timed inside a process. Each function sets up, and returns the part to time.

This module is also loaded with a release of hopgraph, so only public names are imported at the top.
"""

import sqlite3
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hopgraph
from hopgraph import Rules, StateGraph

Work = Callable[[], Any]
Pairs = list[tuple[str, str]]


def hopgraph_paths(db: Path, pairs: Pairs, via: str, limit: int) -> Work:
    graph = StateGraph.open(db)
    graph.reach(*pairs[0], via=via)
    ends = [tuple(map(graph.rules.position, pair)) for pair in pairs]  # the peers get ids
    return lambda: [graph.reach(*pair, via=via, max_moves=limit).moves for pair in ends]


def networkit_paths(db: Path, pairs: Pairs) -> Work:
    import networkit

    networkit.setNumberOfThreads(1)
    graph = networkit.Graph(Rules().states)
    for edge in _edges(db):
        graph.addEdge(*edge)
    ids = _ids(pairs)

    def moves(start: int, goal: int) -> int:
        search = networkit.distance.BidirectionalBFS(graph, start, goal, True)  # reuse crashes it
        search.run()
        return len(search.getPath()) + 1  # it leaves out the ends

    return lambda: [moves(*pair) for pair in ids]


def networkx_paths(db: Path, pairs: Pairs) -> Work:
    import networkx

    graph, ids = networkx.Graph(_edges(db)), _ids(pairs)
    return lambda: [len(networkx.bidirectional_shortest_path(graph, *pair)) - 1 for pair in ids]


def igraph_paths(db: Path, pairs: Pairs) -> Work:
    graph, ids = _bare_igraph(db), _ids(pairs)
    return lambda: [len(graph.get_shortest_path(*pair)) - 1 for pair in ids]


def recursive_cte(db: Path, pairs: Pairs) -> Work:
    from hopgraph.sql import queries

    connection, sql = sqlite3.connect(db), queries.named("reachable").sql
    texts = (map(str, map(Rules().position, pair)) for pair in pairs)  # SQL needs canonical ones
    questions = [{"start": start, "goal": goal, "max_moves": 8} for start, goal in texts]
    return lambda: [connection.execute(sql, each).fetchone()[1] for each in questions]


def whole_process(command: list[object], files: list[Path]) -> Work:
    """Run the command on the next of the files, so that no run finds another's results."""
    unused = iter(files)
    return lambda: subprocess.check_output([*map(str, command), next(unused)])


def insert_all(db: Path, below: int, safely: bool) -> Work:
    """Insert the states with ids below a bound, and their edges, from lists that are ready."""
    import sqlite_utils

    source = sqlite_utils.Database(db)
    keys = {"states": "id", "edges": "source"}
    rows = {
        name: list(source[name].rows_where(f"{key} < ?", [below])) for name, key in keys.items()
    }

    def work() -> int:
        with tempfile.TemporaryDirectory(dir=db.parent) as folder:
            target = sqlite_utils.Database(Path(folder, "copy.db"))
            if not safely:
                target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            for name in rows:
                target.execute(source[name].schema)
                target.table(name).insert_all(rows[name])
            return sum(target[name].count for name in rows)

    return work


def to_igraph(db: Path) -> Work:
    import igraph  # noqa: F401 (the import is not timed on either side)

    def work() -> tuple[int, int]:
        with StateGraph.open(db) as graph:
            loaded = graph.to_igraph()
        return loaded.vcount(), loaded.ecount()

    return work


def tuple_list(db: Path) -> Work:
    import igraph

    def work() -> tuple[int, int]:
        loaded = igraph.Graph.TupleList(_edges(db))
        return loaded.vcount(), loaded.ecount()

    return work


def igraph_distance_sums(db: Path, sources: list[int]) -> Work:
    """Closeness is igraph's quickest way through a whole search: it builds no list of distances."""
    graph = _bare_igraph(db)
    return lambda: [round(1 / each) for each in graph.closeness(sources, normalized=False)]


def igraph_ordered_pairs(db: Path) -> Work:
    graph = StateGraph.open(db).to_igraph()
    return lambda: [count for _, _, count in graph.path_length_hist(directed=True).bins()]


def hopgraph_ordered_pairs(db: Path) -> Work:
    import numpy as np

    from hopgraph.analysis.all_pairs import all_pairs
    from hopgraph.analysis.batches import Runner
    from hopgraph.analysis.twins import Twins
    from hopgraph.arrays import Adjacency, Digraph

    def work(graph: Digraph) -> list[int]:
        return all_pairs(graph, Twins.none(graph.vertices), Runner()).counts[1:]

    one_edge = Adjacency.of_edges(2, np.array([0]), np.array([1]))
    work(Digraph(one_edge, one_edge.transposed()))  # which loads the kernels
    graph = _digraph(db)
    return lambda: work(graph)


def igraph_betweenness(db: Path, sources: list[int]) -> Work:
    graph = _bare_igraph(db)
    return lambda: graph.betweenness(sources=sources)[::1000]


def hopgraph_betweenness(db: Path, sources: list[int]) -> Work:
    import numpy as np

    from hopgraph.analysis import betweenness
    from hopgraph.analysis.batches import Runner
    from hopgraph.analysis.twins import Twins

    graph = _digraph(db)
    alone = Twins.none(graph.vertices)

    def work(chosen: list[int] = sources) -> list[float]:
        totals = betweenness.from_sources(
            graph, alone, np.array(chosen), np.ones(len(chosen), int), Runner()
        )
        return list(totals["first"][::1000] / 2)

    work(sources[:1])
    return work


def warm_solve(start: str, goal: str, rules: Rules, plain: bool) -> Work:
    hopgraph.solve(start, goal, rules)
    if plain:
        from hopgraph import crossovers  # which a process that runs the release lacks

        crossovers.MOVES_ONCE_LOADED = 10**12
    return lambda: hopgraph.solve(start, goal, rules).moves


def warm(function: Callable[..., Any], *arguments: object, **options: object) -> Work:
    """A call that has been made once already, so that its kernels are loaded."""
    function(*arguments, **options)
    return lambda: function(*arguments, **options)


def moves(start: str, goal: str, rules: Rules, **options: Any) -> int | None:
    return hopgraph.solve(start, goal, rules, **options).moves


def across(start: str, goal: str, board: str) -> Work:
    return warm(moves, start, goal, Rules(board))


def moves_by(method: str, start: str, goal: str, rules: Rules) -> Work:
    moves(start, goal, rules)  # `auto` loads the kernels of both methods
    return lambda: moves(start, goal, rules, method=method)


def moves_of_all_paths(start: str, goal: str) -> int | None:
    return hopgraph.paths(start, goal).moves


def reachable_states(puzzle: str, level: str) -> int:
    return sum(hopgraph.layers(hopgraph.Puzzle.load(puzzle).level(level).start).counts)


def tile_moves(starts: list[str], goal: str) -> list[int | None]:
    return [
        hopgraph.solve(each.start, each.goal).moves
        for each in map(hopgraph.Puzzle, starts, [goal] * len(starts))
    ]


def output_of(command: list[object]) -> Work:
    return lambda: subprocess.check_output(list(map(str, command)))


def column(db: Path, expression: str) -> Work:
    """A new handle each time, so that nothing is remembered from the turn before."""

    def work() -> list[Any]:
        with StateGraph.open(db) as graph:
            return [
                row["x"] for row in graph.sql(f"select {expression} as x from states order by id")
            ][142701:142702]

    work()
    return work


def hopgraph_components(db: Path) -> Work:
    from hopgraph.analysis.components import components

    graph = _digraph(db).forward
    components(graph)
    return lambda: len(components(graph).sizes)


def igraph_components(db: Path) -> Work:
    graph = _bare_igraph(db)
    return lambda: len(graph.connected_components())


def hopgraph_layout(db: Path) -> Work:
    from hopgraph.analysis.layout import lay_out

    graph = _digraph(db).forward
    lay_out(graph)
    return lambda: len(lay_out(graph))


def igraph_layout(db: Path) -> Work:
    graph = StateGraph.open(db).to_igraph()
    return lambda: len(graph.layout())


def _digraph(db: Path) -> Any:
    from hopgraph.store import columns
    from hopgraph.store.reader import Store

    store = Store(db)
    with store.snapshot():
        return columns.digraph(store)


def _edges(db: Path) -> sqlite3.Cursor:
    return sqlite3.connect(db).execute("SELECT source, target FROM edges WHERE source < target")


def _ids(pairs: Pairs) -> list[tuple[int, int]]:
    position = Rules().position
    return [(position(start).id, position(goal).id) for start, goal in pairs]


def _bare_igraph(db: Path) -> Any:
    import igraph

    return igraph.Graph(n=Rules().states, edges=_edges(db))
