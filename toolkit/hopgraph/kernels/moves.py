"""The one compiled move generator. `puzzle.moves` and `puzzle.ids` are its definition.

The inner loops choose by arithmetic, since a branch there would often be mispredicted.
"""

from hopgraph.arrays import Array
from hopgraph.kernels.jit import inlined, kernel, unsigned
from hopgraph.kernels.tables import Scratch, Tables

_PIECE, _LANDED = 1, 2


@inlined
def unrank(binomials: Array, state: int, cells: Array) -> None:
    """Write a state's cells, ascending. Counting vectorises, and so beats a binary search."""
    for piece in range(len(cells) - 1, 0, -1):
        row = binomials[unsigned(piece)]
        cell = -1
        for candidate in range(len(row)):
            cell += row[candidate] <= state
        cells[unsigned(piece)] = cell
        state -= row[unsigned(cell)]
    cells[0] = state  # comb(cell, 1)


@inlined
def legal_moves(tables: Tables, scratch: Scratch, state: int) -> int:
    """Fill `scratch` with a state's cells and moves, in the plain generator's order; count them."""
    cells, occupied, movers, landings, _ = scratch
    unrank(tables.binomials, state, cells)
    for cell in cells:
        occupied[cell] = _PIECE
    count = 0
    for piece, origin in enumerate(cells):
        first = count
        nears, fars = tables.near[origin], tables.far[origin]
        for direction in range(len(nears)):
            near, far = nears[direction], fars[direction]
            target = unsigned(near + occupied[near] * (far - near))  # a jump, or else a step
            movers[unsigned(count)], landings[unsigned(count)] = piece, target
            count += not occupied[target]
        if tables.chain:
            count = _chain_on(tables, scratch, origin, first, count)
    for cell in cells:
        occupied[cell] = 0
    return count


@inlined
def _chain_on(tables: Tables, scratch: Scratch, origin: int, first: int, count: int) -> int:
    """Add the further jumps from the landings among one piece's moves, breadth first."""
    _, occupied, movers, landings, _ = scratch
    for move in range(first, count):
        occupied[landings[move]] = _LANDED
    move = first
    while move < count:
        landing = landings[move]
        stepped = False
        for near in tables.near[origin]:
            stepped |= near == landing
        if not stepped:
            for direction in range(tables.near.shape[1]):
                far = tables.far[landing, direction]
                if occupied[tables.near[landing, direction]] == _PIECE and not occupied[far]:
                    occupied[far] = _LANDED
                    movers[count], landings[count] = movers[move], far
                    count += 1
        move += 1
    for move in range(first, count):
        occupied[landings[move]] = 0
    return count


@inlined
def state_after(binomials: Array, scratch: Scratch, state: int, move: int) -> int:
    """The id after one of `scratch`'s moves. Only the pieces that the mover passes change rank."""
    cells, target = scratch.cells, scratch.landings[move]
    place = scratch.movers[move] + 0  # as a signed integer
    state -= binomials[place, cells[place]]
    while place + 1 < len(cells) and cells[place + 1] < target:
        state += binomials[place, cells[place + 1]] - binomials[place + 1, cells[place + 1]]
        place += 1
    while place > 0 and cells[place - 1] > target:
        state += binomials[place, cells[place - 1]] - binomials[place - 1, cells[place - 1]]
        place -= 1
    return state + binomials[place, target]  # type: ignore[no-any-return]


@kernel
def expand(tables: Tables, scratch: Scratch, states: Array, degrees: Array, rows: Array) -> int:
    """Write (source, target, from cell, to cell) for every move, each state's sorted by target."""
    count = 0
    for index, state in enumerate(states):
        degrees[index] = legal_moves(tables, scratch, state)
        targets = scratch.targets[: degrees[index]]
        for move in range(len(targets)):
            targets[move] = state_after(tables.binomials, scratch, state, move)
        for move, target in enumerate(targets):
            at = count
            for other in targets:
                at += other < target
            rows[at, 0], rows[at, 1] = state, target
            rows[at, 2], rows[at, 3] = scratch.cells[scratch.movers[move]], scratch.landings[move]
        count += len(targets)
    return count


@kernel
def list_targets(tables: Tables, scratch: Scratch, states: Array, targets: Array) -> int:
    """Write only where each move leads, in no order, which is several times less work."""
    count = 0
    for state in states:
        for move in range(legal_moves(tables, scratch, state)):
            targets[count] = state_after(tables.binomials, scratch, state, move)
            count += 1
    return count


@kernel
def turn(binomials: Array, symmetries: Array, states: Array, cells: Array, images: Array) -> None:
    """Write each state's cells, and its id under each symmetry to `images[symmetry, index]`."""
    for index, state in enumerate(states):
        own = cells[index]
        unrank(binomials, state, own)
        for symmetry in range(len(symmetries)):
            image = 0
            for cell in own:
                place = 0
                for other in own:
                    place += symmetries[symmetry, other] < symmetries[symmetry, cell]
                image += binomials[place, symmetries[symmetry, cell]]
            images[symmetry, index] = image
