"""Reads which way a chess diagram's letters and numbers run, so that its queens keep their names.

No label is read by itself. A row of labels is matched as a whole with the letters or the numbers,
forwards and backwards, which works in fonts that are far from the one drawn here.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from string import ascii_lowercase

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.likeness import correlation
from queenslab.notations.pictures.masks import Array, bounds, enclosed_areas
from queenslab.notations.pictures.squares import distance
from queenslab.notations.pictures.straightening import MARGIN, SIDE

_CORNER = SIDE * 2 // 5
"""A label inside a square lies within so many pixels of a corner."""
_FAINTEST_LABEL = 30
_SMALLEST_LABEL = 5
_GLYPH_SIZE = 6, 8
"""Labels are compared at this width and height, at which fonts look alike."""
_LEAST_MATCH = 0.5
_LEAST_LEAD = 0.2
"""The mean correlation that a row of labels needs, and its lead over the opposite order."""


_Labels = list[Array | None]
"""A glyph for each square along an edge, or None where a piece hides it."""


class _Order(Enum):
    """How labels run from left to right, or from top to bottom."""

    RISING = auto()
    FALLING = auto()


def as_named(queens: list[Square], straight: Array, n: int) -> list[Square]:
    """The queens, moved to the squares that have the names which the diagram gives them."""
    if not queens:
        return queens
    letters = ascii_lowercase[:n]
    numbers = [str(number) for number in range(1, n + 1)]
    file_labels = list(_rows_of_labels(straight, n, is_transposed=False))
    files = _order(file_labels, list(letters)) or _order(file_labels, list(letters.upper()))
    if files is None:  # Without letters the squares have no chess names.
        return queens
    ranks = _order(list(_rows_of_labels(straight, n, is_transposed=True)), numbers)
    if files is _Order.FALLING and ranks is None:
        raise InputError(
            "the letters in the picture run from right to left, but its numbers could not be read:"
            " it may show the board from Black's side, or in a mirror"
        )
    if files is _Order.FALLING:
        queens = [(row, n - 1 - column) for row, column in queens]
    if ranks is _Order.RISING:
        queens = [(n - 1 - row, column) for row, column in queens]
    return queens


def _order(rows: list[_Labels], texts: list[str]) -> _Order | None:
    """The order in which these texts stand in the row of labels that matches them best."""
    rising = max((_match(row, texts) for row in rows), default=0)
    falling = max((_match(row, texts[::-1]) for row in rows), default=0)
    if max(rising, falling) < _LEAST_MATCH or abs(rising - falling) < _LEAST_LEAD:
        return None
    return _Order.RISING if rising > falling else _Order.FALLING


def _match(row: _Labels, texts: list[str]) -> float:
    """The mean correlation of the labels with the texts. The alphabet may end before the row."""
    pairs = zip(row, texts, strict=False)
    scores = [correlation(label, _drawn(text)) for label, text in pairs if label is not None]
    return float(np.mean(scores))


def _rows_of_labels(
    straight: Array, n: int, *, is_transposed: bool
) -> Iterator[list[Array | None]]:
    """The labels in each place where a diagram may have letters, or if transposed numbers."""
    for band, part in _places(n):
        row = []
        for index in range(n):
            start = MARGIN + index * SIDE
            along = slice(start + part.start, start + part.stop)
            row.append(_label(straight[along, band] if is_transposed else straight[band, along]))
        if sum(label is not None for label in row) > n / 2:
            yield row


def _places(n: int) -> Iterator[tuple[slice, range]]:
    """Each place is a band along an edge, and the part of each square's side that a label is in."""
    first, last = MARGIN, MARGIN + n * SIDE
    for depth in SIDE * 2 // 5, SIDE * 2 // 3, SIDE:  # The labels may be on a narrow frame.
        yield slice(first - depth, first), range(SIDE)
        yield slice(last, last + depth), range(SIDE)
    for corner in range(_CORNER), range(SIDE - _CORNER, SIDE):
        yield slice(first, first + _CORNER), corner
        yield slice(last - _CORNER, last), corner


def _label(pixels: Array) -> Array | None:
    """The glyph that stands clear of the edges of these pixels, if there is one."""
    ink = distance(pixels, np.median(pixels, axis=(0, 1)))
    for least_ink in ink.max() / 2, ink.max() / 4:  # A piece or a frame may be far darker.
        is_label = enclosed_areas(ink > max(least_ink, _FAINTEST_LABEL))
        if is_label.any(axis=1).sum() >= _SMALLEST_LABEL:
            return _glyph(ink[bounds(is_label)])
    return None


@cache
def _drawn(text: str) -> Array:
    image = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(image).text((4, 4), text, 255, ImageFont.load_default(32), stroke_width=1)
    ink = np.asarray(image)
    return _glyph(ink[bounds(ink > 127)])


def _glyph(ink: Array) -> Array:
    """The ink in a row of fixed length. A thin glyph, such as 1, stays thin."""
    height, width = ink.shape
    padding = max(0, height // 2 - width) // 2
    padded = np.pad(ink, ((0, 0), (padding, padding))).astype(np.float32)
    return np.asarray(Image.fromarray(padded).resize(_GLYPH_SIZE, Image.Resampling.HAMMING)).ravel()
