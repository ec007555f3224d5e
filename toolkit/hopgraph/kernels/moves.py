"""The compiled generators of steps, slides and jumps. They keep the order of `model.moves`."""

from hopgraph.kernels.generators import describe, image_after, least_after, moves_from, target_of
from hopgraph.kernels.ids import image_of, state_after, unrank
from hopgraph.kernels.jit import implements, inlined, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import (
    ANY_ROUTE,
    JUMP,
    SLIDE,
    STEP,
    STRAIGHT,
    Hoppers,
    Sliders,
)

_PIECE, _LANDED = 1, 2


def legal_moves(generator: Hoppers | Sliders) -> int:
    """List in the scratch space the moves from the position in its `cells`, and count them."""
    raise NotImplementedError("only kernels call this")


@implements(moves_from, Hoppers, Sliders)
def _reversible(generator: Hoppers | Sliders, state: int, side: int) -> int:
    unrank(generator.numbering, state, generator.scratch.cells)
    return legal_moves(generator)


@implements(target_of, Hoppers, Sliders)
def _state_after(generator: Hoppers | Sliders, state: int, move: int) -> int:
    return state_after(generator.numbering, generator.scratch, state, move)


@implements(least_after, Hoppers, Sliders)
def _least(generator: Hoppers | Sliders, symmetries: SymmetryTable, state: int, move: int) -> int:
    least = state_after(generator.numbering, generator.scratch, state, move)
    for symmetry in range(len(symmetries.first)):
        least = min(least, image_after(generator, symmetries, symmetry, move))
    return least


@implements(describe, Hoppers, Sliders)
def _route(generator: Hoppers | Sliders, move: int) -> tuple[int, int, int]:
    cells, _, movers, landings, kinds, _ = generator.scratch
    return cells[movers[move]], landings[move], kinds[move]


@implements(image_after, Hoppers, Sliders)
def _image_after(
    generator: Hoppers | Sliders, symmetries: SymmetryTable, symmetry: int, move: int
) -> int:
    """The id, under a symmetry, of the state after one of the listed moves."""
    cells, piece = generator.scratch.cells, generator.scratch.movers[move]
    origin, cells[piece] = cells[piece], generator.scratch.landings[move]
    image = image_of(generator.numbering, symmetries, symmetry, cells)
    cells[piece] = origin
    return image


@implements(legal_moves, Hoppers)
def _hops(generator: Hoppers) -> int:
    """Step or jump is chosen by arithmetic, since a branch there would often be mispredicted."""
    cells, occupied, movers, landings, kinds, _ = generator.scratch
    for cell in cells:
        occupied[cell] = _PIECE
    count = 0
    for piece in range(len(cells)):
        first = count
        nears, fars = generator.near[cells[piece]], generator.far[cells[piece]]
        for direction in range(len(nears)):
            near, far = nears[direction], fars[direction]
            kind = occupied[near]  # JUMP if the neighbour is occupied, or else STEP
            target = unsigned(near + kind * (far - near))
            if not occupied[target]:
                at, count = unsigned(count), count + 1
                movers[at], landings[at], kinds[at] = piece, target, kind
        if generator.chain:
            count = _chain_on(generator, first, count)
    for cell in cells:
        occupied[cell] = 0
    return count


@inlined
def _chain_on(generator: Hoppers, first: int, count: int) -> int:
    """Add the further jumps from the landings among one piece's moves, breadth first."""
    _, occupied, movers, landings, kinds, _ = generator.scratch
    for move in range(first, count):
        occupied[landings[unsigned(move)]] = _LANDED
    move = first
    while move < count:
        if kinds[unsigned(move)] == JUMP:
            landing = landings[unsigned(move)]
            for direction in range(generator.near.shape[1]):
                near, far = generator.near[landing, direction], generator.far[landing, direction]
                if (occupied[near] == _PIECE) & (occupied[far] == 0):
                    occupied[far], at = _LANDED, unsigned(count)
                    movers[at], landings[at], kinds[at] = movers[unsigned(move)], far, JUMP
                    count += 1
        move += 1
    for move in range(first, count):
        occupied[landings[unsigned(move)]] = 0
    return count


@implements(legal_moves, Sliders)
def _slides_and_jumps(generator: Sliders) -> int:
    """Each piece in turn is lifted off the board. `occupied` flags the cells that it reaches."""
    cells, reached, movers, landings, _, _ = generator.scratch
    for piece in range(len(cells)):
        _lift_or_drop(generator, piece)
    count = 0
    for piece in range(len(cells)):
        _lift_or_drop(generator, piece)
        first, reached[cells[piece]] = count, _LANDED
        count = _slide(generator, piece, count)
        if generator.far.shape[1]:
            count = _jump(generator, piece, count)
        for move in range(first, count):
            movers[unsigned(move)], reached[landings[unsigned(move)]] = piece, 0
        reached[cells[piece]] = 0
        _lift_or_drop(generator, piece)
    for piece in range(len(cells)):
        _lift_or_drop(generator, piece)
    return count


@inlined
def _slide(generator: Sliders, piece: int, count: int) -> int:
    cells, reached, _, landings, kinds, _ = generator.scratch
    kind, steps = generator.kind_of[piece], generator.steps
    origin = here = cells[piece]
    done = count  # the landings before this one have been stepped on from
    while True:
        for direction in range(steps.shape[2]):
            there, how = steps[kind, here, direction], STEP if here == origin else SLIDE
            while _is_free(generator, kind, there):
                if not reached[there]:
                    reached[there] = _LANDED
                    landings[unsigned(count)], kinds[unsigned(count)] = there, how
                    count += 1
                elif how == STEP:  # a slide got here first, but a move of one step is a STEP
                    for move in range(done, count):
                        kinds[move] = STEP if landings[move] == there else kinds[move]
                if generator.slides != STRAIGHT:
                    break
                there, how = steps[kind, there, direction], SLIDE
        if generator.slides != ANY_ROUTE or done == count:
            return count
        here, done = landings[unsigned(done)], done + 1


@inlined
def _jump(generator: Sliders, piece: int, count: int) -> int:
    """A chain may pass through a cell that a slide has reached, so it keeps its own queue."""
    cells, reached, _, landings, kinds, _ = generator.scratch
    kind, queue = generator.kind_of[piece], generator.queue
    queue[0], done, queued = cells[piece], 0, 1
    while done < queued and (generator.chain or done == 0):
        for direction in range(generator.far.shape[1]):
            near, far = (
                generator.near[queue[done], direction],
                generator.far[queue[done], direction],
            )
            is_new = _is_free(generator, kind, far) and not _is_free(generator, kind, near)
            for at in range(queued):
                is_new &= queue[at] != far
            if is_new:
                queue[queued], queued = far, queued + 1
                if not reached[far]:
                    reached[far], landings[count], kinds[count] = _LANDED, far, JUMP
                    count += 1
        done += 1
    return count


@inlined
def _lift_or_drop(generator: Sliders, piece: int) -> None:
    kind, cell = generator.kind_of[piece], generator.scratch.cells[piece]
    covered, word = generator.covered, 0
    while word < len(covered):  # LLVM would vectorise a `for`, which is slower for one word
        covered[unsigned(word)] ^= generator.footprints[kind, cell, unsigned(word)]
        word += 1


@inlined
def _is_free(generator: Sliders, kind: int, cell: int) -> bool:
    for word in range(len(generator.covered)):
        if generator.footprints[kind, cell, word] & generator.covered[word]:
            return False
    return True
