"""Reading a request's parameters. Each error names the parameter at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from hopgraph import Goal, Info, InputError, Position
from hopgraph.errors import require_choice
from hopgraph.web.visit import Visit
from hopgraph.wording import quoted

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


def read_position(visit: Visit, field: str = "position") -> Position:
    with blaming(field):
        return visit.puzzle.read_position(visit.argument(field))


def read_goal(visit: Visit) -> Goal:
    """A position, a pattern, several with "or" between them, or the word "start" or "goal"."""
    with blaming("goal"):
        return visit.puzzle.read_goal(visit.argument("goal"))


def goal_text(info: Info, goal: Goal) -> str:
    """A goal's text for an address.

    The puzzle's own goal is written as the word "goal" if its text is too long, or would not be
    read back as the same goal.
    """
    text = str(goal)
    if info.puzzle and goal == info.puzzle.goal:
        reads_back = goal.only or len(goal.rules.alternatives(text)) == len(goal.parts)
        return text if reads_back and len(text) <= _LONGEST_GOAL else "goal"
    return text


def read_choice(visit: Visit, field: str, choices: tuple[str, ...]) -> str:
    """The first of the choices is the default."""
    given = visit.arguments.get(field, choices[0])
    with blaming(field):
        require_choice(field, given, choices)
    return given


def read_number(visit: Visit, field: str, otherwise: str = "", digits: int = 9) -> int:
    """A whole number, 0 by default. For the error, `otherwise` lists any other valid values."""
    given = visit.arguments.get(field, "0").strip()
    if not (given.isascii() and given.isdigit() and len(given) <= digits):
        raise FieldError(
            field, f"{field} must be a whole number from 0 up{otherwise}, not {quoted(given)}"
        )
    return int(given)


def read_limit(visit: Visit) -> int | None:
    if visit.argument("max_moves").strip() in ("", "none"):
        return None
    return read_number(visit, "max_moves", ", or none")
