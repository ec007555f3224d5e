"""Files in the released formats: read as they are, and upgraded whole by the first write."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hopgraph import Puzzle, StateGraph
from support import ROOT, error_of, execute, needs_posix, select

ADDITIONS = """
    create index mine on edges (to_cell);
    alter table edges add column weight real;
    update edges set weight = source - target;
    create view my_jumps as select source, position(target) from moves where kind != 'step';
    create trigger frozen before update on edges begin select raise(abort, 'no'); end;
    insert into meta values ('owner', 'me');
"""
KEPT = [
    "select sql from sqlite_schema where name in ('mine', 'my_jumps', 'frozen') order by name",
    "select * from notes",
    "select source, target, weight from edges order by 1, 2",
    "select value from meta where key = 'owner'",
    "select * from pair_distances",
]


def restored(folder, version):
    execute(db := folder / "old.db", (ROOT / "tests" / f"data/format-{version}.sql").read_text())
    return db


@pytest.fixture(params=[1, 2, 3])
def db(tmp_path, request):
    execute(path := restored(tmp_path, request.param), ADDITIONS)
    return path


@pytest.fixture
def fresh(db, tmp_path):
    """The same graph, built today."""
    with StateGraph.open(db) as old:
        info = old.info()
    request = {"rules": info.rules, "puzzle": info.puzzle, "radius": info.radius}
    StateGraph.build(tmp_path / "new.db", info.seeds, **request).close()
    return tmp_path / "new.db"


def answers(path):
    with StateGraph.open(path) as graph:
        whole, ends = graph.to_networkx(), graph.distances(all_pairs=True).farthest
        rows = [list(graph.query(name)) for name in ("losing_moves", "cell_occupancy", "hubs")]
        ranked = graph.hubs("eccentricity").to_dict()
        return list(whole.edges(data="kind")), graph.reach(*ends).moves, ranked, rows


def test_a_read_only_file_gives_the_answers_of_a_new_one_and_stays_as_it_is(db, fresh):
    before = db.read_bytes()
    db.chmod(0o444)
    assert answers(db) == answers(fresh)
    assert db.read_bytes() == before


@pytest.mark.parametrize(
    "write", [["hubs", "--by", "pagerank", "--recompute"], ["build", "--repair"]]
)
def test_the_first_write_upgrades_it_with_all_that_the_user_added(run, db, fresh, write):
    before = [select(db, statement) for statement in KEPT]
    assert run(write[0], db, *write[1:]).stderr == ""
    assert select(db, "pragma user_version") == [(4,)]
    assert [select(db, statement) for statement in KEPT] == before
    assert all(before)
    for table in "moves", "pieces", "hopgraph_goals", "states":
        statement = f"select * from {table} order by 1"
        assert sorted(select(db, statement), key=str) == sorted(select(fresh, statement), key=str)
    assert run("verify", db).exit_code == 0
    execute(db, "delete from edges where source = (select min(source) from edges)")
    assert "has been edited" in error_of(run("distances", db))


def test_an_old_file_that_was_edited_is_refused_and_not_upgraded(run, db):
    execute(db, "delete from edges where source = (select min(source) from edges)")
    before = db.read_bytes()
    assert "has been edited" in error_of(run("hubs", db, "--by", "pagerank", "--recompute"))
    assert db.read_bytes() == before


@needs_posix("SIGKILL")
def test_an_upgrade_that_is_killed_leaves_the_old_file(run, db):
    program = """if True:
        import os, sys
        from hopgraph import StateGraph
        from hopgraph.store import guard
        def die(db, name):
            assert db.execute("pragma user_version").fetchone() == (4,)
            os.kill(os.getpid(), 9)
        guard.forget_edit = die
        StateGraph.open(sys.argv[1]).hubs("pagerank", recompute=True)
    """
    before = db.read_bytes()
    assert subprocess.run([sys.executable, "-c", program, db]).returncode == -9
    assert Path(f"{db}-journal").exists()
    assert run("verify", db).exit_code == 0
    assert db.read_bytes() == before


def test_saved_rows_move_to_their_tables_with_the_users_columns_and_views(run, tmp_path):
    execute(
        db := restored(tmp_path, 3),
        """alter table hopgraph_distances add column remark;
           update hopgraph_distances set remark = 'mine';
           insert into hopgraph_distances values ('stale', 64, 9, null);
           create view by_view as select name, moves from saved_distances;
           create view by_table as select remark from hopgraph_distances;""",
    )
    run("hubs", db, "--by", "pagerank", "--recompute")
    assert select(db, "select * from by_view") == [("home", 0), ("home", 1)]
    assert select(db, "select * from by_table") == [("mine",), ("mine",)]
    assert select(db, "select paths from saved_distances") == [(1,), (1,)]
    assert run("verify", db).exit_code == 0


@pytest.mark.parametrize(
    "write", [["hubs", "--by", "pagerank", "--recompute"], ["build", "--repair"]]
)
@pytest.mark.parametrize(("way", "key"), [("source", "sources"), ("to", "targets")])
def test_the_upgrade_counts_the_paths_of_saved_distances(run, tmp_path, write, way, key):
    with StateGraph.open(db := restored(tmp_path, 3)) as old:
        whole = old.to_networkx()
        around = whole.predecessors if way == "source" else whole.successors
        ends = max((list(around(each)) for each in whole), key=len)  # which share a neighbour
        found = old.distances(**{way: ends})
    rows = [(s, n) for s, n in zip(found.ids, found.depths, strict=True) if n >= 0]
    execute(
        db,
        f"""insert into analyses values ('distances:first', '{json.dumps({key: ends})}');
            insert into hopgraph_distances
            values {", ".join(f"('first', {state}, {moves})" for state, moves in rows)}""",
    )
    assert run("verify", db).exit_code == 0
    run(write[0], db, *write[1:])
    assert select(db, "select max(paths) > 1 from saved_distances") == [(1,)]
    assert run("verify", db).exit_code == 0


@pytest.mark.parametrize("write", [["components"], ["build", "--repair"]])
def test_the_upgrade_finds_the_kinds_of_move_that_share_an_edge(run, tmp_path, write):
    puzzle = Puzzle("o..", moves={"step": "o. > .o", "slide": "o~# > ~o#"})
    StateGraph.build(db := tmp_path / "old.db", puzzle=puzzle).close()
    triggers = select(db, "select name from sqlite_schema where type = 'trigger'")
    new = [f"trigger {name}" for (name,) in triggers]
    new += [f"table hopgraph_{name}" for name in ("goals", "move_kinds", "edits", "rows")]
    execute(db, "".join(f"drop {each};" for each in new) + "pragma user_version = 3")
    question = "reach", db, "1 2", "1 3", "--only", "kind = 'slide'"
    execute(db, "drop view moves; create view moves as select source, target, 1 as kind from edges")
    assert "upgrade it with `hopgraph build --repair`" in error_of(run(*question))
    run(write[0], db, *write[1:])
    assert run(*question).stdout.startswith("YES: 1 move ")


def test_a_users_column_is_never_taken_over(run, tmp_path):
    execute(db := restored(tmp_path, 1), "alter table edges add column move_kind text")
    before = db.read_bytes()
    assert "rename that first" in run("hubs", db, "--by", "pagerank", "--recompute").stderr
    assert "edges.move_kind" in error_of(run("build", db, "--all"), 1)
    assert db.read_bytes() == before


@pytest.mark.parametrize(("fixture", "farthest"), [("4", "2 2"), ("4-edges", "York")])
def test_a_file_of_todays_format_opens_whole(tmp_path, fixture, farthest):
    with StateGraph.open(restored(tmp_path, fixture)) as graph:
        assert graph.verify().ok and graph.reach("id:0", farthest).moves == 2
        assert list(graph.sql("select note, moves from notes natural join saved_distances")) == [
            {"note": "mine", "moves": 0}
        ]
