"""Reading and writing boards. docs/notations.md describes each notation.

A text is read in four steps:

1. `matrices` takes out the rows below `regions:` and `weights:`, `wrappers` takes off what programs
   print around a board, and `scanner` cuts the rest into tokens.
2. `page` makes `lines` of them. `roles` and `headings` give each a role: data, a statement such as
   `n=8`, or prose. `levels` makes a statement of regions that have no heading. `prose` refuses
   what is skipped but may matter.
3. Each parser in `parsers/` takes the whole of a board or nothing. `choice` requires that exactly
   one does, and `several` cuts lines that are more than one board.
4. `whole_text` adds the `statements` to the boards, once `bases` has settled how they count.

A picture is read by the package `pictures`.

Compiling a regular expression takes longer than reading a small board. So one that most texts never
need is kept as a string, which `re` compiles when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from queenslab.notations.parsed import Choices, ParsedBoard, PuzzleLike, located, name_of, one_of
from queenslab.notations.sources import as_puzzle
from queenslab.notations.svg import draw_svg
from queenslab.notations.writer import MAX_DRAWN, Format, format_board, write_board, write_json

if TYPE_CHECKING:
    from queenslab.notations.many import read_puzzles
    from queenslab.notations.reader import (
        as_answers,
        parse_puzzle,
        parse_squares,
        read_puzzle,
        read_weights,
    )
    from queenslab.notations.sequences import squares_as_written
else:
    _MODULE_OF = {
        "as_answers": "reader",
        "parse_puzzle": "reader",
        "parse_squares": "reader",
        "read_puzzle": "reader",
        "read_puzzles": "many",
        "read_weights": "reader",
        "squares_as_written": "sequences",
    }

    # The reader of texts is slow to load, and `solve 8` reads no text, so it loads on first use.
    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


__all__ = [
    "MAX_DRAWN",
    "Choices",
    "Format",
    "ParsedBoard",
    "PuzzleLike",
    "as_answers",
    "as_puzzle",
    "draw_svg",
    "format_board",
    "located",
    "name_of",
    "one_of",
    "parse_puzzle",
    "parse_squares",
    "read_puzzle",
    "read_puzzles",
    "read_weights",
    "squares_as_written",
    "write_board",
    "write_json",
]
