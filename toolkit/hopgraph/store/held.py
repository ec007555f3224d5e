"""Finding the stored states that match positions, patterns, or the words `start` and `goal`."""

from hopgraph.errors import InputError
from hopgraph.puzzle.game import is_word
from hopgraph.puzzle.goal import Goal, exact_positions, several, target_of, texts_of
from hopgraph.puzzle.rules import GoalLike
from hopgraph.store.reader import Store


def goal(store: Store, given: GoalLike) -> Goal:
    """Parse a goal, and require each position written out in it to be in the database.

    The matches of a pattern, and the puzzle's own `start` and `goal`, may be missing.
    """
    texts = []
    for each in several(given):
        part = store.game.goal(each)
        for position in () if is_word(each) else exact_positions(part):
            store.require_held(position)
        texts += texts_of(part)
    return store.info.rules.goal(list(dict.fromkeys(texts)))


def any_fitting(store: Store, goal: Goal, *, as_source: bool = False) -> list[int]:
    """The ids of the held states that fit, ascending. Free moves lead to a goal, not a source."""
    exact, target = exact_positions(goal), target_of(goal)
    if len(exact) == len(texts_of(goal)) and (as_source or not target.ends_freely):
        return sorted(filter(store.holds, {position.id for position in exact}))
    from hopgraph.search import expansion
    from hopgraph.store import columns

    ids, test = columns.ids(store), expansion.matching if as_source else expansion.fitting
    states: list[int] = ids[test(target, ids)].tolist()
    return states


def fitting(store: Store, goal: Goal) -> list[int]:
    """The held states to measure from. It is an error if there are none."""
    if not (states := any_fitting(store, goal, as_source=True)):
        advice = "add some with `build`" if store.info.rim else "no moves lead there from its seeds"
        raise InputError(f"no state held in {store.path} fits {goal}; {advice}")
    return states
