"""Graphs from a list of edges, or from networkx and igraph."""

import io
import json
from collections import Counter

import igraph
import networkx
import pydot
import pytest
from hypothesis import given, settings, strategies as st

from analysis.test_hubs import stationary
from hopgraph import InputError, StateGraph
from hopgraph.edge_lists.files import read_edges
from support import error_of, execute, select

ROADS = "source,target,weight\nAyr,York,3\nYork,007,1.5\n007,7,N/A\nYork,Ayr,4\n7,7,0\n"


@pytest.fixture
def build(run, tmp_path):
    def build(text, *flags):
        (tmp_path / "edges").write_bytes(text if isinstance(text, bytes) else text.encode())
        return run("build", tmp_path / "g.db", "--edges", tmp_path / "edges", *flags)

    return build


def moves(folder, more=""):
    return select(
        folder / "g.db",
        f"""select a.position, b.position {more} from moves
            join states a on a.id = source join states b on b.id = target order by 1, 2""",
    )


@st.composite
def graphs(draw):
    vertex = st.sampled_from(["a", "b", "c", "07", "7", "d e", "-f", "start", "g"])
    kind = draw(st.sampled_from([networkx.MultiGraph, networkx.MultiDiGraph]))
    return kind(draw(st.lists(st.tuples(vertex, vertex), min_size=1, max_size=16)))


@pytest.mark.parametrize("examples", [15, pytest.param(60, marks=pytest.mark.slow)])
def test_every_analysis_agrees_with_networkx(tmp_path_factory, examples):
    @settings(max_examples=examples)
    @given(graphs())
    def check(given_graph):
        assert_agrees(given_graph, tmp_path_factory.mktemp("g") / "g.db")

    check()


def assert_agrees(given_graph, file):
    is_directed = given_graph.is_directed()
    plain = (networkx.DiGraph if is_directed else networkx.Graph)(given_graph)
    plain.remove_edges_from(list(networkx.selfloop_edges(plain)))
    lengths = dict(networkx.all_pairs_shortest_path_length(plain))
    with StateGraph.from_graph(file, given_graph) as graph:
        assert graph.verify().ok
        assert networkx.utils.edges_equal(graph.to_networkx().edges, plain.edges)
        rows = given_graph.number_of_edges() * (2 - is_directed)
        rows -= 0 if is_directed else networkx.number_of_selfloops(given_graph)
        assert len(list(graph.sql("select * from moves"))) == rows
        for a in plain:
            for b in plain:
                assert graph.reach(a, b).moves == lengths[a].get(b)
            assert Counter(dict(enumerate(graph.distances(a).counts))) == Counter(
                lengths[a].values()
            )
        pairs = Counter(
            n for a in plain for b, n in lengths[a].items() if a < b or (is_directed and a > b)
        )
        assert Counter(dict(enumerate(graph.distances(all_pairs=True).counts))) == pairs
        parts = (
            networkx.strongly_connected_components if is_directed else networkx.connected_components
        )(plain)
        assert sorted(graph.components().sizes) == sorted(map(len, parts))
        outward = plain.reverse() if is_directed else plain
        for by, expected in {
            "degree": dict(plain.out_degree if is_directed else plain.degree),
            "closeness": networkx.closeness_centrality(outward),
            "betweenness": networkx.betweenness_centrality(plain, normalized=True),
            "pagerank": dict(zip(plain, stationary(networkx.google_matrix(plain)), strict=True)),
        }.items():
            found = {str(hub.position): hub.score for hub in graph.hubs(by, top=9, exact=True).hubs}
            assert found == pytest.approx(expected, abs=1e-6), by


def test_a_table_keeps_every_row_and_its_names_stay_text(run, build, tmp_path):
    said = build(ROADS, "--directed").stdout
    assert "4 states, 4 edges" in said and "5 rows, with 0 duplicates and 1 loop" in said
    assert moves(tmp_path, ", weight") == [
        ("007", "7", None),
        ("7", "7", 0),
        ("Ayr", "York", 3),
        ("York", "007", 1.5),
        ("York", "Ayr", 4),
    ]
    assert run("reach", tmp_path / "g.db", "Ayr", "7").stdout.startswith("YES: 3 moves")
    assert "did you mean 'York'" in error_of(run("reach", tmp_path / "g.db", "Ayr", "Yrok"))
    assert "needs a board" in error_of(run("export", tmp_path / "g.db", "x.dot", "--quotient"))
    explored = run("explore", tmp_path / "g.db", "Ayr", "007", "--json")
    assert json.loads(explored.stdout)["reach"]["moves"] == 2
    assert json.loads(build(ROADS, "--undirected", "--replace", "--json").stdout)["duplicates"] == 1


GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<graph edgedefault="directed"><node id="a"/><node id="b"/><node id="é"/>
<edge source="a" target="b"/><edge source="b" target="é"/></graph></graphml>"""


@pytest.mark.parametrize(
    "text",
    [
        "a b\nb é",
        "# FromNodeId\tToNodeId\r\na\tb\r\n\r\nb\té # last\r\n",
        "a b {}\nb é {'colour': '#fff'}\n",
        "a b 1\nb é -2.5e3\n",
        "from to\na b\nb é\n",
        '\ufeffTo;From\n"b";a\né; b\n',
        ",source,target\n0,a,b\n1,b,é\n".encode("cp1252"),
        "source\ttarget\na\tb\nb\té\n".encode("utf-16"),
        GRAPHML,
    ],
)
def test_each_way_to_write_a_graph_gives_the_same(build, tmp_path, text):
    assert build(text, "--directed").exit_code == 0
    assert moves(tmp_path) == [("a", "b"), ("b", "é")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no edges"),
        ("a,b\nb,c\n", "line 1: 'a,b' is not two names"),
        ("a, b\nb, c\n", "has 'a,' for a name"),
        ("a b\nNew York Boston\n", "line 2"),
        ("u v\n1 2\n", "if it is a header"),
        ("source,target\na,b\nc,\n", "line 3: an edge needs both"),
        ("source;target;km\na;b;4,5\nb;c;2\n", "the column km has '4,5'"),
        ("source,target,w,w\na,b,1,2\n", "two columns are named w"),
        ("from,to,source\na,b,c\n", "two columns named source"),
        (GRAPHML[:-9], "cannot be read as GraphML"),
        ("a b\t3\n", "line 1: 'a b\\t3' has both tabs and spaces"),
        ("a\tb\nb\tc 2.5\n", "line 2: 'b\\tc 2.5' has both tabs and spaces"),
        ("a b\tN/A\n", "both tabs and spaces"),
        ("a b\t3\t1999\n", "both tabs and spaces"),
        ("1\t2 3 4\n", "both tabs and spaces"),
        ("a b\t{'weight': 3}\n", "both tabs and spaces"),
        ("Hall\tRoom #2\n", "both tabs and spaces"),
        ("New York\tBoston\nLos Angeles\t\n", "line 2: 'Los Angeles' has no tab"),
        ("Rome Paris\nParis Terminal 2\n", "line 2: 'Paris Terminal 2' seems to have a weight"),
        ("a\tb\t1\na\t\t3\n", "but line 2 has none"),
        ("source target\nsource a\na target\n", "line 1: this could be a header or an edge"),
        ("source\ttarget\nsource\ta\na\ttarget\n", "line 1: this could be a header or an edge"),
        ("from to\na b\nfrom to\nb c\n", "could be a header or an edge"),
        ("source,target\nsource,a\na,target\nsource,target\n", "line 4: this could be a header"),
        ("".join(f"{n} {n + 1}\n" for n in range(1000)) + "7, 8\n", "has '7,' for a name"),
        (GRAPHML.replace("</graph>", '</graph><graph><node id="z"/></graph>'), "1 node and 0"),
        (GRAPHML.replace('"b"/><n', '"b"><graph><node id="z"/></graph></node><n'), "1 node and 0"),
        (GRAPHML.replace("<edge ", '<edge id="e" source="a" target="b"/><edge id="e" '), "2 edges"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_faulty_list_is_refused(build, tmp_path, text, message):
    assert message in error_of(build(text, "--directed"))
    assert not (tmp_path / "g.db").exists()


def edges_in(text):
    found = read_edges(io.BytesIO(text.encode()), "file", True, 100)
    ends = [list(found.numbers)[each] for each in found.ends]
    return list(zip(ends[::2], ends[1::2], *found.columns.values(), strict=True))


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (
            "New York\tBoston\nRome\tSan Marino # far\n",
            [("New York", "Boston"), ("Rome", "San Marino")],
        ),
        ("1 2\t3 4\t5\n", [("1 2", "3 4", 5)]),
        ("a \t b\t3\nb c 4\n", [("a", "b", 3), ("b", "c", 4)]),
        ("a\tb\t{'w': 1}\nb\tc\n", [("a", "b", 1), ("b", "c", None)]),
        ("source\ttarget\nParis\tTerminal 2\n", [("Paris", "Terminal 2")]),
        ("source target weight\na b\nb c 2\n", [("a", "b", None), ("b", "c", 2)]),
        ("source target weight\nsource target\n", [("source", "target")]),
        ("source,target\nsource,a\na,target\n", [("source", "a"), ("a", "target")]),
        ("source,target\na,b\nsource,target\nb,c\n", [("a", "b"), ("b", "c")]),
    ],
)
def test_a_file_with_one_reading_is_read(text, edges):
    assert edges_in(text) == edges


def test_graphml_has_its_default_weights_and_names_what_is_not_kept(build):
    keys = """<key id="w" for="edge" attr.name="weight" attr.type="int"><default>7</default></key>
        <key id="c" for="node" attr.name="colour" attr.type="string"/><graph """
    text = GRAPHML.replace("<graph ", keys)
    text = text.replace('"a"/>', '"a"><data key="c">red</data></node>')
    text = text.replace('target="b"/>', 'target="b"><data key="w">2</data></edge>')
    assert edges_in(text) == [("a", "b", 2), ("b", "é", 7)]
    assert read_edges(io.BytesIO(text.encode()), "file", None, 9).unkept_attributes == ["colour"]
    assert build(text).stderr.endswith("and not their attributes: colour\n")


def test_only_graphml_says_which_way_its_edges_run(build):
    assert "needs edgedefault" in error_of(build(GRAPHML.replace(' edgedefault="directed"', "")))
    assert "--directed or --undirected" in error_of(build("a b\n"))
    assert json.loads(build(GRAPHML, "--json").stdout)["directed"] is True


def test_a_longer_list_keeps_the_ids_and_the_users_tables(build, tmp_path):
    build("a b\nb c\n", "--undirected")
    execute(db := tmp_path / "g.db", "create table mine as select id, position from states")
    assert "has 'c'" in error_of(build("a b\n", "--undirected"))
    assert "an edge from 'b' to 'c'" in error_of(build("a b\na c\n", "--undirected"))
    assert "not a directed graph" in error_of(build("a b\nb c\n", "--directed"))
    assert build("z c 1\nc b 2\nb a 3\n", "--undirected").exit_code == 0
    assert select(db, "select count(*) from mine natural join states") == [(3,)]
    assert select(db, "select sum(weight) from moves") == [(12,)]
    assert build("z c\nb a\n", "--undirected", "--repair").exit_code == 0
    assert select(db, "select count(*) from mine natural join states") == [(3,)]
    assert len(moves(tmp_path)) == 4


def test_names_stay_text_in_every_export(tmp_path):
    names = ['<a href="x">&', "=1+1", 'say "hi"\\', "two\nlines"]
    with StateGraph.from_graph(tmp_path / "g.db", networkx.path_graph(names)) as graph:
        for suffix in "graphml", "dot", "csv":
            graph.export(tmp_path / f"g.{suffix}")
        graph.export(tmp_path / "s.csv", states=True)
    assert list(networkx.read_graphml(tmp_path / "g.graphml")) == names
    assert len(pydot.graph_from_dot_file(tmp_path / "g.dot")[0].get_edges()) == 3
    for file in "g.csv", "s.csv":
        assert "'=1+1" in (text := (tmp_path / file).read_text()) and ",=1" not in text


def test_a_graph_of_igraph_goes_by_its_names(tmp_path):
    ring = igraph.Graph.Ring(3)
    ring.vs["name"], ring.es["weight"] = list("xyz"), [1, 2, 3]
    StateGraph.from_graph(tmp_path / "g.db", ring).close()
    assert moves(tmp_path, ", weight")[:2] == [("x", "y", 1), ("x", "z", 3)]
    with pytest.raises(InputError, match="2 vertices would have the name '1'"):
        StateGraph.from_graph(tmp_path / "h.db", networkx.Graph([(1, "1")]))
