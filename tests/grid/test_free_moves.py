"""Free moves may follow the last counted one, in every command."""

import json

import pytest
from hypothesis import given, settings, strategies as st

import hopgraph
from hopgraph import Puzzle, StateGraph, crossovers, layers, paths, replay, solve
from move_tables import SOKOBAN, drawing_of, goals_of, rewritten_puzzles
from support import puzzle_file

WALK = {"start": "PB../....", "goal": "..B./P...", "free": ["walk"]}


@pytest.fixture
def file(tmp_path):
    moves = "".join(f'{name} = "{drawing}"\n' for name, drawing in SOKOBAN.items())
    (path := tmp_path / "walk.toml").write_text(puzzle_file(**WALK) + "[moves]\n" + moves)
    return path


def test_the_player_walks_to_the_goal_after_the_last_push(run, file):
    found = run("solve", "--puzzle", file)
    assert found.stdout.startswith("YES: 1 move\n")
    assert "Then, for free: (1,2) to " in found.stdout
    assert found.stderr == ""
    assert json.loads(run("solve", "--puzzle", file, "--json").stdout)["path"][-1] == WALK["goal"]
    pair = "PB../....\n..B./P...\n"
    assert run("judge", "--puzzle", file, "--case", "pair", input=pair).stdout == "YES\n"
    assert len(run("solve", "--puzzle", file, "--notation", "lurd").stdout.strip()) == 3


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [("Rld", "SOLVED"), ("1,1-1,2", "SOLVED"), ("Rl", "NOT SOLVED"), ("Rldu", "NOT SOLVED")],
)
def test_lurd_must_end_on_the_goal_and_squares_may_leave_free_moves_out(run, file, moves, verdict):
    assert run("replay", moves, "--puzzle", file).stdout.startswith(verdict)


def test_free_moves_alone_are_a_path_of_no_moves():
    puzzle = Puzzle(**WALK | {"goal": ".B../..P."}, moves=SOKOBAN)
    found = solve(puzzle.start, puzzle.goal)
    assert (found.moves, found.path.to_text("lurd")) == (0, "drr")
    assert str(replay("drr", puzzle.start, puzzle.goal).position) == ".B../..P."


def test_a_count_may_be_met_by_free_moves():
    moves = {"step": "P. > .P", "eat": "Po > .P"}
    puzzle = Puzzle("P.oo", "o=0", moves=moves, free=["eat"])
    assert solve(puzzle.start, puzzle.goal).moves == 1


def test_a_command_lists_no_moves_only_to_learn_that_there_is_one(run, tmp_path, monkeypatch):
    keys = {"start": "oo../..../P...", "goal": "????/????/?P??", "free": ["drift"]}
    text = puzzle_file(**keys) + '[moves]\ndrift = "o. > .o"\nstep = "P. > .P"\n'
    (path := tmp_path / "drift.toml").write_text(text)
    monkeypatch.delattr(hopgraph.Rules, "moves")
    assert run("solve", "--puzzle", path).stdout.startswith("YES: 1 move\n")


@pytest.mark.parametrize("examples", [20, pytest.param(100, marks=pytest.mark.slow)])
def test_every_question_agrees_with_the_oracle(tmp_path_factory, examples):
    @settings(max_examples=examples)
    @given(st.data(), rewritten_puzzles().filter(lambda each: each.free), st.booleans())
    def check(data, oracle, is_listed):
        assert_agrees(tmp_path_factory, data, oracle, is_listed)

    check()


def assert_agrees(tmp_path_factory, data, oracle, is_listed):
    goal = data.draw(goals_of(oracle))
    depths = oracle.depths(oracle.start)
    true = min((depths[each] for each in depths if oracle.wins(each, goal)), default=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossovers, "MOST_LISTED", 20_000 if is_listed else -1)
        puzzle = Puzzle(**oracle.keys, goal=goal)
        ends = puzzle.start, puzzle.goal
        found = solve(*ends)
        assert found.moves == solve(*ends, method="bfs").moves == paths(*ends).moves == true
        with StateGraph.build(tmp_path_factory.mktemp("free") / "a.db", puzzle=puzzle) as graph:
            assert graph.reach(*ends).moves == graph.reach(*ends, via="arrays").moves == true
            to_goal = graph.distances(to="goal")
            assert to_goal.depths[to_goal.ids == puzzle.start.id] == (-1 if true is None else true)
            assert sum(to_goal.counts[:1]) == sum(oracle.wins(each, goal) for each in depths)
            if "?" not in goal and "=" not in goal:
                (row,) = graph.sql("select distance('start', 'goal') as moves")
                assert row["moves"] == true
        if found:
            played = replay(found.path.to_text(), *ends)
            assert (played.solved, played.fewest, played.wasted) == (True, true, 0)
            assert oracle.matches(drawing_of(played.position, oracle), goal)
            assert puzzle.start in layers(to=puzzle.goal, show=true).positions()
