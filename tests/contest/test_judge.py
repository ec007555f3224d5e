import select
import subprocess
import sys

import numpy as np
from hypothesis import given, strategies as st

from hopgraph import Rules, solve, solve_many
from support import (
    HOPGRAPH,
    G,
    S,
    error_of,
    needs_posix,
    positions_of,
    puzzles,
    rules_of,
)

FAR = "1 1 1 2 2 1 2 2\n7 7 7 8 8 7 8 8\n"


def test_a_large_batch_agrees_with_the_solver(run):
    rules = Rules()
    ids = np.random.default_rng(0).integers(rules.states, size=(1100, 2))
    pairs = [tuple(map(rules.from_id, pair)) for pair in ids.tolist()]
    expected = ["YES" if each else "NO" for each in solve_many(pairs, max_moves=8)]
    result = run("judge", input="".join(f"{start}\r\n{goal}\r\n\r\n" for start, goal in pairs))
    assert (result.stdout.splitlines(), result.stderr, result.exit_code) == (expected, "", 0)
    assert 70 < expected.count("YES") < 190


@given(st.data(), puzzles(), st.none() | st.integers(0, 6))
def test_any_rules_agree_with_the_solver(run, data, puzzle, limit):
    pairs = data.draw(st.lists(st.tuples(*[positions_of(puzzle)] * 2), min_size=1, max_size=6))
    result = run(
        *[
            "judge",
            "--board",
            "\n".join(puzzle.rows),
            "--pieces",
            puzzle.pieces,
            "--max-moves",
            limit,
        ],
        *["--directions", puzzle.directions, "--jumps", puzzle.jumps],
        input="".join(f"{start}\n{goal}\n" for start, goal in pairs),
    )
    expected = [solve(*pair, rules_of(puzzle), max_moves=limit) for pair in pairs]
    assert result.stdout.split() == ["YES" if each else "NO" for each in expected]


@needs_posix("select on a pipe")
def test_someone_typing_is_answered_before_the_input_ends():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*HOPGRAPH, "judge"], **pipes) as judge:
        for case, verdict in (f"{S}\n{G}\n", b"YES\n"), (FAR, b"NO\n"):
            judge.stdin.write(case.encode())
            assert select.select([judge.stdout], [], [], 60)[0]
            assert judge.stdout.readline() == verdict
    assert judge.returncode == 0


def test_a_few_cases_do_not_wait_for_the_compiler():
    command = [sys.executable, "-X", "importtime", "-m", "hopgraph", "judge"]
    result = subprocess.run(command, input=FAR * 9, capture_output=True, text=True)
    assert result.stdout == "NO\n" * 9
    assert "click" in result.stderr
    assert "numba" not in result.stderr


def test_no_input_gives_no_output(run):
    result = run("judge", input="")
    assert (result.exit_code, result.output) == (0, "")


def test_answers_before_a_case_over_budget_stand(run):
    cases = f"{S}\n{G}\n" * 60 + FAR
    result = run("judge", "--max-moves", "none", "--max-states", 20_000, input=cases)
    assert "raise --max-states" in error_of(result, status=1)
    assert result.stdout == "YES\n" * 60
