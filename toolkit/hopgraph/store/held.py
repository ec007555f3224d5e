"""Finding the stored states that match positions, patterns, or the words `start` and `goal`."""

from hopgraph.errors import InputError
from hopgraph.puzzle.game import is_word
from hopgraph.puzzle.goal import Goal, exact_positions, several, target_of, texts_of
from hopgraph.puzzle.rules import GoalLike
from hopgraph.store.reader import Store


def goal(store: Store, given: GoalLike) -> Goal:
    """Each position given must be held. Of a pattern or the puzzle's goal, some may be missing."""
    texts = []
    for each in several(given):
        part = store.game.goal(each)
        for position in () if is_word(each) else exact_positions(part):
            store.require_held(position)
        texts += texts_of(part)
    return store.info.rules.goal(list(dict.fromkeys(texts)))


def any_fitting(store: Store, goal: Goal) -> list[int]:
    """The ids of the held states that fit, ascending."""
    exact = exact_positions(goal)
    if len(exact) == len(texts_of(goal)):
        return sorted(filter(store.holds, {position.id for position in exact}))
    from hopgraph.search import expansion
    from hopgraph.store import columns

    ids = columns.ids(store)
    states: list[int] = ids[expansion.fitting(target_of(goal), ids)].tolist()
    return states


def fitting(store: Store, goal: Goal) -> list[int]:
    """The same, where there must be some."""
    if not (states := any_fitting(store, goal)):
        raise InputError(f"no state held in {store.path} fits {goal}; add some with `build`")
    return states
