"""The layout and the survey. tests/pictures has what is drawn from them."""

import sqlite3
import threading
from collections import Counter
from contextlib import closing
from itertools import combinations, pairwise

import networkx
import numpy as np
import pytest
from hypothesis import given, strategies as st

from hopgraph import InputError, Puzzle, StateGraph
from hopgraph.analysis.layout import lay_out
from hopgraph.arrays import Adjacency, offsets_of
from hopgraph.errors import Stopped
from hopgraph.graph import survey as maps
from hopgraph.kernels import forces
from hopgraph.store.reader import Store
from support import G, S, at_most, positions_of, puzzles, rules_of


def adjacency(graph):
    rows = [sorted(graph[vertex]) for vertex in range(len(graph))]
    targets = np.array([each for row in rows for each in row], np.uint32)
    return Adjacency(offsets_of([len(row) for row in rows]), targets)


def grid(rows, cols):
    return networkx.convert_node_labels_to_integers(networkx.grid_2d_graph(rows, cols))


@pytest.fixture
def never_lays_out(monkeypatch):
    return lambda: monkeypatch.setattr(maps, "lay_out", lambda *_: pytest.fail("laid out again"))


def test_a_grid_comes_out_flat_and_even():
    places = lay_out(adjacency(grid(20, 40))).reshape(20, 40, 2)
    down, across = np.diff(places, axis=0)[:, :-1], np.diff(places, axis=1)[:-1]
    areas = down[..., 0] * across[..., 1] - down[..., 1] * across[..., 0]
    assert abs(np.sign(areas).sum()) == areas.size  # no square is folded over
    assert abs(areas).max() < 3 * abs(areas).min()
    assert np.ptp(places[..., 0]) > 1.5 * np.ptp(places[..., 1])


def test_the_tree_gives_nearly_the_push_of_every_pair():
    places = np.random.default_rng(0).uniform(0, 100, (1000, 2))
    gaps = places[:, None] - places
    exact = (gaps / ((gaps**2).sum(axis=2, keepdims=True) + 0.05) ** 1.5).sum(axis=1)
    speeds, tree = np.zeros_like(places), np.zeros((128, forces.NODE_FIELDS))
    batch = np.empty(forces.BATCH_SIZE, np.float32)
    graph = adjacency(networkx.empty_graph(1000))
    order = np.lexsort((places[:, 0], places[:, 1] // 12)).astype(np.uint32)  # strip by strip
    forces.relax(graph, order, places, speeds, np.array([1e9]), tree, batch)
    assert np.linalg.norm(speeds - exact) < 0.05 * np.linalg.norm(exact)


def test_components_lie_side_by_side_and_no_vertices_coincide():
    lone, pair = networkx.empty_graph(3), networkx.path_graph(2)
    parts = [lone, pair, grid(4, 4), grid(4, 4), networkx.star_graph(90), networkx.path_graph(60)]
    graph = networkx.disjoint_union_all([*parts, networkx.complete_graph(7)])
    places = lay_out(adjacency(graph))
    assert (
        np.linalg.norm(places[:, None] - places, axis=2)[~np.eye(len(graph), dtype=bool)].min()
        > 0.05
    )
    shapes = [places[list(each)] for each in networkx.connected_components(graph)]
    for one, other in combinations(shapes, 2):
        assert (one.max(0) < other.min(0)).any() or (other.max(0) < one.min(0)).any()


def test_a_layout_depends_on_its_seed_alone():
    graph = adjacency(networkx.balanced_tree(3, 5))
    assert np.array_equal(lay_out(graph, 1), lay_out(graph, 1))
    assert not np.array_equal(lay_out(graph, 1), lay_out(graph, 2))


@pytest.mark.parametrize("sizes", [[600], [20, 10]])
def test_a_layout_reports_progress_and_can_be_stopped_whatever_its_components(sizes):
    graph = adjacency(networkx.disjoint_union_all(map(networkx.path_graph, sizes)))
    stop, reports = threading.Event(), []
    with pytest.raises(Stopped):
        lay_out(graph, progress=lambda *report: (reports.append(report), stop.set()), stop=stop)
    assert reports == [("Laying out the graph", 0, sum(sizes))]


def test_a_layout_is_saved_until_the_graph_grows(small_db, never_lays_out):
    with closing(Store(small_db)) as store:
        assert maps.ready_layout(store) is None
        first = maps.layout(store)
    assert (first.places.shape, first.places.max(), first.why_unsaved) == ((866, 2), 65535, None)
    never_lays_out()
    with closing(Store(small_db)) as store:
        assert np.array_equal(maps.layout(store).places, first.places)
        StateGraph.build(small_db, [G]).close()
        assert maps.ready_layout(store) is None


@pytest.mark.parametrize("details", ["[", "7", '{"random_seed": 0, "x": [1], "y": [1]}'])
def test_a_garbled_layout_is_replaced(run, small_db, details):
    with closing(sqlite3.connect(small_db)) as db, db:
        db.execute("INSERT INTO analyses VALUES ('layout', ?)", [details])
    with closing(Store(small_db)) as store:
        assert maps.ready_layout(store) is None
        assert "saved layout" in run("verify", small_db).output
        assert np.array_equal(maps.layout(store).places, maps.ready_layout(store).places)


def test_a_read_only_file_is_laid_out_once(small_db, never_lays_out):
    small_db.chmod(0o444)
    with closing(Store(small_db)) as store:
        first = maps.layout(store)
        never_lays_out()
        assert (maps.layout(store), first.why_unsaved) == (first, "it is read-only")


def test_past_the_limit_there_is_only_the_distances_view(small_db, monkeypatch):
    monkeypatch.setattr(maps, "MOST_STATES", 865)
    with closing(Store(small_db)) as store:
        assert maps.survey(store).view == "distances"
        with pytest.raises(InputError, match="at most 865 states"):
            maps.layout(store)


def test_klotski_has_a_shape_and_its_known_band(tmp_path):
    StateGraph.build(tmp_path / "k.db", puzzle=Puzzle.load("klotski"), radius="none").close()
    with closing(Store(tmp_path / "k.db")) as store:
        found = maps.survey(store)
    assert (found.view, found.moves, found.band.sum(), len(found.goals)) == ("layout", 81, 191, 964)


def test_a_ball_gets_the_distances_view_and_a_far_state_for_a_goal(tmp_path):
    StateGraph.build(tmp_path / "ball.db", [S], radius=5).close()
    with closing(Store(tmp_path / "ball.db")) as store:
        found = maps.survey(store)
    assert (found.view, found.moves, found.goal_is_farthest) == ("distances", 5, True)


@at_most(15)
@given(puzzles(100), st.data())
def test_a_survey_agrees_with_networkx(tmp_path, puzzle, data):
    start, *goals = (data.draw(positions_of(puzzle)) for _ in range(3))
    options = {"rules": rules_of(puzzle), "all_states": True, "replace": True}
    with StateGraph.build(tmp_path / "g.db", **options) as built:
        graph = built.to_networkx()
    with closing(Store(tmp_path / "g.db")) as store:
        found, edges = maps.survey(store, start, goals), maps.edges(store)
        assert len(np.unique(maps.layout(store).places, axis=0)) == len(graph)
    names = np.array(list(graph))
    near = networkx.shortest_path_length(graph, start)
    far = networkx.multi_source_dijkstra_path_length(graph, goals)
    cells = Counter((moves, far.get(name, -1)) for name, moves in near.items())
    assert found.counts().tolist() == [[*cell, size] for cell, size in sorted(cells.items())]
    assert all(len(found.cell(*cell)) == size for cell, size in cells.items())
    assert found.moves == far.get(start)
    assert set(names[found.band]) == {
        n for n in near if n in far and near[n] + far[n] == far[start]
    }
    assert all(graph.has_edge(*step) for step in pairwise(names[found.path]))
    assert sorted(map(sorted, names[edges].tolist())) == sorted(map(sorted, graph.edges))


def test_hubs_are_by_a_saved_measure_and_split_no_tie(small_db):
    with closing(Store(small_db)) as store, StateGraph.open(small_db) as graph:
        assert list(maps.scores(store)) == ["degree"]
        best = graph.hubs("betweenness", top=1)
        by, vertices = maps.hubs(store, maps.scores(store))
        assert maps.hubs(store, {"degree": np.array([3, 9, 5, 5, 5])}, top=2)[1].tolist() == [1]
    assert (by, best.ids[vertices[0]]) == ("betweenness", best.hubs[0].position.id)
