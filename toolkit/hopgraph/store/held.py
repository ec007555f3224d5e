"""Finding the stored states that match positions, patterns, or the words `start` and `goal`."""

from typing import Any

from hopgraph.errors import InputError
from hopgraph.space.puzzle import is_word
from hopgraph.space.space import Goal, GoalLike
from hopgraph.store.reader import Store


def goal(store: Store, given: GoalLike) -> Goal:
    """Parse a goal, and require each position written out in it to be in the database.

    The matches of a pattern, and the puzzle's own `start` and `goal`, may be missing.
    """
    parts: list[Any] = []
    for each in store.info.rules.alternatives(given):
        part = store.puzzle.read_goal(each)
        for position in () if is_word(each) else part.positions:
            store.require_held(position)
        parts += part.parts
    return Goal(store.info.rules, tuple(dict.fromkeys(parts)))


def any_fitting(store: Store, goal: Goal, *, as_source: bool = False) -> list[int]:
    """The ids of the held states that fit, ascending. Free moves lead to a goal, not a source."""
    if goal.is_exact and (as_source or not goal.ends_freely):
        return sorted(filter(store.holds, {position.id for position in goal.positions}))
    if store.info.rules.model is None:
        return list(filter(goal.matches, range(store.info.states)))
    from hopgraph.search import expansion
    from hopgraph.store import columns

    ids, test = columns.ids(store), expansion.matching if as_source else expansion.fitting
    states: list[int] = ids[test(goal.target, ids)].tolist()
    return states


def fitting(store: Store, goal: Goal) -> list[int]:
    """The held states to measure from. It is an error if there are none."""
    if not (states := any_fitting(store, goal, as_source=True)):
        advice = "add some with `build`" if store.info.rim else "no moves lead there from its seeds"
        raise InputError(f"no state held in {store.path} fits {goal}; {advice}")
    return states
