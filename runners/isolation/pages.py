"""Gives a forked process the memory pages that its template has, before the clock starts.

A fork lacks its libraries' code until it runs it, and shares every other page until it writes to
it. The page faults would add a third to a small run's time, and the missing code would make its
memory look too small. This needs Linux 5.14.
"""

import ctypes
import mmap
import operator
import os
from functools import partial
from itertools import groupby
from typing import BinaryIO, NamedTuple

_MADV_POPULATE_READ, _MADV_POPULATE_WRITE = 22, 23
# A page has a 64-bit entry in /proc/self/pagemap, with these flags.
_ENTRY_BYTES = 8
_PRESENT = 1 << 63
_OF_A_FILE = 1 << 61
_EXCLUSIVE = 1 << 56
_FLAGS = _PRESENT | _OF_A_FILE | _EXCLUSIVE

_madvise = ctypes.CDLL(None).madvise
_madvise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int


class PageRange(NamedTuple):
    """Neighbouring pages that are fetched in the same way."""

    address: int
    size: int
    advice: int


def can_fetch() -> bool:
    is_advice_known = _madvise(0, 0, _MADV_POPULATE_WRITE) == 0
    return is_advice_known and os.access("/proc/self/pagemap", os.R_OK)


def resident() -> list[PageRange]:
    """This process's pages. It must not have forked yet."""
    with open("/proc/self/maps", "rb") as maps:
        mappings = [line.split()[:2] for line in maps]
    ranges = []
    with open("/proc/self/pagemap", "rb") as pagemap:
        for addresses, permissions in mappings:
            if permissions.startswith(b"r"):
                start, end = (int(address, 16) for address in addresses.split(b"-"))
                ranges += _resident_between(pagemap, start, end, b"w" in permissions)
    return ranges


def fetch(ranges: list[PageRange]) -> None:
    """Failures do no harm: the template may have freed some pages since it listed them."""
    for page_range in ranges:
        _madvise(*page_range)


def _resident_between(
    pagemap: BinaryIO, start: int, end: int, is_writable: bool
) -> list[PageRange]:
    pagemap.seek(start // mmap.PAGESIZE * _ENTRY_BYTES)
    entries = memoryview(pagemap.read((end - start) // mmap.PAGESIZE * _ENTRY_BYTES)).cast("Q")
    ranges = []
    address = start
    for flags, pages in groupby(entries, key=partial(operator.and_, _FLAGS)):
        size = len(list(pages)) * mmap.PAGESIZE
        if flags & _PRESENT and flags & _OF_A_FILE:
            ranges.append(PageRange(address, size, _MADV_POPULATE_READ))
        elif flags & _PRESENT and flags & _EXCLUSIVE and is_writable:
            ranges.append(PageRange(address, size, _MADV_POPULATE_WRITE))
        address += size
    return ranges
