"""The moves of many states at once."""

import hopgraph.kernels.wide  # noqa: F401 (these implement the generators' functions)
from hopgraph.arrays import Array
from hopgraph.kernels.bits import lowest_bit
from hopgraph.kernels.estimates import Estimator, estimate
from hopgraph.kernels.generators import describe, inner, least_after, moves_from, target_of
from hopgraph.kernels.jit import kernel, unsigned
from hopgraph.kernels.numbering import SymmetryTable
from hopgraph.kernels.tables import MoveGenerator
from hopgraph.kernels.visited import SPREAD

NOTHING_DROPPED = 1 << 62
MOST_SORTED = 500  # sorting by rank takes quadratic time


@kernel
def list_moves(generator: MoveGenerator, states: Array, degrees: Array, rows: Array) -> int:
    """Write (source, target, from cell, to cell, kind) for every move, and count the moves.

    Moves for which `rows` has no room are only counted. Those of a state are in order of target,
    unless it has more than MOST_SORTED.
    """
    targets, count = generator.scratch.targets, 0
    for index in range(len(states)):
        degrees[index] = degree = moves_from(generator, states[index], 0)
        for move in range(degree):
            targets[move] = target_of(generator, states[index], move)
        for move in range(degree if count + degree <= len(rows) else 0):
            at, target = count + move * (degree > MOST_SORTED), targets[move]
            for other in range(degree * (degree <= MOST_SORTED)):
                at += targets[other] < target
            row = rows[unsigned(at)]
            row[0], row[1] = states[index], target
            row[2], row[3], row[4] = describe(generator, move)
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
    scratch = generator.scratch
    done, count, dropped = 0, 0, NOTHING_DROPPED
    while done < len(states) and count + len(scratch.targets) <= len(targets):
        state, done = states[unsigned(done)], done + 1
        moves = moves_from(generator, state, 0)
        if estimator is not None:
            estimate(estimator, inner(generator), moves)
        for move in range(moves):
            if estimator is not None:
                if scratch.targets[move] > limit:
                    dropped = min(dropped, scratch.targets[move])
                    continue
                estimates[unsigned(count)] = scratch.targets[move]
            targets[unsigned(count)] = least_after(generator, symmetries, state, move)
            count += 1
    return done, count, dropped


@kernel
def drop_repeats(values: Array, recent: Array) -> int:
    """Move the ids to the front, less most of their repeats, and count them.

    `recent` is a small hash table in which an id replaces any other. States with near ids share
    many successors, so it catches most repeats, for far less than it costs to sort them.
    """
    for slot in range(len(recent)):
        recent[slot] = -1
    count, shift = 0, unsigned(64 - lowest_bit(len(recent)))
    for index in range(len(values)):
        value = values[index]
        at = unsigned(value * SPREAD) >> shift
        values[unsigned(count)] = value
        count += recent[at] != value
        recent[at] = value
    return count


@kernel
def radix_sort(values: Array, spare: Array, counts: Array) -> bool:
    """Sort ids, lowest digit first, and say whether the result has ended up in `spare`.

    numpy's sort takes several times as long on some processors, such as AMD's Zen 4.
    """
    differing, is_in_spare = 0, False
    for value in values:
        differing |= value ^ values[0]
    while differing:
        shift, mask = lowest_bit(differing), len(counts) - 1
        differing &= ~(mask << shift)
        for digit in range(len(counts)):
            counts[digit] = 0
        for value in values:
            counts[unsigned(value >> shift & mask)] += 1
        total = 0
        for digit in range(len(counts)):
            counts[digit], total = total, total + counts[digit]
        for value in values:
            digit = value >> shift & mask
            spare[unsigned(counts[unsigned(digit)])] = value
            counts[unsigned(digit)] += 1
        values, spare, is_in_spare = spare, values, not is_in_spare
    return is_in_spare


@kernel
def merge(one: Array, other: Array, union: Array) -> int:
    """Write the union of two ascending sets, and count it."""
    left = right = count = 0
    while left < len(one) and right < len(other):
        ours, theirs = one[unsigned(left)], other[unsigned(right)]
        union[unsigned(count)], count = min(ours, theirs), count + 1
        left, right = left + (ours <= theirs), right + (theirs <= ours)
    for rest in one[left:], other[right:]:
        for value in rest:
            union[unsigned(count)], count = value, count + 1
    return count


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
