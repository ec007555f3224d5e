"""What a move is. The compiled generator reads the same table of rays and is tested against this.

A set of cells is a bit mask here, which is the quickest set that plain Python has.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from hopgraph.puzzle.board import WALL, Board

_ORTHOGONAL = ((-1, 0), (0, -1), (0, 1), (1, 0))
DIRECTIONS = {
    4: _ORTHOGONAL,
    6: (*_ORTHOGONAL, (-1, 1), (1, -1)),
    8: (*_ORTHOGONAL, (-1, 1), (1, -1), (-1, -1), (1, 1)),
}
Jumps = Literal["none", "single", "chain"]
JUMPS = get_args(Jumps)

Rays = tuple[tuple[tuple[int, int], ...], ...]
"""For each cell and direction: the cell a step reaches, and the cell a jump reaches.

Where there is no such cell the entry is the cell count, which stands for a cell that is always
occupied. So a stone is a neighbour that can never be entered but can always be jumped.
"""


def rays(board: Board, directions: int, jumps: str) -> Rays:
    blocked = len(board.squares)

    def ray(row: int, col: int, down: int, right: int) -> tuple[int, int]:
        near, far = (row + down, col + right), (row + 2 * down, col + 2 * right)
        can_jump = jumps != "none" and board.mark(*near) != WALL
        landing = board.cells.get(far, blocked) if can_jump else blocked
        return board.cells.get(near, blocked), landing

    return tuple(
        tuple(ray(*square, *direction) for direction in DIRECTIONS[directions])
        for square in board.squares
    )


def destinations(rays: Rays, chain: bool, pieces: int, origin: int) -> dict[int, int]:
    """Where the piece on `origin` can go, each with the cell that it arrives from."""
    occupied = pieces | 1 << len(rays)
    came_from = {}
    landings = []
    for near, far in rays[origin]:
        if not occupied >> near & 1:
            came_from[near] = origin
        elif not occupied >> far & 1:
            came_from[far] = origin
            landings.append(far)
    if chain:
        for landing in landings:  # grows as it goes: breadth first, so chains are shortest
            for near, far in rays[landing]:
                if occupied >> near & 1 and not occupied >> far & 1 and far not in came_from:
                    came_from[far] = landing
                    landings.append(far)
    return came_from


def neighbours(rays: Rays, chain: bool, pieces: int) -> list[int]:
    """The positions one move away."""
    return [
        pieces ^ (1 << origin) ^ (1 << target)
        for origin in cells_in(pieces)
        for target in destinations(rays, chain, pieces, origin)
    ]


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def cells_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
