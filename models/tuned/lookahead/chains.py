"""Ejection chains: a local search for items that take each line of four directions once.

It keeps a set of items with no line in common. A line that none of them has is *free*. Each step
adds an item whose four lines are free, or else one with three, which ejects the item that has the
fourth. So the set never shrinks, and soon only a few lines are free. There the steps are cheap,
since only the items where two free lines cross need a look.

The search never returns to a set that it has seen. At a dead end it takes its last step back, and
with none to take back it drops a random item. It can find a solution, but never show that there is
none. On a torus it goes much further than a tree search, whose last rows almost never fit.
"""

from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    Words,
    helper,
    kernel,
    natural,
    shift_right,
)
from queenslab.models.tuned.lookahead.folding import Cover

_NONE = -1
_SEEN_BITS = 22  # A set is known by this much of its key. A mistake only loses one step.
_MOST_FREE_LINES = 12  # Of each direction, that a step looks at.
_ADDED, _EJECTED = range(2)  # The columns of `Walk.trail`.


class Walk(NamedTuple):
    lines: Annotated[Array, "i4[:, ::1]"]
    crossings: Annotated[Array, "i4[:, :, :, ::1]"]
    """`crossings[pair, a, b]` lists the items on line a and line b of directions 2 * pair and the
    next. The list ends with `_NONE` if it is short."""
    keys: Words
    """A random number for each item. A set's key is the XOR of its items' (Zobrist hashing)."""
    owners: Table
    """By direction and line, the item of the set that has it."""
    free: Table
    """Each direction's free lines, in its first places."""
    places: Table
    """Where each free line stands in `free`."""
    trail: Table
    """The steps that can be taken back. It has room for all that the search may take."""
    seen: Annotated[Array, "u1[::1]"]


def find_cover(cover: Cover, steps: int, rng: np.random.Generator) -> tuple[Array | None, int]:
    """The items of a solution, if this many steps find one, and the steps that were taken."""
    each_line = np.tile(np.arange(cover.size), (4, 1))
    walk = Walk(
        lines=cover.lines.astype(np.int32),
        crossings=_crossings(cover),
        keys=rng.integers(2**63, size=len(cover.lines)),
        owners=np.full((4, cover.size), _NONE),
        free=each_line,
        places=each_line.copy(),
        trail=np.empty((steps, 2), dtype=np.int64),
        seen=np.zeros(2**_SEEN_BITS // 8, dtype=np.uint8),
    )
    missing, taken = _walk(walk, int(rng.integers(2**63)))
    return (None if missing else walk.owners[0]), taken


def _crossings(cover: Cover) -> Array:
    """Two lines cross in as many items as an item has queens, at most."""
    shape = 2, cover.size, cover.size, cover.squares.shape[1]
    crossings = np.full(shape, _NONE, dtype=np.int32)
    for pair in range(2):
        one, other = cover.lines[:, 2 * pair], cover.lines[:, 2 * pair + 1]
        waiting = np.arange(len(cover.lines))
        for place in range(shape[-1]):
            at = pair, one[waiting], other[waiting], place
            crossings[at] = waiting  # Of several items for one place, one stays.
            waiting = waiting[crossings[at] != waiting]
    return crossings


@helper
def _add(walk: Walk, item: int, missing: int) -> None:
    """`missing` is the number of free lines in each direction, before the change."""
    for direction in range(4):
        line = natural(walk.lines[natural(item), direction])
        place, last = walk.places[direction, line], walk.free[direction, natural(missing - 1)]
        walk.free[direction, natural(place)] = last
        walk.places[direction, natural(last)] = place
        walk.owners[direction, line] = item


@helper
def _remove(walk: Walk, item: int, missing: int) -> None:
    for direction in range(4):
        line = natural(walk.lines[natural(item), direction])
        walk.free[direction, natural(missing)] = line
        walk.places[direction, line] = missing
        walk.owners[direction, line] = _NONE


@helper
def _exchange(walk: Walk, old: int, new: int, missing: int, key: int) -> tuple[int, int]:
    """Either item may be `_NONE`. Returns how many are then missing, and the set's key."""
    if old != _NONE:
        _remove(walk, old, missing)
        missing += 1
        key ^= walk.keys[natural(old)]
    if new != _NONE:
        _add(walk, new, missing)
        missing -= 1
        key ^= walk.keys[natural(new)]
    return missing, key


@helper
def _seen_at(key: int) -> tuple[int, int]:
    """The byte of `Walk.seen` for this key, and the bit."""
    return natural((key >> 3) & (2**_SEEN_BITS // 8 - 1)), 1 << (key & 7)


@helper
def _best_step(walk: Walk, missing: int, key: int) -> tuple[int, int]:
    """The item to add and the one that it ejects. The keys choose among those that eject one."""
    best, best_ejected, best_key = _NONE, _NONE, -1
    looked_at = min(missing, _MOST_FREE_LINES)
    for pair in range(2):
        third, fourth = natural(2 - 2 * pair), natural(3 - 2 * pair)
        for a in range(looked_at):
            for b in range(looked_at):
                one, other = natural(walk.free[2 * pair, a]), natural(walk.free[2 * pair + 1, b])
                for place in range(walk.crossings.shape[3]):
                    item = walk.crossings[pair, one, other, place]
                    if item == _NONE:
                        break
                    on_third = walk.owners[third, natural(walk.lines[natural(item), third])]
                    on_fourth = walk.owners[fourth, natural(walk.lines[natural(item), fourth])]
                    if min(on_third, on_fourth) != _NONE:
                        continue
                    ejected, new_key = max(on_third, on_fourth), key ^ walk.keys[natural(item)]
                    if ejected != _NONE:
                        new_key ^= walk.keys[natural(ejected)]
                    byte, bit = _seen_at(new_key)
                    if walk.seen[byte] & bit:
                        continue
                    if ejected == _NONE:
                        return item, ejected
                    if new_key > best_key:
                        best, best_ejected, best_key = item, ejected, new_key
    return best, best_ejected


@kernel
def _walk(walk: Walk, random: int) -> tuple[int, int]:
    """Returns how many items are missing at the end, and the steps taken."""
    size = walk.owners.shape[1]
    missing, key, depth = size, 0, 0
    for step in range(len(walk.trail)):
        if missing == 0:
            return missing, step
        byte, bit = _seen_at(key)
        walk.seen[byte] |= bit
        new, old = _best_step(walk, missing, key)
        if new != _NONE:
            walk.trail[depth, _ADDED], walk.trail[depth, _EJECTED] = new, old
            depth += 1
        elif depth:
            depth -= 1
            old, new = walk.trail[depth, _ADDED], walk.trail[depth, _EJECTED]
        else:
            random = random * 6364136223846793005 + 1  # Knuth's linear congruential generator.
            old = walk.owners[0, shift_right(random, 33) % size]
        missing, key = _exchange(walk, old, new, missing, key)
    return missing, len(walk.trail)
