"""`hopgraph cases`. Distances and verdicts are derived again by code that shares none with it."""

import math
import subprocess
from collections import Counter
from itertools import islice, permutations

import pytest

import faulty_solver
import naive
from hopgraph import Puzzle, Rules
from hopgraph.contest.problem import Problem
from hopgraph.contest.solitaire.mix import SolitaireFinder
from support import error_of, run_process

FAULT_FOR = {
    "pieces told apart": "labelled",
    "a leap over two pieces": "leaps-two",
    "chained jumps": "chains",
    "no jumps": "no-jumps",
    "a jump over nothing": "jumps-nothing",
    "wrapping round an edge": "wraps-round",
    "wrapping into the next row": "wraps-rows",
    "a limit of 7": "limit-less",
    "a limit of 9": "limit-more",
}


def pairs_in(text):
    """The cases of `eof` input, as canonical texts."""
    ends = [naive.text(naive.squares(line)) for line in text.splitlines()]
    return list(zip(ends[::2], ends[1::2], strict=True))


def all_distances(puzzle):
    return {
        (start, goal): moves
        for start in puzzle.positions()
        for goal, moves in puzzle.depths(start).items()
    }


def classic_distance(start, goal, radius):
    """The distance, if it is at most twice the radius."""
    near, far = (naive.Puzzle().depths(end, radius=radius) for end in (start, goal))
    return min(near[middle] + far[middle] for middle in near.keys() & far.keys())


def squares(cells):
    return [divmod(cell, 8) for cell in cells]


def finder(rules, limit=8, seed=0):
    return SolitaireFinder(Problem(Puzzle.of(rules), limit=limit), seed)


def input_text(cases):
    return Problem(Puzzle.of(Rules())).input_text(cases, "eof")


@pytest.fixture(scope="module")
def mix():
    return finder(Rules()).mix(200)


def test_the_default_is_the_mix(run, mix, monkeypatch):
    def made_already(asked, wanted):
        assert (asked.problem.space, asked.problem.limit, wanted) == (Rules(), 8, 200)
        assert asked.random.random() == finder(Rules()).random.random()
        return mix

    monkeypatch.setattr(SolitaireFinder, "mix", made_already)
    assert run("cases").stdout == input_text(mix)


def test_the_mix_has_every_distance_and_most_at_the_limit(mix):
    tally = Counter(case.moves for case in mix)
    assert sorted(tally) == list(range(11))
    assert min(tally[8], tally[9]) >= 60
    assert len(set(pairs_in(input_text(mix)))) == 200


@pytest.mark.parametrize("moves", range(11))
def test_the_distances_in_the_mix_are_exact(mix, moves):
    case = next(case for case in mix if case.moves == moves)
    ((start, goal),) = pairs_in(input_text([case]))
    assert classic_distance(start, goal, (moves + 1) // 2) == moves


@pytest.mark.parametrize("name", FAULT_FOR)
@pytest.mark.parametrize("checked", [1, pytest.param(4, marks=pytest.mark.slow)])
def test_the_mix_has_cases_that_flip_under_each_misreading(mix, name, checked):
    flipping = [case for case in mix if case.purpose == f"flips under {name}"]
    assert len(flipping) == 4
    for case in flipping[:checked]:
        ends = squares(case.start), squares(case.goal)
        assert faulty_solver.reachable("none", *ends) == (case.moves <= 8)
        assert faulty_solver.reachable(FAULT_FOR[name], *ends) != (case.moves <= 8)


@pytest.mark.parametrize(
    ("rules", "seed"),
    [(Rules("7x7", 3), 1), *(pytest.param(Rules(), n, marks=pytest.mark.slow) for n in (1, 2, 3))],
)
def test_a_short_mix_still_has_one_of_everything(rules, seed):
    short = finder(rules, seed=seed).mix(30)
    assert {case.moves for case in short} == set(range(11))
    assert {case.purpose for case in short} == {
        *("", "corners", "edges", "clusters", "largest searches", "last state within the limit"),
        *("first state past the limit", "last state past the limit"),
        *(f"flips under {name}" for name in FAULT_FOR),
    }


@pytest.mark.parametrize(
    ("shape", "fits"),
    [
        ("corners", lambda end: all(min(r, 7 - r) + min(c, 7 - c) <= 1 for r, c in end)),
        ("edges", lambda end: all({r, c} & {0, 7} for r, c in end)),
        ("clusters", lambda end: all(abs(r - s) + abs(c - d) <= 4 for r, c in end for s, d in end)),
    ],
)
def test_the_mix_has_shapes(mix, shape, fits):
    shaped = [case for case in mix if case.purpose == shape]
    assert len(shaped) == 8
    assert all(fits(squares(case.start)) or fits(squares(case.goal)) for case in shaped)


WAYS = list(permutations([(0, 1), (1, 0), (0, -1), (-1, 0)]))


@pytest.mark.parametrize("sorts", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_mix_has_the_first_and_last_state_past_the_limit_in_every_move_order(sorts):
    cases = finder(Rules("8x8", 3), limit=4).mix(200)
    goals = {(case.start, frozenset(squares(case.goal))) for case in cases if case.moves == 5}
    starts = {case.start for case in cases if case.purpose == "first state past the limit"}
    assert len(starts) == 2
    for start in starts:
        for ways in WAYS:
            queue = faulty_solver.queue_of(squares(start), 5, ways, sorts=sorts)
            layer = [state for state, depth in queue if depth == 5]
            assert {(start, layer[0]), (start, layer[-1])} <= goals


def test_the_mix_has_the_case_that_breaks_a_published_solution(mix):
    assert ("1 1 1 2 2 1 2 2", "2 2 2 3 2 7 2 8") in pairs_in(input_text(mix))


@pytest.mark.parametrize("ways", WAYS[::5])
def test_the_mix_catches_a_search_with_room_for_3500_states_a_side(mix, ways):
    def ball(end):
        queue = faulty_solver.queue_of(sorted(squares(end)), 4, ways)
        return {state for state, _ in islice(queue, 3500)}

    hardest = [case for case in mix if case.purpose == "last state within the limit"]
    assert any(case.moves == 8 and ball(case.start).isdisjoint(ball(case.goal)) for case in hardest)


def test_the_mix_has_a_search_of_3906_states_a_side(mix):
    starts = {case.start for case in mix if case.purpose == "largest searches"}
    sizes = [len(list(faulty_solver.queue_of(squares(start), 4, WAYS[0]))) for start in starts]
    assert max(sizes) == 3906


@pytest.mark.parametrize(
    ("rows", "pieces", "limit", "count"),
    [
        *((["..#.."] * 3, 3, 8, count) for count in (2, 200)),
        (["..#.."] * 3, 3, "none", 200),
        (["..#.."] * 3, 2, 2, 60),
        ([".*.#."], 2, 8, 9),
        (["...."] * 4, 2, 3, 2),
    ],
)
def test_the_mix_has_both_verdicts_and_disconnected_pairs(
    run, tmp_path, rows, pieces, limit, count
):
    puzzle, answers = naive.Puzzle(rows, pieces), tmp_path / "answers"
    request = "--board", "\n".join(rows), "--pieces", pieces, "--max-moves", limit
    pairs = pairs_in(run("cases", *request, "--count", count, "--answers", answers).stdout)
    distances = [puzzle.depths(start).get(goal) for start, goal in pairs]
    truth = [moves is not None and (limit == "none" or moves <= limit) for moves in distances]
    assert len(set(pairs)) == count
    assert answers.read_text().split() == ["YES" if each else "NO" for each in truth]
    assert count / 4 <= sum(truth) <= 3 * count / 4
    assert (None in distances) == ("#" in rows[0])


def test_a_mix_without_a_no_says_so(run):
    assert "every verdict is YES" in run("cases", "--board", "3x3", "--max-moves", "none").stderr


def test_pieces_are_shuffled(mix):
    assert len({tuple(sorted(range(4), key=case.start.__getitem__)) for case in mix}) == 24


SEEDED = "cases", "--board", "6x6", "--pieces", 3, "--max-moves", 4, "--count", 40, "--random-seed"


def test_the_seed_decides_the_cases(run):
    assert run(*SEEDED, 5).stdout == run(*SEEDED, 5).stdout != run(*SEEDED, 6).stdout


@pytest.mark.slow
def test_the_seed_decides_the_cases_in_any_process(run):
    assert run_process(*SEEDED, 5).stdout == run(*SEEDED, 5).stdout != ""


@pytest.mark.parametrize(
    ("rows", "pieces", "directions", "jumps"),
    [
        (["...."] * 4, 2, 4, "single"),
        (["..."] * 3, 3, 6, "chain"),
        pytest.param(["...."] * 3, 3, 6, "chain", marks=pytest.mark.slow),
        (["....."] * 3, 2, 8, "none"),
        ([".*.#.", "...#.", ".#.#."], 2, 4, "single"),
        (["........"], 2, 4, "single"),
    ],
)
def test_distances_and_answers_under_other_rules(run, tmp_path, rows, pieces, directions, jumps):
    distances = all_distances(naive.Puzzle(rows, pieces, directions, jumps))
    board, answers = tmp_path / "board.txt", tmp_path / "answers"
    board.write_text("\n".join(rows))
    request = [
        *("cases", "--board", board, "--pieces", pieces, "--directions", directions),
        *("--jumps", jumps, "--max-moves", 2, "--count", 60, "--answers", answers),
    ]
    spread = pairs_in(run(*request, "--moves", "1-3").stdout)
    assert Counter(map(distances.get, set(spread))) == {1: 20, 2: 20, 3: 20}
    mixed = pairs_in(run(*request).stdout)
    assert len(set(mixed)) == 60
    assert answers.read_text().split() == [
        "YES" if distances.get(p, math.inf) <= 2 else "NO" for p in mixed
    ]


@pytest.mark.parametrize(
    ("rows", "cols"), [(2, 3), *(pytest.param(rows, 4, marks=pytest.mark.slow) for rows in (2, 3))]
)
def test_every_pair_of_a_small_puzzle_can_be_had_and_no_more(run, rows, cols):
    distances = all_distances(naive.Puzzle(["." * cols] * rows, 2))
    request = "cases", "--board", f"{rows}x{cols}", "--pieces", 2
    for moves, total in Counter(distances.values()).items():
        found = pairs_in(run(*request, "--moves", moves, "--count", total).stdout)
        assert sorted(found) == sorted(pair for pair in distances if distances[pair] == moves)
        message = error_of(run(*request, "--moves", moves, "--count", total + 1))
        assert message.startswith(f"the puzzle has only {total:,} cases {moves} move")
    whole = run(*request, "--count", len(distances), "--max-moves", 5).stdout
    assert sorted(pairs_in(whole)) == sorted(distances)


def test_the_far_end_of_a_puzzle(run):
    """On 4x4, 16 unordered pairs are 11 moves apart, 2 are 12 apart, and none is farther."""
    request = "cases", "--board", "4x4", "--moves"
    assert len(set(pairs_in(run(*request, "11-999999999", "--count", 36).stdout))) == 36
    assert "only 36 cases" in error_of(run(*request, "11-20", "--count", 37))
    assert error_of(run(*request, 13)).startswith("no two positions are 13 moves apart with 4")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rows", [["...."] * 3, ["..#...", "..#.#.", "..#..."], [".."]])
def test_a_distance_beyond_the_puzzle_is_refused_with_the_greatest(run, rows, seed):
    greatest = max(all_distances(naive.Puzzle(rows, 2)).values())
    request = "--board", "/".join(rows), "--pieces", 2, "--random-seed", seed, "--moves", "30-40"
    assert error_of(run("cases", *request)).endswith(f"; the greatest distance is {greatest}")


@pytest.mark.slow
def test_the_far_end_of_the_classic_puzzle(run):
    assert error_of(run("cases", "--moves", 30)).endswith("; the greatest distance is 27")
    assert len(set(pairs_in(run("cases", "--moves", 27, "--count", 88).stdout))) == 88


def test_a_limit_beyond_the_puzzle(run):
    result = run("cases", "--board", "3x3", "--max-moves", 10**9, "--count", 50)
    assert len(set(pairs_in(result.stdout))) == 50


def test_a_full_board_has_one_case(run):
    assert pairs_in(run("cases", "--board", "2x2", "--count", 1).stdout) == [
        ("1 1 1 2 2 1 2 2", "1 1 1 2 2 1 2 2")
    ]
    assert "only 1 case " in error_of(run("cases", "--board", "2x2", "--count", 2))


def test_running_out_of_budget_is_not_called_impossible(run):
    assert error_of(run("cases", "--moves", 20, "--max-states", 1000), 1).startswith("gave up")


def test_formats(run, tmp_path):
    request = "cases", "--moves", "8-9", "--count", 10
    plain = run(*request, "--answers", tmp_path / "answers").stdout
    assert run(*request, "--format", "count").stdout == "10\n" + plain
    assert run(*request, "--out", tmp_path / "all.in").stdout == ""
    assert (tmp_path / "all.in").read_text() == plain
    run(*request, "--format", "single", "--out", tmp_path / "poj")
    for suffix, whole in ("in", plain), ("out", (tmp_path / "answers").read_text()):
        files = [tmp_path / "poj" / f"{number:03}.{suffix}" for number in range(1, 11)]
        assert "".join(file.read_text() for file in files) == whole


def test_old_cases_are_not_left_among_new_ones(run, tmp_path):
    request = "cases", "--moves", 2, "--format", "single", "--out", tmp_path, "--count"
    assert [run(*request, count).exit_code for count in (3, 3, 4)] == [0, 0, 0]
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    assert "003.in would be left" in error_of(run(*request, 2, "--random-seed", 1))
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("flag", ["--out", "--answers"])
def test_a_database_is_not_overwritten(run, small_db, flag):
    before = small_db.read_bytes()
    assert "is a database" in error_of(run("cases", flag, small_db))
    assert small_db.read_bytes() == before


def test_the_answers_do_not_overwrite_the_cases(tmp_path):
    with (tmp_path / "both").open("w") as both:
        streams = {"capture_output": False, "stdout": both, "stderr": subprocess.PIPE}
        done = run_process("cases", "--answers", both.name, **streams)
    assert (done.returncode, "would overwrite" in done.stderr) == (2, True)


def test_answers_can_go_down_a_pipe():
    done = run_process("cases", "--count", 1, "--moves", 2, "--answers", "/dev/stderr")
    assert (done.returncode, done.stderr) == (0, "YES\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "nowhere/cases.in"], "there is no folder nowhere"),
        (["--format", "single"], "give --out FOLDER"),
        (["--count", 10**11], "--count can be at most 1,000,000"),
        (["--out", "same", "--answers", "./same"], "--answers would overwrite same"),
        (["--answers", "-"], "--answers takes the name of a file"),
    ],
)
def test_bad_requests(run, arguments, message):
    assert message in error_of(run("cases", *arguments))


@pytest.mark.parametrize("moves", ["9-7", "eight", "7-", ""])
def test_bad_distances(run, moves):
    result = run("cases", "--moves", moves)
    assert result.exit_code == 2
    assert "neither a number, such as 8, nor a range" in result.stderr
