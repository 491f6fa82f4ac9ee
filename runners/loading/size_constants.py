"""The size that a tutorial's program has in its source, and the source with another."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from queenslab.runners.loading.driver import NoEntry
from queenslab.runners.loading.outline import NAMES_A_SIZE, SMALLEST_WRITTEN_SIZE
from queenslab.runners.loading.programs import Called


class Constant(NamedTuple):
    """A whole number in the source, with the name that it is given or the function that gets it."""

    name: str
    value: int
    start: int
    end: int
    is_argument: bool = False

    def called(self, file: str, n: int) -> Called:
        size = f"{n} passed to {self.name}" if self.is_argument else f"{self.name} = {n}"
        return Called(f"{file} with {size}", written_size=self.value)


def size_constant(constants: Iterable[Constant], asked: str | None, file: str) -> list[Constant]:
    """The places that have the size, if any: the first kind in the list below that occurs."""
    constants = list(constants)
    if asked:
        if named := [each for each in constants if each.name == asked]:
            return [each for each in named if each.value == named[0].value]
        raise NoEntry(f"{file} sets no {asked} to a whole number")
    sizes = [each for each in constants if each.value >= SMALLEST_WRITTEN_SIZE]
    assigned = [each for each in sizes if not each.is_argument]
    kinds = [
        [each for each in assigned if each.name in ("n", "N")],
        [each for each in assigned if NAMES_A_SIZE.search(each.name)],
        [each for each in sizes if each.is_argument],
    ]
    found = next(filter(None, kinds), [])
    if len({each.value for each in found}) > 1:
        choices = " or ".join(dict.fromkeys(f"{each.name} ({each.value})" for each in found))
        raise NoEntry(f"the size in {file} could be {choices}; choose, as in {file}:parameter=NAME")
    return found


def with_size(source: str, places: Sequence[Constant], n: int) -> str:
    """An empty board that is written out at the old size changes too. Lines keep their numbers."""
    for place in sorted(places, key=lambda each: each.start, reverse=True):
        source = f"{source[: place.start]}{n}{source[place.end :]}"
    return _with_boards_resized(source, old_size=places[0].value, n=n)


def _with_boards_resized(source: str, old_size: int, n: int) -> str:
    """For square lists of lists in brackets or braces, whose cells are all the same."""
    opening, closing = r"[\[{]", r"[\]}]"
    others = max(old_size - 1, 0)
    first_cell = rf"""(?={opening}\s*(?P<cell>[\w'".-]+))"""
    row = rf"{opening}\s*(?P=cell)(?:\s*,\s*(?P=cell)){{{others}}}[\s,]*{closing}"
    rows = rf"{row}(?:\s*,\s*{row}){{{others}}}"
    board = rf"(?P<open>{opening})\s*{first_cell}{rows}[\s,]*(?P<close>{closing})"

    def resized(found: re.Match[str]) -> str:
        new_row = found["open"] + ", ".join([found["cell"]] * n) + found["close"]
        line_breaks = "\n" * found[0].count("\n")
        return found["open"] + ", ".join([new_row] * n) + line_breaks + found["close"]

    return re.sub(board, resized, source)
