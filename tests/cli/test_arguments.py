"""What Python callers pass: numpy's numbers, positions from elsewhere, and ordinary mistakes."""

import json
import pickle
import re

import numpy as np
import pytest

from hopgraph import InputError, Rules, StateGraph, layers, solve, solve_many
from support import G, S


@pytest.fixture
def graph(small_db):
    with StateGraph.open(small_db) as graph:
        yield graph


def test_a_numpy_radius_is_stored_as_a_number(small_db):
    with StateGraph.build(small_db, radius=np.int64(4)) as grown:
        assert (grown.info().radius, grown.verify().faults) == (4, ())


@pytest.mark.parametrize(
    "ask",
    [
        lambda graph, n: graph.hubs("betweenness", top=n(2), sample=n(11), random_seed=n(1)),
        lambda graph, n: graph.distances(sample=n(12), jobs=n(1)),
        lambda graph, n: graph.reach(S, G, max_moves=n(7), max_states=n(10_000)),
        lambda graph, n: solve(S, G, Rules(pieces=n(4), directions=n(4)), max_moves=n(7)),
        lambda graph, n: layers(S, radius=n(2), show=n(1)),
    ],
)
def test_numpy_integers_give_the_same_json(graph, ask):
    assert json.dumps(ask(graph, np.int64).to_dict()) == json.dumps(ask(graph, int).to_dict())


def test_sql_binds_the_library_s_own_values(graph):
    start = graph.rules.position(S)
    found = [{"position": S}]
    state = np.int64(start.id)
    assert list(graph.sql("select position from states where id = :id", {"id": state})) == found
    assert list(graph.sql("select position from states where position = ?", [start])) == found
    assert len(list(graph.query("hubs", top=np.int64(2)))) == 2


def test_an_empty_result_has_its_columns(graph):
    rows = graph.sql("select id, depth from states where id < 0")
    assert (rows.columns, list(rows)) == (["id", "depth"], [])


def test_positions_with_different_rules_need_a_choice():
    plain, halma = Rules("4x4", 1), Rules("4x4", 1, directions=8)
    start, goal = plain.position("1 1"), halma.position("4 4")
    with pytest.raises(InputError, match="different rules"):
        solve(start, goal)
    assert [solve(start, goal, rules).moves for rules in (plain, halma)] == [6, 3]
    assert solve("1 1", goal).moves == 3


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda graph: solve(S, G, "4x4"), "rules must be a Rules"),
        (lambda graph: layers(S, 3), "rules must be a Rules"),
        (lambda graph: StateGraph.build(graph.path, rules="4x4"), "rules must be a Rules"),
        (lambda graph: solve(S, G, max_states="many"), "max_states must be a whole number"),
        (lambda graph: graph.reach(S, G, max_states="many"), "max_states must be a whole number"),
        (lambda graph: graph.hubs(top=None), "top must be a whole number from 1"),
        (lambda graph: list(solve_many([S, G])), "each of `pairs` is a start and a goal"),
        (lambda graph: StateGraph.build(graph.path, graph.rules.position(S)), f"write ['{S}']"),
        (lambda graph: graph.distances(S, all_pairs=True), "`source` goes with neither"),
        (lambda graph: graph.sql("select ?", 5), "must be a dict or a list"),
        (lambda graph: graph.sql("select :a"), "needs a value for :a"),
        (lambda graph: layers(S, radius=1).positions(), "name one with `show`"),
        (lambda graph: graph.close() or graph.info(), "the graph is closed"),
        (lambda graph: graph.close() or graph.sql("select 1"), "the graph is closed"),
    ],
)
def test_a_mistake_is_named_in_python_s_terms(graph, mistake, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        mistake(graph)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize("rules", [Rules(), Rules(".#.\n..*", 2, 6, "chain")])
def test_the_repr_of_rules_makes_them_again(rules):
    assert eval(repr(rules)) == rules


def test_figures_about_a_region_say_that_the_graph_goes_on(run, graph, tmp_path):
    assert (graph.distances().scope, graph.distances().complete) == ("puzzle", False)
    assert "Of the states held: mean" in run("distances", graph.path).stdout
    with StateGraph.build(tmp_path / "whole.db", ["1 1"], radius=14) as whole:
        assert whole.distances().complete
    assert "Mean 7.000000;" in run("distances", whole.path).stdout
