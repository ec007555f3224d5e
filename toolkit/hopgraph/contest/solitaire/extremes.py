"""Cases that are extreme for a search. They catch arrays that are too small, and early exits."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from hopgraph.arrays import Array
from hopgraph.contest.case import Case
from hopgraph.contest.solitaire.move_order import MoveOrder, QueueOrder, usual_orders
from hopgraph.contest.solitaire.pairs import FARTHEST_GUESS, Pair, PairFinder
from hopgraph.errors import BudgetError
from hopgraph.model.model import Model
from hopgraph.search.bulk import ball_sizes
from hopgraph.search.expansion import cells_and_images, expand, ids_of

_LARGEST_BALL = 600_000  # states; a kind of case that needs a larger search is left out
_STATES_PER_CLIMB = 3_000_000  # in all the balls that are measured to find the largest
_STATES_FOR_ORDERS = 4_000_000  # in all the searches that are ordered, one for each move order
_MOST_CANDIDATES = 400


def extremes(finder: PairFinder, limit: int) -> list[list[Case]]:
    """A group of cases for each kind of extreme, each with its best tests first."""
    model = finder.model
    orders = usual_orders(model, finder.random)
    first: list[Pair] = []
    last: list[Pair] = []
    lone, packed = _in_a_corner(model)
    piece_by_piece = [order for order in orders if order.pieces_outermost]
    for start, chosen in (lone, orders), (packed, piece_by_piece):
        ends = _ends(finder, start, limit + 1, chosen)
        first += [(start, head) for head, _ in ends]
        last += [(start, tail) for _, tail in ends[: len(piece_by_piece)]]

    # A bidirectional search whose queue is too small loses the states that it finds last.
    widest = _widest(finder, (limit + 1) // 2, [_in_the_middle(model)])
    centre = widest[0]
    sorting = [order for order in piece_by_piece if order.sorts_pieces]
    within = [(centre, tail) for _, tail in _ends(finder, centre, limit, sorting)]
    within += [(goal, start) for start, goal in within[:2]]
    largest = [
        *_cases(finder, _to_the_widest(finder, centre, limit + 1), limit + 1, "largest searches"),
        *_cases(finder, _to_the_widest(finder, centre, limit), limit, "largest searches"),
    ]
    one_way = _to_the_widest(finder, _widest(finder, limit, widest)[0], limit + 1)
    return [
        largest + _cases(finder, one_way, limit + 1, "largest searches"),
        _cases(finder, first, limit + 1, "first state past the limit"),
        _cases(finder, last, limit + 1, "last state past the limit"),
        _cases(finder, within, limit, "last state within the limit"),
    ]


def farthest(finder: PairFinder, wanted: int) -> list[list[Case]]:
    """Cases from a corner to the far end of its search, or as far as the search can afford.

    Unless the answer is a verdict, each distance that random walks do not reach gets a case too.
    """
    start = _in_a_corner(finder.model)[-1]
    layers = _layers(finder, start, finder.model.id_limit, 10 * _LARGEST_BALL)
    pairs = [(start, goal) for goal in layers[-1][:wanted].tolist()]
    groups = [_cases(finder, pairs, len(layers) - 1, "largest searches")]
    if finder.problem.answer != "verdict":
        for moves in range(FARTHEST_GUESS + 1, len(layers) - 1):
            groups.append(finder.take([(start, int(finder.random.choice(layers[moves])))], [moves]))
    return groups


def _cases(finder: PairFinder, pairs: Iterable[Pair], moves: int, purpose: str) -> list[Case]:
    """Make cases of the pairs. Each start's pieces are sorted, as `QueueOrder` assumes."""
    new = list(dict.fromkeys(pairs))
    return [
        case._replace(start=tuple(sorted(case.start)), purpose=purpose)
        for case in finder.take(new, [moves] * len(new))
    ]


def _in_a_corner(model: Model) -> list[int]:
    """A start with its first piece alone in the top left corner, and one with all of them there.

    A corner has few moves, so many move orders share their first and last states. The lone piece
    also takes the same route in a solution that tells the pieces apart as it searches.
    """
    squares = np.array(model.board.squares)
    cells = np.lexsort((squares.sum(axis=1), squares.max(axis=1))).tolist()
    lone = (cells[0], *cells[len(cells) - model.pieces + 1 :])
    starts: list[int] = ids_of(model, [lone, tuple(cells[: model.pieces])]).tolist()
    return starts


def _ends(
    finder: PairFinder, start: int, moves: int, orders: list[MoveOrder]
) -> list[tuple[int, int]]:
    """For each move order, the first and last state that a search queues at this distance.

    Orders beyond the budget are left out.
    """
    layers = _layers(finder, start, moves)
    if not 0 < moves < len(layers):
        return []
    queue = QueueOrder(finder.model, layers)
    affordable = _STATES_FOR_ORDERS // sum(map(len, layers))
    return [queue.first_and_last(order) for order in orders[:affordable]]


def _to_the_widest(finder: PairFinder, start: int, moves: int) -> list[Pair]:
    """The start and a goal this far away with many states near it, paired both ways round."""
    layers = _layers(finder, start, moves)
    if len(layers) <= moves:
        return []
    radius = moves // 2
    most = min(_STATES_PER_CLIMB // sum(map(len, layers[: radius + 1])), _MOST_CANDIDATES)
    goals = finder.random.permutation(layers[moves])[:most]
    goal = int(goals[ball_sizes(finder.model, goals, radius).argmax()])
    return [(start, goal), (goal, start)]


def _widest(finder: PairFinder, radius: int, guesses: list[int]) -> list[int]:
    """States with many others within the radius, the most first, by best-first search."""
    model = finder.model
    layers = _layers(finder, guesses[0], radius)
    radius, size = len(layers) - 1, sum(map(len, layers))
    sizes, expanded = {guesses[0]: size}, set[int]()
    room = min(_STATES_PER_CLIMB // size, _MOST_CANDIDATES)
    candidates = guesses[1:]
    while True:
        if new := [state for state in candidates if state not in sizes][: room - len(sizes)]:
            sizes.update(zip(new, ball_sizes(model, np.array(new), radius).tolist(), strict=True))
        ranked = sorted(sizes, key=sizes.__getitem__, reverse=True)
        best = next((state for state in ranked if state not in expanded), None)
        if best is None or len(sizes) >= room:
            return ranked
        expanded.add(best)
        # Symmetric states have equally many states near them, so one of each orbit is enough.
        around = expand(model, np.array([best]))[1][:, 1]
        candidates = np.unique(cells_and_images(model, around)[1].min(axis=0)).tolist()


def _in_the_middle(model: Model) -> int:
    squares = np.array(model.board.squares)
    central = np.argsort(np.square(squares - squares.mean(axis=0)).sum(axis=1), kind="stable")
    return int(ids_of(model, central[: model.pieces])[0])


def _layers(finder: PairFinder, start: int, radius: int, most: int = _LARGEST_BALL) -> list[Array]:
    """The layers out to the radius, or those that fit the budget."""
    layers: list[Array] = []
    with suppress(BudgetError):
        layers.extend(finder.layers(start, radius, most))  # keeps those before the error
    return layers
