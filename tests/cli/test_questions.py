"""Distances from anywhere, components and subgraphs, against reference values and networkx."""

import csv
import json
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import networkx as nx
import pydot
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import InputError, Puzzle, Rules, StateGraph, layers, solve
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solver
from hopgraph.search.wave import Wave
from hopgraph.sql.distance_cache import DistanceCache
from support import G, S, at_most, drawn_puzzles, error_of, execute, patterns_of, puzzle_of, select

HARDEST = "IBBxoo/IooLDD/JAALoo/JoKEEM/FFKooM/GGHHHM"
NEXT = "3 4 4 5 5 4 6 5"
RADII = st.sampled_from([None, None, "none", 1, 2])


@contextmanager
def stored(drawn, radius):
    """A database, whole if the radius is None, and the same graph by the naive rules."""
    held = drawn.positions()
    if radius is not None:
        held = drawn.depths(drawn.start, radius=None if radius == "none" else radius)
    expected = nx.Graph({each: list(drawn.neighbours(each)) for each in held}).subgraph(held)
    request = {"puzzle": puzzle_of(drawn), "radius": radius, "all_states": radius is None}
    with (
        tempfile.TemporaryDirectory() as folder,
        StateGraph.build(Path(folder, "g.db"), **request) as graph,
    ):
        yield graph, expected


def pairs(graph, sql):
    return dict(row.values() for row in graph.sql(sql))


@pytest.mark.parametrize(
    ("name", "level", "goals", "farthest"),
    [
        ("klotski", None, 964, (2, 93)),
        ("rush-hour", HARDEST, 110, (1, 60)),
        ("guarini", None, 1, (9, 16)),
    ],
)
def test_the_farthest_from_the_goal(run, tmp_path, name, level, goals, farthest):
    seed = ["--seed", level] if level else []
    run("build", tmp_path / "g.db", "--puzzle", name, "--radius", "none", *seed)
    found = json.loads(run("distances", tmp_path / "g.db", "--from", "goal", "--json").stdout)
    assert (found["counts"][0], found["counts"][-1]) == (goals, farthest[0])
    assert (len(found["hardest"]), len(found["counts"]) - 1) == farthest


def test_reference_components(run, tmp_path):
    with StateGraph.build(tmp_path / "k.db", puzzle=Puzzle.load("klotski"), all_states=True) as g:
        found = g.components()
    assert (found.count, sum(found.sizes)) == (898, 65_880)
    assert found.sizes[:8] == (25955, 25955, 248, 248, 248, 248, 201, 201)
    rules = Rules("..#..\n..#..\n..#..", 3)
    StateGraph.build(tmp_path / "w.db", all_states=True, rules=rules).close()
    found = json.loads(run("components", tmp_path / "w.db", "--json").stdout)
    assert found["sizes"] == [90, 90, 20, 20]


@pytest.mark.slow
def test_the_classic_quotient(classic_db):
    with StateGraph.open(classic_db) as graph:
        quotient = graph.to_igraph(quotient=True)
    assert (quotient.vcount(), quotient.ecount()) == (79_920, 550_996)
    assert sum(quotient.vs["class_size"]) == 635_376 and quotient.is_simple()


@at_most(25)
@given(drawn=drawn_puzzles(150), radius=RADII, data=st.data())
def test_distances_and_components_agree_with_networkx(drawn, radius, data):
    with stored(drawn, radius) as (graph, expected):
        pattern = data.draw(patterns_of(drawn).filter(lambda each: "?" in each) | st.none())
        sources = {data.draw(st.sampled_from(sorted(expected)))}
        given = [*sources, *filter(None, [pattern])]
        sources |= {each for each in expected if pattern and drawn.matches(each, pattern)}
        true = nx.multi_source_dijkstra_path_length(expected, sources)
        found = graph.distances(given, save="d")
        assert dict(enumerate(found.counts)) == Counter(true.values())
        assert {true[str(each)] for each in found.hardest} == {max(true.values())}
        assert pairs(graph, "select position(state), moves from saved_distances") == true

        parts = graph.components()
        labels = pairs(graph, "select position(state), component from components")
        for number, example in enumerate(parts.examples, 1):
            members = nx.node_connected_component(expected, str(example))
            assert {each for each in labels if labels[each] == number} == members
            is_open = any(drawn.neighbours(each) - members for each in members)
            assert parts.touches_rim[number - 1] == is_open
        sizes = map(len, nx.connected_components(expected))
        assert list(parts.sizes) == sorted(sizes, reverse=True)
        network = graph.to_networkx()
        assert nx.get_node_attributes(network, "distance_d") == true
        assert nx.get_node_attributes(network, "component") == labels
        assert graph.verify().faults == ()


@at_most(25)
@given(drawn=drawn_puzzles(150), radius=RADII, step=st.integers(0, 3))
def test_subgraphs_and_quotients_agree_with_networkx(drawn, radius, step):
    with stored(drawn, radius) as (graph, whole):
        where = f"id % {step} = 0 -- a comment" if step else None
        expected = whole.subgraph(each for each in whole if drawn.id(each) % (step or 1) == 0)
        classes = {}
        for each in sorted(expected, key=drawn.id):
            classes.setdefault(graph.rules.position(each).images()[0], []).append(each)
        leader = {each: members[0] for members in classes.values() for each in members}
        for quotient, name in (False, {each: each for each in expected}), (True, leader):
            kinds = {}
            for a, b in expected.edges:
                if name[a] != name[b]:
                    ends = frozenset([name[a], name[b]])
                    own = min(drawn.moves(a)[b][2], key=["step", "slide", "jump"].index)
                    both = own, kinds.get(ends, own)
                    kinds[ends] = min(both, key=["step", "jump", "slide"].index)
            file, choice = (
                graph.path.with_suffix(".graphml"),
                {"where": where, "quotient": quotient},
            )
            assert graph.export(file, **choice).edges == len(kinds)
            other = graph.to_igraph(**choice).to_networkx(vertex_attr_hashable="name")
            for found in graph.to_networkx(**choice), other, nx.read_graphml(file):
                ids = {each: int(state) for each, state in found.nodes(data="state_id")}
                assert ids == {each: drawn.id(each) for each in name.values()}
                assert set(map(frozenset, found.edges)) == set(kinds)
                assert all(k == kinds[frozenset([a, b])] for a, b, k in found.edges(data="kind"))
                if quotient:
                    assert dict(found.nodes(data="class_size")) == Counter(name.values())


def test_a_subgraph_of_many_states_is_that_of_the_whole(tmp_path):
    """Over 4,096 states are not looked up, but filtered out of every edge."""
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=Rules("6x6", 3)) as graph:
        whole, part = graph.to_igraph(), graph.to_igraph(where="id % 3")
    true = whole.induced_subgraph([each.index for each in whole.vs if each["state_id"] % 3])
    assert part.vs["name"] == true.vs["name"] and part.vcount() == 4760
    assert {e.tuple: e["kind"] for e in part.es} == {e.tuple: e["kind"] for e in true.es}


def test_classes_that_a_step_and_a_jump_both_join_get_a_step(tmp_path):
    rules, ends = Rules("3x3", 3, directions=8), ("1 1 1 2 2 2", "1 3 2 1 2 2")
    there = rules.position(ends[1]).images()
    assert {move.kind for move in rules.moves(ends[0]) if move.result in there} == {"step", "jump"}
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=rules) as graph:
        assert graph.to_networkx(quotient=True).edges[ends]["kind"] == "step"


def test_kinds_in_networkx_are_those_of_the_view(tmp_path):
    rules = Rules("4x4", 3, directions=8, jumps="chain")
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=rules) as graph:
        moves = graph.sql("select position(source), position(target), kind from moves")
        rows = [row.values() for row in moves]
        network = graph.to_networkx()
        assert Counter(network.edges[a, b]["kind"] == kind for a, b, kind in rows).keys() == {True}


@at_most(25)
@given(drawn=drawn_puzzles(150), radius=RADII, most=st.sampled_from([8, 10**6]), data=st.data())
def test_sql_distance_is_the_puzzles(drawn, radius, most, data):
    goal = data.draw(st.sampled_from(drawn.positions()))
    true = drawn.depths(goal)
    with stored(drawn, radius) as (graph, held):
        cache = DistanceCache(graph.rules, Budget(10**6), most_held=most, first_ball=0)
        found = {each: cache.distance(drawn.id(each), drawn.id(goal)) for each in held}
        assert found == {each: true.get(each) for each in held}
        for ends in f"id, '{goal}'", f"{drawn.id(goal)}, position":
            found = pairs(graph, f"select position, distance({ends}) from states")
            assert found == {each: true.get(each) for each in held}


def test_a_column_of_distances_takes_few_searches_and_one_row_no_wave(sample_db, monkeypatch):
    find, searches = Solver.find, []
    monkeypatch.setattr(Solver, "find", lambda *ends: searches.append(1) or find(*ends))
    with StateGraph.open(sample_db) as graph:
        with monkeypatch.context() as patch:
            patch.setattr(Wave, "advance", lambda *_, **__: pytest.fail("a wave was grown"))
            assert pairs(graph, f"select 1, distance('{S}', '{G}')") == {1: 7}
        nearest = f"min(distance(id, '{S}'), distance('{G}', id))"
        assert pairs(graph, f"select {nearest} = depth, count(*) from states group by 1") == {
            1: 191_870
        }
    assert len(searches) < 1000


def test_sql_distance_where_no_whole_wave_is_possible(tmp_path):
    rules, seed = Rules("19x19", 9), naive.text((19, col) for col in range(11, 20))
    with StateGraph.build(tmp_path / "g.db", [seed], radius=4, rules=rules) as graph:
        assert pairs(graph, f"select distance(id, '{seed}') - depth, 1 from states") == {0: 1}
        network = graph.to_networkx(where="depth = 0")
        assert network.nodes[seed]["state_id"] == rules.position(seed).id > 2**53
        far = seed.replace("19 11", "10 11")
        moves = solve(far, seed, rules).moves
        assert pairs(graph, f"select 1, distance('{far}', '{seed}')") == {1: moves}
        frame = graph.sql("select state as id from seeds union all select null").to_pandas()
        assert int(frame["id"][0]) == rules.position(seed).id


def test_a_state_id_as_text_is_told_how_to_be_one(run, small_db):
    result = run("sql", small_db, "select distance(:a, 25245)", "-p", "a", 142701)
    assert error_of(result).endswith("if it is a state id, write id:142701")
    statement = "select distance(:a, 142701) as d, position(:a) as p"
    result = run("sql", small_db, statement, "-p", "a", "id:142701", "--csv")
    assert result.stdout == "d,p\n0,4 4 4 5 5 4 6 5\n"


def test_saved_distances_are_listed_replaced_and_dropped(run, small_db):
    run("distances", small_db, "--from", S, "--save", "near")
    run("distances", small_db, "--from", S, "--from", NEXT, "--save", "near")
    run("distances", small_db, "--from", S, "--save", "other")
    listed = json.loads(run("info", small_db, "--json").stdout)["saved_distances"]
    assert listed == {"near": f"{S} or {NEXT}", "other": S}
    assert f"distances other, from {S}" in run("info", small_db).stdout
    run("distances", small_db, "--drop", "other")
    sql = "select name, count(*), sum(moves = 0) from saved_distances group by 1"
    assert select(small_db, sql) == [("near", 866, 2)]
    assert select(small_db, "pragma user_version") == [(4,)]
    assert error_of(run("distances", small_db, "--drop", "other")).endswith("it has near")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["distances", "--save", "x"], "--save goes with --from"),
        (["distances", "--from", S, "--save", "a'b"], "--save takes a name"),
        (["distances", "--from", "goal"], "the word goal needs a puzzle that has one"),
        (["distances", "--from", S, "--from", G], "is not held"),
        (["distances", "--from", "oooo????" + "/????????" * 7], "no state held"),
        (["distances", "--from", S, "--drop", "x"], "goes alone"),
        (["distances", "--drop", "x", "--json"], "goes alone"),
        (["sql", "select * from components"], "`hopgraph components` makes it"),
        (["sql", "select * from saved_distances"], "--save NAME` makes it"),
        (["export", "g.dot", "--where", "dept = 1"], "no such column: dept"),
        (["export", "g.dot", "--where", " "], "--where takes a SQL condition"),
    ],
)
def test_bad_questions(run, small_db, monkeypatch, words, message):
    monkeypatch.chdir(small_db.parent)
    assert message in error_of(run(words[0], small_db, *words[1:]))


def test_growth_drops_what_is_saved_and_repair_keeps_it(run, small_db):
    run("distances", small_db, "--from", S, "--save", "near")
    assert "may be part of a larger one" in run("components", small_db).stdout
    both = "select state from saved_distances union all select state from components"
    run("build", small_db, "--repair")
    assert len(select(small_db, both)) == 2 * 866 and run("verify", small_db).exit_code == 0
    notes = run("build", small_db, "--radius", 4).stderr
    assert "named near were dropped" in notes
    assert "its components were dropped" in notes
    assert select(small_db, both) == []


def test_a_users_tables_of_our_names_are_left_alone(run, small_db):
    names = ["Components", "saved_distances"]
    for name in names:
        execute(small_db, f"create table {name} as select 'x' as name, 1 as state, 2 as moves")
    result = run("components", small_db)
    assert result.exit_code == 0 and "your own table is named" in result.stderr
    assert "rename it first" in error_of(run("distances", small_db, "--from", S, "--save", "x"), 1)
    error_of(run("distances", small_db, "--drop", "x"))
    for words in ["build", "--radius", 4], ["build", "--repair"], ["verify"]:
        assert run(words[0], small_db, *words[1:]).exit_code == 0
    assert [select(small_db, f"select * from {name}") for name in names] == [[("x", 1, 2)]] * 2


def test_verify_finds_edited_rows_and_passes_a_layout(run, small_db):
    run("distances", small_db, "--from", S, "--save", "near")
    run("components", small_db)
    with StateGraph.open(small_db) as graph:
        assert graph.map(view="layout").why_unsaved is None
    execute(
        small_db,
        """update components set component = 2 where state = 142701;
           delete from saved_distances where moves = 1""",
    )
    faults = json.loads(run("verify", small_db, "--json").stdout)["faults"]
    assert [fault.partition(":")[0] for fault in faults] == [
        "saved components",
        "saved distances near",
    ]
    run("components", small_db)
    run("distances", small_db, "--from", S, "--save", "near")
    assert run("verify", small_db).exit_code == 0


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")
def test_exports_carry_what_is_saved_and_take_several_centres(run, small_db, tmp_path):
    with StateGraph.open(small_db) as graph:
        graph.distances(NEXT, save="to-next")
        ranks = graph.hubs("pagerank")
        rank = ranks.scores[ranks.ids == 142701].item()
        assert graph.to_igraph().vs.find(S)["pagerank"] == rank
        with pytest.raises(InputError, match="`where` takes"):
            graph.to_igraph(where=3)
    for name in "g.graphml", "g.dot", "g.csv":
        run("export", small_db, tmp_path / name, "--around", S, "--around", NEXT, "--radius", 0)
    node = nx.read_graphml(tmp_path / "g.graphml").nodes[S]
    assert (node["pagerank"], node["distance_to-next"]) == (rank, 1)
    (dot,) = pydot.graph_from_dot_file(tmp_path / "g.dot")
    assert dot.get_node(f'"{S}"')[0].get_attributes()["pagerank"] == f'"{rank}"'
    assert len(list(csv.DictReader((tmp_path / "g.csv").read_text().splitlines()))) == 1


def test_results_in_pandas_and_notebooks(small_db):
    with StateGraph.open(small_db) as graph:
        hubs, distances = graph.hubs(top=2), graph.distances()
        assert hubs.to_pandas().to_dict("records") == hubs.to_dict()["hubs"]
        assert distances.to_pandas().to_dict("list") == {
            "moves": [0, 1, 2, 3],
            "states": [1, 16, 134, 715],
        }
        assert distances.title in distances._repr_html_()
        assert graph.components().to_pandas()["states"].tolist() == [866]
        assert layers(S, radius=3).to_pandas().equals(distances.to_pandas())
        assert layers(S, radius=0, show=0).to_pandas().values.tolist() == [[0, S]]
        rows = graph.sql("""select id, '<b>' as "<i>" from states""")
        page = rows._repr_html_()
        assert page.count("&lt;b&gt;") == 100 and "<i>" not in page and "first 100" in page
        assert rows.to_pandas().shape == (866, 2)
        assert graph.sql("select id from states where 0").to_pandas().columns.tolist() == ["id"]


@pytest.mark.parametrize(("directions", "is_shown"), [(4, True), ("knight", False)])
def test_the_contests_limit_is_shown_only_for_its_family(run, tmp_path, directions, is_shown):
    db = tmp_path / "g.db"
    flags = "--board", "3x3", "--directions", directions, "--jumps", "none"
    assert ("within 8" in run("explore", db, "1 1", "1 2", *flags).stdout) == is_shown
    for question in [], ["--from", "1 1"], ["--all-pairs"]:
        assert ("within 8" in run("distances", db, *question).stdout) == is_shown
        assert json.loads(run("distances", db, *question, "--json").stdout)["within_8"] == 1


def test_a_file_with_components_grows_without_its_list_of_analyses(run, small_db):
    run("components", small_db)
    execute(small_db, "drop table analyses")
    assert run("build", small_db, "--radius", 4).stdout.startswith("Grew")
