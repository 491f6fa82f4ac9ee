"""Files and standard input, within the size limits. A huge list by row never becomes text."""

from __future__ import annotations

import codecs
import os
import re
import sys
from array import array
from contextlib import nullcontext
from dataclasses import replace
from typing import BinaryIO

from queenslab.errors import InputError
from queenslab.notations.reading import MAX_BYTES, Board, Reading, located
from queenslab.notations.recognise import parse_board
from queenslab.puzzle import MAX_SIZE

MAX_LIST_BYTES = 12 * MAX_SIZE
_CHUNK = 1 << 20
_LIST_BYTES = b"0123456789-, \t\r\n"
_TO_SPACES = bytes.maketrans(b",\t\r\n", b"    ")
_SOLUTION = re.compile(rb'"solution"\s*+:\s*+\[')
_LIST_START = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:\d++: )?(\[?)"
    rb"(?=(?:-?\d++(?:, ?| )){20000}|\s*+(?:-?\d++,?\r?\n *+){20000})",
    re.M,
)


def load_board(path: str | os.PathLike[str], reading: Reading) -> Board:
    name = os.fspath(path)
    is_stdin = path == "-"
    with located("standard input" if is_stdin else name if name.isprintable() else repr(name)):
        if is_stdin and sys.stdin is None:
            raise InputError("it is closed")
        try:
            with nullcontext(sys.stdin.buffer) if is_stdin else _open(name) as stream:
                text, lifted = _read(stream)
        except OSError as error:
            raise InputError((error.strerror or "cannot be read").lower()) from None
        return parse_board(text, replace(reading, lifted=lifted))


def _open(name: str) -> BinaryIO:
    if "\0" in name:
        raise InputError("no such file")
    if os.path.getsize(name) > MAX_LIST_BYTES:
        raise _too_large()
    return open(name, "rb")


def _too_large() -> InputError:
    return InputError(
        f"too large: the limit is {MAX_BYTES >> 20} MiB,"
        f" or {MAX_SIZE:,} rows in {MAX_LIST_BYTES / 1e9} GB for a list by row"
    )


def _read(stream: BinaryIO) -> tuple[str, array[int] | None]:
    data = stream.read(_CHUNK)
    _decode(data[:4096])
    lifted = None
    if len(data) == _CHUNK:
        span = _list_start(data)
        if span is None:
            data += stream.read(MAX_BYTES + 1 - _CHUNK)
            span = _list_start(data)
        if span is not None:
            lifted, tail = _stream_list(data[span[1] :], stream)
            if (span[0] < span[1]) != tail.startswith(b"]"):
                raise InputError(f"the list is cut short or damaged after {len(lifted):,} entries")
            data = data[: span[0]] + b"[]" + tail.removeprefix(b"]") + stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large()
    return _decode(data), lifted


def _decode(data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    if re.search(r"[\x00-\x08\x0e-\x19]", text):
        raise InputError("this is not a text file; save it as UTF-8 text or CSV")
    return text


def _list_start(data: bytes) -> tuple[int, int] | None:
    """The span of the opening bracket, maybe empty, of a list of numbers that outlasts `data`."""
    if match := _SOLUTION.search(data):
        span = match.end() - 1, match.end()
    elif match := _LIST_START.search(data[:_CHUNK].partition(b"\n" * 99)[0]):
        span = match.span(1)
    else:
        return None
    return None if data[span[1] :].translate(None, _LIST_BYTES) else span


def _stream_list(data: bytes, stream: BinaryIO) -> tuple[array[int], bytes]:
    """The numbers with which `data` and then the stream begin, and the bytes read past them."""
    numbers = array("i")
    commas = size = 0
    while True:
        more = stream.read(_CHUNK)
        size += len(more)
        if foreign := data.translate(None, _LIST_BYTES):
            end = data.index(foreign[:1])
        else:
            end = len(data.rstrip(b"-0123456789")) if more else len(data)
        commas += data.count(b",", 0, end)
        _append_numbers(numbers, data[:end].translate(_TO_SPACES))
        if (
            len(numbers) > MAX_SIZE
            or size > MAX_LIST_BYTES
            or (not foreign and end + 20 < len(data))
        ):
            raise _too_large()
        data = data[end:] + more
        if foreign or not data:
            if commas not in (0, len(numbers) - 1):
                raise InputError("the list has a comma too many or too few; write a blank as -1")
            return numbers, data


def _append_numbers(numbers: array[int], text: bytes) -> None:
    import numpy as np

    if not text.strip():
        return
    if b"-" in text and re.search(rb"-(?:(?<=[^ ]-)|(?!1(?: |$)))", text):
        raise InputError(f"past entry {len(numbers):,} the list has a minus sign that is not -1")
    chunk = np.fromstring(text, dtype=np.int64, sep=" ")
    if chunk.max() > MAX_SIZE:
        raise InputError(f"entry {len(numbers) + chunk.argmax() + 1} of the list is off the board")
    numbers.frombytes(chunk.astype(np.intc).tobytes())
