"""The moves of tiles around a gap. `model.gapped` says what they are."""

from hopgraph.kernels.bits import lowest_bit
from hopgraph.kernels.generators import image_after, least_after, moves_from, target_of
from hopgraph.kernels.jit import implements, inlined, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import Gapped


@implements(moves_from, Gapped)
def _into_the_gap(generator: Gapped, state: int, side: int) -> int:
    """Keep the tiles' steps that end in the gap's region. The gap is then where the tile was."""
    cells, _, movers, landings, _, targets = generator.scratch
    gap, tiles = divmod(state, generator.tile_ids)
    steps, taken, count = moves_from(generator.tiles, tiles, side), 0, 0
    for cell in cells:
        taken |= 1 << cell
    region = _region(generator, taken, gap)
    for step in range(steps):  # written whether or not it is kept, to save a branch
        movers[unsigned(count)], landings[unsigned(count)] = movers[step], landings[step]
        count += region >> landings[step] & 1
    for step in range(count):
        origin = cells[movers[step]] + 0
        after = _region(generator, taken ^ 1 << origin ^ 1 << landings[step], origin)
        targets[step] = target_of(generator.tiles, tiles, step)
        targets[step] += generator.tile_ids * lowest_bit(after)
    return count


@inlined
def _region(generator: Gapped, taken: int, gap: int) -> int:
    """A flood fill, whose branches are hard to predict. A small board's are remembered."""
    around, known = generator.around, generator.regions
    if len(known) and known[unsigned(taken), unsigned(gap)]:
        return known[unsigned(taken), unsigned(gap)] + 0  # type: ignore[no-any-return]
    region = waiting = 1 << gap
    while waiting:
        new = around[unsigned(lowest_bit(waiting))] & ~taken & ~region
        region, waiting = region | new, waiting & waiting - 1 | new
    if len(known):
        known[unsigned(taken), unsigned(gap)] = region
    return region


@implements(target_of, Gapped)
def _listed(generator: Gapped, state: int, move: int) -> int:
    return generator.scratch.targets[unsigned(move)]  # type: ignore[no-any-return]


@implements(least_after, Gapped)
def _unfolded(generator: Gapped, symmetries: SymmetryTable, state: int, move: int) -> int:
    """Its waves are never folded."""
    return target_of(generator, state, move)


@implements(image_after, Gapped)
def _itself(generator: Gapped, symmetries: SymmetryTable, symmetry: int, move: int) -> int:
    return target_of(generator, 0, move)
