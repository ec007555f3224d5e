"""A plain command answers the question that its user meant, or says how to ask it."""

import json
import shlex
import sqlite3
from contextlib import closing

import networkx as nx
import pytest

import hopgraph
from hopgraph import InputError, Puzzle, Rules, StateGraph, layers
from hopgraph.store import extent
from support import ROOT, error_of

FAR = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
QUERIES = ROOT / "queries"
ROOM, OTHER_GOAL = "#####/#@$.#/#   #/#####", "#####/#@$ #/#  .#/#####"


def json_of(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_no_limit_is_assumed_for_a_far_pair(run, tmp_path):
    db = tmp_path / "far.db"
    assert "YES: 24 moves" in run("explore", db, *FAR, "--radius", 2).stdout
    assert json_of(run("reach", db, *FAR, "--json"))["moves"] == 24
    with StateGraph.open(db) as graph:
        assert graph.reach(*FAR).moves == 24
        assert graph.reach(*FAR, max_moves=8).reason == "too far"
        for name in "reachable", "meet_in_the_middle":
            (row,) = graph.query(name, start=FAR[0], goal=FAR[1])
            assert (row["reachable"], row["moves"], row["stored_moves"]) == (1, 24, None)
            (row,) = graph.query(name, start=FAR[0], goal=FAR[1], max_moves=23)
            assert (row["reachable"], row["moves"]) == (0, None)
            with closing(sqlite3.connect(db)) as shell:  # which knows no rules, and says no NO
                given = {"start": FAR[0], "goal": FAR[1], "max_moves": None}
                sql = (QUERIES / f"{name}.sql").read_text()
                assert shell.execute(sql, given).fetchone()[:2] == (None, None)


@pytest.mark.parametrize(
    ("flags", "verdict"),
    [
        ([], "NO"),
        (["--jumps", "none"], "NO"),
        (["--labelled"], "YES"),
        (["--max-moves", 20], "YES"),
    ],
)
def test_only_solitaire_is_judged_by_the_contests_limit(run, flags, verdict):
    found = run("judge", "--board", "1x12", "--pieces", 2, *flags, input="1 1 1 2  1 11 1 12")
    assert found.stdout == verdict + "\n"


def test_several_marks_need_their_moves_stated_and_each_command_shown_works(run):
    message = error_of(run("solve", "213/456/78.", "123/456/78."))
    commands = [shlex.split(part.partition(": ")[2])[1:] for part in message.split(" | ")]
    verdicts = [run(*command).stdout.splitlines()[0] for command in commands]
    assert verdicts[0].startswith("NO: disconnected")
    assert verdicts[1] == "YES: 5 moves"
    assert verdicts[2] == "YES: 0 moves"  # blocks of one shape are interchangeable


def test_several_marks_are_refused_wherever_they_would_move(run, tmp_path):
    for seed in "867/254/3.1", "AAB./AACD/..E.":
        assert "several marks" in error_of(run("build", tmp_path / "a.db", "--seed", seed))
        assert run("draw", seed).exit_code == 0
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match="several marks"):
        hopgraph.solve("213/456/78.", "123/456/78.")


def test_zero_is_the_blank_without_a_puzzle(run):
    found = run("solve", "1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/7 8 0", "--jumps", "none")
    assert found.stdout.startswith("YES: 1 move\n")


def test_a_blank_that_was_read_as_a_tile_is_an_error(run, tmp_path):
    ends = "1 2 3 4 5 6 7 b 8", "1 2 3 4 5 6 7 8 b"
    assert "write the blank as a dot" in error_of(run("solve", "--puzzle", "eight-puzzle", *ends))
    (file := tmp_path / "full.toml").write_text('start = "12/b3"\ngoal = "12/3b"')
    assert "write the blank as a dot" in error_of(run("solve", "--puzzle", file))
    file.write_text('start = "ab"\ngoal = "ba"\n[moves]\nswap = "ab > ba"')
    assert run("solve", "--puzzle", file).stdout.startswith("YES: 1 move\n")


def test_a_puzzle_is_built_whole_or_to_the_layers_that_fit(run, tmp_path, monkeypatch):
    found = run("build", tmp_path / "k.db", "--puzzle", "klotski").stdout
    assert found.endswith("25,955 states, 47,151 edges\nThat is all that the start can reach.\n")
    monkeypatch.setattr(extent, "DEFAULT_STATES", 866)  # 1 + 16 + 134 + 715
    assert "within 3 moves" in run("build", tmp_path / "s.db", "--puzzle", "solitaire").stdout
    monkeypatch.setattr(extent, "DEFAULT_STATES", 865)
    with StateGraph.build(tmp_path / "t.db", puzzle="solitaire") as graph:
        assert (graph.info().radius, graph.info().states) == (2, 151)


def test_layers_to_a_goal_end_with_the_hardest_starts(run):
    found = json_of(run("layers", "--to", "goal", "--puzzle", "toads-and-frogs", "--json"))
    toads = Puzzle.load("toads-and-frogs")
    every = [hopgraph.solve(each, toads.goal).moves for each in toads.rules.goal("???????")]
    assert found["counts"] == [every.count(n) for n in range(len(found["counts"]))]
    assert sum(found["counts"]) == len(every) - every.count(None)
    hardest = layers(to=toads.goal, show="last")
    assert {hopgraph.solve(each, toads.goal).moves for each in hardest.positions()} == {15}


def test_too_many_sources_are_counted_and_not_listed(run, monkeypatch):
    monkeypatch.setattr("hopgraph.model.target.arrangements", None)
    assert "positions fit o=16" in error_of(run("layers", "--puzzle", "peg-solitaire", "o=16"))


def test_an_outline_for_the_other_diagonal_is_redrawn(run):
    message = error_of(run("paths", "--puzzle", "peg-triangle", ".####/oo###/ooo##/oooo#/ooooo"))
    redrawn = message.rpartition(" ")[2]
    assert run("paths", "--puzzle", "peg-triangle", redrawn).stdout.startswith("29,760 shortest")


@pytest.mark.parametrize(
    ("puzzle", "level", "cause"),
    [
        ("peg-triangle", "##.##/#o#o#/o#o#o", "close up each row"),
        ("toads-and-frogs", "T/./F", "no two squares are neighbours"),
        ("peg-solitaire", "......./......./......./..oo.../......./......./.......", "leaves out"),
    ],
)
def test_other_levels_that_were_not_meant_are_refused(run, puzzle, level, cause):
    assert cause in error_of(run("solve", "--puzzle", puzzle, level))


def test_a_level_with_another_goal_is_no_seed_until_the_goal_is_changed(run, tmp_path):
    db = tmp_path / "z.db"
    run("build", db, "--puzzle", "sokoban", "--seed", ROOM)
    run("distances", db, "--to", "goal", "--save", "g")
    run("distances", db, "--from", "start", "--save", "s")
    before = db.read_bytes()
    assert "build with --puzzle" in error_of(run("build", db, "--seed", OTHER_GOAL))
    with pytest.raises(InputError, match="to change the goal"):
        StateGraph.build(db, [OTHER_GOAL])
    in_file = run("build", db, "--seeds", "-", input=OTHER_GOAL.replace("/", "\n"))
    assert "build with --puzzle" in error_of(in_file)
    assert db.read_bytes() == before

    changed = run("build", db, "--puzzle", "sokoban", "--seed", OTHER_GOAL)
    assert "the puzzle changed, so the distances named g were dropped" in changed.stderr
    with StateGraph.open(db) as graph:
        assert [row["name"] for row in graph.sql("select distinct name from saved_distances")] == [
            "s"
        ]
        assert graph.verify().ok


def test_losing_moves_has_the_goal_that_distances_has(tmp_path):
    puzzle = Puzzle("o...", [".o..", "o=1"], directions=[[0, 1]], moves={"go": "o~ > ~o"})
    with StateGraph.build(tmp_path / "a.db", puzzle=puzzle) as graph:
        assert graph.distances(to="goal").lost == 0
        assert list(graph.query("losing_moves")) == []


@pytest.mark.parametrize(
    "request_",
    [{"puzzle": "toads-and-frogs"}, {"rules": Rules("..#./..#.", 2), "all_states": True}],
)
def test_by_eccentricity_the_states_that_reach_more_come_first(tmp_path, request_):
    with StateGraph.build(tmp_path / "a.db", **request_) as graph:
        whole = graph.to_networkx()
        reached = {state: nx.shortest_path_length(whole, state) for state in whole}
        merit = {state: (-len(ways), max(ways.values())) for state, ways in reached.items()}
        for _ in "computed", "read back":
            found = graph.hubs("eccentricity", top=len(whole), grouped=False)
            assert [merit[str(hub.position)] for hub in found.hubs] == sorted(merit.values())


def test_an_integer_is_always_an_id():
    rules = Rules("8x8", 2)
    assert [rules.position(state).id for state in (1110, 1112)] == [1110, 1112]
    assert str(rules.position("1112")) == "1 1 1 2"
