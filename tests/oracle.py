"""Holding every engine and a database against a puzzle of `naive`, near its start."""

import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from itertools import pairwise
from unittest import mock

import hopgraph
from hopgraph import StateGraph
from hopgraph.search import engine


@contextmanager
def allowance(moves):
    """Plain Python may look at so many moves before the kernels take over."""
    with mock.patch.object(engine, "plain_allowance", lambda is_long_run=False: moves):
        yield


def ways_to(naive, depths, goal):
    """How many shortest paths lead from the start to the goal."""
    ways = Counter({naive.start: 1})
    for position in sorted(depths, key=depths.get):
        for after in naive.neighbours(position) if depths[position] < depths[goal] else ():
            ways[after] += ways[position] * (depths.get(after) == depths[position] + 1)
    return ways[goal]


def assert_same_answers(naive, puzzle, radius, text=str):
    """`text` writes a Position as the naive puzzle does."""
    depths = naive.depths(naive.start, radius=radius)
    last = max(depths.values())
    found = hopgraph.layers(puzzle.start, radius=radius, show="last")
    assert dict(enumerate(found.counts)) == Counter(depths.values())
    assert sorted(map(text, found.positions())) == sorted(p for p in depths if depths[p] == last)

    goal = max(depths, key=lambda each: (depths[each], each))
    if puzzle.rules.goal(goal).ends_freely:
        last = min(depths[each] for each in depths if naive.wins(each, goal))
    for method in "bidirectional", "bfs":
        with allowance(10**9):
            plain = hopgraph.solve(puzzle.start, goal, method=method)
        with allowance(-1):
            assert hopgraph.solve(puzzle.start, goal, method=method) == plain
        assert plain.moves == last
        assert all(b in naive.neighbours(a) for a, b in pairwise(map(text, plain.path.stops)))
    assert hopgraph.replay(plain.path.to_text(), puzzle.start, goal).wasted == 0
    if not puzzle.rules.goal(goal).ends_freely:
        assert hopgraph.paths(puzzle.start, goal).count == ways_to(naive, depths, goal)


def assert_same_graph(naive, puzzle, radius, file, text=str):
    """A database that is built in two steps keeps its ids, and has the naive puzzle's rows."""

    def rows(sql):
        with closing(sqlite3.connect(file)) as db:
            return db.execute(sql).fetchall()

    StateGraph.build(file, puzzle=puzzle, radius=1, replace=True).close()
    first = rows("select id, position from states")
    depths = naive.depths(naive.start, radius=radius)
    with StateGraph.build(file, radius="none" if radius is None else radius) as graph:
        states = rows("select id, position from states")
        assert set(first) <= set(states)
        assert all(graph.rules.position(position).id == state for state, position in states)
        texts = {state: text(graph.rules.from_id(state)) for state, _ in states}
        assert graph.verify().ok
    stored = rows("select id, depth, degree, rim from states")
    assert {texts[state]: tuple(facts) for state, *facts in stored} == {
        each: (depth, len(naive.neighbours(each)), not naive.neighbours(each) <= depths.keys())
        for each, depth in depths.items()
    }
    edges = {
        (texts[a], texts[b]): kind for a, b, kind in rows("select source, target, kind from moves")
    }
    assert edges.keys() == {(a, b) for a in depths for b in naive.neighbours(a) if b in depths}
    return edges
