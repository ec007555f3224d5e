"""The usual ways to get the statement wrong, each a neighbour function for the plain search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from hopgraph.contest.case import Case
from hopgraph.errors import BudgetError
from hopgraph.model import moves
from hopgraph.model.board import STONE, Board, Cells, Square
from hopgraph.model.model import Model
from hopgraph.search import plain

_MAX_STATES = 100_000

Targets = Callable[[int, int], list[int]]
"""From the mask of all the pieces and one piece's cell, the cells that it may move to."""


@dataclass(frozen=True)
class Misreading:
    name: str
    targets: Targets
    limit: int | None
    lenient: bool  # True: it can only turn a NO into a YES. False: only a YES into a NO
    labelled: bool = False  # the first piece written must end on the first goal cell, and so on

    def neighbours(self, pieces: Cells) -> list[Cells]:
        mask = moves.mask_of(pieces)
        found = [
            (*pieces[:index], target, *pieces[index + 1 :])
            for index, origin in enumerate(pieces)
            for target in self.targets(mask, origin)
        ]
        return found if self.labelled else [tuple(sorted(each)) for each in found]

    def says_yes(self, case: Case) -> bool | None:
        """The verdict under this reading, or None if finding it is too much work."""

        def expand(frontier: list[Cells]) -> Iterator[tuple[Cells, list[Cells]]]:
            return ((state, self.neighbours(state)) for state in frontier)

        start, goal = (
            end if self.labelled else tuple(sorted(end)) for end in (case.start, case.goal)
        )
        try:
            return bool(plain.bidirectional(expand, start, [goal], self.limit, _MAX_STATES).path)
        except BudgetError:
            return None


def misreadings(model: Model, limit: int | None) -> list[Misreading]:
    """The misreadings that are possible under these rules."""
    right = by_the_rules(model, model.jumps)

    def plus(name: str, extra: Targets) -> Misreading:
        return Misreading(
            name, lambda pieces, cell: [*{*right(pieces, cell), *extra(pieces, cell)}], limit, True
        )

    found = [Misreading("pieces told apart", right, limit, lenient=False, labelled=True)]
    if model.jumps != "none":
        found += [
            plus("a leap over two pieces", _along(model, "oo.")),
            plus("a jump over nothing", _along(model, "..")),
            Misreading("no jumps", by_the_rules(model, "none"), limit, lenient=False),
        ]
    if model.jumps == "single":
        found.append(plus("chained jumps", by_the_rules(model, "chain")))
    patterns = (".",) if model.jumps == "none" else (".", "o.")
    found += [
        plus("wrapping round an edge", _along(model, *patterns, wrap=_round_the_back)),
        plus("wrapping into the next row", _along(model, *patterns, wrap=_into_the_next_row)),
    ]
    if limit is not None:
        found.append(Misreading(f"a limit of {limit + 1}", right, limit + 1, lenient=True))
    if limit:
        found.append(Misreading(f"a limit of {limit - 1}", right, limit - 1, lenient=False))
    return found


@lru_cache(maxsize=8)
def by_the_rules(model: Model, jumps: str) -> Targets:
    rays = moves.rays(model.board, model.offsets, jumps)
    return lambda pieces, cell: [*moves.hops(rays, jumps == "chain", pieces, cell)]


def _along(
    model: Model, *patterns: str, wrap: Callable[[Board, int, int], Square] | None = None
) -> Targets:
    """Moves to the end of a straight line that matches a pattern: `o` occupied, `.` empty."""
    board = model.board

    def lines_from(row: int, col: int) -> Iterator[tuple[int, int, int]]:
        """Masks of the cells that must be full and of those that must be empty, and the landing."""
        for (down, right), pattern in product(model.offsets, patterns):
            squares = [(row + n * down, col + n * right) for n in range(1, len(pattern) + 1)]
            squares = [wrap(board, *square) for square in squares] if wrap else squares
            masks = dict.fromkeys("o.", 0)
            for square, wanted in zip(squares, pattern, strict=True):
                if square in board.cells:
                    masks[wanted] |= 1 << board.cells[square]
                elif (wanted, board.mark(*square)) != ("o", STONE):
                    break
            else:
                yield masks["o"], masks["."], board.cells[squares[-1]]

    lines = [list(lines_from(*square)) for square in board.squares]
    return lambda pieces, origin: [
        landing
        for full, empty, landing in lines[origin]
        if pieces & full == full and not pieces & empty
    ]


def _round_the_back(board: Board, row: int, col: int) -> Square:
    return (row - 1) % board.rows + 1, (col - 1) % board.cols + 1


def _into_the_next_row(board: Board, row: int, col: int) -> Square:
    """What `cell + 1` does on a flat array."""
    return row + (col - 1) // board.cols, (col - 1) % board.cols + 1
