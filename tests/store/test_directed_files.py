"""A format 3 file: its fixture, its exports, and what growth, repair and tuning do to it."""

import json
from contextlib import chdir, closing

import networkx as nx
import pytest
import sqlite_utils
from click.testing import CliRunner

import naive
from hopgraph import Puzzle, StateGraph, paths
from hopgraph.cli import cli
from hopgraph.graph.reach import VIAS
from hopgraph.sql import queries
from hopgraph.store.catalogue import MEASURES
from store.test_tuning import EDITS, without_effort
from support import ROOT, execute, select

FIXTURE = ROOT / "tests" / "data" / "format-3.sql"
EATING = naive.Rewritten("Po.o/.o..", {"walk": "P. > .P", "eat up": "Po. > ..P"}, directions=4)
GOAL = "P.../...."


@pytest.fixture
def db(tmp_path):
    return restored(tmp_path)


def restored(folder):
    execute(folder / "g.db", FIXTURE.read_text())
    return folder / "g.db"


def test_a_format_3_database_opens_whole_and_grows(run, db):
    before = db.read_bytes()
    with StateGraph.open(db) as graph:
        info = graph.info()
        assert (info.format_version, info.directed, graph.verify().ok) == (3, True, True)
        assert graph.puzzle == Puzzle(**EATING.keys, goal="?.??/?o??", title="Spare one")
        held = {row["position"]: row["depth"] for row in graph.db["states"].rows}
        assert held == EATING.depths(EATING.start, radius=4)
        assert info.saved_distances == {"home": f"to {EATING.start}"}
        saved = [row["pairs"] for row in graph.db["pair_distances"].rows]
        assert list(graph.distances(all_pairs=True).counts) == saved
        assert graph.components().saved
    assert db.read_bytes() == before, "the saved results were used as they are"
    assert json.loads(run("build", db, "--all", "--json").stdout)["states"] == len(
        EATING.positions()
    )
    assert run("verify", db).exit_code == 0
    notes = run("sql", db, "select position(state) as p, note from notes", "--csv").stdout
    assert notes == f"p,note\n{EATING.start},the start\n"


@pytest.mark.parametrize("how", [["--radius", "none"], ["--repair"]])
def test_what_the_user_added_survives(run, db, how):
    execute(
        db,
        """create index mine on edges (target, move_kind);
           create view eaten as select * from moves where kind = 'eat up';
           create trigger guard before delete on edges begin select raise(abort, 'no'); end;
           alter table edges add column weight real;
           update edges set weight = source - target;
           insert into meta values ('directed', 'by me');""",
    )
    kept = [
        "select sql from sqlite_schema where name in ('mine', 'eaten', 'guard') order by name",
        "select * from notes",
        "select source, target, weight from edges where weight not null order by 1, 2",
        "select value from meta where key = 'directed'",
    ]
    before = [select(db, statement) for statement in kept]
    assert run("build", db, *how).exit_code == 0
    assert [select(db, statement) for statement in kept] == before
    assert all(before) and select(db, "select * from eaten")
    assert run("verify", db).exit_code == 0


def test_an_undirected_file_leaves_the_name_of_the_index_to_its_user(run, small_db):
    execute(small_db, "create index edges_by_target on edges (target, to_cell)")
    mine = "select sql from sqlite_schema where name = 'edges_by_target'"
    before = select(small_db, mine)
    assert run("build", small_db, "--radius", 4).stdout.startswith("Grew")
    assert select(small_db, mine) == before


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("drop index edges_by_target", "edges_by_target is missing"),
        ("delete from meta where key = 'hopgraph_directed'", "hopgraph_directed is missing"),
        ("update edges set move_kind = 0", "has move_kind 0, which should be 1"),
        ("insert or ignore into edges select target, source, 0, 0, 0 from edges", "not be there"),
        ("update meta set value = value / 2 where key = 'edges'", "meta: edges is"),
    ],
)
def test_verify_finds_damage_and_repair_mends_it(run, db, damage, fault):
    execute(db, damage)
    assert fault in run("verify", db).stdout
    run("build", db, "--repair")
    assert run("verify", db).exit_code == 0


def test_verify_knows_which_way_saved_distances_go(run, db):
    execute(db, "update analyses set details = replace(details, 'targets', 'sources')")
    assert "saved distances home: they differ" in run("verify", db).stdout


def transcript(db, edit):
    """What every command prints after the edit, and the export."""
    given = {"position": "...o/P...", "start": EATING.start, "goal": "...o/.oP."}
    commands = [
        *(["reach", "--via", via] for via in VIAS),
        ["distances", "--to", "goal"],
        ["distances", "--all-pairs", "--recompute"],
        ["components"],
        *(["hubs", "--by", measure] for measure in MEASURES),
        *(
            ["query", name, *(word for key in query.required for word in ("-p", key, given[key]))]
            for name, query in queries.every().items()
            if name != "steps_and_jumps"
        ),
        ["export", "g.csv"],
        ["build", "--seed", GOAL],
        ["verify"],
    ]
    StateGraph.build(db, radius="none").close()
    with closing(sqlite_utils.Database(db)) as tuned, tuned.conn:
        edit(tuned)
    with chdir(db.parent):
        results = [
            CliRunner().invoke(cli, [name, "g.db", *words, "--json"]) for name, *words in commands
        ]
    assert {result.exit_code for result in results} == {0}
    return [without_effort(each.output) for each in results], db.with_suffix(".csv").read_text()


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    return transcript(restored(tmp_path_factory.mktemp("plain")), lambda db: None)


@pytest.mark.parametrize("edit", [name for name in EDITS if name != "all columns reversed"])
@pytest.mark.slow
def test_a_harmless_edit_changes_no_answer(db, untouched, edit):
    assert transcript(db, EDITS[edit]) == untouched


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # pydot's own
def test_dot_is_directed_and_quotes_a_name_that_needs_it(db, tmp_path):
    with StateGraph.open(db) as graph:
        graph.export(tmp_path / "g.dot")
        edges = set(graph.to_networkx().edges(data="kind"))
    read = nx.nx_pydot.read_dot(tmp_path / "g.dot")
    assert read.is_directed()
    assert {tuple(text.strip('"') for text in edge) for edge in read.edges(data="kind")} == edges
    assert {kind for *_, kind in edges} == {"walk", "eat up"}


def test_the_graph_of_all_shortest_paths_is_written_directed(tmp_path):
    puzzle = Puzzle.load("toads-and-frogs")
    found = paths(puzzle.start, puzzle.goal, puzzle.rules)
    found.export(tmp_path / "p.graphml")
    read = nx.read_graphml(tmp_path / "p.graphml")
    assert read.is_directed() and set(read.edges) == set(found.to_networkx().edges)
