"""The compiled form of `model.registry`: a hash table that gives each key an id."""

from typing import NamedTuple

from hopgraph.arrays import Array
from hopgraph.kernels.bits import prefetch
from hopgraph.kernels.jit import inlined, kernel, unsigned
from hopgraph.kernels.visited import SPREAD

COUNT, IS_FULL, IS_FROZEN, STRANGERS = range(4)
MOST_KEYS = 1 << 31
_LOW_31, _LOW_32 = (1 << 31) - 1, (1 << 32) - 1
_AHEAD = 8  # how many keys ahead a slot is prefetched


class Table(NamedTuple):
    """One thread at a time may use it.

    A frozen table enters no keys. Whenever it is asked for one that it lacks, it makes up another
    id past the last.
    """

    keys: Array  # [id, word]
    slots: Array  # open addressing: 31 bits of a key's hash above its id + 1, or 0
    meter: Array  # the COUNT of keys, two flags, and how many STRANGERS have had a made-up id
    spare: Array  # room for one key


@inlined
def has_room(table: Table, more: int) -> bool:
    """If there is no room for so many keys, the table IS_FULL until Python makes it larger."""
    meter = table.meter
    meter[IS_FULL] |= meter[COUNT] + more > len(table.keys) and not meter[IS_FROZEN]
    return not meter[IS_FULL]


@inlined
def id_of(table: Table, key: Array) -> int:
    """A key's id, which is the next one if the key is new. The caller has seen to the room."""
    keys, slots, meter, _ = table
    hashed = _hash(key)
    slot, tag = _home(table, hashed), hashed & _LOW_31
    while slots[unsigned(slot)]:
        held: int = (slots[unsigned(slot)] & _LOW_32) - 1
        if slots[unsigned(slot)] >> 32 == tag and are_same(key, keys[unsigned(held)]):
            return held
        slot = slot + 1 if slot + 1 < len(slots) else 0
    state: int = meter[COUNT]
    if meter[IS_FROZEN]:
        meter[STRANGERS] += 1
        return state + meter[STRANGERS]  # type: ignore[no-any-return]
    slots[unsigned(slot)], meter[COUNT] = tag << 32 | state + 1, state + 1
    copy_words(key, keys[unsigned(state)])
    return state


@kernel
def list_ids(table: Table, keys: Array, states: Array) -> None:
    """Enter some keys, and write their ids unless `states` is empty."""
    for index in range(len(keys)):
        if index + _AHEAD < len(keys):
            prefetch(table.slots, _home(table, _hash(keys[index + _AHEAD])))
        state = id_of(table, keys[index])
        if len(states):
            states[index] = state


@inlined
def are_same(one: Array, other: Array) -> bool:
    word = 0
    while word < len(one) and one[unsigned(word)] == other[unsigned(word)]:
        word += 1
    return word == len(one)


@inlined
def copy_words(source: Array, target: Array) -> None:
    word = 0
    while word < len(source):  # LLVM would vectorise a `for`, which is slower for few
        target[unsigned(word)] = source[unsigned(word)]
        word += 1


@inlined
def _hash(key: Array) -> int:
    hashed = 0
    for word in key:
        hashed = (hashed ^ word) * SPREAD
        hashed ^= hashed >> 32 & _LOW_32
    return hashed * SPREAD


@inlined
def _home(table: Table, hashed: int) -> int:
    """The hash's top bits, scaled to the number of slots."""
    return (hashed >> 33 & _LOW_31) * len(table.slots) >> 31
