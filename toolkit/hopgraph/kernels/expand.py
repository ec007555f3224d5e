"""The moves of many states at once."""

from hopgraph.arrays import Array
from hopgraph.kernels.estimates import Estimator, estimate
from hopgraph.kernels.ids import image_of, state_after, unrank
from hopgraph.kernels.jit import inlined, kernel, unsigned
from hopgraph.kernels.moves import legal_moves
from hopgraph.kernels.tables import MoveGenerator, SymmetryTable

NOTHING_DROPPED = 1 << 62


@kernel
def list_moves(generator: MoveGenerator, states: Array, degrees: Array, rows: Array) -> int:
    """Write (source, target, from cell, to cell, kind) for every move, in order of both ids."""
    numbering, scratch = generator.numbering, generator.scratch
    count = 0
    for index in range(len(states)):
        unrank(numbering, states[index], scratch.cells)
        degrees[index] = degree = legal_moves(generator)
        for move in range(degree):
            scratch.targets[move] = state_after(numbering, scratch, states[index], move)
        for move in range(degree):
            at, target = count, scratch.targets[move]
            for other in range(degree):
                at += scratch.targets[other] < target
            row = rows[unsigned(at)]
            row[0], row[1], row[2] = states[index], target, scratch.cells[scratch.movers[move]]
            row[3], row[4] = scratch.landings[move], scratch.kinds[move]
        count += degree
    return count


@kernel
def list_targets(
    generator: MoveGenerator,
    symmetries: SymmetryTable,
    estimator: Estimator | None,
    limit: int,
    states: Array,
    targets: Array,
    estimates: Array,
) -> tuple[int, int, int]:
    """Write where the moves lead, in no order, each as the least of its images under `symmetries`.

    Moves whose estimate is above `limit` are dropped. It stops when `targets` is nearly full, and
    returns the states done, the targets written, and the least estimate that it dropped.
    """
    numbering, scratch = generator.numbering, generator.scratch
    done, count, dropped = 0, 0, NOTHING_DROPPED
    while done < len(states) and count + len(scratch.targets) <= len(targets):
        state, done = states[unsigned(done)], done + 1
        unrank(numbering, state, scratch.cells)
        moves = legal_moves(generator)
        if estimator is not None:
            estimate(estimator, numbering, scratch, moves)
        for move in range(moves):
            if estimator is not None:
                if scratch.targets[move] > limit:
                    dropped = min(dropped, scratch.targets[move])
                    continue
                estimates[unsigned(count)] = scratch.targets[move]
            target = state_after(numbering, scratch, state, move)
            for symmetry in range(len(symmetries.first)):
                target = min(target, image_after(generator, symmetries, symmetry, move))
            targets[unsigned(count)] = target
            count += 1
    return done, count, dropped


@inlined
def image_after(
    generator: MoveGenerator, symmetries: SymmetryTable, symmetry: int, move: int
) -> int:
    """The id, under a symmetry, of the state after one of the listed moves."""
    cells, piece = generator.scratch.cells, generator.scratch.movers[move]
    origin, cells[piece] = cells[piece], generator.scratch.landings[move]
    image = image_of(generator.numbering, symmetries, symmetry, cells)
    cells[piece] = origin
    return image


@kernel
def keep_new(values: Array, known: Array) -> int:
    """Move to the front the distinct `values` that are not `known`, and count them. Both ascend."""
    count, at, last = 0, 0, -1
    for index in range(len(values)):
        value, stride = values[index], 1
        # Exponential search: strides double past smaller values, and then halve again.
        while at + stride <= len(known) and known[unsigned(at + stride - 1)] < value:
            at, stride = at + stride, 2 * stride
        while stride > 1:
            stride >>= 1
            if at + stride <= len(known):
                at += stride * (known[unsigned(at + stride - 1)] < value)
        values[unsigned(count)] = value
        count += (value != last) & (at == len(known) or known[unsigned(at)] != value)
        last = value
    return count
