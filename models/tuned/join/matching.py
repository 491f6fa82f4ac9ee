"""Counts the pairs of keys, one from each of two lists, that have no bit in common.

Call the longer list's keys members, and the other's queries. Members that all have a certain bit
need testing only against the queries without it. So the members are partitioned by one bit after
another, down to blocks of 512. A key's bits form six groups, and for each block a table gives, for
any value of a group, the members that have none of those bits. Six look-ups then test a query
against the whole block.

A pair counts twice if both keys have `MARK`, which the two lists keep in different masks.
"""

from math import ceil
from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    Words,
    bit_count,
    helper,
    int64,
    natural,
)
from queenslab.models.tuned.compiled.lanes import (
    VECTOR_BYTES,
    lanes_above,
    lanes_at_most,
    load,
    packed,
    spread,
    store,
)
from queenslab.models.tuned.compiled.sweep import BLOCK

_KEYS_AT_ONCE = 1 << 18  # This bounds the memory at any n.
LANES = VECTOR_BYTES // 4
MARK = 1 << 31
_MEMBERS = 512
OTHER_LIST = _KEYS_AT_ONCE + 4 * BLOCK + _MEMBERS + LANES
"""Where the second list of keys starts. The first starts at 0."""
SECOND = 4 * OTHER_LIST
"""How far a key's second mask is from its first. Between are both lists, and `_sift`'s copies."""
_ENTRY = _MEMBERS // 64  # Words in a table entry.
_HIGH = _ENTRY - VECTOR_BYTES // 8  # Where an entry's second vector starts: 0 if it has only one.
_GROUPS = 3  # Look-ups for each of a key's two masks.
_BATCH = 256
_SPLITS = 16  # The most bits that the members are partitioned by.
_SAMPLES = 16  # About this many vectors of each list are sampled to rank the bits.


class Workspace(NamedTuple):
    keys: Annotated[Array, "u4[::1]"]
    table: Annotated[Array, "u8[::1]"]
    table_lanes: Annotated[Array, f"u{LANES // 8}[::1]"]
    """A view of `table` in chunks, each with one bit for each lane of a vector of keys."""
    fits: Annotated[Array, "u8[::1]"]
    fitting: Words
    """The query that each entry of `fits` is for."""
    ranked: Words
    """The bits to partition by, the best first. Each is the low six bits of its score."""
    frames: Table
    """The partitions that wait: their end, the bits used, and where their queries start and end."""
    key_bits: int
    keys_at_once: int = _KEYS_AT_ONCE


def _table_words(key_bits: int) -> int:
    """After the groups comes one entry for the members with the mark."""
    width = ceil(key_bits / _GROUPS)
    return ((2 * _GROUPS * _ENTRY) << width) + _ENTRY


def _aligned(words: int) -> Array:
    """An array that starts on a cache line, so that each table entry fills exactly one."""
    loose = np.empty(words + _ENTRY, dtype=np.uint64)
    return loose[-loose.ctypes.data % 64 // 8 :]


def new_workspace(key_bits: int) -> Workspace:
    table = _aligned(_table_words(key_bits))
    return Workspace(
        keys=_aligned(SECOND).view(np.uint32),
        table=table,
        table_lanes=table.view(f"u{LANES // 8}"),
        fits=_aligned(_BATCH * _ENTRY),
        fitting=np.empty(_BATCH * _ENTRY, np.int64),
        ranked=np.empty(64, np.int64),
        frames=np.empty((_SPLITS, 4), np.int64),
        key_bits=key_bits,
    )


def workspace_bytes(key_bits: int) -> int:
    return 8 * (SECOND + _table_words(key_bits))


@helper
def _lanes_before(end: int, at: int) -> int:
    return (1 << min(end - at, LANES)) - 1


@helper
def _count_with_bit(keys: Array, first: int, end: int, bit: int, step: int) -> int:
    """Count keys with the bit, reading a vector every `step` keys. The second mask is bits 32+."""
    side, wanted = (bit >> 5) * SECOND, spread(keys, 1 << (bit & 31))
    found = 0
    for at in range(first, end, step):
        found += bit_count(lanes_above(load(keys, side + at) & wanted, 0) & _lanes_before(end, at))
    return found


@helper
def _rank_bits(space: Workspace, first: int, end: int, queries: int, queries_end: int) -> None:
    """Sort the bits into `space.ranked`: first those that most pairs share, judged by a sample."""
    keys, ranked = space.keys, space.ranked
    for index in range(64):
        ranked[index] = 0
    for index in range(2 * space.key_bits):
        bit = (index >> 1) + 32 * (index & 1)  # From the two masks in turn.
        clashes = _count_with_bit(keys, first, end, bit, LANES + (end - first) // _SAMPLES)
        clashes *= _count_with_bit(
            keys, queries, queries_end, bit, LANES + (queries_end - queries) // _SAMPLES
        )
        at = index
        while at and ranked[natural(at - 1)] < clashes << 6:
            ranked[natural(at)] = ranked[natural(at - 1)]
            at -= 1
        ranked[natural(at)] = (clashes << 6) | bit


@helper
def _put(keys: Array, at: int, one: Array, other: Array, lanes: int) -> int:
    store(keys, at, packed(one, lanes))
    store(keys, SECOND + at, packed(other, lanes))
    number: int = bit_count(lanes)
    return at + number


@helper
def _gather(keys: Array, first: int, end: int, bit: int, spare: int) -> None:
    """Move the keys that have the bit to the front."""
    side, wanted = (bit >> 5) * SECOND, spread(keys, 1 << (bit & 31))
    after_one, after_other = load(keys, end), load(keys, SECOND + end)
    front, aside = first, spare
    for at in range(first, end, LANES):
        one, other, inside = load(keys, at), load(keys, SECOND + at), _lanes_before(end, at)
        having = lanes_above(load(keys, side + at) & wanted, 0) & inside
        front = _put(keys, front, one, other, having)
        aside = _put(keys, aside, one, other, having ^ inside)
    for at in range(0, aside - spare, LANES):
        store(keys, front + at, load(keys, spare + at))
        store(keys, SECOND + front + at, load(keys, SECOND + spare + at))
    store(keys, end, after_one)
    store(keys, SECOND + end, after_other)


@helper
def _sift(keys: Array, first: int, end: int, bit: int, to: int) -> int:
    """Copy the keys without the bit, and return where the copies end."""
    side, wanted = (bit >> 5) * SECOND, spread(keys, 1 << (bit & 31))
    for at in range(first, end, LANES):
        clear = lanes_at_most(load(keys, side + at) & wanted, 0) & _lanes_before(end, at)
        to = _put(keys, to, load(keys, at), load(keys, SECOND + at), clear)
    return to


@helper
def _fill_table(space: Workspace, first: int, members: int, width: int, has_marks: bool) -> None:
    """Entry v of a group marks the members that have none of the bits v in that group."""
    keys, table = space.keys, space.table
    if has_marks:
        marks_at = (2 * _GROUPS * _MEMBERS // LANES) << width
        for chunk in range(_MEMBERS // LANES):
            both = load(keys, first + LANES * chunk) | load(keys, SECOND + first + LANES * chunk)
            space.table_lanes[marks_at + chunk] = lanes_above(both, MARK - 1)
    for group in range(2 * _GROUPS):
        base, keys_at = (group << width) * _ENTRY, group // _GROUPS * SECOND + first
        for word in range(_ENTRY):
            filled = min(max(members - 64 * word, 0), 64)
            table[natural(base + word)] = -1 if filled == 64 else (1 << filled) - 1
        for bit in range(width):
            chunks_at = (base + (_ENTRY << bit)) * (64 // LANES)
            wanted = spread(keys, 1 << (group % _GROUPS * width + bit))
            for chunk in range(_MEMBERS // LANES):
                clear = lanes_at_most(load(keys, keys_at + LANES * chunk) & wanted, 0)
                space.table_lanes[natural(chunks_at + chunk)] = clear
    for base in range(0, 2 * _GROUPS * _ENTRY << width, _ENTRY << width):
        for bit in range(width):
            entry = base + (_ENTRY << bit)
            low, high = load(table, entry), load(table, entry + _HIGH)
            for lesser in range(0, _ENTRY << bit, _ENTRY):
                lows, highs = load(table, base + lesser), load(table, base + lesser + _HIGH)
                store(table, entry + lesser, low & lows)
                store(table, entry + lesser + _HIGH, high & highs)


@helper
def _look_up(space: Workspace, first: int, end: int, width: int, has_marks: bool) -> int:
    keys, table, fits = space.keys, space.table, space.fits
    digit = ((1 << width) - 1) * _ENTRY
    total = 0
    for start in range(first, end, _BATCH):
        kept = 0
        for at in range(start, min(start + _BATCH, end)):
            low = high = spread(table, -1)
            for side in range(2):
                mask = int64(keys[natural(side * SECOND + at)]) * _ENTRY
                for group in range(_GROUPS):
                    entry = ((side * _GROUPS + group) << width) * _ENTRY + (mask & digit)
                    low, high = low & load(table, entry), high & load(table, entry + _HIGH)
                    mask >>= width
            # Few queries fit any member. Setting those aside costs less than a branch.
            store(fits, kept, low)
            store(fits, kept + _HIGH, high)
            if has_marks:
                space.fitting[natural(kept)] = at
            kept += _ENTRY if lanes_above(low | high, 0) else 0
        if has_marks:
            total += _count_with_marks(space, kept, width)
        else:
            for word in range(kept):
                total += bit_count(fits[word])
    return total


@helper
def _count_with_marks(space: Workspace, kept: int, width: int) -> int:
    """The pairs in the first `kept` words of `space.fits`. One with two marks counts twice."""
    keys, marks_at = space.keys, (2 * _GROUPS * _ENTRY) << width
    total = 0
    for each in range(0, kept, _ENTRY):
        query = space.fitting[natural(each)]
        is_marked = keys[natural(query)] | keys[natural(SECOND + query)] >= MARK
        for word in range(_ENTRY):
            members = space.fits[natural(each + word)]
            marked_members = bit_count(members & space.table[natural(marks_at + word)])
            total += bit_count(members) + (marked_members if is_marked else 0)
    return total


@helper
def count_matches(space: Workspace, one: int, other: int, has_marks: bool) -> int:
    """Count the pairs. The two lists hold `one` and `other` keys, and get reordered."""
    keys, frames = space.keys, space.frames
    width = (space.key_bits + _GROUPS - 1) // _GROUPS
    first, end, queries, queries_end = 0, one, OTHER_LIST, OTHER_LIST + other
    if one < other:
        first, end, queries, queries_end = queries, queries_end, first, end
    if end - first > _MEMBERS:
        _rank_bits(space, first, end, queries, queries_end)
    total = depth = split = 0
    while True:
        spare = max(queries_end, 2 * OTHER_LIST)
        has_room = spare + max(end - first, queries_end - queries) + LANES < SECOND
        if end - first > _MEMBERS and split < _SPLITS and has_room:
            bit = space.ranked[natural(split)] & 63
            split += 1
            blocks = _count_with_bit(keys, first, end, bit, LANES) // _MEMBERS
            if blocks:  # Match whole blocks with the bit now, and save the rest in a frame.
                _gather(keys, first, end, bit, spare)
                frames[depth, 0], frames[depth, 1] = end, split
                frames[depth, 2], frames[depth, 3] = queries, queries_end
                depth += 1
                end = first + blocks * _MEMBERS
                queries, queries_end = spare, _sift(keys, queries, queries_end, bit, spare)
        elif first < end:
            members = min(end - first, _MEMBERS)
            if queries < queries_end:
                _fill_table(space, first, members, width, has_marks)
                total += _look_up(space, queries, queries_end, width, has_marks)
            first += members
        elif depth:
            depth -= 1
            end, split = frames[depth, 0], frames[depth, 1]
            queries, queries_end = frames[depth, 2], frames[depth, 3]
        else:
            return total
