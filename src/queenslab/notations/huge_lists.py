"""A huge list by row, which is streamed into four bytes a row and never becomes text."""

import re
from array import array
from typing import BinaryIO

from queenslab.core.puzzle import MAX_SIZE
from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_BYTES

MAX_LIST_BYTES = 12 * MAX_SIZE
CHUNK = 1 << 20
_LIST_BYTES = b"0123456789-, \t\r\n"
_TO_SPACES = bytes.maketrans(b",\t\r\n", b"    ")
_SOLUTION = rb'"solution"\s*+:\s*+\['
_LIST_START = (
    rb"(?:\xef\xbb\xbf)?(?:\d++: )?(\[?)"
    rb"(?=(?:-?\d++(?:, ?| )){20000}|\s*+(?:-?\d++,?\r?\n *+){20000})"
)
_TITLE_LINES = 20
_MAX_SPARSE_ROWS = 10_000_000
"""A list with more rows than this must have the long numbers of a whole board."""


def too_large() -> InputError:
    return InputError(
        f"too large: the limit is {MAX_BYTES >> 20} MiB,"
        f" or {MAX_SIZE:,} rows in {MAX_LIST_BYTES / 1e9} GB for a list by row"
    )


def list_start(data: bytes) -> tuple[int, int] | None:
    """The span of the opening bracket, maybe empty, of a list of numbers that outlasts `data`."""
    span = _first_list(data)
    if span is None:
        return None
    ends_within_data = bool(data[span[1] :].translate(None, _LIST_BYTES))
    return None if ends_within_data else span


def _first_list(data: bytes) -> tuple[int, int] | None:
    """It is the solution in a JSON object, or else it starts one of the first lines."""
    if solution := re.search(_SOLUTION, data):
        return solution.end() - 1, solution.end()
    list_start_pattern = re.compile(_LIST_START)
    start = 0
    for _ in range(_TITLE_LINES):
        if found := list_start_pattern.match(data, start):
            return found.span(1)
        start = data.find(b"\n", start, CHUNK) + 1
    return None


def stream_list(data: bytes, stream: BinaryIO, is_bracketed: bool) -> tuple["array[int]", bytes]:
    """The numbers with which `data` and then the stream begin, and the bytes read past the list."""
    numbers = array("i")
    commas = breaks = size = 0
    is_last = False
    while not is_last:
        more = stream.read(CHUNK)
        foreign = data.translate(None, _LIST_BYTES)
        is_last = bool(foreign) or not more
        text = data[: data.index(foreign[:1])] if foreign else data
        # The last number may go on in the next chunk, so it waits there with its separator.
        if not is_last:
            text = text.rstrip(b"-0123456789")
        text = text.rstrip(b", \t\r\n")
        data = data[len(text) :] + more
        commas += text.count(b",")
        breaks += text.count(b"\n")
        size += len(text)
        _append_numbers(numbers, text.translate(_TO_SPACES))
        # A whole board of this many rows has long numbers. Short ones are an endless stream.
        is_endless = len(numbers) > _MAX_SPARSE_ROWS and size < 5 * len(numbers)
        if is_endless or len(numbers) > MAX_SIZE or size > MAX_LIST_BYTES or len(data) > 3 * CHUNK:
            raise too_large()
    if is_bracketed:
        tail = data.lstrip(b", \t\r\n")
        is_ended = tail.startswith(b"]")
    else:
        tail = data.lstrip(b", \t\r")
        is_ended = not tail or tail.startswith(b"\n")
    if not is_ended:
        raise InputError(f"the list is cut short or damaged after {len(numbers):,} entries")
    if commas not in (0, len(numbers) - 1):
        raise InputError("the list has a comma too many or too few; write a blank as -1")
    is_a_row_or_a_column = breaks == 0 or breaks >= len(numbers) - 1
    if not (is_bracketed or is_a_row_or_a_column):
        raise InputError(f"here are {breaks + 1:,} lines of numbers; give one board at a time")
    return numbers, tail.removeprefix(b"]")


def _append_numbers(numbers: "array[int]", text: bytes) -> None:
    import numpy as np

    if not text.strip():
        return
    if b"-" in text and re.search(rb"-(?:(?<=[^ ]-)|(?!1(?: |$)))", text):
        raise InputError(f"past entry {len(numbers):,} the list has a minus sign that is not -1")
    chunk = np.fromstring(text, dtype=np.int64, sep=" ")
    if chunk.max() > MAX_SIZE:
        raise InputError(f"entry {len(numbers) + chunk.argmax() + 1} of the list is off the board")
    numbers.frombytes(chunk.astype(np.intc).tobytes())
