"""Between ids and cells, compiled. `model.ids` is the definition."""

from hopgraph.arrays import Array
from hopgraph.kernels.jit import inlined, kernel, unsigned
from hopgraph.kernels.numbering import Numbering, Scratch, SymmetryTable


@inlined
def unrank(numbering: Numbering, state: int, cells: Array) -> None:
    """Decode a state id into `cells`."""
    for piece in range(len(cells) - 1, 0, -1):
        state = seek(numbering, piece, state, cells)
    cells[0] = numbering.lowest[unsigned(state)]


@inlined
def seek(numbering: Numbering, piece: int, state: int, cells: Array) -> int:
    """Find the cell of an id's last piece, and return the id less that piece's weight.

    It scans from the value already in `cells`. Successive states are usually alike, which makes
    that quicker than a binary search.
    """
    row = numbering.weights[unsigned(piece)]
    cell = cells[unsigned(piece)] + 0  # adding 0 widens a uint16 to a signed 64-bit integer
    while row[unsigned(cell + 1)] <= state:
        cell += 1
    while row[unsigned(cell)] > state:
        cell -= 1
    cells[unsigned(piece)] = cell
    return state - row[unsigned(cell)]  # type: ignore[no-any-return]


@inlined
def state_after(numbering: Numbering, scratch: Scratch, state: int, move: int) -> int:
    """The id after one of `scratch`'s moves. Only the pieces that the mover passes change rank."""
    weights, cells, target = numbering.weights, scratch.cells, scratch.landings[unsigned(move)]
    place, one = unsigned(scratch.movers[unsigned(move)]), unsigned(1)
    first, end = numbering.first[place], numbering.end[place]
    state -= weights[place, cells[place]]
    while place + one < end and cells[place + one] < target:
        state += weights[place, cells[place + one]] - weights[place + one, cells[place + one]]
        place += one
    while place > first and cells[place - one] > target:
        state += weights[place, cells[place - one]] - weights[place - one, cells[place - one]]
        place -= one
    return state + weights[place, target]  # type: ignore[no-any-return]


@inlined
def image_of(numbering: Numbering, symmetries: SymmetryTable, symmetry: int, cells: Array) -> int:
    """The id under a symmetry. Within a kind, `cells` may be in any order."""
    image = 0
    for piece in range(len(cells)):
        anchors = symmetries.anchors[unsigned(symmetry), piece]
        anchor, place = anchors[cells[piece]], symmetries.first[unsigned(symmetry), piece] + 0
        for other in range(numbering.first[piece], numbering.end[piece]):
            place += anchors[cells[unsigned(other)]] < anchor
        image += numbering.weights[unsigned(place), anchor]
    return image


@inlined
def fits(patterns: Array, cells: Array) -> bool:
    """Whether a position fits any pattern: see `tables.pattern_table`."""
    for pattern in range(len(patterns)):
        penalty = 0
        for piece in range(len(cells)):
            penalty += patterns[pattern, piece, cells[piece]]
        if penalty == 0:
            return True
    return False


@kernel
def list_images(
    numbering: Numbering, symmetries: SymmetryTable, states: Array, cells: Array, images: Array
) -> None:
    """Write each state's cells, and its id under each symmetry to `images[symmetry, index]`."""
    for index in range(len(states)):
        for piece in range(cells.shape[1] if index else 0):
            cells[index, piece] = cells[index - 1, piece]  # where `unrank` begins its scan
        unrank(numbering, states[index], cells[index])
        for symmetry in range(len(images)):
            images[symmetry, index] = image_of(numbering, symmetries, symmetry, cells[index])
