"""Building on a database that exists: the graph grows, and what the user added stays."""

import sqlite3
from contextlib import closing

import pytest
import sqlite_utils
from hypothesis import given, strategies as st

from hopgraph import StateGraph
from support import (
    G,
    S,
    at_most,
    error_of,
    execute,
    needs_posix,
    positions_of,
    puzzles,
    rules_of,
    select,
)

RESULTS = "analyses", "pair_distances", "centralities"


def contents(path):
    tables = "states", "edges", "seeds", "cells", "meta"
    return {table: select(path, f"select * from {table} order by 1") for table in tables}


@at_most(15)
@given(puzzles(), st.data())
def test_growing_equals_a_fresh_build_of_the_union(tmp_path_factory, puzzle, data):
    folder, rules = tmp_path_factory.mktemp("grow"), rules_of(puzzle)
    request = st.tuples(positions_of(puzzle), st.sampled_from([0, 1, 2, 4, None]))
    seeds, radii = zip(*data.draw(st.lists(request, min_size=2, max_size=3)), strict=True)

    def build(name, seeds, radius):
        whole = radius is None
        StateGraph.build(folder / name, seeds, radius=radius, all_states=whole, rules=rules).close()

    for seed, radius in zip(seeds, radii, strict=True):
        build("grown.db", [seed], radius)
    build("fresh.db", seeds, None if None in radii else max(radii))
    assert contents(folder / "grown.db") == contents(folder / "fresh.db")


def test_omitted_flags_mean_the_stored_ones_and_other_rules_are_refused(run, tmp_path):
    db = tmp_path / "g.db"
    run("build", db, "--seed", "1 1", "--board", "1x9", "--radius", 1)
    assert run("build", db, "--seed", "1 9").stdout == f"Grew {db}: 4 states, 2 edges\n"
    before = db.read_bytes()
    assert run("build", db, "--seed", "1 9").stdout.startswith("Nothing to add")
    assert "never shrinks" in run("build", db, "--radius", 0).stderr
    assert "use another file" in error_of(run("build", db, "--seed", "1 1", "--jumps", "none"))
    assert "--max-states" in error_of(run("build", db, "--all", "--max-states", 5), 1)
    assert (list(tmp_path.iterdir()), db.read_bytes()) == ([db], before)


def test_what_the_user_added_survives(run, small_db):
    execute(
        small_db,
        """create table "my notes" (n integer primary key autoincrement, state references states);
           insert into "my notes" (state) select state from seeds;
           create view deep as select * from states where depth > 3;
           create index "by ""degree" on states (degree) where rim;
           create index by_target on Edges (target);
           create trigger guard before delete on states begin select raise(abort, 'no'); end;
           create trigger log after insert on seeds begin delete from "my notes"; end;
           create virtual table diary using fts5 (body);
           insert into diary values ('a fine position');
           alter table states add column "my label" text not null default '';
           alter table states add column twice as (2 * degree);
           alter table edges add column weight real;
           update states set "my label" = 'home' where depth = 0;
           update edges set weight = source - target;
           insert into meta values ('author', 'me');""",
    )
    small_db.chmod(0o640)
    mode = small_db.stat().st_mode
    kept = [
        "select type, name, sql from sqlite_schema order by name",
        'select * from "my notes"',
        "select * from sqlite_sequence",
        "select * from diary where diary match 'fine'",
        """select position, twice from states where "my label" = 'home'""",
        "select source, target, weight from edges where weight not null",
        "select value from meta where key = 'author'",
    ]
    before = [select(small_db, statement) for statement in kept]
    assert run("build", small_db, "--seed", G, "--radius", 4).stdout.startswith("Grew")
    assert [select(small_db, statement) for statement in kept] == before
    assert all(before) and select(small_db, "select * from deep")
    assert small_db.stat().st_mode == mode
    assert run("verify", small_db).exit_code == 0


def test_full_text_indexes_and_counts_follow_the_graph(run, small_db):
    with closing(sqlite_utils.Database(small_db)) as db:
        db["states"].enable_fts(["position"], create_triggers=True)
        db["states"].enable_counts()
        db.analyze()
    run("build", small_db, "--seed", "11121314")
    found = select(small_db, """select position from states_fts('"1 1 1 2 1 3 1 4"')""")
    assert found == [("1 1 1 2 1 3 1 4",)]
    assert select(small_db, "select count from _counts") == select(
        small_db, "select count(*) from states"
    )
    assert select(small_db, "select * from sqlite_stat1 where tbl = 'states'") == []


def test_an_index_that_cannot_survive_stops_the_build(run, small_db):
    execute(small_db, "create unique index one_seed on states (depth) where depth = 0")
    before = small_db.read_bytes()
    assert "your index 'one_seed'" in error_of(run("build", small_db, "--seed", G), 1)
    assert small_db.read_bytes() == before


def test_rows_in_a_write_ahead_log_survive(run, small_db, tmp_path):
    copy = tmp_path / "copy.db"
    with closing(sqlite3.connect(small_db)) as db:
        db.executescript("pragma journal_mode = wal; create table mine as select 1")
        for suffix in "", "-wal":
            (tmp_path / f"copy.db{suffix}").write_bytes(
                (tmp_path / f"small.db{suffix}").read_bytes()
            )
    assert run("build", copy, "--radius", 4).exit_code == 0
    assert select(copy, "select * from mine, pragma_journal_mode") == [(1, "delete")]


@pytest.mark.parametrize(
    ("more", "stale"), [(["--seed", "1 3"], False), (["--seed", "1 9"], True), (["--all"], True)]
)
def test_saved_results_go_when_the_states_change(run, tmp_path, more, stale):
    db = tmp_path / "g.db"
    run("build", db, "--seed", "1 2", "--seed", "1 4", "--board", "1x9", "--radius", 1)
    run("distances", db, "--all-pairs")
    saved = [select(db, f"select * from {table}") for table in RESULTS]
    assert all(saved)
    assert run("build", db, *more).stdout.startswith("Grew")
    after = [select(db, f"select * from {table}") for table in RESULTS]
    assert after == ([[], [], []] if stale else saved)


def test_replace_starts_afresh(run, small_db):
    execute(small_db, "create table mine (x)")
    result = run("build", small_db, "--replace", "--all", "--board", "1x2", "--pieces", 1)
    assert result.stdout == f"Built {small_db}: 2 states, 1 edge\n"
    assert select(small_db, "select * from sqlite_schema where name = 'mine'") == []


@needs_posix("symbolic links")
def test_a_link_stays_a_link(run, small_db, tmp_path):
    (tmp_path / "link.db").symlink_to(small_db)
    run("build", tmp_path / "link.db", "--seed", G)
    assert (tmp_path / "link.db").is_symlink()
    assert select(small_db, "select count(*) from seeds") == [(2,)]


@needs_posix("replacing an open file")
def test_a_handle_follows_a_rebuild_and_a_half_read_result_keeps_its_graph(small_db):
    with StateGraph.open(small_db) as graph:
        assert graph.reach(S, G, via="arrays").moves == 7
        rows = graph.sql("select id from states")
        next(rows)
        StateGraph.build(small_db, [G], radius=4).close()
        assert graph.reach(S, G, via="arrays", stored_only=True).moves == 7
        assert graph.db["states"].count == graph.info().states > 866
        assert len(list(rows)) == 865
        StateGraph.build(small_db, ["1 1"], radius=0, replace=True).close()
        assert list(graph.sql("select position(0) as p")) == [{"p": "1 1"}]
