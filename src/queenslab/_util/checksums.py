"""Tells the files that a command wrote from those that its user wrote or edited."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from queenslab._util.codec import digest_of
from queenslab._util.saving import Origin, OriginOf, write_bytes

_Checksums = dict[str, dict[str, Origin]]
"""For each file, the checksums that it may have, and what each would show."""
_CHECKSUM_LINE = re.compile(rb"^Checksum: ([0-9a-f]{32})\n", re.MULTILINE)


def with_checksum_line(text: bytes) -> bytes:
    """For plain text that is passed on by itself."""
    return text + f"Checksum: {digest_of(text)}\n".encode()


def origin_by_checksum_line(text: bytes) -> Origin | None:
    """None if it has no such line."""
    line = _CHECKSUM_LINE.search(text)
    if line is None:
        return None
    if text == with_checksum_line(text[: line.start()]):
        return Origin.COMMAND
    return Origin.USER


class ChecksumList:
    """A hidden file with the checksums of what one kind of command wrote in a folder.

    It serves the formats that have no room for a checksum, such as CSV.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        self._folder = folder
        self._path = folder / f".queenslab-{kind}.json"
        self._checksums: _Checksums = {}
        with suppress(OSError, ValueError):  # Then it vouches for nothing.
            self._checksums = msgspec.json.decode(self._path.read_bytes(), type=_Checksums)

    def origin_of(self, path: Path) -> Origin | None:
        """None if it is not listed."""
        listed = self._checksums.get(self._name(path))
        if listed is None:
            return None
        return listed.get(digest_of(path.read_bytes()), Origin.USER)

    def add(self, files: Mapping[Path, bytes], origin_of: OriginOf) -> None:
        """Call it before the files are written. The old ones stay known, in case that fails."""
        for path, content in files.items():
            checksums = {}
            if path.is_file():
                checksums[digest_of(path.read_bytes())] = origin_of(path)
            checksums[digest_of(content)] = Origin.COMMAND
            self._checksums[self._name(path)] = checksums
        write_bytes(self._path, msgspec.json.encode(self._checksums, order="sorted"))

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()
