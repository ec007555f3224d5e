"""IDA* for tiles, and the tables that it keeps on disk."""

import random
import threading
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import BudgetError, Puzzle, Stopped, crossovers, layers, solve
from hopgraph.search import abstractions, table_cache
from hopgraph.search.budget import Budget
from hopgraph.search.depth_first import DepthFirst
from support import assert_replays, at_most, puzzle_of

KORF_1, KORF_GOAL = "EDF7/BC95/6.21/48A3", ".123/4567/89AB/CDEF"


@pytest.fixture
def tables(tmp_path, monkeypatch):
    """An empty cache of tables, in which even small ones are kept."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(crossovers, "LEAST_SAVED", 0)
    abstractions.forget()
    return tmp_path / "hopgraph" / "tables"


@at_most(25)
@given(
    st.sampled_from(["123/45.", "12/3./45", "#12/345/#6.", "1234/#56.", "12#/3.4/#56"]),
    st.sampled_from([4, 4, 6, 8]),
    st.data(),
)
def test_the_moves_are_those_of_plain_bfs(goal, directions, data):
    drawn = naive.Drawn(goal, directions=directions, jumps="none")
    depths, rules = drawn.depths(goal), puzzle_of(drawn).rules
    model, search = rules.model, DepthFirst(rules.goal(goal).target, 10**6)
    for start in (
        goal,
        max(sorted(depths), key=depths.get),
        data.draw(st.sampled_from(sorted(depths))),
    ):
        here, fewest = model.placements(rules.position(start).cells), depths[start]
        exact, hasty = (search.find(here, None, Budget(10**6), each) for each in (False, True))
        assert len(exact.path) - 1 == fewest
        assert hasty.at_least <= fewest <= len(hasty.path) - 1 <= 2 * fewest
        for found in exact, hasty:
            assert_replays(drawn, [rules.from_id(model.id_of(p)) for p in found.path], start, goal)
        if fewest:
            assert search.find(here, fewest - 1, Budget(10**6)).reason == "too far"


@at_most(25)
@given(st.lists(st.permutations(range(1, 7)), min_size=1, max_size=4), st.booleans(), st.data())
def test_so_are_those_of_permutations(cycles, inverses, data):
    moves = {
        f"m{n}": f"({' '.join(map(str, cycle[: data.draw(st.integers(2, 6))]))})"
        for n, cycle in enumerate(cycles)
    }
    start = "".join(data.draw(st.permutations("123456")))
    puzzle = Puzzle(start=start, goal="123456", permutations=moves, inverses=inverses)
    if fewest := solve(puzzle.start, puzzle.goal, method="bfs").moves:
        model = puzzle.rules.model
        search = DepthFirst(puzzle.goal.target, data.draw(st.sampled_from([1000, 10**6])))
        path = search.find(model.placements(puzzle.start.cells), None, Budget(10**8)).path
        assert len(path) - 1 == fewest and model.id_of(path[-1]) == puzzle.goal.only.id
        assert all(after in model.neighbours(before) for before, after in pairwise(path))


def test_the_24_puzzle_needs_no_ids(tables):
    tiles = Puzzle.load("twenty-four-puzzle")
    assert solve("17425/6983A/.BCDE/NHMJF/GLIOK", tiles.goal).moves == 28


def test_it_is_chosen_only_where_few_paths_lead_to_a_state():
    def pays(**keys):
        return DepthFirst(Puzzle(KORF_GOAL, KORF_GOAL, **keys).goal.target, 10**7).pays

    assert pays(jumps="none") and not pays(jumps="none", directions=8)


def test_a_far_position_agrees_with_the_pure_search():
    tiles = Puzzle.load("fifteen-puzzle")
    for start in random.Random(0).sample(
        list(layers(tiles.goal, radius=14, show=14).positions()), 3
    ):
        here = start.rules.model.placements(start.cells)
        assert len(DepthFirst(tiles.goal.target, 10**7).find(here, None, Budget(10**7)).path) == 15


def test_korfs_first_has_one_path_whatever_the_tables(tables):
    puzzle = Puzzle(KORF_1, KORF_GOAL, jumps="none")
    few, many = (solve(puzzle.start, puzzle.goal, max_states=most) for most in (10**6, 10**7))
    assert few.moves == 57 and few.path == many.path


def test_it_keeps_to_a_budget_and_heeds_a_stop(tables):
    puzzle, stop = Puzzle(KORF_1, KORF_GOAL, jumps="none"), threading.Event()
    with pytest.raises(BudgetError) as raised:
        solve(puzzle.start, puzzle.goal, max_states=2000)
    assert 41 <= raised.value.at_least <= 57
    stop.set()
    with pytest.raises(Stopped):
        solve(puzzle.start, puzzle.goal, stop=stop)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:400] + bytes(200) + data[600:],
    ],
)
def test_a_damaged_table_is_built_again(tables, damage):
    def distances():
        abstractions.forget()
        (stage,) = abstractions.stages(Puzzle.load("eight-puzzle").goal.target, 10**6, True)[:1]
        return stage.estimator(Budget(1))().distances.tolist()

    expected, (file,) = distances(), tables.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert table_cache.load(file) is None
    assert distances() == expected == table_cache.load(file).tolist()


def test_each_goal_has_its_own_tables_and_the_oldest_make_room(tables, monkeypatch):
    def build(goal):
        (stage,) = abstractions.stages(Puzzle(goal, goal, jumps="none").goal.target, 10**6, True)[
            :1
        ]
        stage.estimator(Budget(1))
        return set(tables.iterdir())

    (first,) = build("123/456/78.")
    monkeypatch.setattr(table_cache, "MOST_BYTES", 2 * first.stat().st_size)
    assert len(build("123/8.4/765")) == 2
    assert len(kept := build(".12/345/678")) == 2 and first not in kept
