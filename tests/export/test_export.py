"""Exports, read back by the libraries that people take them to."""

import csv
import json
import sqlite3
from contextlib import closing

import igraph
import networkx as nx
import pydot
import pytest

import naive
from hopgraph import DatabaseError, Export, Rules, StateGraph
from support import S, damage, error_of, needs_posix, rules_of

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")

HUGE = naive.Puzzle(("." * 19,) * 19, pieces=9)
HUGE_SEED = naive.text((19, col) for col in range(11, 20))


def edge_set(edges):
    return {frozenset(edge) for edge in edges}


def by_networkx(path):
    graph = nx.read_graphml(path)
    assert not graph.is_directed() and not graph.is_multigraph()
    return dict(graph.nodes(data=True)), list(graph.edges)


def by_igraph(path):
    graph = igraph.Graph.Read_GraphML(str(path))
    names = graph.vs["name"]
    nodes = {vertex["name"]: vertex.attributes() for vertex in graph.vs}
    return nodes, [(names[a], names[b]) for a, b in graph.get_edgelist()]


def by_pydot(path):
    (graph,) = pydot.graph_from_dot_file(path)
    nodes = {
        node.get_name().strip('"'): {key: v.strip('"') for key, v in node.get_attributes().items()}
        for node in graph.get_nodes()
    }
    ends = [(edge.get_source(), edge.get_destination()) for edge in graph.get_edges()]
    return nodes, [(a.strip('"'), b.strip('"')) for a, b in ends]


@pytest.mark.parametrize(
    ("suffix", "read"), [(".graphml", by_networkx), (".graphml", by_igraph), (".dot", by_pydot)]
)
@pytest.mark.parametrize(("puzzle", "seed"), [(naive.Puzzle(), S), (HUGE, HUGE_SEED)])
def test_the_whole_graph_reads_back(tmp_path, suffix, read, puzzle, seed):
    rules, depths = rules_of(puzzle), puzzle.depths(seed, radius=1)
    expected = edge_set((a, b) for a in depths for b in puzzle.neighbours(a) if b in depths)
    with StateGraph.build(tmp_path / "g.db", [seed], radius=1, rules=rules) as graph:
        file = tmp_path / f"g{suffix}"
        assert graph.export(file) == Export(file, len(depths), len(expected))
    nodes, edges = read(tmp_path / f"g{suffix}")
    assert (edge_set(edges), len(edges)) == (expected, len(expected))
    assert {name: int(node["depth"]) for name, node in nodes.items()} == depths
    for name, node in nodes.items():
        assert node["state_id"] == str(rules.position(name).id)
        assert int(node["degree"]) == len(puzzle.neighbours(name))
        assert (int(node["state_id"]) > 2**53) == (puzzle is HUGE)


@pytest.mark.parametrize("radius", [0, 1, 2, 99])
def test_around_keeps_the_states_within_stored_moves(run, small_db, tmp_path, radius):
    centre, out = "3 4 4 5 5 4 6 5", tmp_path / "near.graphml"
    with StateGraph.open(small_db) as graph:
        near = nx.ego_graph(graph.to_networkx(), centre, radius)
    result = run("export", small_db, out, "--around", "65544534", "--radius", radius, "--json")
    nodes, edges = by_networkx(out)
    assert (set(nodes), edge_set(edges)) == (set(near), edge_set(near.edges))
    assert json.loads(result.stdout) == {"file": str(out), "states": len(near), "edges": len(edges)}


def test_csv_has_a_row_for_each_edge(run, small_db, tmp_path):
    run("export", small_db, tmp_path / "edges.CSV")
    rows = list(csv.DictReader((tmp_path / "edges.CSV").read_text().splitlines()))
    assert len(rows) == len(edge_set((row["source"], row["target"]) for row in rows)) == 2949
    for row in rows:
        origin, end = ((int(row[f"{at}_row"]), int(row[f"{at}_col"])) for at in ("from", "to"))
        assert naive.squares(row["source"]) - {origin} | {end} == naive.squares(row["target"])


def test_a_graph_without_seeds_has_no_depths(run, tmp_path):
    run("build", tmp_path / "all.db", "--all", "--board", "1x3", "--pieces", 1)
    for name, read in ("g.graphml", by_networkx), ("g.dot", by_pydot):
        run("export", tmp_path / "all.db", tmp_path / name)
        nodes, _ = read(tmp_path / name)
        assert ["depth" in node for node in nodes.values()] == [False] * 3


@pytest.mark.parametrize("kind", ["graphml", "gexf"])
def test_networkx_can_write_a_graph_without_seeds(run, tmp_path, kind):
    run("build", tmp_path / "all.db", "--all", "--board", "1x3", "--pieces", 1)
    with StateGraph.open(tmp_path / "all.db") as graph:
        network = graph.to_networkx()
    assert network.nodes["1 2"]["depth"] is None
    getattr(nx, f"write_{kind}")(network, tmp_path / "g")
    assert getattr(nx, f"read_{kind}")(tmp_path / "g").nodes["1 2"]["degree"] == 2


def test_valid_graphml_ids_give_the_same_graph(run, small_db, tmp_path):
    run("export", small_db, tmp_path / "text.graphml")
    run("export", small_db, tmp_path / "valid.graphml", "--valid-ids")
    nodes, edges = by_networkx(tmp_path / "valid.graphml")
    assert all(key == node["state_id"] for key, node in nodes.items())
    named = edge_set((nodes[a]["name"], nodes[b]["name"]) for a, b in edges)
    assert named == edge_set(by_networkx(tmp_path / "text.graphml")[1])


@needs_posix("symbolic links")
def test_a_link_is_written_through(run, small_db, tmp_path):
    (tmp_path / "link.dot").symlink_to("real.dot")
    run("export", small_db, tmp_path / "link.dot")
    assert (tmp_path / "real.dot").read_text().startswith("graph hopgraph {")


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        (["g.png"], "cannot tell the format", 2),
        (["g.dot", "--radius", "1"], "--radius goes with --around", 2),
        (["g.dot", "--valid-ids"], "--valid-ids goes with a .graphml", 2),
        (["g.dot", "--around", "11121314"], "is not held", 2),
        (["nowhere/g.dot"], "there is no folder nowhere", 2),
        (["small.db/g.dot"], "there is no folder small.db", 2),
    ],
)
def test_a_refused_export_leaves_no_file(run, small_db, monkeypatch, arguments, message, status):
    monkeypatch.chdir(small_db.parent)
    assert message in error_of(run("export", small_db, *arguments), status)
    assert list(small_db.parent.iterdir()) == [small_db]


def test_the_database_is_not_its_own_export(run, small_db):
    db = small_db.rename(small_db.with_suffix(".csv"))
    assert "is the database itself" in error_of(run("export", db, db))


@pytest.mark.parametrize(
    "edit",
    [
        """update states set position = '"><' where depth = 0""",
        "insert into edges select state, 'x', 0, 1, 0 from seeds",
    ],
)
def test_damaged_rows_are_not_exported(run, small_db, tmp_path, edit):
    with closing(sqlite3.connect(small_db)) as db:
        db.executescript(edit)
    assert "has been edited" in error_of(run("export", small_db, tmp_path / "g.dot", "--around", S))


@pytest.mark.parametrize("target", ["'text'", "1e6 + 0.5", "36", "9223372036854775807"])
@pytest.mark.parametrize("ask", [StateGraph.to_igraph, StateGraph.components])
def test_a_garbled_target_is_never_taken_for_another_state(tmp_path, target, ask):
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=Rules("3x3", 2)) as graph:
        damage(graph.path, f"insert into edges values (3, {target}, 0, 0, 0)")
        with pytest.raises(DatabaseError, match="is damaged"):
            ask(graph)
