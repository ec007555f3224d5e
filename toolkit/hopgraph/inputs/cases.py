"""From a file's text to a contest's cases, in any space."""

import io
import re
from collections.abc import Callable, Iterator

from hopgraph.errors import InputError
from hopgraph.grid.rules import Rules
from hopgraph.inputs import positions
from hopgraph.inputs.columns import Wanted
from hopgraph.inputs.lines import Lines
from hopgraph.inputs.shapes import Shapes
from hopgraph.space.puzzle import Puzzle
from hopgraph.space.space import State

_COUNT = re.compile(r"\s*(0|[1-9][0-9]{0,6})\s*")


def read_cases(
    stream: io.BufferedIOBase,
    source: str,
    puzzle: Puzzle,
    note: Callable[[str], None],
    *,
    has_pairs: bool,
    is_counted: bool,
) -> Iterator[list[State]]:
    """Batches of the positions of whole cases, as soon as they have arrived.

    A number on the first line counts the cases. Where it could also be a start, it does so only if
    the input `is_counted`.
    """
    lines, rules = Lines(stream, source), puzzle.rules
    wanted: Wanted = "pairs" if has_pairs else "starts"

    def require_own_goal(text: str) -> None:
        if not has_pairs and (drawn := rules.goal_in(text)) and rules.goal(drawn) != puzzle.goal:
            raise InputError("this level has a goal of its own; give levels to `solve --starts`")

    lines.skip_while(lambda line: not line.strip())
    number = _COUNT.fullmatch(lines.peek())
    if isinstance(rules, Rules):
        is_count = number and _counts_boards(lines, rules)
        batches = positions.cells_in(
            lines, rules, note, wanted, as_contest=True, check=require_own_goal
        )
    else:
        is_count = number and (is_counted or has_pairs or not rules.may_have(number[1]))
        batches = ([p.state for p in case] for case in positions.states_in(lines, puzzle, wanted))
    line, found = next(lines)[0] if is_count else 0, 0
    for batch in batches:
        found += len(batch) // (1 + has_pairs)
        yield batch
    if number and is_count and found != int(number[1]):
        raise lines.error(line, f"the case count is {number[1]}, but the input holds {found:,}")
    if number and not (is_count or isinstance(rules, Rules)) and found - 1 == int(number[1]) > 0:
        note(f"{source}: {number[1]} was read as a start; if it counts them, add --format count")


def _counts_boards(lines: Lines, rules: Rules) -> bool:
    """Whether the next line counts drawn boards. A contest stream's parser reads its own count."""
    shapes = Shapes(rules, any_size=False, among_names=False)
    if rules.model.are_identical or rules.may_have(lines.peek()):
        return False
    below = lines.peek(1) if lines.peek(1).strip() else lines.peek(2)
    return bool(shapes.boards_in(below)) and not shapes.is_numbers(below)
