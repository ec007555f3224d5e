"""What the commands look like, and how they answer a slip on the command line."""

import json
import os
import subprocess
import sys

import click
import pytest

from hopgraph.cli import cli
from support import HOPGRAPH, G, S, error_of


def on_a_terminal(*args, **environment):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal", exc_type=ImportError)
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        environment = {**os.environ, "NO_COLOR": "", "TERM": "xterm", **environment}
        subprocess.run([*HOPGRAPH, *args], stdout=terminal, stderr=terminal, env=environment)
        return screen.read(4096).decode()


@pytest.mark.parametrize(
    ("goal", "word", "environment", "coloured"),
    [
        ("1 2", "YES", {}, True),
        ("1 3", "Error", {}, True),
        ("1 2", "YES", {"NO_COLOR": "1"}, False),
        ("1 3", "Error", {"TERM": "dumb"}, False),
    ],
)
def test_colour_can_be_turned_off(goal, word, environment, coloured):
    shown = on_a_terminal("solve", "1 1", goal, "--board", "1x2", **environment)
    assert (word in shown, "\x1b" in shown) == (True, coloured)


def test_a_collection_says_how_the_pieces_move(tmp_path):
    (levels := tmp_path / "levels.txt").write_text("123/456/7.8\n")
    shown = on_a_terminal("solve", "--puzzle", "eight-puzzle", "--starts", levels, TERM="dumb")
    assert " ".join(shown.split()) == "Rules: 4 directions, no jumps. line 1 YES: 1 move"


@pytest.mark.parametrize("name", cli.commands)
def test_every_flag_explains_itself(name):
    options = [each for each in cli.commands[name].params if isinstance(each, click.Option)]
    assert [each.name for each in options if not (each.help or "")[:1].isalnum()] == []


def test_positions_without_quotes(run, tmp_path):
    assert "in quotes" in error_of(run("solve", *S.split(), *G.split()))
    assert "in quotes" in error_of(run("build", tmp_path / "g.db", "--seed", *S.split()))
    assert "in quotes" in error_of(run("layers", *S.split()))


def test_small_numbers_that_are_states_need_no_quotes(run, tmp_path):
    (file := tmp_path / "up.py").write_text('start = 0\nmoves = lambda n: [("up", min(n + 1, 4))]')
    assert json.loads(run("layers", 1, 2, "--puzzle", file, "--json").stdout)["counts"] == [2, 1, 1]


def test_a_plain_answer_imports_nothing_for_files_or_pictures():
    command = [sys.executable, "-X", "importtime", "-m", "hopgraph", "solve", S, G]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "hopgraph.cli.solutions" in imported
    assert not imported & {"csv", "json", "shutil", "hopgraph.pictures"}


def test_errors_name_flags_where_python_has_arguments(run, small_db, tmp_path):
    assert error_of(run("build", tmp_path / "g.db")) == "nothing to build: give --seed or --all"
    assert error_of(run("distances", small_db, "--from", S, "--all-pairs")) == (
        "--from goes with neither --all-pairs nor --sample"
    )


def test_a_path_over_unnamed_edges_lists_its_vertices(run, tmp_path):
    run("build", db := tmp_path / "g.db", "--edges", "-", "--directed", input="Ayr Hull\nHull York")
    lines = run("reach", db, "Ayr", "York").stdout.splitlines()
    assert lines[2:5] == ["    Ayr", " 1. Hull", " 2. York"]


def test_an_empty_file_of_pairs_is_noted(run):
    result = run("solve", "--pairs", "-", input="")
    assert (result.exit_code, result.output) == (0, "Note: --pairs was given no positions\n")


def test_too_far_says_how_to_look_further(run, small_db):
    found = run("reach", small_db, S, "1 1 1 8 8 1 8 8", "--max-moves", 8)
    assert "add --max-moves none" in found.stdout


def test_scores_align_as_numbers(run, tmp_path):
    run("build", tmp_path / "g.db", "--all", "--board", "1x5", "--pieces", 1)
    lines = run("hubs", tmp_path / "g.db", "--by", "betweenness").stdout.splitlines()
    assert lines[1:6] == [
        "#  position  betweenness  twins",
        "-  --------  -----------  -----",
        "1  1 3          0.666667      1",
        "2  1 2          0.500000      2",
        "3  1 1           0.00000      2",
    ]
