"""`judge`, `cases` and `stress` beyond Solitaire: any space, single starts, counts and paths."""

import json
import os
import shlex
import sys
from collections import Counter
from pathlib import Path

import pytest

import faulty_search
import naive
from hopgraph import Puzzle, replay, solve
from hopgraph.contest import process
from hopgraph.contest.judge import judge
from hopgraph.contest.problem import Problem
from support import G, S, error_of, puzzle_file, run_process

EIGHT, TILES, LOCK = ("--puzzle", "eight-puzzle"), ("--puzzle", "six.toml"), ("--puzzle", "lock.py")
SOLVED = (1, 2, 3, 4, 5, 0)
ONE_WAY = """
start, goal = 0, lambda n: n in (5, 9)
def moves(n):
    return [(f"+{step}", n + step) for step in (1, 3) if n + step < 12 and n != 7]
"""
ENDLESS = """
start, goal = 1, 20
def moves(n):
    return [("+1", n + 1), ("x2", 2 * n), ("-1", n - 1)]
"""


@pytest.fixture(autouse=True)
def puzzles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("six.toml").write_text(puzzle_file(start="413/.25", goal="123/45."))
    Path("lock.py").write_text(faulty_search.LOCK)
    Path("one_way.py").write_text(ONE_WAY)
    Path("endless.py").write_text(ENDLESS)


@pytest.fixture
def cases(run):
    def cases(*flags, answer="moves"):
        """The lines of input, and the answers."""
        result = run("cases", *flags, "--answer", answer, "--answers", "answers")
        assert result.exit_code == 0, result.output
        answers = Path("answers").read_text().splitlines()
        return result.stdout.splitlines(), list(map(int, answers)) if answer == "moves" else answers

    return cases


@pytest.fixture
def stress(run, monkeypatch):
    def in_process(command, text, seconds, most_output):
        return process.Exit(faulty_search.output(text, *command), "", 0, 0.001, False, False)

    def stress(problem, answer, fault, *flags):
        puzzle = LOCK if problem == "lock" else TILES
        notation = ("--notation", "lurd") * (answer == "path" and problem != "lock")
        count = ("--count", 40) * ("--input" not in flags)
        request = *puzzle, "--answer", answer, *notation, *count, *flags
        return run("stress", *request, "--", problem, answer, fault)

    monkeypatch.setattr(process, "run", in_process)
    return stress


def tiles(line):
    return tuple(map(int, line.split()))


def fewest(start, goal, puzzle):
    moves = solve(start, goal, puzzle.rules, method="bfs").moves
    return -1 if moves is None else moves


def test_two_unsolvable_boards_are_two_cases(run):
    boards = "2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 8 7 x\n"
    assert run("judge", *EIGHT, input=boards).stdout == "NO\nNO\n"
    assert run("judge", *EIGHT, "--case", "pair", input=boards).stdout == "YES\n"


@pytest.mark.parametrize(
    ("flags", "printed"),
    [
        (["--answer", "moves"], "0\n6\n-1\n"),
        (["--answer", "moves", "--max-moves", 5], "0\n-1\n-1\n"),
        (["--answer", "path", "--notation", "lurd"], "\nuurddr\n-1\n"),
        (["--answer", "path", "--max-moves", 5], "\n-1\n-1\n"),
    ],
)
@pytest.mark.parametrize("count", ["", "3\n", "\n3\r\n\r\n"])
def test_moves_and_paths(run, flags, printed, count):
    boards = "1 2 3 4 5 6 7 8 0\n4 1 3 7 2 6 0 5 8\n2 1 3 4 5 6 7 8 0\n"
    assert run("judge", *EIGHT, *flags, input=count + boards).stdout == printed


@pytest.mark.parametrize("text", ["start\n413/726/.58\n", "4 1 3\n7 2 6\n0 5 8\n", "413726058\n"])
def test_a_start_in_other_forms(run, text):
    assert run("judge", *EIGHT, "--answer", "moves", input=text).stdout == "6\n"


@pytest.mark.parametrize(
    ("flags", "moves"), [([], 7), (["--max-moves", 6], -1), (["--labelled"], 9)]
)
@pytest.mark.parametrize("copies", [1, 60])
def test_the_moves_of_solitaire(run, flags, moves, copies):
    printed = run("judge", "--answer", "moves", *flags, input=f"{S} {G}\n" * copies).stdout
    assert printed == f"{moves}\n" * copies


def test_the_classic_puzzle_has_pairs_unless_told_otherwise(run):
    flags = "judge", "--puzzle", "solitaire", "--answer", "moves"
    assert run(*flags, input=f"{S}\n{G}\n").stdout == "7\n"
    assert run(*flags, "--case", "start", input=f"{S}\n{G}\n").stdout == "7\n0\n"


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (EIGHT, "123/456/78. 123/456/7.8\n"),
        (EIGHT, "start,goal\n123/456/78.,123/456/7.8\n"),
        (EIGHT, "position,goal\n123/456/78.,123/456/7.8\n"),
        (EIGHT, "goal\n1 2 3\n4 5 6\n7 8 0\n"),
        (("--puzzle", "jugs"), "[0,0]\t[3,4]\n"),
        (("--puzzle", "solitaire", "--case", "start"), f"{S} {G}\n" * 2),
    ],
)
def test_a_goal_is_not_answered_as_a_start(run, flags, text):
    assert error_of(run("judge", *flags, input=text)).endswith("add --case pair")


def test_a_level_with_its_own_goal_is_not_judged_by_the_puzzles(run):
    level = "#######/#.---.#/#-$#--#/#@$---#/###---#/#######"
    assert "a goal of its own" in error_of(run("judge", "--puzzle", "sokoban", input=level))


def test_a_count_that_could_be_a_state_needs_the_format(run):
    flags = "judge", "--puzzle", "one_way.py", "--answer", "moves"
    assert run(*flags, "--format", "count", input="2\n4\n7\n").output == "1\n-1\n"
    plain = run(*flags, input="2\n4\n7\n")
    assert plain.stdout == "1\n1\n-1\n"
    assert "add --format count" in plain.stderr
    assert run("judge", "--puzzle", "jugs", input="1\n[0,0]\n").output == "YES\n"
    assert "count is 2, but the input holds 1" in error_of(
        run("judge", *EIGHT, input="2\n123456780")
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--case", "start"], "--case start needs a --puzzle that has a goal"),
        ([*EIGHT, "--notation", "lurd"], "--notation goes with --answer path"),
        ([*LOCK, "--answer", "path", "--notation", "lurd"], "does not fit this puzzle; use names"),
    ],
)
def test_bad_problems(run, flags, message):
    assert message in error_of(run("judge", *flags, input=""))


@pytest.mark.parametrize("limit", [None, 10])
def test_many_starts_are_answered_from_one_search(cases, limit):
    lines, answers = cases(*TILES, "--max-moves", limit, "--count", 80)
    puzzle = Puzzle.load("six.toml")
    problem = Problem(puzzle, puzzle.goal, limit, "moves")
    starts = [puzzle.read_position(line).state for line in lines]
    assert [int(line) for (line,) in judge(problem, [starts], chart_after=0)] == answers


def test_the_mix_has_every_distance_and_unsolvable_boards(cases):
    lines, answers = cases(*TILES, "--count", 30)
    distances = faulty_search.tile_distances(SOLVED, 3)
    assert answers == [distances.get(tiles(line), -1) for line in lines]
    assert set(answers) == set(range(-1, 22))
    assert len(set(lines)) == 30
    assert "4 1 3 0 2 5" in lines


def test_the_eight_puzzle_has_both_its_farthest_states(cases):
    lines, answers = cases(*EIGHT)
    farthest = {line for line, moves in zip(lines, answers, strict=True) if moves == 31}
    assert farthest == {"8 6 7 2 5 4 3 0 1", "6 4 7 8 5 0 3 2 1"}
    assert (len(set(answers)), answers.count(-1)) == (33, 20)


def test_with_a_limit_many_cases_are_at_it_and_just_past_it(run, cases):
    lines, verdicts = cases(*TILES, "--max-moves", 12, "--count", 100, answer="verdict")
    distances = [faulty_search.tile_distances(SOLVED, 3).get(tiles(line), 99) for line in lines]
    assert verdicts == ["YES" if moves <= 12 else "NO" for moves in distances]
    assert set(distances) == {*range(15), 21, 99}
    assert min(distances.count(12), distances.count(13)) > 15


def test_pairs_of_tiles(cases):
    lines, answers = cases(*TILES, "--case", "pair", "--count", 60)
    pairs = list(zip(map(tiles, lines[::2]), map(tiles, lines[1::2]), strict=True))
    assert answers == [
        faulty_search.tile_distances(goal, 3).get(start, -1) for start, goal in pairs
    ]
    assert set(answers) == set(range(-1, 22))
    assert len(set(pairs)) == 60
    assert len({goal for _, goal in pairs}) > 4


def test_exact_distances_and_their_end(run, cases):
    assert Counter(cases(*TILES, "--moves", "19-99", "--count", 8)[1]) == {19: 4, 20: 3, 21: 1}
    request = "cases", *TILES, "--moves"
    assert "only 1 case 21 moves from the goal" in error_of(run(*request, 21, "--count", 2))
    message = error_of(run(*request, 30))
    assert message.startswith("no position is 30 moves from the goal with ")
    assert message.endswith("; the greatest distance is 21")
    assert cases(*TILES, "--case", "pair", "--moves", 21, "--count", 20)[1] == [21] * 20


def test_a_small_directed_puzzle_gives_all_its_states(run, cases):
    lines, answers = cases("--puzzle", "one_way.py")
    expected = dict(enumerate([3, 2, 1, 2, 1, 0, 1, -1, 1, 0, -1, -1]))
    assert dict(zip(map(int, lines), answers, strict=True)) == expected
    assert "only 12 cases" in error_of(run("cases", "--puzzle", "one_way.py", "--count", 13))
    assert error_of(run("cases", "--puzzle", "one_way.py", "--moves", 9)) == (
        "no position is 9 moves from the goal in all that the start leads to; "
        "the greatest distance is 3"
    )


@pytest.mark.parametrize(
    ("name", "case", "budget"),
    [
        ("endless.py", "start", 3000),
        ("endless.py", "pair", 300),
        ("hanoi", "start", 100),
        ("six.toml", "start", 150),
    ],
)
def test_a_search_that_is_cut_short_gives_only_exact_answers(run, cases, name, case, budget):
    flags = "--puzzle", name, "--case", case, "--max-states", budget
    (lines, answers), puzzle = cases(*flags), Puzzle.load(name)
    ends = [(*line.split("\t"), puzzle.goal)[:2] for line in lines]
    assert answers == [fewest(*each, puzzle) for each in ends]
    assert len(set(answers)) > 6
    assert "raise --max-states" in run("cases", *flags).stderr


def test_cases_beyond_the_search_come_from_walks(cases):
    lines, _ = cases(*TILES, "--max-states", 200, "--moves", 15, "--count", 4)
    assert [faulty_search.tile_distances(SOLVED, 3)[tiles(line)] for line in lines] == [15] * 4


@pytest.mark.parametrize("case", ["start", "pair"])
@pytest.mark.parametrize(
    "name",
    [
        "jugs",
        "guarini",
        "sokoban-pushes",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("klotski", "rush-hour", "peg-triangle", "lights-out", "fifteen-puzzle")
        ),
    ],
)
def test_what_cases_writes_is_judged_alike_and_its_paths_replay(run, cases, name, case):
    flags, puzzle = ("--puzzle", name, "--case", case, "--format", "count"), Puzzle.load(name)
    lines, answers = cases(*flags, "--count", 10)
    judged = run("judge", *flags, "--answer", "moves", input="\n".join(lines))
    assert judged.output.split() == list(map(str, answers))
    ends = iter("\t".join(lines[1:]).split("\t"))
    for path, moves in zip(cases(*flags, "--count", 10, answer="path")[1], answers, strict=True):
        start, goal = next(ends), next(ends) if case == "pair" else puzzle.goal
        assert (path == "-1") == (moves == -1)
        if moves >= 0:
            game = replay(path, start, goal, puzzle.rules)
            assert (game.solved, game.played, game.fewest) == (True, moves, moves)


@pytest.mark.parametrize("seed", range(3))
def test_rules_without_a_puzzle(cases, seed):
    flags = "--board", "3x3", "--pieces", 1, "--directions", "knight", "--random-seed", seed
    lines, answers = cases(*flags, "--count", 30)
    ring = ["1 1", "2 3", "3 1", "1 2", "3 3", "2 1", "1 3", "3 2"]
    for start, goal, moves in zip(lines[::2], lines[1::2], answers, strict=True):
        if "2 2" in (start, goal):
            assert moves == (0 if start == goal else -1)
        else:
            assert moves == 4 - abs(4 - abs(ring.index(start) - ring.index(goal)))
    assert set(answers) == set(range(-1, 5))


def test_solitaire_without_a_limit_has_every_distance_where_it_is_asked_for(cases):
    lines, answers = cases("--board", "1x20", "--pieces", 1, "--max-moves", "none", "--count", 40)
    corridor = naive.Puzzle(["." * 20], 1)
    assert answers == [corridor.depths(a)[b] for a, b in zip(lines[::2], lines[1::2], strict=True)]
    assert set(answers) == set(range(20))


def test_a_state_that_is_no_line_is_refused(run):
    Path("words.py").write_text('start, goal = "", "a"\nmoves = lambda s: [("a", "a")]')
    assert "the state '' cannot be a line" in error_of(run("cases", "--puzzle", "words.py"))


@pytest.mark.slow
def test_the_seed_decides_the_cases_whatever_order_a_set_has():
    Path("sets.py").write_text(
        "start, goal = frozenset('abcde'), frozenset()\nmoves = lambda s: [(x, s - {x}) for x in s]"
    )
    request = "cases", "--puzzle", "sets.py", "--case", "pair", "--count", 30
    runs = (run_process(*request, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123")
    (printed,) = {each.stdout for each in runs}
    assert printed.count("\n") == 30


@pytest.mark.parametrize("answer", ["verdict", "moves", "path"])
@pytest.mark.parametrize("problem", ["2x3", "lock"])
def test_a_right_program_passes(stress, problem, answer):
    report = json.loads(stress(problem, answer, "none", "--json").stdout)
    assert (report["ok"], report["cases"]) == (True, 32 if problem == "lock" else 40)
    assert {"start at the goal", "farthest"} <= {each["purpose"] for each in report["covered"]}


@pytest.mark.parametrize(
    ("problem", "answer", "fault", "kind"),
    [
        ("2x3", "moves", "depth-first", "wrong answer"),
        ("2x3", "path", "depth-first", "longer path than needed"),
        ("2x3", "moves", "wraps", "wrong answer"),
        ("2x3", "path", "wraps", "illegal move"),
        ("2x3", "path", "drops-last", "short of the goal"),
        ("lock", "path", "depth-first", "longer path than needed"),
        ("lock", "path", "never-jams", "illegal move"),
    ],
)
def test_the_smallest_failing_case_is_found(stress, cases, problem, answer, fault, kind):
    result = stress(problem, answer, fault, "--json")
    failure = json.loads(result.stdout)["failure"]
    assert (result.exit_code, failure["kind"], failure["repeats"]) == (1, kind, True)
    assert len(failure["expected"]) == 1
    assert failure["moves"] == len(failure["path"]) - 1
    nearer = [
        line
        for line, moves in zip(*cases(*LOCK), strict=True)
        if problem == "lock" and moves < failure["moves"]
    ] or [
        " ".join(map(str, state))
        for state, moves in faulty_search.tile_distances(SOLVED, 3).items()
        if moves < failure["moves"]
    ]
    Path("nearer.in").write_text("\n".join(nearer))
    assert stress(problem, answer, fault, "--input", "nearer.in").exit_code == 0


@pytest.mark.parametrize("answer", ["verdict", "moves", "path"])
def test_no_check_for_unsolvable_boards(stress, answer):
    result = stress("2x3", answer, "assumes-solvable")
    assert "The smallest failing case found is cut off from the goal." in result.stdout
    assert tiles(Path("failing-1.in").read_text()) not in faulty_search.tile_distances(SOLVED, 3)
    assert "misreading" not in result.stdout


def test_a_visited_set_that_is_not_reset(stress):
    text = " ".join(stress("2x3", "moves", "stale").stdout.split())
    assert "has 2 cases; the last is 1 move from the goal." in text
    assert "look for state left over" in text


def test_the_tiles_directions_are_named_as_the_cause(stress):
    failure = json.loads(stress("2x3", "path", "moves-tiles", "--json").stdout)["failure"]
    assert (failure["kind"], failure["moves"]) == ("short of the goal", 1)
    assert "fit the tiles' directions" in failure["detail"]


@pytest.mark.parametrize(
    ("flags", "case", "printed", "kind"),
    [
        ((*TILES, "--answer", "moves"), "1 2 3 4 0 5", "one", "not a number"),
        ((*TILES, "--answer", "path"), "1 2 3 4 0 5", "unsolvable", "not a list of moves"),
        ((*TILES, "--answer", "path"), "1 2 3 4 0 5", "-1", "wrong answer"),
        ((*TILES, "--answer", "path"), "1 2 3 4 0 5", "", "short of the goal"),
        ((*TILES, "--answer", "path"), "1 2 3 4 5 0", "", None),
        ((*TILES, "--answer", "path"), "1 2 3 4 0 5", "rl" * 9999 + "r", "longer path than needed"),
        ((*TILES, "--answer", "path", "--max-moves", 0), "1 2 3 4 0 5", "r", "wrong answer"),
        (("--puzzle", "endless.py", "--answer", "path"), "21", "-1", None),
        (("--puzzle", "endless.py", "--answer", "path"), "19", "-1", "wrong answer"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_each_line_gets_its_kind_of_failure(run, monkeypatch, flags, case, printed, kind):
    def answers_this_case(command, text, *caps):
        if text != case + "\n":  # so that no smaller case fails in the same way
            return process.Exit("", "", 1, 0.001, False, False)
        return process.Exit(printed + "\n", "", 0, 0.001, False, False)

    monkeypatch.setattr(process, "run", answers_this_case)
    request = "stress", *flags, "--max-states", 1000, "--input", "-", "--json", "--", "program"
    failure = json.loads(run(*request, input=case).stdout)["failure"]
    assert (failure and failure["kind"]) == kind


def test_a_real_program_and_its_rerun_command(run):
    program = sys.executable, "-IS", faulty_search.__file__, "lock", "path"
    request = "stress", *LOCK, "--answer", "path", "--notation", "names", "--json", "--"
    assert run(*request, *program, "none").exit_code == 0
    first = json.loads(run(*request, *program, "drops-last").stdout)["failure"]
    assert "--answer path --notation names" in first["rerun"]
    if os.name == "posix":
        again = run("stress", "--json", *shlex.split(first["rerun"])[2:])
        assert json.loads(again.stdout)["failure"] == first
