"""Values and helpers that several test files share."""

import ctypes
import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import pairwise
from math import comb
from pathlib import Path

import pytest
from hypothesis import settings, strategies as st

import naive
from hopgraph import Puzzle, Rules

S, G = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
"""The contest's sample, 7 moves apart."""

ROOT = Path(__file__).parents[1]
HOPGRAPH = [sys.executable, "-m", "hopgraph"]


def needs_posix(what):
    """A mark that skips a test on Windows, and says what it would need."""
    return pytest.mark.skipif(os.name != "posix", reason=f"needs POSIX: {what}")


def run_process(*args, **options):
    """Run hopgraph as a real process."""
    options = {"capture_output": True, "text": True, "timeout": 300, **options}
    return subprocess.run([*HOPGRAPH, *map(str, args)], **options)


@contextmanager
def served(*args):
    """The address of `hopgraph serve`, running as a real process on a port of its own."""
    command = [*HOPGRAPH, "serve", *map(str, args), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


def error_of(result, status=2):
    """The message of a command that must fail with this status and exactly one line."""
    assert result.exit_code == status, result.output
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ")
    return line.removeprefix("Error: ")


def rules_of(puzzle):
    return Rules("\n".join(puzzle.rows), puzzle.pieces, puzzle.directions, puzzle.jumps)


def assert_replays(puzzle, path, start, goal):
    texts = [str(position) for position in path]
    assert (texts[0], texts[-1]) == (start, goal)
    assert all(after in puzzle.neighbours(before) for before, after in pairwise(texts))


@st.composite
def puzzles(draw, most_states=400):
    """Small puzzles of every kind: one-row boards, obstacles, one piece, a full board."""
    height, width = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    marks = draw(st.sampled_from([".", "......#*", "...#*"]))
    row = st.lists(st.sampled_from(marks), min_size=width, max_size=width).map("".join)
    rows = draw(st.tuples(*[row] * height).filter(lambda rows: "." in "".join(rows)))
    cells = "".join(rows).count(".")
    counts = [k for k in (2, 3, 1, *range(4, cells + 1)) if 0 < comb(cells, k) <= most_states]
    return naive.Puzzle(
        rows,
        draw(st.sampled_from(counts)),
        draw(st.sampled_from([4, 6, 8])),
        draw(st.sampled_from(["single", "chain", "none"])),
    )


def positions_of(puzzle):
    chosen = st.permutations(sorted(puzzle.open)).map(lambda squares: squares[: puzzle.pieces])
    return chosen.map(naive.text)


SHAPES = ["o", "o", "oo", "o/o", "oo/oo", "oo/o.", ".o/oo", "ooo", "o.o/ooo", ".o./ooo"]
OFFSETS = [(0, 1), (1, 0), (0, 2), (2, 0), (1, 1), (1, -1), (1, 2), (0, 3)]


@st.composite
def drawn_puzzles(draw, most_ids=600, sides=(1, 4)):
    """Small `naive.Drawn` puzzles of every style, with at most `most_ids` state ids."""
    style = draw(st.sampled_from(["squares", "blocks", "vehicles"]))
    height, width = draw(st.integers(*sides)), draw(st.integers(max(2, sides[0]), sides[1] + 1))
    ground = st.sampled_from(draw(st.sampled_from([".", ".", "........#*"])))
    grid = [[draw(ground) for _ in range(width)] for _ in range(height)]
    grid[0][:2] = ".."
    keys = {"pieces": style, "slides": draw(st.sampled_from(["step", "straight", "any"]))}
    if style != "vehicles":
        offsets = st.lists(st.sampled_from(OFFSETS), min_size=1, max_size=3, unique=True)
        both_ways = offsets.map(lambda half: [[s * r, s * c] for r, c in half for s in (1, -1)])
        keys["directions"] = draw(st.sampled_from([4, 4, 6, 8, "knight"]) | both_ways)
    if style == "squares":
        keys["jumps"] = draw(st.sampled_from(["none", "single", "chain"]))
    shapes = {"squares": ["o"], "blocks": SHAPES, "vehicles": ["oo", "o/o", "ooo", "o/o/o"]}[style]
    marks = draw(st.permutations("ABCDx7"))[: draw(st.sampled_from([3, 2, 4, 6, 1]))]
    if style == "squares":
        marks = [draw(st.sampled_from(marks)) for _ in marks]

    puzzle = None
    for mark in marks:
        free = {(r, c) for r in range(height) for c in range(width) if grid[r][c] == "."}
        places = {
            shape: [piece for at in sorted(free) if (piece := _placed(shape, at)) <= free]
            for shape in shapes
        }
        if not (fitting := [shape for shape in shapes if places[shape]]):
            break
        for row, col in draw(st.sampled_from(places[draw(st.sampled_from(fitting))])):
            grid[row][col] = mark
        if style == "blocks" and draw(st.sampled_from([False, False, False, True])):
            keys["distinct"] = keys.get("distinct", "") + mark
        larger = naive.Drawn("/".join(map("".join, grid)), **keys)
        if puzzle and larger.id_limit() > most_ids:
            break
        puzzle = larger
    return puzzle


def _placed(shape, at):
    return naive.shifted(naive.shape_of(naive.pieces_by_mark(shape)["o"]), *at)


@st.composite
def patterns_of(draw, drawn):
    """A goal that some arrangement of a `naive.Drawn` matches."""
    state = drawn.read(draw(st.sampled_from(drawn.positions())))
    marks = naive.marks_of(drawn.drawing(state))
    empty = [{square} for square, mark in marks.items() if mark == "."]
    for part in sorted([*(piece for _, piece in state), *empty], key=min):
        if draw(st.booleans()):
            marks |= dict.fromkeys(part, "?")
    columns = range(1, drawn.width + 1)
    return "/".join("".join(marks[r, c] for c in columns) for r in range(1, drawn.height + 1))


def puzzle_file(**keys):
    """The text of a puzzle file with these keys."""
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def puzzle_of(drawn, **more):
    """The hopgraph Puzzle for a `naive.Drawn`, with any further keys, such as `goal`."""
    return Puzzle(**drawn.keys | more)


def obey_permissions():
    """For `preexec_fn`: a child of root gives up its right to ignore the permission bits."""
    drop_from_bounding_set, dac_override, dac_read_search = 24, 1, 2
    if os.geteuid() == 0 and sys.platform == "linux":
        for capability in dac_override, dac_read_search:
            ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def select(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def damage(db, script):
    """Change rows as a faulty disk would, so that no trigger records an edit."""
    execute(db, f"{script}; delete from hopgraph_edits")


def at_most(examples):
    """A property test's number of examples in the slow suite. The quick one runs fewer."""
    share = settings().max_examples / settings.get_profile("thorough").max_examples
    return settings(max_examples=round(examples * share))
