"""Edges as Parquet and .npz, and the further columns of a list of edges in every export."""

import csv

import igraph
import networkx as nx
import numpy as np
import pydot
import pytest

from hopgraph import StateGraph
from support import S


def rows_in(file):
    with file.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize(
    ("request_", "part"),
    [
        ({"seeds": [S], "radius": 2}, {}),
        ({"seeds": [S], "radius": 2}, {"where": "id % 3"}),
        ({"seeds": [S], "radius": 2}, {"where": "0"}),
        ({"puzzle": "guarini"}, {"quotient": True}),
        ({"puzzle": "toads-and-frogs"}, {}),
        ({"puzzle": "missionaries"}, {}),
    ],
)
def test_the_edges_agree_with_csv_and_with_the_rows_of_the_states(tmp_path, request_, part):
    parquet = pytest.importorskip("pyarrow.parquet")
    with StateGraph.build(tmp_path / "g.db", **request_) as graph:
        done = [graph.export(tmp_path / f"e.{end}", **part) for end in ("csv", "parquet", "npz")]
        graph.export(tmp_path / "s.npz", states=True, **part)
        stored = graph.sql("select position(source), position(target), kind from moves")
        moves, is_directed = {tuple(row.values()) for row in stored}, graph.info().directed
    rows, table = rows_in(tmp_path / "e.csv"), parquet.read_table(tmp_path / "e.parquet")
    assert [{k: str(v) for k, v in row.items()} for row in table.to_pylist()] == rows
    assert {each.edges for each in done} == {len(rows)}
    edges, states = np.load(tmp_path / "e.npz"), np.load(tmp_path / "s.npz")
    assert edges["state_id"].tolist() == states["state_id"].tolist()
    assert edges["edge_index"].dtype == np.int64
    found = list(zip(*states["position"][edges["edge_index"]].tolist(), strict=True))
    pairs = [(row["source"], row["target"]) for row in rows]
    assert sorted(found) == sorted(pairs if is_directed else [*pairs, *(p[::-1] for p in pairs)])
    kinds = edges["kinds"][edges["edge_type"]].tolist()
    assert "quotient" in part or {(*p, k) for p, k in zip(found, kinds, strict=True)} <= moves


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_every_export_has_each_row_of_a_repeated_pair_and_of_a_loop(tmp_path, kind):
    parquet = pytest.importorskip("pyarrow.parquet")
    true = [("a", "b", 2), ("a", "b", 9), ("b", "b", 1), ("b", "c", 4)]
    given = kind((a, b, {"weight": weight}) for a, b, weight in true)
    with StateGraph.from_graph(tmp_path / "g.db", given) as graph:
        for end in "graphml", "dot", "csv", "parquet", "npz":
            assert graph.export(tmp_path / f"g.{end}").edges == 4
        network, other = graph.to_networkx(), graph.to_igraph()
        for each in network, other.to_networkx(vertex_attr_hashable="name"):
            assert nx.dijkstra_path_length(each, "a", "c") == 6
        assert graph.reach("a", "c", cost="weight").cost == 6
        assert not graph.to_networkx(where="position != 'a'").is_multigraph()
    assert network.to_directed().to_undirected().number_of_edges() == 4
    for each in network, nx.read_graphml(tmp_path / "g.graphml"):
        assert list(each.edges(data="weight")) == true
    for rows in rows_in(tmp_path / "g.csv"), parquet.read_table(tmp_path / "g.parquet").to_pylist():
        assert [(row["source"], row["target"], int(row["weight"])) for row in rows] == true
    assert (tmp_path / "g.dot").read_text().count("weight=") == 4
    arrays = np.load(tmp_path / "g.npz")
    found = zip(*np.array([*"abc"])[arrays["edge_index"]], arrays["edge_weight"], strict=True)
    back = [] if given.is_directed() else [(b, a, weight) for a, b, weight in true if a != b]
    assert list(found) == sorted(true + back)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_every_export_has_the_further_columns(tmp_path, kind):
    parquet = pytest.importorskip("pyarrow.parquet")
    odd = '=a "<b>"'
    true = {
        ("a", "b"): {"weight": 0.5, "name": 2**40, "index": -1, odd: "=1+1"},
        ("b", "c"): {"weight": 0, "name": -1, odd: "<&"},
    }
    given = kind([("z", "a", {"weight": 3})])
    given.add_edges_from((*ends, values) for ends, values in true.items())
    where = "position != 'z'"
    with StateGraph.from_graph(tmp_path / "g.db", given) as graph:
        for end in "graphml", "dot", "csv", "parquet", "npz":
            graph.export(tmp_path / f"g.{end}", where=where)
        for each in graph.to_networkx(where=where), nx.read_graphml(tmp_path / "g.graphml"):
            assert {(a, b): values for a, b, values in each.edges(data=True)} == true
        assert graph.to_igraph().es["weight"] == [3, 0.5, 0]
        assert graph.to_igraph(where="0").ecount() == 0
    assert igraph.Graph.Read_GraphML(str(tmp_path / "g.graphml")).es["weight"] == [0.5, 0]
    (dot,) = pydot.graph_from_dot_file(tmp_path / "g.dot")
    assert [edge.get("weight") for edge in dot.get_edges()] == ['"0.5"', '"0.0"']
    assert [row["'" + odd] for row in rows_in(tmp_path / "g.csv")] == ["'=1+1", "<&"]
    table = parquet.read_table(tmp_path / "g.parquet").to_pydict()
    assert (table["name"], table["index"]) == ([2**40, -1], [-1, None])
    arrays = np.load(tmp_path / "g.npz")
    weights = dict(
        zip(map(tuple, arrays["edge_index"].T.tolist()), arrays["edge_weight"], strict=True)
    )
    back = {} if given.is_directed() else {(1, 0): 0.5, (2, 1): 0}
    assert weights == {(0, 1): 0.5, (1, 2): 0} | back
    assert np.isnan(arrays["edge_index_"][-1])
