"""Listing and counting the ways to put the pieces on the board, reachable or not."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from math import comb, prod

from hopgraph.errors import BudgetError
from hopgraph.model.model import Model

_MOST_PARTIAL_COUNTS = 300_000


def arrangements(
    model: Model, required: int = 0, forbidden: int = 0, counted: int = 0, total: int = 0
) -> Iterator[int]:
    """The placements of each position that fits a `Pattern` with these fields."""
    covered, choices = _choices(model, required, forbidden)
    # One slot for each piece still to place. The largest go first, which leaves fewest dead ends.
    slots = [
        (options, later)
        for kind in sorted(range(len(choices)), key=lambda kind: -len(model.kinds[kind].shape))
        for pieces, options in [choices[kind]]
        for later in reversed(range(pieces))
    ]

    def fill(slot: int, first: int, placed: int, covered: int) -> Iterator[tuple[int, int, int]]:
        options, later = slots[slot]
        for at in range(first, len(options) - later):
            placement, footprint = options[at]
            if not footprint & covered:
                after = at + 1 if later else 0  # pieces of one kind are placed in order
                yield after, placed | placement, covered | footprint

    # Depth first, on a stack of our own: there may be more pieces than Python allows calls.
    stack: list[Iterator[tuple[int, int, int]]] = [iter([(0, required, covered)])]
    while stack:
        for first, placed, covered in stack[-1]:
            if len(stack) <= len(slots):
                stack.append(fill(len(stack) - 1, first, placed, covered))
                break
            yield from _varied(model, placed, covered, forbidden, counted, total)
        else:
            stack.pop()


def at_most(model: Model, required: int, forbidden: int, counted: int = 0, total: int = 0) -> int:
    """A quick upper bound on the number of `arrangements`. It lets kinds overlap."""
    covered, choices = _choices(model, required, forbidden)
    most = prod(comb(len(options), pieces) for pieces, options in choices)
    cells = sum(bool(each[1:]) for each in _options(model, covered, forbidden))
    return most * _fillings(model, cells, counted, total) if model.varying else most


def exactly(model: Model, required: int, forbidden: int, counted: int = 0, total: int = 0) -> int:
    """The number of `arrangements` of single squares, where a cell is open to all kinds or none."""
    _, choices = _choices(model, required, forbidden)
    cells, ways = min(len(options) for _, options in choices), 1
    for pieces, _ in choices:
        ways, cells = ways * comb(max(cells, 0), pieces), cells - pieces
    return ways and ways * (_fillings(model, cells, counted, total) if model.varying else 1)


def _fillings(model: Model, cells: int, counted: int, total: int) -> int:
    """The ways to put pieces of the kinds that vary in number on so many cells."""
    kinds = sum(bool(model.placements_by_kind[kind] & counted) for kind in model.varying)
    total -= sum(bool(model.placements_by_kind[kind] & counted) for kind in model.kind_of)
    if not 0 <= total <= cells:
        return 0
    others = len(model.varying) + 1 - kinds
    return int(comb(cells, total) * kinds**total * others ** (cells - total))


def count(model: Model) -> int:
    """How many positions there are."""
    sizes = tuple(kind.count for kind in model.kinds)
    if model.all_squares:
        fixed = prod(comb(model.cells - span.start, span.stop - span.start) for span in model.spans)
        return fixed * int((len(model.varying) + 1) ** (model.cells - model.pieces))
    # Dynamic programming over the cells in reading order. A key is the mask of the cells from this
    # one on that are already covered, and the number of each kind's pieces still to place.
    ways = Counter({(0, sizes): 1})
    for cell in range(model.cells):
        here = [kind for kind, anchors in enumerate(model.anchors) if cell in anchors]
        last_chance = [kind for kind in here if cell == model.anchors[kind][-1]]
        after = Counter[tuple[int, tuple[int, ...]]]()
        for (covered, left), number in ways.items():
            options = [(covered, left)]
            for kind in here:
                footprint = model.footprints[kind][cell] >> cell
                if left[kind] and not footprint & covered:
                    fewer = (*left[:kind], left[kind] - 1, *left[kind + 1 :])
                    options.append((covered | footprint, fewer))
            for now_covered, now_left in options:
                if not any(now_left[kind] for kind in last_chance):
                    after[now_covered >> 1, now_left] += number
        if len(ways := after) > _MOST_PARTIAL_COUNTS:
            raise BudgetError("these blocks have too many arrangements to count")
    return ways.total()


def _choices(
    model: Model, required: int, forbidden: int
) -> tuple[int, list[tuple[int, list[tuple[int, int]]]]]:
    """What the required pieces cover; and for each kind, the pieces left and where each may go."""
    every = [
        [(model.placement(kind, cell), model.footprints[kind][cell]) for cell in anchors]
        for kind, anchors in enumerate(model.anchors)
    ]
    fixed = [[mask for placement, mask in options if placement & required] for options in every]
    covered = sum(map(sum, fixed))
    return covered, [
        (
            0 if kind.varies else kind.count - len(masks),
            [each for each in options if not (each[0] & forbidden or each[1] & covered)],
        )
        for kind, masks, options in zip(model.kinds, fixed, every, strict=True)
    ]


def _varied(
    model: Model, placed: int, covered: int, forbidden: int, counted: int, total: int
) -> Iterator[int]:
    """Each way to add pieces of the kinds that vary in number."""
    if not model.varying:
        yield placed
        return
    cells = [
        (
            [each for each in options if not each & counted],
            [each for each in options if each & counted],
        )
        for options in _options(model, covered, forbidden)
    ]
    if (missing := total - (placed & counted).bit_count()) >= 0:
        for chosen in map(set, combinations(range(len(cells)), missing)):
            options = (both[at in chosen] for at, both in enumerate(cells))
            yield from (placed + sum(added) for added in product(*options))


def _options(model: Model, covered: int, forbidden: int) -> list[list[int]]:
    """For each cell that is not covered: nothing, or a placement of a kind that varies."""
    return [
        [
            0,
            *(
                each
                for kind in model.varying
                if not (each := model.placement(kind, cell)) & forbidden
            ),
        ]
        for cell in range(model.cells)
        if not covered >> cell & 1
    ]
