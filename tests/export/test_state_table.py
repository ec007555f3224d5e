"""export --states."""

import csv
import random
from contextlib import closing
from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import InputError, Puzzle, Rules, StateGraph, replay
from hopgraph.graph.labels import exact_moves
from hopgraph.store.reader import Store
from move_tables import drawing_of, goals_of, rewritten_puzzles
from support import at_most, drawn_puzzles, error_of, patterns_of, puzzle_of


def rows_of(graph, **options):
    file = graph.path.with_suffix(".csv")
    done = graph.export(file, states=True, **options)
    with file.open(newline="", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert done.states == len(rows)
    return rows


def assert_exact_or_refused(folder, drawn, puzzle, goal, radius, text_of):
    def distance(position):
        near = [n for each, n in drawn.depths(position).items() if drawn.wins(each, goal)]
        return min(near, default=None)

    with StateGraph.build(folder / "g.db", puzzle=puzzle, radius=radius) as graph:
        try:
            rows = rows_of(graph, to=goal)
        except InputError as error:
            assert "cannot be proved exact" in str(error) and graph.info().rim
            return
    for row in rows[:: 1 + len(rows) // 8]:
        position = puzzle.rules.from_id(int(row["state_id"]))
        moves = distance(text_of(position))
        assert (row["position"], row["moves"]) == (
            str(position),
            "" if moves is None else str(moves),
        )
        nearer = [
            n for n in drawn.neighbours(text_of(position)) if moves and distance(n) == moves - 1
        ]
        games = [replay(word, position, goal, max_states=1) for word in row["best"].split()]
        assert sorted(text_of(game.position) for game in games) == sorted(nearer)


LONG_TEXTS = Rules("10x19", 2)  # rows reach two digits only in the second run
RADII = st.sampled_from(["none", "none", 1, 3])


@at_most(30)
@given(drawn_puzzles(most_ids=80), RADII, st.data())
def test_labels_of_slides_and_jumps_are_the_oracles(tmp_path_factory, drawn, radius, data):
    goal = data.draw(patterns_of(drawn) | st.just(drawn.drawing(drawn.read(drawn.start))))
    assert_exact_or_refused(
        tmp_path_factory.mktemp("g"), drawn, puzzle_of(drawn), goal, radius, str
    )


@at_most(30)
@given(rewritten_puzzles(most_ids=300), RADII, st.data())
def test_labels_of_drawn_moves_are_the_oracles(tmp_path_factory, drawn, radius, data):
    goal, folder = data.draw(goals_of(drawn)), tmp_path_factory.mktemp("g")
    puzzle = Puzzle(**drawn.keys)
    assert_exact_or_refused(folder, drawn, puzzle, goal, radius, lambda p: drawing_of(p, drawn))


def test_part_of_a_puzzle_is_labelled_only_where_that_is_exact(small_db):
    with StateGraph.open(small_db) as graph:
        rows = rows_of(graph, to=graph.info().seeds[0])
        assert [row["moves"] for row in rows] == [row["depth"] for row in rows]
        far = next(row["position"] for row in rows if row["depth"] == "3")
        with pytest.raises(InputError, match="cannot be proved exact"):
            rows_of(graph, to=far)


@pytest.mark.parametrize(
    "drawn",
    [
        naive.Rewritten("a..../.#.../.....", {"m": "a. > .a"}),
        naive.Rewritten(
            "a..../...../.....", {"m": "a. > .a"}, directions=[[0, 1], [1, 0], [0, -3]]
        ),
    ],
)
def test_every_shortest_path_of_a_labelled_state_is_stored(tmp_path, drawn):
    """The regions have holes, so that a shortcut may leave them and come back."""
    puzzle, chance, verdicts = Puzzle(**drawn.keys), random.Random(0), set()
    depths = {each: drawn.depths(each) for each in drawn.positions()}
    for _ in range(12):
        held = sorted(chance.sample(drawn.positions(), 11), key=drawn.id)
        request = {"rules": puzzle.rules, "radius": 0, "replace": True}
        StateGraph.build(tmp_path / "g.db", held, **request).close()
        with closing(Store(tmp_path / "g.db")) as store, store.snapshot():
            for (vertex, start), goal in product(enumerate(held), held):
                try:
                    moves = exact_moves(store, puzzle.rules.goal(goal), [vertex])[vertex]
                except InputError:
                    verdicts.add("refused")
                    continue
                verdicts.add("labelled")
                assert moves == depths[start].get(goal, -1)
                ahead = depths[start].items()
                on_a_path = {each for each, n in ahead if depths[each].get(goal) == moves - n}
                assert on_a_path <= set(held)
    assert verdicts == {"refused", "labelled"}


@pytest.fixture
def triangle(tmp_path):
    with StateGraph.build(tmp_path / "t.db", puzzle="peg-triangle", radius="none") as graph:
        yield graph


def test_a_sample_is_even_seeded_and_within_the_condition(triangle):
    whole = rows_of(triangle, to="goal", where="degree != 3")
    assert sum(row["moves"] == "" for row in rows_of(triangle, to="goal")) == 2247
    one, again, other = (
        rows_of(triangle, to="goal", where="degree != 3", per_distance=5, random_seed=seed)
        for seed in (1, 1, 2)
    )
    assert one == again != other
    assert all(row in whole for row in one)
    sizes = np.bincount([int(row["moves"]) for row in whole if row["moves"]])
    assert np.bincount([int(row["moves"]) for row in one]).tolist() == sizes.clip(max=5).tolist()


def test_the_formats_hold_the_same_table(triangle, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    triangle.hubs("pagerank")
    rows = rows_of(triangle, to="goal")
    for name in "t.parquet", "t.npz":
        triangle.export(tmp_path / name, states=True, to="goal")
    table, arrays = parquet.read_table(tmp_path / "t.parquet"), np.load(tmp_path / "t.npz")
    assert table.column_names == list(rows[0]) and "pagerank" in rows[0]
    assert table["best"].is_null() == table["moves"].is_null() and table["best"].null_count == 2247
    for name in rows[0]:
        texts = [row[name] for row in rows]
        assert ["" if each is None else str(each) for each in table[name].to_pylist()] == texts
        assert ["" if each == -1 else str(each) for each in arrays[name].tolist()] == texts
    drawings = ["/".join(map("".join, board)) for board in arrays["marks"][arrays["boards"]]]
    assert drawings == [row["position"] for row in rows]


def test_a_table_of_several_runs_whose_texts_grow_wider(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    with StateGraph.build(tmp_path / "g.db", ["1 1 1 2"], radius="none", rules=LONG_TEXTS) as graph:
        for name in "t.parquet", "t.npz":
            graph.export(tmp_path / name, states=True)
        true = graph.db.execute("select id, position, depth from states order by id").fetchall()
    assert len(true) > 2**14
    table = parquet.read_table(tmp_path / "t.parquet").to_pydict()
    for columns in table, np.load(tmp_path / "t.npz"):
        names = "state_id", "position", "depth"
        assert list(zip(*(columns[name] for name in names), strict=True)) == true


def test_large_ids_stay_exact_and_an_empty_choice_has_its_columns(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    rules = Rules("20x20", 8)
    seed = rules.from_id(2**53 + 1)
    with StateGraph.build(tmp_path / "g.db", [seed], radius=0, rules=rules) as graph:
        for where, ids in (None, [seed.id]), ("0", []):
            for name in "g.parquet", "g.npz":
                graph.export(tmp_path / name, states=True, where=where)
            assert parquet.read_table(tmp_path / "g.parquet")["state_id"].to_pylist() == ids
            with np.load(tmp_path / "g.npz") as arrays:
                assert arrays["state_id"].tolist() == ids
                assert arrays["boards"].shape == (len(ids), 20, 20)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.parquet", "--valid-ids"], "--valid-ids goes with a .graphml file"),
        (["a.dot", "--states"], "end a.dot in .csv, .parquet, .npz"),
        (["a.csv", "--to", "goal"], "--to and --per-distance go with --states"),
        (["a.csv", "--states", "--per-distance", 1], "--per-distance goes with --to"),
        (["a.csv", "--states", "--to", "goal"], "needs a puzzle"),
    ],
)
def test_flags_that_do_not_go_together(run, small_db, monkeypatch, arguments, message):
    monkeypatch.chdir(small_db.parent)
    assert message in error_of(run("export", small_db, *arguments))
    assert not list(small_db.parent.glob("a.*"))
