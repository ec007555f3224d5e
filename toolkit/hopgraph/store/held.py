"""The held states that a user means by some positions, patterns, or the words start and goal."""

from hopgraph.errors import InputError
from hopgraph.puzzle.goal import Goal, exact_positions, several, texts_of
from hopgraph.puzzle.puzzle import goal_named, is_word
from hopgraph.puzzle.rules import GoalLike
from hopgraph.store.reader import Store


def read(store: Store, given: GoalLike) -> Goal:
    """Each position given must be held. Of a pattern or the puzzle's goal, some may be missing."""
    rules, puzzle = store.info.rules, store.info.puzzle
    texts = []
    for each in several(given):
        goal = goal_named(each, rules, puzzle)
        for position in () if is_word(each) else exact_positions(goal):
            store.require_held(position)
        texts += texts_of(goal)
    return rules.goal(list(dict.fromkeys(texts)))


def held(store: Store, goal: Goal) -> list[int]:
    """The ids of the held states that fit, of which there must be some."""
    exact = exact_positions(goal)
    if len(exact) == len(texts_of(goal)):
        states = sorted(filter(store.holds, {position.id for position in exact}))
    else:
        from hopgraph.search.expansion import fitting
        from hopgraph.store import columns

        ids = columns.ids(store)
        states = ids[fitting(goal, ids)].tolist()
    if not states:
        raise InputError(f"no state held in {store.path} fits {goal}; add some with `build`")
    return states
