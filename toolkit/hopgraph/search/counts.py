"""What the number of pieces says about the moves left, where moves add or remove pieces."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from hopgraph.model.model import Model
from hopgraph.model.moves import mask_of
from hopgraph.model.target import Pattern, Target
from hopgraph.search import lone_piece
from hopgraph.search.budget import Budget

NARROW_BEAM, WIDE_BEAM = 200, 20_000
_STATES_PER_BEAM_STATE = 200  # a beam holds its width for each move, and few paths are longer


def beam_width(wanted: int, budget: Budget) -> int:
    return max(1, min(wanted, budget.max_states // _STATES_PER_BEAM_STATE))


def moves_by_number(model: Model, kind: int, patterns: Sequence[Pattern]) -> dict[int, int]:
    """The moves needed from each number of a kind's pieces, if any row could always be applied."""
    own, wanted = model.placements_by_kind[kind], set[int]()
    for required, forbidden, counted, total in patterns:
        if counted == own:
            wanted.add(total)
        elif counted & own and model.varying == [kind]:
            wanted.add(total - model.pieces)
        else:
            wanted.update(range((own & required).bit_count(), (own & ~forbidden).bit_count() + 1))
    ways: lone_piece.Arrivals = {number: {} for number in range(model.cells + 1)}
    for cost, gain in sorted(set(model.gains(kind))):
        for number in ways:
            if number - gain in ways:
                ways[number].setdefault(number - gain, cost)
    return lone_piece.costs_to(mask_of(wanted & ways.keys()), ways)


def moves_by_clock(start: int, target: Target) -> int:
    """A lower bound on the moves, from the number of `clock` pieces such as pegs, or else 0."""
    model = target.model
    if model.clock is None or model.may_wander:
        return 0
    number = (model.placements_of(start) & model.placements_by_kind[model.clock]).bit_count()
    return moves_by_number(model, model.clock, target.patterns).get(number, 0)


def dive(start: int, target: Target, width: int, budget: Budget) -> tuple[list[int], int]:
    """A path of exactly `moves_by_clock`, which is a shortest one, and the states that it visited.

    It is a beam search, so an empty path proves nothing. It prefers to clear or fill the outlying
    squares first, as those are the hardest to deal with later. It needs no compiled code.
    """
    model, moves = target.model, moves_by_clock(start, target)
    if not moves or moves * width > budget.max_states:
        return [], 0
    weights = _outlying(model)

    def score(placements: int) -> int:
        return sum([weight * (placements & mask).bit_count() for weight, mask in weights.items()])

    layers = [{model.placements_of(start): 0}]  # each position's parent
    for left in reversed(range(moves)):
        budget.heed_stop()
        parents = {after: here for here in layers[-1] for after in model.neighbours(here)}
        kept = heapq.nsmallest(width, parents, key=score) if left else filter(target.fits, parents)
        layers.append({after: parents[after] for after in kept})
    path = list(layers[-1])[:1]
    for layer in reversed(layers[1:] if path else []):
        path.append(layer[path[-1]])
    return list(map(model.id_of, reversed(path))), sum(map(len, layers))


def _outlying(model: Model) -> dict[int, int]:
    """Masks of placements, by squared distance from the centre: negated for a kind that grows."""
    rows, cols = (sum(each) / model.cells for each in zip(*model.board.squares, strict=True))
    masks = defaultdict[int, int](int)
    for kind in model.varying:
        sign = -1 if sum(gain for _, gain in model.gains(kind)) > 0 else 1
        for cell, (row, col) in enumerate(model.board.squares):
            masks[sign * round((row - rows) ** 2 + (col - cols) ** 2)] |= model.placement(
                kind, cell
            )
    return masks
