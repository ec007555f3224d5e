"""Moves written as text, and played back."""

import json
from itertools import pairwise

import pytest
from hypothesis import assume, given, reject, strategies as st

import naive
from hopgraph import InputError, Path, Puzzle, Rules, StateGraph, replay, solve
from move_tables import ICE, REFERENCE, SOKOBAN, drawing_of, rewritten_puzzles
from support import G, S, at_most, drawn_puzzles, error_of, puzzle_of

POJ = "--puzzle", "eight-puzzle", "--start", "2 3 4 1 5 x 7 6 8"
WAYS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}


def written(path):
    """The path in each notation that fits."""
    texts = {}
    for notation in "squares", "marks", "lurd":
        try:
            texts[notation] = path.to_text(notation)
        except InputError as error:
            assert "does not fit" in str(error)
    return texts


def wander(data, rules, start, most=6):
    path = [start]
    while len(path) <= most and (moves := rules.moves(path[-1])):
        path.append(data.draw(st.sampled_from(moves)).result)
    return Path(path)


def assert_all_notations_replay(path):
    for text in written(path).values():
        found = replay(text, path[0], path[-1])
        assert (found.path, found.solved, found.illegal) == (path, True, None), text


@given(drawn_puzzles(), st.data())
def test_any_path_of_slides_and_jumps_replays(drawn, data):
    puzzle = puzzle_of(drawn)
    assert_all_notations_replay(wander(data, puzzle.rules, puzzle.start))


@at_most(120)
@given(rewritten_puzzles(), st.data())
def test_any_path_of_drawn_moves_replays(drawn, data):
    puzzle = Puzzle(**drawn.keys)
    assert_all_notations_replay(wander(data, puzzle.rules, puzzle.start))


@pytest.mark.parametrize(
    ("puzzle", "notations"),
    [
        (Puzzle.load("rush-hour").level("AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR."), ["marks"]),
        (Puzzle.load("eight-puzzle").level("413/726/.58"), ["lurd"]),
        (Puzzle.load("frogs"), []),
        (Puzzle("o*./.#.", ".*./.#o", jumps="single"), ["lurd"]),
        (Puzzle("o..#/..../#...", "???#/????/#?o?", moves=ICE).level("o..#/..../#..#"), ["lurd"]),
        *((REFERENCE[name][0], ["lurd"]) for name in ("sokoban", "pushes", "every square once")),
        *((REFERENCE[name][0], []) for name in ("triangle", "lunar lockout", "a knight's tour")),
    ],
)
def test_a_solution_replays_as_a_shortest_one_in_the_notations_that_fit(puzzle, notations):
    path = solve(puzzle.start, puzzle.goal).path
    assert list(written(path)) == ["squares", *notations]
    for text in written(path).values():
        found = replay(text, puzzle.start, puzzle.goal)
        assert (found.path, found.wasted, found.first_waste) == (path, 0, None)


def naive_judgement(drawn, start, goal, words, results_of):
    """What `replay` must say, by the oracle. `results_of` gives the positions that a word means."""
    path = [start]
    for word in words:
        results = results_of(path[-1], word)
        if len(results) > 1:
            reject()
        if not results:
            break
        path += results
    away = [drawn.depths(position).get(goal) for position in path]
    played, is_legal = len(path) - 1, len(path) > len(words)
    steps = list(enumerate(pairwise(away), 1)) if away[0] is not None else []
    return {
        "played": played,
        "illegal": None if is_legal else played + 1,
        "solved": is_legal and path[-1] == goal,
        "fewest": away[0],
        "remaining": away[-1],
        "first_waste": next((n for n, (a, b) in steps if b is None or b != a - 1), None),
        "lost_at": next((n for n, (_, b) in steps if b is None), None),
        "complete": True,
    }


def assert_judged_alike(data, drawn, puzzle, ends_of, text_of):
    """Change one move of a path, to any legal or illegal one."""
    path = wander(data, puzzle.rules, puzzle.start, most=4)
    words = [(move.route[0], move.route[-1]) for move in path.moves]
    assume(words)
    at = data.draw(st.integers(0, len(words) - 1))
    board = puzzle.rules.board
    squares = st.tuples(st.integers(0, board.rows + 1), st.integers(0, board.cols + 1))
    legal = st.sampled_from([ends for ends, _ in ends_of(text_of(path[at]))])
    words[at] = data.draw(legal | st.tuples(st.just(words[at][0]) | squares, squares))

    def results_of(position, word):
        return {after for ends, after in ends_of(position) if ends == word}

    expected = naive_judgement(drawn, text_of(path[0]), text_of(path[-1]), words, results_of)
    text = " ".join("{},{}-{},{}".format(*origin, *landing) for origin, landing in words)
    found = replay(text, path[0], path[-1]).to_dict()
    assert {key: found[key] for key in expected} == expected
    assert bool(found["why"]) == bool(found["illegal"])


@given(drawn_puzzles(most_ids=150), st.data())
def test_a_changed_slide_or_jump_is_judged_as_the_oracle_does(drawn, data):
    def ends_of(position):
        return sorted((move[:2], after) for after, move in drawn.moves(position).items())

    assert_judged_alike(data, drawn, puzzle_of(drawn), ends_of, str)


@at_most(100)
@given(rewritten_puzzles(most_ids=500).filter(lambda drawn: not drawn.free), st.data())
def test_a_changed_drawn_move_is_judged_as_the_oracle_does(drawn, data):
    def ends_of(position):
        moves = drawn.moves(position).items()
        return sorted((way[1:], after) for after, ways in moves for way in ways)

    assert_judged_alike(data, drawn, Puzzle(**drawn.keys), ends_of, lambda p: drawing_of(p, drawn))


@pytest.mark.parametrize("at", range(0, 15, 2))
def test_a_changed_letter_is_judged_as_the_oracle_does(at):
    puzzle = Puzzle.load("sokoban")
    drawn, path = naive.Rewritten(str(puzzle.start), SOKOBAN), solve(puzzle.start, puzzle.goal).path

    def results_of(position, letter):
        return {
            after
            for _, (row, col), landing, after in drawn.rewrites(position)
            if (landing[0] - row, landing[1] - col) == WAYS[letter]
        }

    for letter in WAYS:
        letters = [*path.to_text("lurd").lower()]
        letters[at] = letter
        expected = naive_judgement(drawn, str(path[0]), str(path[-1]), letters, results_of)
        found = replay(letters, path[0], path[-1]).to_dict()
        assert {key: found[key] for key in expected} == expected


def test_the_contests_list_solves_the_eight_puzzle(run):
    result = run("replay", "ullddrurdllurdruldr", *POJ)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[:2] == ["SOLVED in 19 moves", "That is the fewest possible."]


def test_a_list_of_the_tiles_directions_is_named_as_such(run):
    result = run("replay", "drruuldlurrdluldrul", *POJ, "--json")
    assert (result.exit_code, json.loads(result.stdout)["solves_as_tiles"]) == (1, True)
    assert "the tiles' directions" in result.stderr
    assert "tiles'" not in run("replay", "ull", *POJ).output


@pytest.mark.parametrize(
    ("puzzle", "moves", "illegal", "why"),
    [
        ("rush-hour", "A+1", 1, "A+1: L is in the way on (3,4)"),
        ("rush-hour", "Z+1", 1, "Z+1: there is no vehicle Z"),
        ("rush-hour", "M-1 M+2", 2, "M+2: (7,6) is off the board"),
        ("rush-hour", "B+1", 1, "B+1: (1,4) is a wall"),
        ("rush-hour", "3,2-2,2", 1, "3,2-2,2: A keeps to row 3"),
        ("rush-hour", "3,3-3,4", 1, "3,3-3,4: A is known by its first square, which is (3,2)"),
        ("eight-puzzle", "d", 1, "d, letter 1: the empty square is on (3,2), and (4,2) is off"),
        ("eight-puzzle", "3,2-3,1", 1, "3,2-3,1: there is no piece on (3,2)"),
        ("eight-puzzle", "1,2-3,2", 1, "1,2-3,2: 6 moves one step at a time"),
        ("sokoban-pushes", "Rlul", 2, "l, letter 4: (3,1) is a wall"),
        ("sokoban", "RRRR", 4,
         "R, letter 4: no move goes that way; from (4,5) the squares read 'PB#'"),
        ("solitaire", "6,5-8,5", 1, "6,5-8,5: there is nothing to jump over on (7,5)"),
        # G and H change places in reading order, and keep their marks.
        ("klotski", "4,2-5,2 4,3-5,2", 2, "4,3-5,2: G is in the way on (5,2)"),
    ],
)  # fmt: skip
def test_an_illegal_move_is_named_with_its_cause(puzzle, moves, illegal, why):
    puzzle = Puzzle.load(puzzle)
    found = replay(moves, puzzle.start, puzzle.goal, max_states=20)
    assert (found.illegal, found.played, found.why[: len(why)]) == (illegal, illegal - 1, why)


def test_waste_and_loss_are_named(run):
    best = run("solve", "--puzzle", "sokoban", "--notation", "lurd").stdout.strip()
    assert run("replay", "ud" + best, "--puzzle", "sokoban").stdout.splitlines()[:2] == [
        "SOLVED in 17 moves",
        "That is 2 more than the fewest, which is 15.",
    ]
    lost = run("replay", "RUd", "--puzzle", "sokoban")
    assert lost.exit_code == 1
    assert "Move 2 lost the game: push: P (4,3) to (3,3)" in lost.stdout


def test_legality_is_reported_when_judging_passes_the_budget(run):
    result = run("replay", "ullddrurdllurdruldr", *POJ, "--max-states", 10, "--json")
    found = json.loads(result.stdout)
    assert [found[key] for key in ("solved", "fewest", "complete")] == [True, None, False]
    assert (result.exit_code, "--max-states" in result.stderr) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_moves_come_from_a_file_or_standard_input(run, tmp_path, encoding):
    content = "# mine\r\nullddrurdl\r\nl, u, r, d r u l d r\r\n".encode(encoding)
    (tmp_path / "moves.txt").write_bytes(content)
    assert run("replay", tmp_path / "moves.txt", *POJ).exit_code == 0
    assert run("replay", "-", *POJ, input=content).exit_code == 0


def test_what_cannot_be_read_is_an_error_and_no_verdict(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ul").write_text("d")
    assert "both a list of moves and a file" in error_of(run("replay", "ul", *POJ))
    assert "cannot read missing.txt" in error_of(run("replay", "missing.txt", *POJ))
    assert "move 3: cannot read 'x'" in error_of(run("replay", "ulx", *POJ))
    assert "no list of moves" in error_of(run("replay", "-", *POJ, input="NO: too far\n"))
    assert "no list of moves" in error_of(run("replay", "1,1-1,3-1,5", *POJ))
    assert error_of(run("replay", "A+1", *POJ)).endswith("use squares or lurd")


def test_moves_with_the_same_ends_are_numbered():
    puzzle = Puzzle("P.", "xP", moves={"step": "P. > .P", "paint": "P. > xP"})
    assert solve(puzzle.start, puzzle.goal).path.to_text() == "1,1-1,2:2"
    with pytest.raises(InputError, match="1,1-1,2:1 for step or 1,1-1,2:2 for paint"):
        replay("1,1-1,2", puzzle.start, puzzle.goal)


def test_solve_and_reach_print_only_the_moves(run, tmp_path):
    ends = "1 1 1 2", "1 3 1 4"
    StateGraph.build(tmp_path / "g.db", all_states=True, rules=Rules("1x4", 2)).close()
    for command in ("solve", "--board", "1x4"), ("reach", tmp_path / "g.db"):
        assert run(*command, *ends, "--notation", "squares").stdout == "1,1-1,3 1,2-1,4\n"
        found = json.loads(run(*command, *ends, "--json").stdout)
        assert found["steps"][0] == {
            "route": [[1, 1], [1, 3]],
            "kind": "jump",
            "text": "(1,1) jumps to (1,3)",
            "result": "1 2 1 3",
        }
        assert error_of(run(*command, *ends, "--notation", "lurd")).endswith("; use squares")
    assert run("solve", S, G, "--max-moves", 1, "--notation", "squares").stdout.startswith("NO: ")
