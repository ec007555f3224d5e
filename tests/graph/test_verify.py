"""`verify` finds any row that was deleted, invented or altered."""

import json

import pytest
from hypothesis import given

from hopgraph import Rules, StateGraph
from support import S, at_most, execute, puzzles, rules_of

SEED = Rules().position(S).id
ONE_EDGE = f"source = {SEED} and target = (select min(target) from edges where source = {SEED})"


def test_a_sound_database_passes(run, small_db):
    result = run("verify", small_db)
    assert (result.exit_code, result.stdout[:3]) == (0, "OK:")


@at_most(15)
@given(puzzles())
def test_any_puzzle_passes(tmp_path_factory, puzzle):
    path = tmp_path_factory.mktemp("verify") / "g.db"
    with StateGraph.build(path, all_states=True, rules=rules_of(puzzle)) as graph:
        assert graph.verify().faults == ()


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        (f"delete from states where id = {SEED}", f"states: id {SEED} is missing"),
        ("delete from states where id = (select max(id) from states)", "is missing"),
        (f"delete from edges where {ONE_EDGE}", f"edges: source {SEED}, target"),
        ("insert into states values (-1, 'x', 1, 1, 1, 1, 1, 2, 3, 4)", "id -1 should not be"),
        ("insert into states values (999999, 'x', 1, 1, 1, 1, 1, 2, 3, 4)", "should not be"),
        (f"insert into edges values ({SEED}, {SEED}, 0, 1, 0)", "should not be there"),
        ("insert into edges values ('x', x'00', 0, 1, 0)", "should not be there"),
        *(
            (f"update states set {column} = 77 where id = {SEED}", f"has {column} ")
            for column in ("position", "depth", "degree", "rim", "symmetry_class", "cell_4")
        ),
        (f"update states set depth = null where id = {SEED}", "depth None, which should be 0"),
        (f"update edges set to_cell = 0 where {ONE_EDGE}", "has to_cell 0"),
        ("update cells set col = 9 where id = 0", "cells: id 0 has col 9, which should be 1"),
        ("delete from seeds", "seeds: there are none"),
        ("insert into seeds values (0)", "states: id 0 is missing"),
        ("insert into seeds values (-5)", "is damaged"),
        ("update meta set value = 1 where key = 'edges'", "meta: edges is 1 and should be 2,949"),
        ("update meta set value = 2 where key = 'radius'", "should"),
        ("update meta set value = -1 where key = 'radius'", "is damaged"),
        ("update meta set value = 9e999 where key = 'states'", "is damaged"),
        ("update meta set value = replace(value, 'single', 'none') where key = 'rules'", "should"),
        ("delete from meta where key = 'rules'", "is damaged"),
        ("drop view moves", "schema: moves is missing"),
        ("drop index states_by_position", "schema: states_by_position is missing"),
        ("drop table edges", "no such table: edges"),
    ],
)
def test_tampering_is_found(run, small_db, script, finding):
    execute(small_db, script)
    result = run("verify", small_db)
    assert result.exit_code == 1
    assert finding in result.stdout
    assert result.stdout.splitlines()[-1].startswith("FAILED")


def test_a_flood_of_faults_is_cut_short(run, small_db):
    execute(small_db, "delete from edges")
    report = json.loads(run("verify", small_db, "--json").stdout)
    assert (report["ok"], report["complete"], len(report["faults"])) == (False, False, 20)


def test_an_index_that_disagrees_with_its_table_is_found(run, small_db):
    data = small_db.read_bytes()
    at = data.rindex(S.encode())  # the index is written last
    small_db.write_bytes(data[:at] + b"9" + data[at + 1 :])
    result = run("verify", small_db)
    assert (result.exit_code, result.stdout[:5]) == (1, "file:")
