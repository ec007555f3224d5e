"""Test data for a puzzle other than Solitaire."""

from collections.abc import Iterator

from bench import HOPGRAPH, QUICK_ROUNDS, Bench, Row, agree
from measure import processes


def eight_puzzle_cases(
    bench: Bench, count: int = 5000, rounds: int = QUICK_ROUNDS
) -> Iterator[Row]:
    puzzle = "--puzzle", "eight-puzzle"
    both = [HOPGRAPH, "cases", *puzzle, "--count", count], [HOPGRAPH, "layers", *puzzle]
    processes(*both, rounds=1)  # which compiles the kernels
    ours, layers = processes(*both, rounds=rounds)
    agree(len(set(ours.answer.splitlines())), count)
    yield Row(f"`cases`, {count:,} for the 8-puzzle", ours, "its `layers`", layers)


COMPARISONS = [eight_puzzle_cases]
