"""The choice of a finder for a problem."""

from hopgraph.contest.finder import Finder
from hopgraph.contest.problem import Problem


def finder_for(problem: Problem, seed: int) -> Finder:
    if problem.has_pairs and problem.space.contest_limit is not None and problem.space.has_rank:
        from hopgraph.contest.solitaire.mix import SolitaireFinder

        return SolitaireFinder(problem, seed)
    from hopgraph.contest.chart_finder import ChartFinder

    return ChartFinder(problem, seed)
