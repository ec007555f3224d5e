"""After any harmless edit, every command and growth give what they give on the untouched file."""

import re
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path

import pytest
import sqlite_utils
from click.testing import CliRunner

from hopgraph import Rules, StateGraph
from hopgraph.cli import cli
from hopgraph.graph.reach import VIAS
from hopgraph.sql import queries
from hopgraph.store import files, schema
from hopgraph.store.catalogue import MEASURES

RULES = Rules("4x4", 3)
START, OTHER, GOAL, FAR = "111213", "112131", "122333", "424344"
TABLES = (*schema.GRAPH_TABLES, *schema.RESULT_TABLES, "meta")
GIVEN = {"position": GOAL, "start": OTHER, "goal": GOAL}

QUESTIONS = [
    ["info"],
    *(["reach", OTHER, goal, "--via", via] for via in VIAS for goal in (GOAL, FAR)),
    *(["reach", OTHER, GOAL, "--via", via, "--stored-only"] for via in VIAS),
    ["distances"],
    ["distances", "--from", GOAL],
    ["distances", "--sample", "9"],
    ["distances", "--all-pairs"],
    ["hubs", "--by", "betweenness", "--sample", "9"],
    ["hubs", "--by", "betweenness", "--exact"],
    *(["hubs", "--by", measure] for measure in MEASURES),
    *(["export", f"g.{kind}"] for kind in ("graphml", "dot", "csv")),
    ["export", "near.csv", "--around", GOAL],
    ["sql", "select count(*), sum(depth * degree) from states"],
    *(
        ["query", name, *(word for key in query.required for word in ("-p", key, GIVEN[key]))]
        for name, query in queries.every().items()
    ),
    ["verify"],
]
GROWTH = [["build", "--radius", "4"], ["explore", START, FAR], ["build", "--repair"], ["verify"]]


def script(text):
    return lambda db: db.executescript(text)


def indexed(direction, reverse):
    """An index on each column, and one that covers each table and so can stand in for it."""

    def edit(db):
        for table in TABLES:
            names = list(db[table].columns_dict)[:: -1 if reverse else 1]
            for number, chosen in enumerate([*zip(names), names]):
                terms = ", ".join(f"{name} {direction}" for name in chosen)
                db.execute(f"create index {table}_{number} on {table} ({terms})")
        if reverse:
            db.analyze()

    return edit


def reordered(db):
    for view in schema.VIEWS:
        db.execute(f"drop view {view}")
    db.executescript(  # sqlite-utils cannot transform a table WITHOUT ROWID
        """create table turned (move_kind int, to_cell int, from_cell int, target int, source int);
           insert into turned select move_kind, to_cell, from_cell, target, source from edges
           order by 2, 3;
           drop table edges; alter table turned rename to edges"""
    )
    for table in set(TABLES) - {"edges"}:
        db[table].transform(column_order=list(db[table].columns_dict)[::-1])
    schema.create(db.conn, RULES)


def widened(db):
    """Each table gets columns with the names that other tables use."""
    for table, names in {
        "states": ["source", "target", "kind", "value", "state"],
        "edges": ["id", "position", "rim", "kind", "value", "depth"],
        "seeds": ["id", "value"],
        **{table: ["id"] for table in (*schema.RESULT_TABLES, "meta")},
    }.items():
        for name in names:
            db.execute(f"alter table {table} add column {name} default 7")


EDITS = {
    "an index on source, descending": script("create index u on edges (source desc)"),
    "an index on target, descending": script("create index u on edges (source, target desc)"),
    "descending indexes": indexed("desc", reverse=False),
    "analysed indexes, last column first": indexed("asc", reverse=True),
    "vacuum": script("pragma page_size = 1024; pragma auto_vacuum = full; vacuum; analyze"),
    "wal": script("pragma journal_mode = wal"),
    "two columns swapped": lambda db: db["states"].transform(
        column_order=["id", "position", "degree"]
    ),
    "all columns reversed": reordered,
    "added columns": widened,
}


def without_effort(output):
    """A table that is made anew loses its triggers, and `reach` then expands by the rules."""
    return re.sub(r'"(visited|expanded_\w+)": \d+', "", output)


def built(folder):
    StateGraph.build(folder / "g.db", [START, OTHER], radius=3, rules=RULES).close()


def transcript(folder):
    """What each command prints, then the loaded graphs, the exports and the grown tables."""
    seen = {}

    def ask(stage, commands):
        for name, *words in commands:
            result = CliRunner().invoke(cli, [name, "g.db", *words, "--json"])
            seen[" ".join([stage, name, *words])] = result.exit_code, without_effort(result.output)

    with chdir(folder):
        ask("fresh", QUESTIONS)
        ask("saved", [each for each in QUESTIONS if each[0] in ("distances", "hubs")])
        with StateGraph.open("g.db") as graph:
            network, other = graph.to_networkx(), graph.to_igraph()
        seen["networkx"] = list(network.nodes(data=True)), list(network.edges)
        seen["igraph"] = [vertex.attributes() for vertex in other.vs], other.get_edgelist()
        for name in "g.graphml", "g.dot", "g.csv", "near.csv":
            seen[name] = Path(name).read_text()
        ask("grown", GROWTH)
        with closing(sqlite3.connect("g.db")) as db:
            for table, names in schema.columns(RULES).items():
                seen[table] = sorted(db.execute(f"select {', '.join(names)} from {table}"))
    return seen


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    """A folder with the database as built, and the transcript of a copy."""
    folder, copy = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("copy")
    built(folder)
    shutil.copy(folder / "g.db", copy)
    seen = transcript(copy)
    assert {seen[key][0] for key in seen if key.startswith(("fresh", "saved", "grown"))} == {0}
    return folder, seen


def differences(untouched, folder):
    seen = transcript(folder)
    return {key: str(seen[key])[:200] for key in seen if seen[key] != untouched[1][key]}


@pytest.mark.parametrize("edit", EDITS)
def test_a_harmless_edit_changes_no_answer(untouched, tmp_path, edit):
    shutil.copy(untouched[0] / "g.db", tmp_path)
    with closing(sqlite_utils.Database(tmp_path / "g.db")) as db, db.conn:
        EDITS[edit](db)
    assert differences(untouched, tmp_path) == {}


def test_no_statement_relies_on_an_order_that_it_did_not_ask_for(untouched, tmp_path, monkeypatch):
    def reversing(*arguments):
        connection = connect(*arguments)
        connection.execute("pragma reverse_unordered_selects = on")
        return connection

    connect = files.connect
    monkeypatch.setattr(files, "connect", reversing)
    monkeypatch.setattr(files, "connect_read_only", lambda path: connect(path, "mode=ro"))
    built(tmp_path)
    assert differences(untouched, tmp_path) == {}


def test_the_diameter_under_a_descending_index(tmp_path):
    with StateGraph.build(tmp_path / "i.db", all_states=True, rules=Rules("4x4")) as graph:
        with closing(sqlite3.connect(graph.path)) as db:
            db.execute("create index u on edges (source desc)")
        assert graph.distances(all_pairs=True).diameter == 12


def test_growth_after_columns_were_reordered(tmp_path):
    StateGraph.build(tmp_path / "a.db", ["111213"], radius=3, rules=Rules("5x5", 3)).close()
    with closing(sqlite_utils.Database(tmp_path / "a.db")) as db:
        EDITS["two columns swapped"](db)
    with StateGraph.build(tmp_path / "a.db", radius=4) as graph:
        assert graph.distances().counts == (1, 5, 22, 58, 126)
