"""Random tables of drawn moves, and the reference puzzles that have them."""

from hypothesis import assume, strategies as st

import naive
from hopgraph import Puzzle

PEGS = {"jump": "oo. > ..o"}
SOKOBAN = {"walk": "P. > .P", "push": "PB. > .PB"}
ICE = {"slide": ["o~# > ~o#", "o~o > ~oo"]}
TRAIL = {"step": "P. > xP"}
TRIANGLE = ".oooo/oooo#/ooo##/oo###/o####"

REFERENCE = {  # the puzzle; moves, shortest paths, states, edges, lost states, strong components
    "triangle": (Puzzle.load("peg-triangle"), 13, 29_760, 3016, 10_306, 2247, 3016),
    "triangle to its first hole": (
        Puzzle(TRIANGLE, "o..../....#/...##/..###/.####", directions=6, moves=PEGS),
        *(13, 6816, 3016, 10_306, 2646, 3016),
    ),
    "toads and frogs": (Puzzle.load("toads-and-frogs"), 15, 2, 72, 82, 42, 72),
    "sokoban": (Puzzle.load("sokoban"), 15, 1, 1777, 4529, 1492, 69),
    "pushes": (Puzzle.load("sokoban-pushes"), 7, 5, 296, 740, 254, 198),
    "lunar lockout": (Puzzle.load("lunar-lockout"), 4, 1, 17, 16, 12, 17),
    "ice": (
        Puzzle(
            "o...#./....../.#..../...#.o/......", "??????/??????/???o??/??????/??????", moves=ICE
        ),
        *(2, 1, 223, 1134, 0, 1),
    ),
    "every square once": (
        Puzzle("P.../..../..../....", ".=0", moves=TRAIL),
        *(15, 52, 1677, 1870, 1402, 1677),
    ),
    "a knight's tour": (
        Puzzle("P.../..../....", ".=0", directions="knight", moves=TRAIL),
        *(11, 2, 67, 66, 50, 67),
    ),
}

FAMILIAR = [
    *("a. > .a", "b. > .b", ".b > b.", "ab. > .ab", "aa. > .aa", "aa. > ..a", "ab. > ..a"),
    *("ab > ba", "ab > .a", "a. > ba", "a?. > .?a", "a*. > .*a", "#a. > #.a", "a.? > .a?"),
    *("a~# > ~a#", "a~a > ~aa", "a~b > ~ab", "a~ > ~a", "a~b > ~.a", "ba. > .ba", "a.. > .a."),
]
DIRECTIONS = [4, 4, 4, 6, 8, [[0, 1]], [[0, 1], [1, 0]], [[0, 1], [0, -1], [1, 1]]]


@st.composite
def drawings(draw):
    """Any line of up to four squares in which a piece leaves one square and lands on another."""
    size, mark = draw(st.integers(2, 4)), draw(st.sampled_from("ab"))
    pairs = st.sampled_from(["..", "..", "aa", "bb", "a.", ".b", "b.", "ab", "??", "##"])
    squares = [draw(pairs) for _ in range(size)]
    origin, landing, *_ = draw(st.permutations(range(size)))
    squares[origin], squares[landing] = mark + ".", "." + mark
    return " > ".join(map("".join, zip(*squares, strict=True)))


@st.composite
def rewritten_puzzles(draw, most_ids=1500):
    """Small `naive.Rewritten` puzzles: one-way, reversible, and with free moves."""
    height, width = draw(st.sampled_from([(2, 3), (3, 3), (1, 6), (2, 4), (2, 2), (3, 4)]))
    ground = st.sampled_from(draw(st.sampled_from([".", ".", ".......#*"])))
    squares = [draw(ground) for _ in range(height * width)]
    marks = draw(st.sampled_from(["aa", "ab", "abb", "aaa", "aab", "a", "aaab"]))
    for at, mark in zip(draw(st.permutations(range(len(squares)))), marks, strict=False):
        squares[at] = mark
    start = "/".join("".join(squares[at : at + width]) for at in range(0, len(squares), width))
    lines = st.sampled_from(FAMILIAR[:2]) | st.sampled_from(FAMILIAR) | drawings()
    chosen = draw(st.lists(lines, min_size=1, max_size=3))
    sort = draw(st.sampled_from(["one way", "one way", "free", "reversible"]))
    moves = {
        f"m{number}": [line, " > ".join(line.split(" > ")[::-1])] if sort == "reversible" else line
        for number, line in enumerate(chosen)
    }
    free = list(moves)[:1] if sort == "free" and len(moves) > 1 else []
    puzzle = naive.Rewritten(start, moves, free, draw(st.sampled_from(DIRECTIONS)))
    assume(puzzle.id_limit() <= most_ids)
    return puzzle


@st.composite
def goals_of(draw, puzzle):
    """A position, a pattern or a count that some arrangement matches. Most can be reached."""
    depths = puzzle.depths(puzzle.start)
    far = sorted(depths, key=lambda each: (-depths[each], each))
    position = draw(st.just(far[0]) | st.sampled_from(far) | st.sampled_from(puzzle.positions()))
    if puzzle.varying and draw(st.booleans()):
        mark = draw(st.sampled_from([".", *sorted(puzzle.varying)]))
        return f"{mark}={position.count(mark)}"
    hidden = st.sampled_from(draw(st.sampled_from([[False], [False, True]])))
    return "".join("?" if mark not in "/#*" and draw(hidden) else mark for mark in position)


def drawing_of(position, puzzle):
    """A hopgraph Position as its `naive.Rewritten` puzzle has it, whose mark may not be o."""
    rows = position.draw().replace(" ", "").replace("\n", "/")
    return rows.replace("o", puzzle.marks[0])
