"""Counting from 0 or 1: one base holds for a whole text, and all of its numbers settle it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from queenslab.errors import InputError
from queenslab.notations.parsed import OpenBase, ParsedBoard, ReadOptions


def with_base(
    read: Callable[[int], ParsedBoard],
    shown: int | None,
    reading: ReadOptions,
    subject: str,
    is_certain: bool,
) -> ParsedBoard:
    """Read in the base that the numbers show. If they show none, `in_one_base` has the last say.

    One number out of range may be a slip, so it does not overrule `--base`. Blanks or a whole board
    make the base certain.
    """
    if reading.base is not None and reading.base_is_firm:
        return read(reading.base)
    if shown is not None and reading.base == 1 - shown and not (is_certain or reading.is_value):
        read(1 - shown)  # This names the number that is off the board, if there is one.
        raise InputError(f"the numbers count from {shown}, but --base is {reading.base}")
    if shown is not None:
        return replace(read(shown), base=shown)
    return replace(read(reading.base or 0), base=OpenBase(read, subject))


def in_one_base(boards: Sequence[ParsedBoard], reading: ReadOptions) -> list[ParsedBoard]:
    """The parts of a text, with each open base settled by the other parts, or else by `--base`."""
    shown = {board.base: board for board in reversed(boards) if isinstance(board.base, int)}
    if len(shown) > 1:
        zero, one = (
            f"line {shown[base].line}" if shown[base].line else "one board" for base in (0, 1)
        )
        raise InputError(f"{zero} counts from 0 and {one} from 1; use one base throughout")
    base = next(iter(shown), reading.base)
    return [_settled(board, base, reading.base or 0) for board in boards]


def _settled(board: ParsedBoard, base: int | None, assumed: int) -> ParsedBoard:
    if not isinstance(board.base, OpenBase) or base == assumed:
        return board
    if base is None:
        place = f"line {board.line}: " if board.line else ""
        _, subject, advice = board.base
        raise InputError(f"{place}{subject} from 0 or from 1: add --base 0 or --base 1{advice}")
    again = board.base.read(base)
    return replace(board, puzzle=again.puzzle, columns=again.columns, base=base)
