"""The lower bound drops no shortest path: with it, a limit of exactly the distance is enough."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from hopgraph import Rules
from hopgraph.search.budget import Budget
from hopgraph.search.compiled import Searcher
from support import puzzles, rules_of


def states_visited(rules, pairs):
    """Check each pair on both sides of its distance, and total the work without and with it."""
    plain, bounded = Searcher.by_rules(rules.model), Searcher.bounded(rules.model)
    visited = np.zeros(2, int)
    for start, goal in pairs:
        exact = plain.find(start, [goal], None, Budget(10**7))
        if (moves := len(exact.path) - 1) > 0:
            found = bounded.find(start, [goal], moves, Budget(10**7))
            assert len(found.path) == len(exact.path)
            assert not bounded.find(start, [goal], moves - 1, Budget(10**7)).path
            visited += exact.visited, found.visited
    return visited


@given(st.data(), puzzles())
def test_under_any_rules(data, puzzle):
    rules = rules_of(puzzle)
    ids = st.integers(0, rules.states - 1)
    states_visited(rules, data.draw(st.lists(st.tuples(ids, ids), min_size=5, max_size=10)))


def test_a_chain_may_outrun_the_bound():
    rules = Rules("1x9", 4, jumps="chain")
    start = rules.position("oo.o.o...").id
    states_visited(rules, [(start, goal) for goal in range(rules.states)])


@pytest.mark.parametrize("pieces", [4, 5, 6])  # one block of matchings, two, and twelve
@pytest.mark.parametrize("directions", [4, pytest.param(6, marks=pytest.mark.slow)])
def test_with_many_matchings(pieces, directions):
    rules = Rules("5x6", pieces, directions)
    pairs = np.random.default_rng(0).integers(rules.states, size=(300, 2))
    without, with_bound = states_visited(rules, pairs)
    assert with_bound < without
