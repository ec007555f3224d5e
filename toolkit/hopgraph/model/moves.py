"""What a move is. The compiled generators read the same rays, and are tested against this.

A piece is where its anchor is. A set of cells is a bit mask, the quickest set in plain Python.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from hopgraph.model.board import WALL, Board
from hopgraph.model.kinds import Offset

Jumps = Literal["none", "single", "chain"]
Slides = Literal["step", "straight", "any"]
MOVE_KINDS = ("step", "jump", "slide")
"""A slide is more than one step. The compiled generators number the kinds in this order."""

Rays = tuple[tuple[tuple[int, int], ...], ...]
"""For each cell and direction: the cell a step reaches, and the cell a jump reaches.

Where there is no such cell the entry is the cell count, which stands for a cell that is always
occupied. So a stone is a neighbour that can never be entered but can always be jumped.
"""

Routes = dict[int, int]
"""Where a piece can go, each with the cell that it arrives from."""


def rays(board: Board, offsets: Sequence[Offset], jumps: str) -> Rays:
    blocked = len(board.squares)

    def ray(row: int, col: int, down: int, right: int) -> tuple[int, int]:
        near, far = (row + down, col + right), (row + 2 * down, col + 2 * right)
        can_jump = jumps != "none" and board.mark(*near) != WALL
        landing = board.cells.get(far, blocked) if can_jump else blocked
        return board.cells.get(near, blocked), landing

    return tuple(tuple(ray(*square, *offset) for offset in offsets) for square in board.squares)


def hops(rays: Rays, chain: bool, pieces: int, origin: int) -> Routes:
    """The steps and jumps of a single square, where no jump can end on a step's cell.

    That is the usual case, and there each direction offers a step or else a jump.
    """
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


def slides(rays: Rays, how: str, footprints: Sequence[int], others: int, origin: int) -> Routes:
    """Where steps take a piece of any shape. `footprints[cell]` is what it covers from there."""
    came_from: Routes = {}
    reached = [origin]
    for here in reached:  # grows as it goes, if the piece may turn: breadth first
        for direction, (there, _) in enumerate(rays[here]):
            while not footprints[there] & others:
                if there != origin and there not in came_from:
                    came_from[there] = here
                    if how == "any":
                        reached.append(there)
                if how != "straight":
                    break
                there = rays[there][direction][0]
    return came_from


def jumps(rays: Rays, chain: bool, others: int, origin: int) -> Routes:
    """Where jumps alone take a single square."""
    came_from: Routes = {}
    reached = [origin]
    for here in reached:  # grows as it goes, in a chain: breadth first
        for near, far in rays[here]:
            is_new = far != origin and far not in came_from
            if others >> near & 1 and not others >> far & 1 and is_new:
                came_from[far] = here
                if chain:
                    reached.append(far)
    return came_from


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def cells_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
