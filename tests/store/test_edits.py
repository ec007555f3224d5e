"""No answer rests on a row that another program has edited."""

import json
import shutil

import pytest
import sqlite_utils

from hopgraph import Puzzle, Rules, StateGraph
from support import error_of, execute, select

START, GOAL = "1 1 1 2", "3 2 3 3"
EDITS = [
    "delete from edges where source = 0 or target = 0",
    "insert into edges values (0, 35, 0, 8, 0)",
    "update edges set target = 35 where source = 0 and target = 1",
    "update states set depth = 0, degree = 99 where id = 7",
    "delete from states where id = 7",
    "update seeds set state = 7",
    "update meta set value = 3 where key = 'edges'",
    "update cells set row = 9 where id = 1",
    "drop trigger hopgraph_notes_delete_on_edges; delete from edges where source = 0",
]
ASKING = [
    ["distances"],
    ["distances", "--from", START],
    ["distances", "--all-pairs"],
    ["hubs"],
    ["components"],
    ["query", "hubs"],
    ["reach", START, GOAL, "--stored-only"],
    ["reach", START, GOAL, "--via", "arrays"],
    ["export", "out.csv", "--around", START],
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("edits") / "a.db"
    with StateGraph.build(path, [START], radius="none", rules=Rules("3x3", 2)) as graph:
        graph.hubs("closeness")
        graph.components()
        graph.distances(GOAL, save="far")
    return path


@pytest.fixture
def db(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copyfile(original, tmp_path / "a.db")


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_graph_gives_the_right_answer_or_a_refusal(run, db, edit):
    def answers():
        return [run(command, db, *words).output for command, *words in ASKING]

    before = answers()
    execute(db, edit)
    assert json.loads(run("reach", db, START, GOAL, "--json").stdout)["moves"] == 5
    for command, *words in ASKING:
        message = error_of(run(command, db, *words))
        assert "`hopgraph verify`" in message
        assert "`hopgraph build --repair`" in message
    assert run("verify", db).exit_code == 1
    run("build", db, "--repair", "--seed", START)
    assert run("verify", db).exit_code == 0
    assert (answers() == before) == ("seeds" not in edit)


def test_an_edit_that_changes_nothing_is_no_fault(run, db):
    before = run("distances", db, "--all-pairs").output
    execute(db, "update states set depth = depth; alter table states add note")
    sqlite_utils.Database(db)["seeds"].transform(add_foreign_keys=[("state", "states", "id")])
    assert run("distances", db, "--all-pairs").output == before
    assert run("verify", db).exit_code == 0


@pytest.mark.parametrize(
    "edit",
    [
        "update centralities set closeness = 0.99 where state = 20",
        "update pair_distances set pairs = pairs + 1 where moves = 3",
        "update analyses set details = json_set(details, '$.radius', 1) where name = 'all_pairs'",
    ],
)
def test_an_edited_result_is_computed_again(run, db, edit):
    def answers():
        return run("hubs", db, "--by", "closeness").output, run(
            "distances", db, "--all-pairs"
        ).output

    before = answers()
    execute(db, edit)
    assert "saved all_pairs" in run("verify", db).stdout
    assert answers() == before
    assert run("verify", db).exit_code == 0


@pytest.mark.parametrize(
    "edit", ["update saved_distances set moves = 1", "delete from components where state = 3"]
)
def test_edited_saved_rows_are_not_exported(run, db, edit):
    execute(db, edit)
    assert "has been edited" in error_of(run("export", db, "out.csv", "--states"))
    run("build", db, "--repair")
    assert run("export", db, "out.csv", "--states").exit_code == 0
    assert run("verify", db).exit_code == 0


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("delete from hopgraph_rows where source = 1", "it lacks 2 rows"),
        ("insert into hopgraph_rows values (0, 2, 1)", "1 row should not be there"),
    ],
)
def test_edits_to_the_further_names_of_moves_are_noticed(run, tmp_path, edit, fault):
    puzzle = Puzzle("o..", moves={"walk": "o. > .o", "ride": "o. > .o"})
    StateGraph.build(db := tmp_path / "two.db", puzzle=puzzle).close()
    question = "reach", db, "o..", "..o", "--only", "kind = 'ride'"
    execute(db, edit)
    assert f"hopgraph_rows: {fault}" in run("verify", db).stdout
    assert "has been edited" in error_of(run(*question))
    run("build", db, "--repair")
    assert run(*question).stdout.startswith("YES: 2 moves")
    assert select(db, "select count(*) from hopgraph_rows") == [(4,)]


def test_a_list_of_edges_may_have_its_weights_edited_but_not_its_rows(run, tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target,km\na,b,1\nb,c,2\n")
    run("build", db := tmp_path / "list.db", "--edges", edges, "--directed")
    execute(db, "update hopgraph_rows set km = 7 where km = 2")
    run("export", db, out := tmp_path / "out.csv")
    assert out.read_text().splitlines() == ["source,target,km", "a,b,1", "b,c,7"]
    execute(db, "delete from hopgraph_rows where km = 7")
    assert "has been edited" in error_of(run("export", db, out))
    assert run("verify", db).exit_code == 1
