"""The order in which a breadth-first search meets the states, for each way to order its moves."""

from dataclasses import dataclass
from itertools import pairwise, permutations, product

import numpy as np

from hopgraph.arrays import Array, locate
from hopgraph.model.model import Model
from hopgraph.search.expansion import batches, cells_and_images, expand

_MOST_DIRECTION_ORDERS = 24  # all that four directions have
_COMPASS = list(product((-1, 0, 1), repeat=2))


@dataclass(frozen=True)
class MoveOrder:
    """How a solution's loops list the moves from a state."""

    directions: tuple[tuple[int, int], ...]
    sorts_pieces: bool  # if not, they stay in the order in which the start was written
    pieces_outermost: bool


def usual_orders(model: Model, random: np.random.Generator) -> list[MoveOrder]:
    """The move orders to try. Most solutions loop over the pieces outermost, so those are first."""
    orders = list(permutations(model.offsets))
    chosen = random.permutation(len(orders))[:_MOST_DIRECTION_ORDERS]
    return [
        MoveOrder(orders[at], sorts_pieces, pieces_outermost)
        for pieces_outermost, at, sorts_pieces in product((True, False), chosen, (True, False))
    ]


@dataclass(frozen=True)
class _Moves:
    """The moves from one layer to the next, grouped by the state that they lead to."""

    sources: Array  # indexes into the earlier layer
    sorted_pieces: Array  # which piece moves, if the pieces are in ascending order
    origins: Array
    landings: Array
    headings: Array  # indexes into _COMPASS
    groups: Array  # where each state's moves begin


class QueueOrder:
    """Works out a search's queue order from its layers. The start's pieces must be sorted."""

    def __init__(self, model: Model, layers: list[Array]) -> None:
        self._model, self._layers = model, layers
        self._moves = [_moves_between(model, *pair) for pair in pairwise(layers)]

    def first_and_last(self, order: MoveOrder) -> tuple[int, int]:
        """The first and the last state of the outermost layer to join the queue.

        A state joins by the earliest move that leads to it. Moves are ordered by their source's
        place in the queue, and then by the loops over pieces and directions.
        """
        pieces, ways = self._model.pieces, len(order.directions) + 1
        # A chain of jumps may head where no single move does; it then comes last.
        way_of = np.full(len(_COMPASS), ways - 1, np.int16)
        for index, direction in enumerate(order.directions):
            way_of[_COMPASS.index(tuple(np.sign(direction)))] = index
        start, _ = cells_and_images(self._model, self._layers[0])
        cells = start.T  # a row for each piece
        place = np.zeros(1, np.int64)
        for moves in self._moves:
            piece = (
                moves.sorted_pieces
                if order.sorts_pieces
                else _movers(cells, moves.sources, moves.origins)
            )
            way = way_of.take(moves.headings)
            turn = piece * ways + way if order.pieces_outermost else way * pieces + piece
            # The move's own index goes in the lowest digit, so that the minimum names its move.
            total = len(turn)
            keys = (place.take(moves.sources) * (pieces * ways) + turn) * total + np.arange(total)
            earliest = np.minimum.reduceat(keys, moves.groups)
            place = np.empty_like(earliest)
            place[np.argsort(earliest)] = np.arange(len(earliest))
            if not order.sorts_pieces:
                winners = earliest % total
                cells = cells.take(moves.sources[winners], axis=1)
                cells[piece[winners], np.arange(len(winners))] = moves.landings[winners]
        outermost = self._layers[-1]
        return int(outermost[place.argmin()]), int(outermost[place.argmax()])


def _moves_between(model: Model, before: Array, after: Array) -> _Moves:
    parts = (expand(model, part)[1] for part in batches(model, before))
    rows = np.concatenate([part[locate(after, part[:, 1]) >= 0] for part in parts])
    sources, targets, origins, landings, _ = rows[np.argsort(rows[:, 1])].T
    squares = np.array(model.board.squares)
    down, right = np.sign(squares[landings] - squares[origins]).T
    sources, origins = locate(before, sources), origins.astype(np.uint16)
    return _Moves(
        sources,
        _movers(cells_and_images(model, before)[0].T, sources, origins),
        origins,
        landings,
        3 * (down + 1) + right + 1,
        np.searchsorted(targets, after),
    )


def _movers(cells: Array, sources: Array, origins: Array) -> Array:
    """For each move, which piece of its source stands on its origin."""
    movers = np.zeros(len(sources), np.int16)
    for piece in range(1, len(cells)):
        movers += (cells[piece].take(sources) == origins) * np.int16(piece)
    return movers
