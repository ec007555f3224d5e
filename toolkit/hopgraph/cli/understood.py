"""Echoing the rules, start and goal as they were parsed, so that users can spot misread input."""

from collections.abc import Sequence

from hopgraph import Goal, Position
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.output import say
from hopgraph.model.board import ROW_END, Board
from hopgraph.notation.grids import ANYTHING
from hopgraph.space.scene import Scene
from hopgraph.space.space import Space
from hopgraph.wording import plural

_MOST_GOALS = 5


def print_rules(rules: Space, assumes: Sequence[str] = ()) -> None:
    say(f"Rules: {rules}.", dim=True)
    if assumes:
        say(f"The answer assumes that the puzzle's {' and '.join(assumes)} is right.", dim=True)


def print_ends(start: Position, goal: Position | Goal) -> None:
    """Draw the start and the goal. A part of the goal that is no drawing is given in words."""
    goal = start.rules.goal(goal)
    if not start.rules.model:
        say(f"From {start} to {goal}.")
        return
    texts = goal.texts
    exact = {str(position): position for position in goal.positions}
    panels, counts = [Panel("start", start)], []
    for text in texts[:_MOST_GOALS]:
        if text in exact:
            panels.append(Panel("goal", exact[text]))
        elif ANYTHING in text:
            marks = Board(tuple(text.split(ROW_END)))
            panels.append(Panel("goal", Scene(marks, (), are_identical=False)))
        else:
            counts.append(text)
    print_boards(panels)
    say()
    if counts:
        say(f"Goal: {' or '.join(counts)}")
    if len(texts) > _MOST_GOALS:
        say(f"The goal has {plural(len(texts) - _MOST_GOALS, 'more alternative')}.")
