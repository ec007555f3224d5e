"""Reading a request's parameters. Each error names the parameter at fault."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from hopgraph import Goal, Info, InputError, Position
from hopgraph.store.reader import puzzle_in
from hopgraph.wording import quoted

Arguments = Mapping[str, str]

_MOST_DIGITS = 9
_LONGEST_GOAL = 2000  # characters that are sure to fit in an address


class FieldError(InputError):
    """Bad input, with the name of the parameter that holds it."""

    def __init__(self, field: str, message: object) -> None:
        super().__init__(str(message))
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Report any InputError in the block as a fault in this parameter."""
    try:
        yield
    except InputError as error:
        raise FieldError(field, error) from None


def read_position(info: Info, arguments: Arguments, field: str) -> Position:
    with blaming(field):
        return puzzle_in(info).read_position(arguments.get(field, ""))


def read_goal(info: Info, arguments: Arguments) -> Goal:
    """A position, a pattern, several with "or" between them, or the word "start" or "goal"."""
    with blaming("goal"):
        return puzzle_in(info).read_goal(arguments.get("goal", ""))


def goal_text(info: Info, goal: Goal) -> str:
    """A goal's text for an address. If the puzzle's own cannot go there, it is the word "goal"."""
    text = str(goal)
    if info.puzzle and goal == info.puzzle.goal:
        is_read = goal.only or len(goal.rules.alternatives(text)) == len(goal.parts)
        return text if is_read and len(text) <= _LONGEST_GOAL else "goal"
    return text


def read_number(
    arguments: Arguments, field: str, otherwise: str = "", digits: int = _MOST_DIGITS
) -> int:
    """A whole number, 0 by default. For the error, `otherwise` lists any other valid values."""
    given = arguments.get(field, "0").strip()
    if not (given.isascii() and given.isdigit() and len(given) <= digits):
        raise FieldError(
            field, f"{field} must be a whole number from 0 up{otherwise}, not {quoted(given)}"
        )
    return int(given)


def read_limit(arguments: Arguments) -> int | None:
    if arguments.get("max_moves", "").strip() in ("", "none"):
        return None
    return read_number(arguments, "max_moves", ", or none")
