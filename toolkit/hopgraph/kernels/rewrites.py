"""The compiled generator of drawn moves. `model.table_model` is its definition.

A position is a bit set of placements, in 64-bit words. A row applies if `words & CARE == WANT`, and
its result is `words ^ FLIP`. The file goes from listing a state's moves, to their images under the
symmetries, to converting between ids and words.
"""

from hopgraph.arrays import Array
from hopgraph.kernels import simd
from hopgraph.kernels.bits import count_bits, lowest_bit
from hopgraph.kernels.generators import describe, least_after, moves_from, target_of
from hopgraph.kernels.ids import seek
from hopgraph.kernels.jit import implements, inlined, kernel, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.registry import are_same
from hopgraph.kernels.rewrite_tables import (
    ALLOWANCE,
    CARE,
    CROWDED,
    DELTA,
    FLIP,
    IMAGES_STAMP,
    LANDING,
    NAME,
    ORIGIN,
    PASSED,
    RERANKS,
    RESULTS,
    SPENT,
    STAMP,
    STATUS,
    WANT,
    Rewriters,
)
from hopgraph.kernels.visited import SPREAD

_MANY_MOVERS = 8  # in one word


@implements(moves_from, Rewriters)
def _rewrites(generator: Rewriters, state: int, side: int) -> int:
    decode(generator, state, generator.lists.words[PASSED, 0])
    return list_results(generator, state, side)


@inlined
def list_results(generator: Rewriters, state: int, side: int) -> int:
    """List the RESULTS of the first position PASSED, and count them.

    A move is any number of free rows and then one counted row. So it has two stages, where the
    puzzle has free rows, and each stage applies its rows to one list and adds to one:

                  stage 0                       stage 1
        forward   free, PASSED to PASSED        counted, PASSED to RESULTS
        backward  counted, PASSED to RESULTS    free, RESULTS to RESULTS

    A free stage reads the list that it adds to, which makes it a breadth-first search. One loop
    serves all four, so that `_apply` is compiled once.

    If the lists fill or the allowance runs out, the STATUS says so, and no state has moves.
    """
    rows, lists, meter = generator.rows, generator.lists, generator.meter
    meter[STAMP] += 1
    lists.ids[PASSED, 0], passed, results = state, 1, 0
    side &= rows.is_directed
    free_stage = -1
    if rows.has_free:
        free_stage = side ^ rows.is_backward
        _is_new(generator, PASSED, state, 0)
    for stage in range(1 + rows.has_free):
        is_free = stage == free_stage
        into = PASSED if is_free and stage == 0 else RESULTS
        source = into if is_free else PASSED
        at, count = 0, passed if into == PASSED else results
        walkers = count  # how many positions the free rows set out from
        while at < (count if is_free else passed) and not meter[STATUS]:
            count = _apply(generator, 2 * side + is_free, source, at, into, count)
            at += 1
        passed, results = (count, results) if into == PASSED else (passed, count)
        if is_free:  # one piece's walk over the whole board is not charged
            meter[ALLOWANCE] -= max(count - generator.placements.cells * walkers, 0)
    if meter[ALLOWANCE] < 0:
        meter[STATUS] = SPENT
    if meter[STATUS]:
        return 0
    return _without(generator, results, state) if rows.has_free else results


@inlined
def _apply(generator: Rewriters, phase: int, source: int, at: int, into: int, count: int) -> int:
    """Apply one phase's rows to entry `at` of a list, add the results to a list, and count that."""
    rows, lists = generator.rows, generator.lists
    words = lists.words[unsigned(source), unsigned(at)]
    state, entries = lists.ids[unsigned(source), unsigned(at)], lists.words[unsigned(into)]
    for row in generator.likely[: _list_likely(generator, phase, words)]:
        if len(words) > 1 and not _meets(words, rows.masks[row]):
            continue
        if count == len(entries):
            generator.meter[STATUS] = CROWDED
            return count
        after, word = entries[unsigned(count)], 0
        while word < len(words):  # LLVM would vectorise a `for`, which is slower for few
            after[unsigned(word)] = words[unsigned(word)] ^ rows.masks[row, FLIP, unsigned(word)]
            word += 1
        target = (
            encode(generator, after) if rows.facts[row, RERANKS] else state + rows.facts[row, DELTA]
        )
        if not rows.may_repeat or _is_new(generator, into, target, count):
            place = unsigned(into), unsigned(count)
            lists.ids[place], lists.rows[place], count = target, row, count + 1
    return count


@inlined
def _list_likely(generator: Rewriters, phase: int, words: Array) -> int:
    """List the rows whose mover is present, and whose test passes in that word; count them.

    Each is written whether or not it fits: a branch here would be mispredicted too often.
    """
    masks, first, count = generator.rows.masks, generator.rows.first[unsigned(phase)], 0
    for word in range(len(words)):
        held = words[word]
        movers = held & generator.rows.movers[unsigned(phase), word]
        is_crowded = count_bits(movers) > _MANY_MOVERS  # then one long loop beats many short ones
        while movers:
            mover = last = 64 * word + lowest_bit(movers)
            movers &= movers - 1
            if is_crowded:
                last, movers = min(64 * word + 63, len(first) - 2), 0
            for row in range(first[unsigned(mover)], first[unsigned(last + 1)]):
                generator.likely[unsigned(count)], at = row, unsigned(row)
                count += held & masks[at, CARE, word] == masks[at, WANT, word]
    return count


@inlined
def _meets(words: Array, masks: Array) -> bool:
    word = 0
    while word < len(words) and words[word] & masks[CARE, word] == masks[WANT, word]:
        word += 1
    return word == len(words)


@inlined
def _is_new(generator: Rewriters, into: int, state: int, entry: int) -> bool:
    """Enter a list's new entry in its hash table, and say whether that state was absent."""
    lists, stamp = generator.lists, generator.meter[STAMP]
    slots, words = lists.slots[unsigned(into)], lists.words[unsigned(into)]
    slot = (state * SPREAD) >> 64 - lowest_bit(len(slots)) & len(slots) - 1
    while slots[unsigned(slot), 0] == stamp:
        if slots[unsigned(slot), 1] == state and (
            not generator.rows.is_hashed or are_same(words[entry], words[lists.entries[into, slot]])
        ):
            return False
        slot = slot + 1 & len(slots) - 1
    slots[unsigned(slot), 0], slots[unsigned(slot), 1] = stamp, state
    if generator.rows.is_hashed:
        lists.entries[into, slot] = entry
    return True


@inlined
def _without(generator: Rewriters, count: int, state: int) -> int:
    """Take a state out of the RESULTS: a move that changes nothing is no move."""
    ids, words, rows, _, _ = generator.lists
    kept = 0
    for at in range(count):
        if ids[RESULTS, at] != state or not are_same(words[RESULTS, at], words[PASSED, 0]):
            ids[RESULTS, kept], rows[RESULTS, kept] = ids[RESULTS, at], rows[RESULTS, at]
            for word in range(words.shape[2] if kept < at else 0):
                words[RESULTS, kept, word] = words[RESULTS, at, word]
            kept += 1
    return kept


@implements(target_of, Rewriters)
def _result(generator: Rewriters, state: int, move: int) -> int:
    return generator.lists.ids[RESULTS, unsigned(move)]  # type: ignore[no-any-return]


@implements(describe, Rewriters)
def _last_row(generator: Rewriters, move: int) -> tuple[int, int, int]:
    facts = generator.rows.facts[generator.lists.rows[RESULTS, move]]
    return facts[ORIGIN], facts[LANDING], facts[NAME]


@implements(least_after, Rewriters)
def _least_result(generator: Rewriters, symmetries: SymmetryTable, state: int, move: int) -> int:
    """Where ids are sums of weights, a move changes all the images by a few vector additions."""
    lists, meter, weights = generator.lists, generator.meter, symmetries.weights
    before, after = lists.words[PASSED, 0], lists.words[RESULTS, unsigned(move)]
    least: int = lists.ids[RESULTS, unsigned(move)]
    if not (len(symmetries.first) and len(weights)):
        for symmetry in range(len(symmetries.first)):
            least = min(least, _image(generator, symmetries, symmetry, after))
        return least
    if meter[IMAGES_STAMP] != meter[STAMP]:
        meter[IMAGES_STAMP] = meter[STAMP]
        _sum_images(generator, weights, before)
    images = simd.load(generator.images, 0)
    for word in range(len(before)):
        lost, gained = before[word] & ~after[word], after[word] & ~before[word]
        while lost:
            images = simd.subtract(images, simd.load(weights, 64 * word + lowest_bit(lost)))
            lost &= lost - 1
        while gained:
            images = simd.add(images, simd.load(weights, 64 * word + lowest_bit(gained)))
            gained &= gained - 1
    return min(least, simd.least(images))


@inlined
def _sum_images(generator: Rewriters, weights: Array, words: Array) -> None:
    images = simd.broadcast(0)
    for word in range(len(words)):
        held = words[word]
        while held:
            images = simd.add(images, simd.load(weights, 64 * word + lowest_bit(held)))
            held &= held - 1
    simd.store(generator.images, 0, images)


@inlined
def _image(generator: Rewriters, symmetries: SymmetryTable, symmetry: int, words: Array) -> int:
    turned, spare = symmetries.anchors[symmetry, 0], generator.spare
    for word in range(len(words)):
        spare[word] = 0
    for word in range(len(words)):
        held = words[word]
        while held:
            put(spare, turned[unsigned(64 * word + lowest_bit(held))] + 0, 1)
            held &= held - 1
    return encode(generator, spare)


@inlined
def decode(generator: Rewriters, state: int, words: Array) -> None:
    """Write a state's placements, and to `scratch.cells` the pieces that are always in play."""
    placements, cells = generator.placements, generator.scratch.cells
    for word in range(len(words)):
        words[word] = 0
    for kind in range(len(placements.varying)):
        first, radix = placements.varying[kind, 0], placements.varying[kind, 1]
        mask = state // radix & (1 << placements.cells) - 1
        state -= mask * radix
        put(words, first, mask)
        if (first & 63) + placements.cells > 64:  # it goes on in the next word
            put(words, (first | 63) + 1, mask >> 64 - (first & 63))
    for piece in range(len(cells) - 1, -1, -1):
        state = seek(generator.numbering, piece, state, cells)
        put(words, placements.offsets[unsigned(piece)] + cells[unsigned(piece)], 1)


@inlined
def put(words: Array, at: int, bits: int) -> None:
    words[unsigned(at >> 6)] |= bits << (at & 63)


@inlined
def encode(generator: Rewriters, words: Array) -> int:
    """The id of some placements. Their bits ascend in the order of the pieces."""
    placements, state, piece = generator.placements, 0, 0
    for word in range(len(words)):
        held = words[word]
        while held:
            bit, held = unsigned(64 * word + lowest_bit(held)), held & held - 1
            if placements.piece_of[bit] < 0:
                state += placements.weight_of[bit]
            else:
                cell = unsigned(placements.cell_of[bit])
                state, piece = state + generator.numbering.weights[unsigned(piece), cell], piece + 1
    return state


@inlined
def fits_patterns(generator: Rewriters, state: int) -> bool:
    decode(generator, state, generator.spare)
    return words_fit(generator, generator.spare)


@inlined
def words_fit(generator: Rewriters, words: Array) -> bool:
    patterns = generator.patterns
    for pattern in range(len(patterns)):
        wrong, total = 0, generator.totals[pattern]
        for word in range(len(words)):
            held = words[word]
            wrong |= patterns[pattern, 0, word] & ~held | patterns[pattern, 1, word] & held
            total -= count_bits(patterns[pattern, 2, word] & held)
        if wrong == 0 and total == 0:
            return True
    return False


@kernel
def list_turned(
    generator: Rewriters, symmetries: SymmetryTable, states: Array, cells: Array, images: Array
) -> None:
    """As `ids.list_images`."""
    words, is_sum = generator.lists.words[PASSED, 0], len(symmetries.weights) > 0
    for index in range(len(states)):
        decode(generator, states[index], words)
        for piece in range(cells.shape[1]):
            cells[index, piece] = generator.scratch.cells[piece]
        if is_sum and len(images):
            _sum_images(generator, symmetries.weights, words)
        for symmetry in range(len(images)):
            images[symmetry, index] = (
                generator.images[0, symmetry]
                if is_sum
                else _image(generator, symmetries, symmetry, words)
            )
