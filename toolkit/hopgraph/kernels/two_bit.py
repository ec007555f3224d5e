"""Breadth-first search in two bits a state, 32 states to a word.

A state's status is 0 until it is reached, then 1 or 2 in the frontier (the two alternate by layer),
then DONE. A status only ever gains bits, so threads can share words with an atomic OR.
Of a set of symmetric states only the least joins the frontier, and the others are DONE at once.
"""

from hopgraph.arrays import Array
from hopgraph.kernels.bits import atomic_or, count_bits, lowest_bit, prefetch
from hopgraph.kernels.generators import image_after, moves_from, target_of
from hopgraph.kernels.jit import inlined, kernel, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import MoveGenerator

PER_WORD = 32
DONE = 3
_LOW_BITS = 0x5555555555555555


@kernel
def spread(
    generator: MoveGenerator,
    symmetries: SymmetryTable,
    words: Array,
    first: int,
    end: int,
    status: int,
) -> int:
    """Give the other status to new neighbours of the frontier in these words, and count them."""
    scratch, count = generator.scratch, 0
    for word in range(first, end):
        frontier = _having(words[unsigned(word)], status)
        while frontier:
            state = word * PER_WORD + (lowest_bit(frontier) >> 1)
            frontier &= frontier - 1
            moves = moves_from(generator, state, 0)
            for move in range(moves):  # each word is a cache miss, so prefetch them all first
                scratch.targets[move] = target = target_of(generator, state, move)
                prefetch(words, target >> 5)
            for move in range(moves):
                target = scratch.targets[move]
                if not words[unsigned(target >> 5)] >> 2 * (target & 31) & DONE:
                    count += _enter(generator, symmetries, words, target, move, DONE - status)
    return count


@kernel
def retire(words: Array, status: int) -> None:
    """Set the frontier's status to DONE."""
    for word in range(len(words)):
        frontier = _having(words[word], status)
        if frontier:  # an untouched page takes no memory
            words[word] |= frontier | frontier << 1


@kernel
def collect(words: Array, status: int, states: Array) -> int:
    """List as much of the frontier as `states` has room for, ascending, and count all of it."""
    count = 0
    for word in range(len(words)):
        frontier = _having(words[word], status)
        while frontier and count < len(states):
            states[count] = word * PER_WORD + (lowest_bit(frontier) >> 1)
            frontier &= frontier - 1
            count += 1
        count += count_bits(frontier)
    return count


@inlined
def _enter(
    generator: MoveGenerator,
    symmetries: SymmetryTable,
    words: Array,
    target: int,
    move: int,
    status: int,
) -> int:
    """Enter a state and its images, and count them, unless another thread has just done so."""
    least, fixed = target, 1
    for symmetry in range(len(symmetries.first)):
        image = image_after(generator, symmetries, symmetry, move)
        fixed += image == target
        if image != least:
            greater, least = max(image, least), min(image, least)
            atomic_or(words, greater >> 5, DONE << 2 * (greater & 31))
    before = atomic_or(words, least >> 5, status << 2 * (least & 31))
    # By the orbit-stabiliser theorem, the orbit's size is the group's over the number that fix it.
    return 0 if before >> 2 * (least & 31) & DONE else (len(symmetries.first) + 1) // fixed


@inlined
def _having(word: int, status: int) -> int:
    """The low bit of each state in the word that has this frontier status."""
    return (word & ~(word >> 1) if status == 1 else ~word & word >> 1) & _LOW_BITS
