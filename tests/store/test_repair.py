"""`build --repair` rebuilds our tables and keeps the user's."""

import random
import sqlite3
from contextlib import closing

import networkx as nx
import pytest

from hopgraph import StateGraph
from support import G, S, error_of, execute

MINE = """
    create table notes (n integer primary key autoincrement, note text);
    insert into notes values (5, 'five'), (9, 'gone'); delete from notes where n = 9;
    create table loose (x, y as (x + 1)); insert into loose (rowid, x) values (40, x'ff00');
    create table keyed (k primary key) without rowid; insert into keyed values ('k');
    create virtual table diary using fts5 (body); insert into diary values ('a fine position');
    create view deep as select count(*) from states where depth = 3;
    create index by_note on notes (note);
    create trigger guard before delete on notes begin select raise(abort, 'no'); end;
    insert into meta values ('author', 'me');
"""
KEPT = [
    "select name from sqlite_schema order by name",
    "select * from notes",
    "select * from sqlite_sequence",
    "select rowid, x from loose",
    "select * from keyed",
    "select * from diary('fine')",
    "select * from deep",
    "select value from meta where key = 'author'",
    "select id, position, depth, degree from states order by id",
    "select count(*) from moves",
]


def select(path, *statements):
    with closing(sqlite3.connect(path)) as db:
        return [db.execute(statement).fetchall() for statement in statements]


def ruin(path, table):
    """Overwrite a table's root page with noise."""
    [[(page,)]] = select(path, f"select rootpage from sqlite_schema where name = '{table}'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(random.Random(1).randbytes(4096))


def assert_repairs(run, db, damage, *flags):
    execute(db, MINE)
    before = select(db, *KEPT)
    damage()
    failed = run("verify", db)
    assert failed.exit_code == 1 and "--repair" in failed.stderr
    assert "--replace" not in failed.output
    repaired = run("build", db, "--repair", *flags)
    assert repaired.output == f"Repaired {db}: 866 states, 2,949 edges\n"
    assert (select(db, *KEPT), run("verify", db).exit_code) == (before, 0)
    assert list(db.parent.iterdir()) == [db]


@pytest.mark.parametrize(
    "script",
    [
        "delete from edges where source % 3 = 0; update states set degree = 0",
        "delete from seeds",
        "drop table edges",
        "drop table states",
        "drop table centralities; drop view pieces; drop index states_by_position",
        "alter table states drop column degree",
        "drop view moves; create view moves as select 1; delete from cells",
        "update meta set value = 'many' where key = 'states'",
        "update meta set value = 9999 where key = 'states'",
    ],
)
def test_edits_are_repaired(run, small_db, script):
    assert_repairs(run, small_db, lambda: execute(small_db, script))


@pytest.mark.parametrize("table", ["states", "edges", "seeds", "analyses", "by_note"])
def test_lost_pages_are_repaired(run, small_db, table):
    assert_repairs(run, small_db, lambda: ruin(small_db, table))


def test_a_file_that_was_cut_short_is_repaired(run, small_db):
    small_db.write_bytes(small_db.read_bytes()[:-20_000])
    assert run("build", small_db, "--repair").exit_code == run("verify", small_db).exit_code == 0


def test_what_is_lost_must_be_given_again(run, small_db):
    ruin(small_db, "meta")
    assert "lost its rules" in error_of(run("build", small_db, "--repair"))
    assert "--radius" in error_of(run("build", small_db, "--repair", "--seed", S))
    assert "866 states" in run("build", small_db, "--repair", "--seed", S, "--radius", 3).stdout


@pytest.mark.parametrize(("table", "what"), [("notes", "table 'notes'"), ("edges", "columns")])
def test_a_repair_never_drops_what_the_user_added(run, small_db, table, what):
    execute(small_db, MINE + "alter table edges add column weight")
    ruin(small_db, table)
    before = small_db.read_bytes()
    assert what in error_of(run("build", small_db, "--repair"))
    assert small_db.read_bytes() == before


@pytest.mark.parametrize(("script", "kept"), [("", 1), ("delete from edges where source % 2", 0)])
def test_saved_results_stay_only_if_the_edges_were_right(run, small_db, script, kept):
    run("hubs", small_db, "--by", "pagerank")
    execute(small_db, script)
    run("build", small_db, "--repair")
    assert select(small_db, "select count(*) from analyses") == [[(kept,)]]


@pytest.mark.parametrize("changed", [["ab", "bc", "dc"], ["ac", "bc", "cd"]], ids=str)
def test_saved_results_go_when_an_edge_turns_round_or_moves(tmp_path, changed):
    with StateGraph.from_graph(tmp_path / "g.db", nx.DiGraph(["ab", "bc", "cd"])) as graph:
        graph.hubs("pagerank")
    edited = nx.empty_graph("abcd", nx.DiGraph)
    edited.add_edges_from(changed)
    with (
        StateGraph.from_graph(tmp_path / "g.db", edited, repair=True) as repaired,
        StateGraph.from_graph(tmp_path / "fresh.db", edited) as fresh,
    ):
        assert repaired.hubs("pagerank").to_dict() == fresh.hubs("pagerank").to_dict()


def test_growth_finds_deleted_seeds_by_their_depth(run, small_db):
    execute(small_db, "delete from seeds")
    with StateGraph.build(small_db, radius=4) as graph:
        assert ([str(seed) for seed in graph.info().seeds], graph.verify().ok) == ([S], True)
    execute(small_db, "delete from seeds; update states set depth = 1")
    assert "lost its seeds; give --seed" in error_of(run("build", small_db, "--radius", 5))


def test_explore_works_after_its_seeds_were_deleted(run, small_db):
    execute(small_db, "delete from seeds")
    assert run("explore", small_db, S, S).exit_code == run("verify", small_db).exit_code == 0


def test_a_radius_that_was_edited_beyond_64_bits(run, small_db):
    execute(small_db, f"update meta set value = '{10**20}' where key = 'radius'")
    assert "--repair" in error_of(run("build", small_db, "--seed", G))
    assert "866 states" in run("build", small_db, "--repair", "--radius", 3).stdout


def test_a_graph_never_shrinks(run, small_db):
    run("build", small_db, "--seed", G)
    execute(small_db, "delete from seeds where state = 142701")
    assert "would shrink" in error_of(run("build", small_db, "--repair"))


def test_requests_that_make_no_sense(run, small_db):
    assert "exclude each other" in error_of(run("build", small_db, "--repair", "--replace"))
    assert "no such database" in error_of(run("build", f"{small_db}2", "--repair", "--seed", S))
    assert "--radius can be at most" in error_of(run("build", small_db, "--radius", 10**20))


@pytest.mark.parametrize("script", ["drop table edges", "alter table states drop column depth"])
def test_a_dropped_part_is_not_called_damage(run, small_db, script):
    execute(small_db, script)
    message = error_of(run("distances", small_db))
    assert "lacks a part" in message and "--repair" in message
