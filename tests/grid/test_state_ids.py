"""State ids wherever a position is taken, and never in place of a mistyped packed key."""

import json

import numpy as np
import pytest

from hopgraph import InputError, Puzzle, Rules, StateGraph, layers, solve
from support import G, S, error_of

S_ID, G_ID = 142701, Rules().position(G).id


def ends_of(result):
    path = json.loads(result.stdout)["path"]
    return path[0], path[-1]


@pytest.mark.parametrize("value", [S_ID, np.int64(S_ID), f"id:{S_ID}", f" id:{S_ID}\n"])
def test_an_id_is_a_position(value):
    assert str(Rules().position(value)) == S
    assert S in Rules().goal(value)


@pytest.mark.parametrize(
    ("pieces", "value", "message"),
    [
        (4, "142701", "if it is a state id, write id:142701"),
        (4, "444554", "has 3 pieces, but 4 are in play; if it is a state id"),
        (4, "4445546", "needs a row and a column$"),
        (4, 44455465, "a packed key goes in quotes"),
        (4, "id:635376", "they run from 0 to 635375"),
        (4, "id: 5", "written as in id:142701"),
        (4, True, "neither text nor"),
    ],
)
def test_digits_are_never_guessed_to_be_an_id(pieces, value, message):
    with pytest.raises(InputError, match=message):
        Rules(pieces=pieces).position(value)


def test_an_integer_implies_no_rules():
    with pytest.raises(InputError, match="needs `rules`"):
        solve(1112, 2122)
    assert solve(S_ID, G_ID, Rules()).moves == 7


def test_ids_as_arguments(run):
    assert ends_of(run("solve", f"id:{S_ID}", f"id:{G_ID}", "--json")) == (S, G)
    assert "write id:142701" in error_of(run("solve", S_ID, G))
    assert "write id:1234567" in error_of(run("solve", 1234567, "--puzzle", "klotski"))


@pytest.mark.parametrize(
    "layout", ["id:{} id:{}", "id:{}\nid:{}\n", "start,goal\nid:{},id:{}", '["id:{}", "id:{}"]']
)
def test_ids_in_files(run, layout):
    text = layout.format(S_ID, G_ID)
    assert ends_of(run("solve", "--pairs", "-", "--json", input=text)) == (S, G)


@pytest.mark.parametrize(
    ("text", "message"),
    [(f"{S_ID}\n{G_ID}\n", "write id:142701"), (f"{S}\nid:5\n", "cannot be mixed")],
)
def test_bare_ids_in_files_are_refused(run, text, message):
    assert message in error_of(run("judge", input=text))


def test_an_id_as_long_as_a_row_is_no_row(run):
    assert run("judge", input="id:12345\nid:12345\n").stdout == "YES\n"


def test_an_id_belongs_to_the_puzzle_in_play(run):
    klotski = Puzzle.load("klotski")
    moved = klotski.rules.moves(klotski.start)[0].result
    assert klotski.level(moved.id).start == moved
    result = run("solve", f"id:{moved.id}", "start", "--puzzle", "klotski", "--json")
    assert ends_of(result) == (str(moved), str(klotski.start))
    labelled = Rules(labelled=True).position("6 5 5 4 4 5 4 4")
    ends = [f"id:{labelled.id}"] * 2
    result = run("solve", *ends, "--puzzle", "solitaire", "--labelled", "--json")
    assert ends_of(result) == (str(labelled),) * 2


@pytest.mark.parametrize("ids", [[S_ID], [S_ID, G_ID], np.array([S_ID, G_ID]), (S_ID, G)])
def test_ids_in_a_list(tmp_path, ids):
    texts = [S, G][: len(ids)]
    assert layers(ids, Rules(), radius=2) == layers(texts, radius=2)
    assert solve(G, ids, Rules()).moves == (7 if len(ids) == 1 else 0)
    with StateGraph.build(tmp_path / "g.db", [S, G], radius=2) as graph:
        assert graph.distances(ids) == graph.distances(texts)


def test_one_id_is_a_source():
    assert layers(S_ID, Rules(), radius=2).counts == (1, 16, 134)


@pytest.mark.parametrize(
    "numbers",
    [
        [2, 4, 3, 3, 3, 6, 4, 6],
        [2, 4, 3, 3, 3, 6, 4, 666],
        (2, 2),
        [24, 33, 36, 46],
        Rules().position(G).cells,
        G.encode(),
    ],
)
def test_rows_and_columns_without_their_brackets_are_not_taken_for_ids(numbers):
    with pytest.raises(InputError, match="could be state ids, or the squares of one position"):
        solve(S, numbers, Rules())


def test_text_is_no_integer():
    with pytest.raises(InputError, match="'5' is no state id, which is an integer"):
        Rules().from_id("5")


def test_a_column_named_source_is_not_read_as_ids(run):
    result = run("judge", "--pieces", 2, input="source,target\n1113,1121\n")
    assert "name those to be read start and goal" in result.stderr
    assert (result.exit_code, result.stdout) == (2, "")


def test_rows_and_columns_may_follow_an_id(run):
    assert ends_of(run("solve", "--pairs", "-", "--json", input=f"id:{S_ID}\n{G}\n")) == (S, G)


def test_ids_of_blocks_in_files(run):
    state = Puzzle.load("rush-hour").start.id
    flags = "--puzzle", "rush-hour"
    by_id = run("solve", *flags, "--starts", "-", input=f"first id:{state}\n").stdout
    assert by_id == run("solve", *flags).stdout.splitlines(keepends=True)[0]
    assert f"write id:{state}" in error_of(run("judge", *flags, input=f"{state} {state}\n"))


@pytest.mark.parametrize(
    ("words", "is_refused"),
    [
        (["solve", "142711", "142712"], True),
        (["layers", "142711", "--radius", 0], True),
        (["build", "g.db", "--seed", "142711", "--radius", 0], True),
        (["solve", "142711", "142712", "--pieces", 3], False),
        (["solve", "777888", "777887"], False),  # beyond the last id
        (["solve", "44455465", "44455465"], False),
    ],
)
def test_a_packed_key_that_could_be_an_id_needs_pieces(
    run, tmp_path, monkeypatch, words, is_refused
):
    monkeypatch.chdir(tmp_path)
    error = (
        "Error: if 142711 is the packed key of 3 pieces, add --pieces 3; "
        "if it is a state id, write id:142711"
    )
    result = run(*words)
    assert (result.exit_code, result.stderr.splitlines()) == (2 * is_refused, [error] * is_refused)
