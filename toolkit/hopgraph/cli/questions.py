"""What the searching commands share: START and GOAL or a file of pairs, and a path's picture."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from hopgraph import Goal, InputError, Position, Solution
from hopgraph.cli import options, output, plot
from hopgraph.cli.inputs import positions_in
from hopgraph.cli.solutions import Ends
from hopgraph.space.puzzle import Puzzle

end_arguments = options.stack(
    click.argument("start", required=False),
    click.argument("goal", required=False),
    click.option(
        "--pairs", type=options.FILE, metavar="FILE", help="Read starts and goals; - is stdin."
    ),
)


def ends_of(start: str | None, goal: str | None, puzzle: Puzzle) -> tuple[Position, Goal]:
    """Parse START and GOAL, which default to the puzzle's."""
    return puzzle.read_start(start), puzzle.read_goal(puzzle.goal_for(start, goal))


def questions_in(
    start: str | None, goal: str | None, pairs: Path | None, puzzle: Puzzle
) -> Iterator[Ends]:
    if pairs is None and (goal is not None or puzzle.stated):
        yield ends_of(start, goal, puzzle)
    elif pairs is not None and start is None:
        ends = None
        for ends in positions_in(pairs, puzzle, per_case=2):
            yield from zip(ends[::2], ends[1::2], strict=True)
        if ends is None:
            output.note("--pairs was given no positions")
    else:
        raise InputError("give either START and GOAL, each in quotes, or --pairs FILE")


def refuse_for_batch(picture: Path | None, batch: Path | None) -> None:
    if picture and batch:
        raise InputError("--plot takes one START and GOAL, not a file of them")


def drawn(
    questions: Iterable[Ends],
    solutions: Iterable[Solution],
    puzzle: Puzzle,
    picture: Path | None,
) -> Iterator[Solution]:
    """Each solution is drawn before it is printed, because a closed pipe ends the command."""
    for (_, goal), solution in zip(questions, solutions, strict=True):
        if picture:
            plot.solution(solution, puzzle.read_goal(goal), puzzle, picture)
        yield solution
