"""Moves that permute, and wide states."""

import json
from collections.abc import Iterator
from pathlib import Path

import hopgraph
from bench import HOPGRAPH, Bench, Row, agree, published
from measure import Timing, processes

PANCAKES, TILES_RADIUS = 11, 20
TILES_3X4 = "--puzzle", "eight-puzzle", "1234/5678/9AB."


def pancakes(bench: Bench) -> Iterator[Row]:
    bench.hopgraph("layers", "--puzzle", "pancakes")  # which compiles the kernels
    command = [HOPGRAPH, "layers", "--puzzle", _pancake_file(bench.folder), "--json"]
    work = f"`layers`, {PANCAKES} pancakes"
    if baseline := bench.other("cayley.cpp"):
        ours, theirs = processes(command, [baseline, str(PANCAKES)], rounds=1)
        agree(json.loads(ours.answer)["counts"], list(map(int, theirs.answer.split())))
        yield Row(work, ours, "`cayley.cpp`", theirs)
    else:
        yield Row(work, *processes(command, rounds=1))


def pocket_cube(bench: Bench) -> Iterator[Row]:
    ours, theirs = _for_each_state(bench, ("--puzzle", "pocket-cube"), TILES_3X4)
    agree(sum(json.loads(ours.answer)["counts"]), 3_674_160)
    yield Row("`layers`, for each state of the pocket cube", ours, "the 3x4 tiles", theirs)


def wide_tiles(bench: Bench) -> Iterator[Row]:
    names = "twenty-four-puzzle", "fifteen-puzzle"
    ours, theirs = _for_each_state(
        bench, *(("goal", "--puzzle", name, "--radius", str(TILES_RADIUS)) for name in names)
    )
    work = f"`layers` to {TILES_RADIUS} moves, for each state of the 24-puzzle"
    yield Row(work, ours, "the 15-puzzle", theirs)


def standard_levels(bench: Bench) -> Iterator[Row]:
    if levels := bench.other("sokoban_90.txt"):
        sokoban, drawn = hopgraph.Puzzle.load("sokoban"), published(levels, 2)
        boxes = [str(sokoban.level(each).start.draw().count("B")) for each in drawn]
        agree(boxes, published(levels, 1))
        (ours,) = processes([HOPGRAPH, "draw", "--puzzle", "sokoban", "--", *drawn], rounds=1)
        yield Row(f"`draw`, the {len(drawn)} standard Sokoban levels", ours)


def _for_each_state(bench: Bench, *arguments: tuple[str, ...]) -> list[Timing]:
    for each in arguments:
        bench.hopgraph("layers", *each, "--radius", 8)  # which compiles the kernels
    timings = processes(*([HOPGRAPH, "layers", *each, "--json"] for each in arguments), rounds=1)
    return [each.scaled(1 / sum(json.loads(each.answer)["counts"])) for each in timings]


def _pancake_file(folder: Path) -> Path:
    lines = [f"start = {'123456789ABC'[:PANCAKES]!r}", "[permutations]"]
    for top in range(2, PANCAKES + 1):
        swaps = "".join(f"({n} {top + 1 - n})" for n in range(1, top // 2 + 1))
        lines.append(f"flip{top} = {swaps!r}")
    file = folder / "pancakes.toml"
    file.write_text("\n".join(lines))
    return file


COMPARISONS = pancakes, pocket_cube, wide_tiles, standard_levels
