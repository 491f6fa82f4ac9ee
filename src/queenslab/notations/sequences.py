"""Squares whose order matters, such as a player's moves."""

import re
from contextlib import suppress

from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.reader import parse_squares

_NAME_OR_PAIR = re.compile(r"\b([a-z]++\d++)|\b(\d++ *+, *+\d++)", re.IGNORECASE)


def squares_as_written(
    text: str, n: int, base: int | None = None, by_column: bool = False
) -> tuple[Square, ...]:
    """As `parse_squares`, in the text's order if it names them one by one. A drawing has none."""
    squares = parse_squares(text, n, base, by_column)
    pieces = [name or f"({pair})" for name, pair in _NAME_OR_PAIR.findall(text)]
    # One pair alone may not show what the whole text counts from.
    bases = [0, 1] if base is None else [base]
    for own_base in bases:
        with suppress(InputError):
            ordered = [x for piece in pieces for x in parse_squares(piece, n, own_base, by_column)]
            if set(ordered) == set(squares):
                return tuple(dict.fromkeys(ordered))
    return squares
