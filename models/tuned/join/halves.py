"""Counts the pairs of an upper and a lower half board that share no diagonal.

Both halves are searched from the board's edge toward its middle. A half's key is the two masks
of its diagonals that go on into the other half, so a pair fits if their keys have no bit in
common. One side is cut into blocks of 512. For each block a table gives, for any few bits of a
key, the members that have none of them; six look-ups then test a key against the whole block.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numba import int64

from queenslab.models.tuned.compiled.compiling import (
    Array,
    bit_count,
    helper,
    kernel,
    natural,
    record_type,
)
from queenslab.models.tuned.compiled.lanes import (
    lanes_above,
    lanes_at_most,
    load,
    packed,
    spread,
    store,
)
from queenslab.models.tuned.compiled.sweep import (
    BLOCK,
    LEFTWARD,
    LEVEL,
    RIGHTWARD,
    UNTRIED,
    Sweep,
    next_leaves,
    start,
)

PART = 1 << 18
"""Halves are made and matched this many at a time, which bounds the memory at any n."""
_MEMBERS = 512
_ENTRY = _MEMBERS // 64  # Words in a table entry.
_GROUPS = 3  # Look-ups for each of a key's two masks.
_ROOM = PART + 4 * BLOCK + _MEMBERS  # A key's second mask lies this far after its first.


class Workspace(NamedTuple):
    made: Annotated[Array, "u4[::1]"]
    """Keys as the search made them."""
    ordered: Annotated[Array, "u4[::1]"]
    """The side that is cut into blocks, with like keys together."""
    sifted: Annotated[Array, "u4[::1]"]
    buckets: Annotated[Array, "i8[::1]"]
    table: Annotated[Array, "u8[::1]"]
    table_bytes: Annotated[Array, "u1[::1]"]
    fits: Annotated[Array, "u8[::1]"]
    part: Annotated[int, "i8"] = PART


def _table_words(key_bits: int) -> int:
    return 2 * _GROUPS * _ENTRY << -(-key_bits // _GROUPS)


def new_workspace(key_bits: int) -> Workspace:
    keys = [np.empty(2 * _ROOM, dtype=np.uint32) for _ in range(3)]
    loose = np.empty(_table_words(key_bits) + _ENTRY, dtype=np.uint64)
    table = loose[-loose.ctypes.data % 64 // 8 :]  # An entry to a cache line.
    buckets, fits = np.empty(256, np.int64), np.empty((_MEMBERS + 1) * _ENTRY, np.uint64)
    return Workspace(keys[0], keys[1], keys[2], buckets, table, table.view(np.uint8), fits)


def workspace_bytes(key_bits: int) -> int:
    return 3 * 2 * _ROOM * 4 + 8 * _table_words(key_bits)


@helper
def _make_part(
    sweep: Sweep, levels: int, space: Workspace, key_bits: int, is_odd: int, is_upper: bool
) -> int:
    """Write the keys of the next halves, and return how many. 0 means that there are no more."""
    keys, stack, leaf = space.made, sweep.stack, (levels - 1) * LEVEL
    # A leftward diagonal of one half meets a rightward one of the other.
    left_at, right_at = (0, _ROOM) if is_upper else (_ROOM, 0)
    made, leaves = 0, -1
    while leaves and made < space.part:
        leaves = next_leaves(sweep, levels)
        for at in range(0, leaves, 8):
            queen = load(stack, leaf + UNTRIED + at)
            # Where each diagonal crosses the middle row or line, counted from the first crossing
            # that has squares on both sides.
            leftward = (load(stack, leaf + LEFTWARD + at) | queen) >> (1 + is_odd)
            rightward = load(stack, leaf + RIGHTWARD + at) | queen
            store(keys, left_at + made + at, leftward & (1 << key_bits) - 1)
            store(keys, right_at + made + at, rightward & (1 << key_bits) - 1)
        made += leaves
    return made


@helper
def _bucket(keys: Array, at: int, key_bits: int) -> int:
    """The four middle bits of each mask, interleaved in pairs. They are set most often."""
    low = max(key_bits // 2 - 2, 0)
    first, second = int64(keys[at]) >> low & 15, int64(keys[_ROOM + at]) >> low & 15
    bucket: int = (
        (first & 6) << 5 | (second & 6) << 3 | first & 9 | (second & 8) >> 1 | (second & 1) << 1
    )
    return bucket


@helper
def _order(space: Workspace, number: int, key_bits: int) -> None:
    """A counting sort, so that the keys of a block have bits in common."""
    made, ordered, buckets = space.made, space.ordered, space.buckets
    for bucket in range(256):
        buckets[bucket] = 0
    for at in range(number):
        buckets[natural(_bucket(made, at, key_bits))] += 1
    for bucket in range(255):
        buckets[bucket + 1] += buckets[bucket]
    for at in range(number):
        own = natural(_bucket(made, at, key_bits))
        buckets[own] -= 1
        place = buckets[own]
        ordered[natural(place)], ordered[natural(_ROOM + place)] = made[at], made[_ROOM + at]


@helper
def _fill_table(space: Workspace, first: int, members: int, width: int) -> None:
    """Entry v of a group marks the members that have none of the bits v in that group."""
    table, table_bytes = space.table, space.table_bytes
    for group in range(2 * _GROUPS):
        base = (group << width) * _ENTRY
        for word in range(_ENTRY):
            filled = min(max(members - 64 * word, 0), 64)
            table[base + word] = -1 if filled == 64 else (1 << filled) - 1
        keys_at = group // _GROUPS * _ROOM + first
        for bit in range(width):
            entry = base + (_ENTRY << bit)
            wanted = spread(space.ordered, 1 << (group % _GROUPS * width + bit))
            for byte in range(_MEMBERS // 8):
                clear = lanes_at_most(load(space.ordered, keys_at + 8 * byte) & wanted, 0)
                table_bytes[natural(8 * entry + byte)] = clear
            low, high = load(table, entry), load(table, entry + 4)
            for lesser in range(0, _ENTRY << bit, _ENTRY):
                store(table, entry + lesser, low & load(table, base + lesser))
                store(table, entry + lesser + 4, high & load(table, base + lesser + 4))


@helper
def _sift(space: Workspace, first: int, members: int, queries: int) -> int:
    """Drop the keys that clash with a bit that every member of the block has."""
    made, sifted = space.made, space.sifted
    shared_first = shared_second = -1
    for at in range(first, first + members):
        shared_first &= int64(space.ordered[natural(at)])
        shared_second &= int64(space.ordered[natural(_ROOM + at)])
    kept = 0
    for at in range(0, queries, 8):
        one, other = load(made, at), load(made, _ROOM + at)
        clear = lanes_at_most(one & shared_first | other & shared_second, 0)
        clear &= (1 << min(queries - at, 8)) - 1
        store(sifted, kept, packed(one, clear))
        store(sifted, _ROOM + kept, packed(other, clear))
        kept += bit_count(clear)
    return kept


@helper
def _count_fits(space: Workspace, queries: int, width: int) -> int:
    table, sifted, fits = space.table, space.sifted, space.fits
    digit = ((1 << width) - 1) * _ENTRY
    total = 0
    for first in range(0, queries, _MEMBERS):
        kept = 0
        for at in range(first, min(first + _MEMBERS, queries)):
            low = high = spread(table, -1)
            for side in range(2):
                mask = int64(sifted[natural(side * _ROOM + at)]) * _ENTRY
                for group in range(_GROUPS):
                    entry = ((side * _GROUPS + group) << width) * _ENTRY + (mask & digit)
                    low, high = low & load(table, entry), high & load(table, entry + 4)
                    mask >>= width
            # Few keys fit any member. Setting those aside costs less than a branch.
            store(fits, kept, low)
            store(fits, kept + 4, high)
            kept += _ENTRY * (lanes_above(low | high, 0) != 0)
        for word in range(kept):
            total += bit_count(fits[word])
    return total


@helper
def _begin(sweep: Sweep, open_squares: Array, columns: int) -> None:
    for level in range(len(open_squares)):
        sweep.open_squares[level], sweep.gaps[level] = open_squares[level] & columns, 1
    start(sweep, len(open_squares))


_SWEEP = record_type(Sweep)


@kernel(int64(record_type(Workspace), _SWEEP, _SWEEP, int64, int64[::1], int64[::1], int64[:, ::1]))
def count_pairs(
    space: Workspace,
    upper: Sweep,
    lower: Sweep,
    n: int,
    upper_open: Array,
    lower_open: Array,
    sets: Array,
) -> int:
    """The weighted total over `sets`: lines of upper columns, lower columns and a weight.

    Each half's open squares are listed from its edge inward.
    """
    is_odd, levels = n & 1, n // 2
    key_bits = n - 1 - is_odd
    width = -(-key_bits // _GROUPS)
    if levels == 0:  # Two empty halves, which fit.
        return int(sets[0, 2])
    total = 0
    for line in range(len(sets)):
        _begin(upper, upper_open, sets[line, 0])
        while True:
            stored = _make_part(upper, levels, space, key_bits, is_odd, True)
            if stored == 0:
                break
            _order(space, stored, key_bits)
            _begin(lower, lower_open, sets[line, 1])
            queries = -1
            while queries:
                queries = _make_part(lower, levels, space, key_bits, is_odd, False)
                for first in range(0, stored if queries else 0, _MEMBERS):
                    members = min(stored - first, _MEMBERS)
                    _fill_table(space, first, members, width)
                    sifted = _sift(space, first, members, queries)
                    total += sets[line, 2] * _count_fits(space, sifted, width)
    return total
