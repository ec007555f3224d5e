"""A position in any notation and layout, with at most one slip, is itself or an error."""

import csv
import io
import json
import random

import pytest

from hopgraph import InputError, Puzzle
from hopgraph.grid.rules import position_at
from hopgraph.inputs.levels import puzzle_of, read_levels
from hopgraph.inputs.positions import read_positions

PUZZLES = {
    name: Puzzle.load(name)
    for name in ("eight-puzzle", "fifteen-puzzle", "guarini", "english-sixteen", "klotski")
}
PUZZLES["walled"] = Puzzle("#ab./..*./c..#", "#.../a.*b/..c#")

NOTATIONS = {
    "slashes": lambda rows: "/".join(map("".join, rows)),
    "run": lambda rows: "".join(map("".join, rows)),
    "lines": lambda rows: "\n".join(map("".join, rows)),
    "spaced lines": lambda rows: "\n".join(map(" ".join, rows)),
    "spaced slashes": lambda rows: " / ".join(map(" ".join, rows)),
    "spaced run": lambda rows: " ".join(map(" ".join, rows)),
    "commas": lambda rows: ",".join(map(",".join, rows)),
    "nested": lambda rows: "[[" + "], [".join(map(", ".join, rows)) + "]]",
}
IN_WORDS = {"spaced lines", "spaced slashes", "spaced run", "commas", "nested"}


def table(texts):
    out = io.StringIO()
    csv.writer(out).writerows([("position", "note"), *((text, "\u201cso") for text in texts)])
    return out.getvalue()


LAYOUTS = {
    "lines": "\n".join,
    "blank lines": "\n\n".join,
    "comments": lambda texts: "".join(f"# the next one\n{text}\n\n" for text in texts),
    "table": table,
    "JSON": lambda texts: json.dumps(texts, indent=1),
    "JSON lines": lambda texts: "\n".join(json.dumps({"position": text}) for text in texts),
}


def tokens(position, in_words):
    rows = [row.split() for row in position.draw().splitlines()]
    if in_words and position.rules.pieces == 15:
        return [[str(int(mark.replace(".", "0"), 16)) for mark in row] for row in rows]
    return rows


def slip(rows, rng):
    """Lose, double or change one token. Losing one also makes its row too short."""
    row = rng.choice(rows)
    at = rng.randrange(len(row))
    others = sorted({token for each in rows for token in each} - {row[at], "#", "*"})
    other = "%" if row[at] in "#*" else rng.choice(others)  # a level may have other walls
    row[at : at + 1] = rng.choice([[], [row[at]] * 2, [other], ["%"]])


def as_positions(puzzle, text):
    batches = read_positions(io.BytesIO(text.encode()), "f", puzzle.rules, print, per_case=1)
    return [position_at(puzzle.rules, cells) for batch in batches for cells in batch]


def as_levels(puzzle, text):
    levels = read_levels(io.BytesIO(text.encode()), "f", puzzle, print)
    return [puzzle_of(level, puzzle, print).start for level in levels]


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("slips", [2, pytest.param(5, marks=pytest.mark.slow)])
def test_what_was_written_or_an_error(name, notation, slips):
    puzzle, rng = PUZZLES[name], random.Random(name + notation)
    # A level brings its own pieces. Only a goal that shows them all can tell a changed one.
    readers = [as_positions] if name == "klotski" else [as_positions, as_levels]
    walk = [puzzle.start]
    for _ in range(30):
        walk.append(rng.choice(puzzle.rules.moves(walk[-1])).result)
    for layout, has_slip in [(each, n > 0) for each in LAYOUTS.values() for n in range(1 + slips)]:
        positions = rng.sample(walk, 3)
        drawn = [tokens(position, notation in IN_WORDS) for position in positions]
        if has_slip:
            slip(rng.choice(drawn), rng)
        texts = list(map(NOTATIONS[notation], drawn))
        for read in [*readers, None]:
            try:
                found = read(puzzle, layout(texts)) if read else map(puzzle.rules.position, texts)
                assert list(found) == positions, layout(texts)
            except InputError:
                assert has_slip, layout(texts)


# For each kind of file: the puzzle, what stands above the data, and one level named {0}.
KINDS = {
    "table": ("eight-puzzle", "name,start\n", "{0},{1}\n"),
    "JSON lines": ("eight-puzzle", "", '{{"name": "{0}", "start": "{1}"}}\n'),
    "one a line": ("eight-puzzle", "", "{0} {1} 7\n"),
    "one row a line": ("eight-puzzle", "", "{0}\n{2}\n"),
    "named above": ("sokoban", "", "; {0}\n{2}\n\n"),
    "titled below": ("sokoban", "", "{2}\nAuthor: Nobody\nTitle: {0}\n\n"),
}
STARTS = {
    "eight-puzzle": ["123/456/7.8", "413/726/.58", "867/254/3.1"],
    "sokoban": ["#####/#@$.#/#####", "######/#.$ @#/######", " ####/##@ #/#.$ #/#####"],
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_line_is_data_a_name_a_comment_or_an_error_with_its_number(kind):
    name, header, layout = KINDS[kind]
    puzzle, rng = Puzzle.load(name), random.Random(kind)
    for _ in range(40):
        text, expected = header, []
        for number in range(5):
            text += rng.choice(["", "\n", "" if kind == "JSON lines" else "# a remark\n\n"])
            start = rng.choice(STARTS[name])
            wanted = (f"card{number}", puzzle.level(start).start)
            if number and rng.random() < 0.3:
                at = rng.choice([at for at, mark in enumerate(start) if mark not in "/ "])
                start, wanted = start[:at] + rng.choice(["%", "%%"]) + start[at + 1 :], None
            first = text.count("\n") + 1
            text += layout.format(f"card{number}", start, start.replace("/", "\n"))
            expected.append((range(first, text.count("\n") + 1), wanted))
        found = {}
        for level in read_levels(io.BytesIO(text.encode()), "f", puzzle, pytest.fail):
            try:
                found[level.line] = level.name, puzzle_of(level, puzzle, print).start
            except InputError:
                found[level.line] = None
        for lines, wanted in expected:
            assert {found.pop(line) for line in lines if line in found} == {wanted}, text
        assert not found, text
