"""Databases of puzzles with drawn moves, against the reference values and against networkx."""

import json
from collections import Counter
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import assume, given, strategies as st

import naive
from analysis.test_hubs import stationary
from hopgraph import InputError, Puzzle, StateGraph
from hopgraph.graph.reach import VIAS
from move_tables import (
    DIRECTIONS,
    ICE,
    REFERENCE,
    drawing_of,
    drawings,
    goals_of,
    rewritten_puzzles,
)
from support import at_most, error_of


class Case:
    """A whole or partial database of a random puzzle, and the same graph in networkx."""

    def __init__(self, folder, puzzle, data):
        self.naive, self.goal = puzzle, data.draw(goals_of(puzzle))
        self.whole = nx.DiGraph()
        self.whole.add_nodes_from(map(puzzle.id, puzzle.positions()))
        self.text = {puzzle.id(each): each for each in puzzle.positions()}
        self.whole.add_edges_from(
            (a, puzzle.id(b)) for a, text in self.text.items() for b in puzzle.neighbours(text)
        )
        self.goals = {state for state, text in self.text.items() if puzzle.wins(text, self.goal)}
        self.seeds = {puzzle.id(puzzle.start), data.draw(self.states())}
        radius = data.draw(st.sampled_from([2, "none", 1, 3, "all"]))
        self.depths = nx.multi_source_dijkstra_path_length(
            self.whole, self.seeds, radius if isinstance(radius, int) else None
        )
        self.held = nx.DiGraph(self.whole.subgraph(self.text if radius == "all" else self.depths))
        self.ids = sorted(self.held)
        self.rim = {a for a in self.held if self.held.out_degree(a) < self.whole.out_degree(a)}
        self.graph = StateGraph.build(
            folder.mktemp("case") / "g.db",
            [self.text[seed] for seed in self.seeds],
            puzzle=Puzzle(**puzzle.keys, goal=self.goal),
            **({"all_states": True} if radius == "all" else {"radius": radius}),
        )
        self.directed = self.graph.info().directed

    def states(self):
        return st.sampled_from(sorted(self.text))

    def moves_to(self, graph, ends):
        ends = set(ends) & set(graph)
        return nx.multi_source_dijkstra_path_length(graph.reverse(), ends) if ends else {}

    def rows(self, statement, *parameters):
        return [tuple(row.values()) for row in self.graph.sql(statement, parameters)]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.graph.close()


@st.composite
def one_way_puzzles(draw):
    """A piece that walks, and does one thing for good. Most other tables are soon stuck."""
    start = draw(st.sampled_from(["ab./.b.", "a.b.b.", "a../bb.", "ab.b..", ".b./a.b"]))
    line = draw(st.sampled_from(["ab. > .ab", "ab > .a", "ab. > ..a", "a. > ba", "b~# > ~b#"]))
    moves = {"walk": "a. > .a", "other": [line, *draw(st.lists(drawings(), max_size=1))]}
    free = draw(st.sampled_from([[], [], [], ["walk"]]))
    puzzle = naive.Rewritten(start, moves, free, draw(st.sampled_from(DIRECTIONS)))
    assume(puzzle.id_limit() <= 400)
    return puzzle


def over_random_tables(test):
    sorts = st.sampled_from([one_way_puzzles(), one_way_puzzles(), rewritten_puzzles(300)])
    puzzles = sorts.flatmap(lambda sort: sort)
    return at_most(18)(given(puzzle=puzzles, data=st.data())(test))


@over_random_tables
def test_the_tables_and_views_hold_the_puzzle(tmp_path_factory, puzzle, data):
    with Case(tmp_path_factory, puzzle, data) as case:
        info, held = case.graph.info(), case.held
        assert (info.format_version, info.states, info.rim) == (4, len(held), len(case.rim))
        assert info.edges == len((held if info.directed else held.to_undirected()).edges)
        assert case.rows("select id, position, depth, degree, rim from states order by id") == [
            (a, str(info.rules.from_id(a)), case.depths.get(a), len(case.whole[a]), a in case.rim)
            for a in case.ids
        ]
        moves = case.rows("select * from moves")
        assert sorted(move[:2] for move in moves) == sorted(held.edges)
        for a, b, *squares, kind in moves:
            route = kind, tuple(squares[:2]), tuple(squares[2:])
            assert route in puzzle.moves(case.text[a])[case.text[b]]
        pieces = case.rows("select state, row, col, mark from pieces")
        assert sorted((*rest, mark.replace("o", puzzle.marks[0])) for *rest, mark in pieces) == [
            (state, *square, mark)
            for state in case.ids
            for square, mark in sorted(naive.marks_of(case.text[state]).items())
            if mark.isalnum()
        ]
        assert case.graph.verify().faults == ()


@over_random_tables
def test_reach_and_sql_answer_for_the_puzzle(tmp_path_factory, puzzle, data):
    with Case(tmp_path_factory, puzzle, data) as case:
        held = st.sampled_from(case.ids)
        for start, end in data.draw(st.lists(st.tuples(*[held | case.states()] * 2), min_size=3)):
            won = [id_ for id_, text in case.text.items() if puzzle.wins(text, case.text[end])]
            true = case.moves_to(case.whole, won).get(start)
            assert case.rows("select distance(?, ?)", start, end) == [(true,)]
            for goal, ends in (case.text[end], won), (case.goal, case.goals):
                for via in VIAS:
                    found = case.graph.reach(case.text[start], goal, max_moves=None, via=via)
                    assert found.moves == case.moves_to(case.whole, ends).get(start)
                    stops = found.path.stops
                    assert all(case.whole.has_edge(a.id, b.id) for a, b in pairwise(stops))
            if start in case.held and end in case.held:
                stored = case.moves_to(case.held, won).get(start)
                asked = {"start": case.text[start], "goal": case.text[end]}
                for via in VIAS:
                    assert case.graph.reach(**asked, via=via, stored_only=True).moves == stored
                for name in "reachable", "meet_in_the_middle":
                    (row,) = case.graph.query(name, **asked)
                    assert row["moves"] == true
                    assert row["stored_moves"] == case.moves_to(case.held, [end]).get(start)


@over_random_tables
def test_distances_and_losses(tmp_path_factory, puzzle, data):
    with Case(tmp_path_factory, puzzle, data) as case:
        graph, held, source = case.graph, case.held, data.draw(st.sampled_from(case.ids))
        true = nx.shortest_path_length(held, source)
        found = graph.distances(case.text[source], save="from")
        assert found.depths.tolist() == [true.get(state, -1) for state in case.ids]

        winnable = case.moves_to(held, case.goals)
        lost = set(held) - case.moves_to(held, case.goals | case.rim).keys()
        assert lost.isdisjoint(case.moves_to(case.whole, case.goals))
        if case.directed:
            found = graph.distances(to="goal", save="to")
            assert found.depths.tolist() == [winnable.get(state, -1) for state in case.ids]
            assert (found.unreachable, found.lost) == (len(held) - len(winnable), len(lost))
            saved = case.rows("select state, moves from saved_distances where name = 'to'")
            assert dict(saved) == winnable
        else:
            assert graph.distances(to=case.text[source]) == found
        number = graph.rules.position
        assert sorted(
            (number(row["position"]).id, number(row["result"]).id)
            for row in graph.query("losing_moves", top=10**6)
        ) == sorted((a, b) for a, b in held.edges if winnable.get(a) and b in lost)

        if source in case.depths:
            paths = [
                path
                for seed in case.seeds
                if case.moves_to(held, [source]).get(seed) == case.depths[source]
                for path in nx.all_shortest_paths(held, seed, source)
            ]
            (row,) = graph.query("shortest_path_count", position=case.text[source])
            assert row == {"moves": case.depths[source], "paths": len(paths)}
            rows = graph.query("path_to_seed", position=case.text[source])
            assert [number(row["position"]).id for row in rows][::-1] in paths
        assert graph.verify().faults == ()


@over_random_tables
def test_the_analyses_agree_with_networkx(tmp_path_factory, puzzle, data):
    with Case(tmp_path_factory, puzzle, data) as case:
        graph, held, ways = case.graph, case.held, 1 if case.directed else 2
        lengths = dict(nx.all_pairs_shortest_path_length(held))
        counts = Counter(moves for row in lengths.values() for moves in row.values() if moves)
        pairs = graph.distances(all_pairs=True)
        assert pairs.counts == tuple(counts[moves] // ways for moves in range(len(counts) + 1))
        assert pairs.unreachable == (len(held) * (len(held) - 1) - counts.total()) // ways
        assert lengths[pairs.farthest[0].id][pairs.farthest[1].id] == pairs.diameter

        for by, true in {
            "degree": case.whole.out_degree,
            "closeness": nx.closeness_centrality(held.reverse()),
            "eccentricity": {state: max(row.values()) for state, row in lengths.items()},
            "betweenness": nx.betweenness_centrality(held),
            "pagerank": dict(zip(held, stationary(nx.google_matrix(held)), strict=True)),
        }.items():
            scores = graph.hubs(by).scores.tolist()
            assert scores == pytest.approx([true[state] for state in case.ids], abs=1e-9), by
        for hub in graph.hubs().hubs:
            near = nx.single_source_shortest_path_length(case.whole, hub.position.id, 2)
            assert hub.two_away == list(near.values()).count(2)

        found = graph.components()
        parts = sorted(map(sorted, nx.strongly_connected_components(held)))
        parts.sort(key=len, reverse=True)
        assert [found.ids[found.labels == n].tolist() for n in range(1, found.count + 1)] == parts
        assert found.touches_rim == tuple(
            part[0] in case.moves_to(held, case.rim) for part in parts
        )
        assert graph.verify().faults == ()


@over_random_tables
def test_exports_keep_direction_and_names(tmp_path_factory, puzzle, data):
    with Case(tmp_path_factory, puzzle, data) as case:
        graph, file = case.graph, case.graph.path.with_name("g.graphml")
        kinds = {(a, b): kind for a, b, kind in case.rows("select source, target, kind from moves")}
        true = {ends: kind for ends, kind in kinds.items() if case.directed or ends[0] < ends[1]}
        assert graph.export(file).edges == len(true)
        for network in graph.to_networkx(), graph.to_igraph().to_networkx(), nx.read_graphml(file):
            assert network.is_directed() == case.directed
            ids = {node: int(state) for node, state in network.nodes(data="state_id")}
            assert {(ids[a], ids[b]): kind for a, b, kind in network.edges(data="kind")} == true

        class_of = dict(case.rows("select id, symmetry_class from states"))
        folded = graph.to_networkx(quotient=True).to_directed()
        classes = dict(folded.nodes(data="symmetry_class"))
        assert {(classes[a], classes[b]) for a, b in folded.edges} == {
            (class_of[a], class_of[b]) for a, b in kinds if class_of[a] != class_of[b]
        }


@pytest.mark.parametrize("name", REFERENCE)
def test_the_reference_values(tmp_path, name):
    puzzle, moves, _, states, edges, lost, components = REFERENCE[name]
    with StateGraph.build(tmp_path / "g.db", puzzle=puzzle, radius="none") as graph:
        info, to_goal = graph.info(), graph.distances(to="goal")
        assert (info.directed, info.states, info.edges) == (True, states, edges)
        assert (to_goal.lost, to_goal.unreachable) == (lost, lost)
        assert graph.components().count == components
        assert {graph.reach("start", "goal", via=via).moves for via in VIAS} == {moves}
        if hardest := {"sokoban": 24, "pushes": 7}.get(name):
            assert len(to_goal.counts) - 1 == hardest


@pytest.mark.parametrize("via", VIAS)
def test_a_database_with_no_rim_may_still_lack_predecessors(tmp_path, via):
    with StateGraph.build(tmp_path / "g.db", ["FFF.TTT"], puzzle="toads-and-frogs") as graph:
        assert (graph.info().states, graph.info().rim) == (1, 0)
        assert graph.reach("start", "goal", via=via).moves == 15


def test_ordered_pairs_exactly_and_from_a_sample(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="toads-and-frogs", radius="none") as graph:
        exact, estimate = graph.distances(all_pairs=True), graph.distances(sample=60)
        assert exact.counts == (0, 82, 84, 79, 74, 64, 54, 44, 35, 28, 22, 14, 10, 6, 4, 1)
        assert exact.unreachable == 4511
        assert all(abs(estimate.counts[n] - exact.counts[n]) <= estimate.errors[n] for n in (1, 2))
        graph.hubs("betweenness", sample=60)
        assert graph.verify().faults == ()


def test_several_sweeps_agree_with_igraph(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="sokoban", radius="none") as graph:
        histogram = graph.to_igraph().path_length_hist(directed=True)
        found = graph.distances(all_pairs=True)
    assert list(found.counts[1:]) == [count for _, _, count in histogram.bins()]
    assert found.unreachable == histogram.unconnected


def test_drawn_moves_that_can_be_undone_make_an_undirected_database(tmp_path):
    classic = Puzzle("oooo/..../..../....", moves={"step": "o. > .o", "jump": "oo. > .oo"})
    with StateGraph.build(tmp_path / "g.db", puzzle=classic, radius="none") as graph:
        info = graph.info()
    assert (info.directed, info.format_version, info.states, info.edges) == (False, 4, 1820, 9984)


def test_a_column_of_distances_keeps_the_two_ends_apart(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="sokoban", radius="none") as graph:
        statement = (
            "select distance('start', id) a, distance(id, 'start') b from states order by id"
        )
        rows = list(graph.sql(statement))
        for column, found in ("a", graph.distances("start")), ("b", graph.distances(to="start")):
            assert [-1 if row[column] is None else row[column] for row in rows] == [*found.depths]


@pytest.mark.parametrize("goal", ["???/?o?/???", ".??/?o?/??.", "o../.../..o", "?.?/???/?.?"])
def test_losing_moves_reads_the_goals_of_identical_pieces(tmp_path, goal):
    drawn = naive.Rewritten("oo./.../...", ICE | {"fall": "o. > .o"}, directions=[[0, 1], [1, 0]])
    whole = nx.DiGraph({each: list(drawn.neighbours(each)) for each in drawn.positions()})
    won = {each for each in whole if drawn.matches(each, goal)}
    winnable = nx.multi_source_dijkstra_path_length(whole.reverse(), won)
    puzzle = Puzzle(**drawn.keys, goal=goal)
    with StateGraph.build(tmp_path / "g.db", puzzle=puzzle, all_states=True) as graph:
        found = {
            tuple(
                drawing_of(graph.rules.position(row[end]), drawn) for end in ("position", "result")
            )
            for row in graph.query("losing_moves", top=1000)
        }
    assert (
        found == {(a, b) for a, b in whole.edges if winnable.get(a) and b not in winnable} != set()
    )


def test_explore_tells_how_many_states_are_lost(run, tmp_path):
    words = "explore", tmp_path / "g.db", "--puzzle", "peg-triangle", "--radius", "none"
    shown = run(*words).stdout
    for fact in "3,016 states, 10,306 edges", "YES: 13 moves", "2,247 states are lost":
        assert fact in shown
    assert json.loads(run(*words, "--json").stdout)["to_goal"]["lost"] == 2247


def test_a_state_that_reaches_the_rim_is_not_called_lost(run, tmp_path):
    run("build", db := tmp_path / "g.db", "--puzzle", "lunar-lockout", "--radius", 1)
    shown = run("distances", db, "--to", "goal", "--save", "win").stdout
    assert "No held state fits." in shown
    assert "1 state is lost, of the 3 held. Another 2 may have a way" in shown
    assert "distances win, to ?????/" in run("info", db).stdout
    assert "exclude each other" in error_of(run("distances", db, "--to", "goal", "--from", "start"))


def test_a_query_that_does_not_apply_says_so(tmp_path):
    puzzle = Puzzle.load("toads-and-frogs")
    with StateGraph.build(tmp_path / "g.db", [puzzle.start], rules=puzzle.rules) as graph:
        for name, cause in (
            ("steps_and_jumps", "own names"),
            ("losing_moves", "needs a goal"),
        ):
            with pytest.raises(InputError, match=cause):
                graph.query(name)
        with pytest.raises(InputError, match="many may fit T=3"):
            graph.sql("select distance(id, 'T=3') from states")
