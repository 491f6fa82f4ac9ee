"""Where answers and messages go, and the exit codes."""

import errno
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, TextIO

from queenslab._util.saving import OriginOf, destination, keep_so_far
from queenslab._util.text import printable
from queenslab.cli import options
from queenslab.errors import InputError
from queenslab.notations import write_json

_JSON = ".json", ".jsonl"
# Other programs go by these endings. Any other name may hold plain text.
_FILE_TYPES = re.findall(
    r"\S+",
    """.json .jsonl .ipynb .csv .tsv .html .htm .xml .yaml .yml .toml .tex .rtf .svg
    .pdf .ps .eps .png .jpg .jpeg .gif .bmp .webp .tif .tiff .mp4
    .doc .docx .odt .xls .xlsx .ods .ppt .pptx .npy .npz .pkl .parquet .zip .gz .bz2 .xz .tar .7z
    .cnf .dimacs .lp .asp .mzn .dzn .fzn .mps .smt2 .pgn""",
)


class Exit(IntEnum):
    ANSWERED = 0
    WRONG = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130


def first_failure(*codes: Exit) -> Exit:
    """The first of these codes that is not `ANSWERED`, if there is one."""
    return next((code for code in codes if code is not Exit.ANSWERED), Exit.ANSWERED)


def note(message: str) -> None:
    """Print a message that is not part of the answer."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


def discard_output() -> None:
    """Drop all further output, since it cannot be written or a reader such as `head` has left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def closed_pipe_as_broken() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError from None
        raise


def has_suffix(path: Path | None, *suffixes: str) -> bool:
    return path is not None and path.suffix.lower() in suffixes


def output_file(
    path: Path | None, *types: str, origin_of: OriginOf | None = None
) -> AbstractContextManager[TextIO]:
    """Open a `destination`, unless the file's name promises a type that is not among these."""
    if path and has_suffix(path, *_FILE_TYPES) and not has_suffix(path, *types):
        raise InputError(
            f"{path} would not be a {path.suffix} file; here it can be {' or '.join(types)}"
        )
    return destination(path, origin_of)


@dataclass
class Output:
    """The options that say where an answer goes, and whether as JSON."""

    as_json: options.Json = False
    output: options.Output = None

    def __post_init__(self) -> None:
        if has_suffix(self.output, *_JSON):
            self.as_json = True

    def open(self, *types: str) -> AbstractContextManager[TextIO]:
        """`types` are those that the command writes besides text and JSON."""
        own = _JSON if self.as_json else (".txt", *types, ".json")
        return output_file(self.output, *own)

    def write(self, stream: TextIO, json: Mapping[str, Any], lines: Iterable[str]) -> None:
        """Write one whole answer, which is kept even if a later one is cut short."""
        if self.as_json:
            write_json(stream, json)
        else:
            stream.writelines(f"{line}\n" for line in lines)
        keep_so_far(stream)
