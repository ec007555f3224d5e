"""Where the number of pieces tells a path's length, any path is a shortest one."""

from hypothesis import given, strategies as st

import naive
from hopgraph import Puzzle, replay, solve
from hopgraph.search import counts
from hopgraph.search.budget import Budget
from move_tables import goals_of
from support import at_most, puzzle_of


@st.composite
def clocked_puzzles(draw):
    """Each counted move takes a peg, or else each adds a mark to a trail."""
    marks, moves, free = draw(
        st.sampled_from(
            [
                ("aaaaa...", {"jump": "aa. > ..a"}, []),
                ("abbb....", {"take": ["ab > .a", "ab. > ..a"]}, []),
                ("abbb....", {"take": "ab. > ..a", "walk": "a. > .a"}, ["walk"]),
                ("ab.....#", {"trail": "a. > ba"}, []),
            ]
        )
    )
    squares = "".join(draw(st.permutations(marks)))
    return naive.Rewritten(f"{squares[:4]}/{squares[4:]}", moves, free, 8)


@at_most(60)
@given(clocked_puzzles(), st.sampled_from([1, 10**4]), st.data())
def test_a_dive_gives_only_shortest_paths_and_a_wide_one_misses_none(rewritten, width, data):
    puzzle = puzzle_of(rewritten)
    goal = puzzle.rules.goal(data.draw(goals_of(rewritten)))
    fewest = solve(puzzle.start, goal, method="bfs").moves
    bound = counts.moves_by_clock(puzzle.start.id, goal.target)
    path, _ = counts.dive(puzzle.start.id, goal.target, width, Budget(10**6))
    assert fewest is None or bound <= fewest
    if path or (width > 1 and bound and bound == fewest):
        assert len(path) - 1 == fewest


def test_the_central_game_is_won_but_not_within_a_shorter_limit():
    pegs = Puzzle.load("peg-solitaire")
    found = solve(pegs.start, pegs.goal)
    assert found.moves == 31 and found.visited < 31 * counts.NARROW_BEAM
    assert replay(found.path.to_text("squares"), pegs.start, pegs.goal, max_states=1).solved
    assert solve(pegs.start, pegs.goal, max_moves=30).reason == "too far"
