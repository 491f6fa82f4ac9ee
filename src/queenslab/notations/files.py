"""Files and standard input, within the size limits."""

import json
import os
import re
import sys
from typing import Any, BinaryIO, NamedTuple

from queenslab._util.saving import PUZZLE, in_use
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.huge_lists import CHUNK, MAX_LIST_BYTES, list_start, stream_list, too_large
from queenslab.notations.parsed import MAX_BYTES, MAX_PICTURE_BYTES
from queenslab.notations.scanner import LIFTED
from queenslab.notations.wrappers import tidy

_FEN_ARGUMENT = re.compile(r"[\dpnbrqk]++(?:/[\dpnbrqk]++){2,}+(?: [wb]\b.*)?", re.IGNORECASE)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_OTHER_PICTURE = re.compile(
    rb"GIF8[79]a|BM....\0{4}|II\*\0|MM\0\*|....ftyp(?:hei|mif|avi)", re.DOTALL
)


class Text(NamedTuple):
    text: str
    lifted: Any = None
    """A huge list that was lifted out of it."""


def content_of(path: str | os.PathLike[str]) -> Text | Puzzle:
    """A file's text, or the puzzle that it is a picture of. A FEN may stand for a file's name."""
    name = os.fspath(path)
    if _FEN_ARGUMENT.fullmatch(name) and not os.path.exists(name):
        return Text(name)
    if "\0" in name:
        raise InputError("no such file")
    if name == "-" and sys.stdin is None:
        raise InputError("it is closed")
    in_use(name, PUZZLE)
    try:
        if name == "-":
            return _read(sys.stdin.buffer)
        if os.path.getsize(name) > MAX_LIST_BYTES:
            raise too_large()
        with open(name, "rb") as stream:
            return _read(stream)
    except OSError as error:
        raise InputError((error.strerror or "cannot be read").lower()) from None


def decode_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def _read(stream: BinaryIO) -> Text | Puzzle:
    data, lifted = stream.read(CHUNK), None
    if _PICTURE.match(data):
        from queenslab.notations.pictures import read_picture

        return read_picture(data + stream.read(MAX_PICTURE_BYTES))
    if _OTHER_PICTURE.match(data):
        raise InputError("this kind of picture is not read; save it as PNG, JPEG or WebP")
    tidy(decode_text(data[:4096]))  # What is not text is refused before the rest is read.
    if len(data) == CHUNK:
        if list_start(data) is None:
            data = _with_rest(data, stream)
        if span := list_start(data):
            start, first_number = span
            lifted, tail = stream_list(
                data[first_number:], stream, is_bracketed=start < first_number
            )
            data = _with_rest(data[:start] + LIFTED.encode() + tail, stream)
    if len(data) > MAX_BYTES:
        raise too_large()
    return Text(decode_text(data), lifted)


def _with_rest(data: bytes, stream: BinaryIO) -> bytes:
    """`data` and what follows it, stopping just past the limit."""
    chunks = [data]
    while sum(map(len, chunks)) <= MAX_BYTES and (chunk := stream.read(CHUNK)):
        chunks.append(chunk)
    return b"".join(chunks)
