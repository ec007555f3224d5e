"""What we rely on in pandas, networkx, numpy and SQLite, at the edges of what they promise."""

import os
import pickle
import sys
import warnings
from contextlib import closing

import networkx as nx
import numpy as np
import pandas
import pytest

from hopgraph import DatabaseError, HopgraphError, Rules, StateGraph
from hopgraph.cli import cli
from hopgraph.store import columns
from hopgraph.store.reader import Store
from support import G, S, damage, error_of, execute, run_process

LARGE = 2**53 + 1


def test_pandas_never_rounds_an_id(small_db):
    with StateGraph.open(small_db) as graph:
        empty = graph.sql("select id from states where 0").to_pandas()
        one = graph.sql(f"select {LARGE} as id").to_pandas()
        mixed = graph.sql(f"values ({LARGE}, 1), (0.5, 0.5), (null, null)").to_pandas()
    assert pandas.concat([empty, one])["id"].tolist() == [LARGE]
    assert mixed["column1"].tolist() == [LARGE, 0.5, None]
    assert mixed["column2"].dtype == float


@pytest.mark.parametrize(
    "derive",
    [
        lambda graph: graph.copy(),
        lambda graph: nx.ego_graph(graph, "1 2"),
        lambda graph: graph.to_directed().reverse().to_undirected(),
        lambda graph: pickle.loads(pickle.dumps(graph)).copy(),
    ],
    ids=["copy", "ego_graph", "directed", "pickle"],
)
def test_a_null_depth_survives_in_networkx(tmp_path, derive):
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=Rules("1x3", 1)) as graph:
        derived = derive(graph.to_networkx())
    assert derived.nodes["1 2"]["depth"] is None
    nx.write_graphml(derived, tmp_path / "g.graphml")


@pytest.mark.parametrize("mode", ["wal", "delete"])
def test_all_connections_of_a_snapshot_see_one_graph(small_db, mode):
    execute(small_db, f"pragma journal_mode = {mode}")
    with closing(Store(small_db)) as store, store.snapshot():
        if mode == "wal":
            execute(small_db, "delete from states")
        with store.connections(2) as every:
            counts = [db.execute("select count(*) from states").fetchone()[0] for db in every]
    assert counts == [866] * (1 if mode == "wal" else 2)


@pytest.mark.parametrize("only_warns", [False, True], ids=["installed numpy", "numpy 2.0"])
@pytest.mark.parametrize("garbled", ["'7x'", "7.5"])
def test_a_garbled_last_value_is_damage(small_db, monkeypatch, garbled, only_warns):
    def fromstring(text, dtype, sep):
        whole = text[: len(text) - len(text.lstrip("0123456789,-"))]
        if whole != text:
            warnings.warn("string could not be read to its end", DeprecationWarning, stacklevel=1)
        return real(whole, dtype, sep=sep)

    real = np.fromstring
    if only_warns:
        monkeypatch.setattr(np, "fromstring", fromstring)
    damage(
        small_db, f"update states set degree = {garbled} where id = (select max(id) from states)"
    )
    with closing(Store(small_db)) as store, store.snapshot(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with pytest.raises(DatabaseError, match="holds something else"):
            columns.integers(store, "degree")


@pytest.mark.parametrize("call", ["board({})", "state_id({})", "position({})", "distance(1, {})"])
def test_text_that_is_not_utf8_is_no_interrupt(run, small_db, call):
    statement = "select board(0), " + call.format("cast(x'ff' as text)")
    assert "not UTF-8" in error_of(run("sql", small_db, statement))


def test_saving_again_keeps_a_column_of_the_users(small_db):
    with StateGraph.open(small_db) as graph:
        graph.distances(S, save="near")
        graph.components()
        for table in "saved_distances", "components":
            execute(small_db, f"alter table {table} add note; update {table} set note = state")
        execute(small_db, "delete from analyses where name = 'components'")
        neighbour = next(graph.sql("select position from states where depth = 1"))["position"]
        expected = graph.distances(neighbour, save="near").depths.tolist()
        graph.components()
        rows = graph.sql("select moves from saved_distances where note = state order by state")
        assert [row["moves"] for row in rows] == expected
        assert len(list(graph.sql("select 1 from components where note = state"))) == 866


def test_saving_again_drops_no_row_that_the_user_wrote_in(tmp_path):
    with StateGraph.build(tmp_path / "g.db", [S, G], radius=0) as graph:
        graph.distances(S, save="near")
        execute(graph.path, "alter table saved_distances add note")
        graph.distances(G, save="near")
        execute(graph.path, "update saved_distances set note = 'mine'")
        with pytest.raises(HopgraphError, match="your column 'note' has values"):
            graph.distances(S, save="near")
        rows = graph.sql("select position(state) as at, note from saved_distances")
        assert list(rows) == [{"at": G, "note": "mine"}]


@pytest.mark.slow
def test_a_notebooks_matplotlib_backend_is_ignored(small_db, tmp_path):
    env = {**os.environ, "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    plot = "solve", S, S, "--plot", tmp_path / "path.png"
    for words in plot, ("reach", small_db, S, S, "--via", "igraph"):
        done = run_process(*words, env=env)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("flags", [["--csv"], []])
def test_a_title_cannot_steer_the_terminal(tmp_path, capsys, monkeypatch, flags):
    file = tmp_path / "mine.toml"
    file.write_text('title = "a\\u001b[2J\x9b"\nstart = "o."\n', encoding="utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    cli(["puzzles", str(file), *flags], standalone_mode=False)
    printed = capsys.readouterr().out
    assert "[2J\\x9b" in printed and "\x1b" not in printed
