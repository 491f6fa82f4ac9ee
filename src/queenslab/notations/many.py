"""Many puzzles in one file: a puzzle object a line, or a size a line."""

import os
import re
from typing import Unpack

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.files import content_of
from queenslab.notations.lines import Role
from queenslab.notations.matrices import take_matrices
from queenslab.notations.options import board_of
from queenslab.notations.page import COMMENT, lay_out
from queenslab.notations.parsed import Ambiguous, Choices, ReadOptions, located, name_of, one_of
from queenslab.notations.prose import refuse_what_matters, words_of
from queenslab.notations.regions import is_connected
from queenslab.notations.scanner import SQUARE
from queenslab.notations.whole_text import parse_boards
from queenslab.notations.wrappers import tidy

_SIZE = re.compile(r"""[\s"]*+(?:n ?= ?)?(0|-?[1-9]\d{0,39})[\s",;]*+""", re.IGNORECASE)


def read_puzzles(
    path: str | os.PathLike[str], **choices: Unpack[Choices]
) -> dict[str, Puzzle | InputError]:
    """Each puzzle in a file under its place, or in its stead the error that says what is wrong.

    The place of a file's only puzzle is the file's name. An error of the whole file is raised.
    """
    name, options = name_of(path), ReadOptions(**choices)
    with located(name):
        content = content_of(path)
        if isinstance(content, Puzzle):
            return {name: board_of(content, options).puzzle}
        text, lifted = content
        lines = _one_to_a_line(tidy(text), options) if lifted is None else {}
        if lines:
            places = {f"{name}, line {at}": line for at, line in lines.items()}
            return {place: _puzzle(place, line, options) for place, line in places.items()}
        boards = parse_boards(text, options, lifted)
        if len(boards) == 1 or '"n"' not in text.lower():
            return {name: one_of(boards).as_puzzle()}
    return {f"{name}, puzzle {at}": board.as_puzzle() for at, board in enumerate(boards, 1)}


def _one_to_a_line(text: str, options: ReadOptions) -> dict[int, str]:
    """The lines from the first puzzle on, if that is how the text is laid out."""
    numbered = enumerate(text.split("\n"), 1)
    lines = {at: line for at, line in numbered if line.strip(" \t,;") and not COMMENT.match(line)}
    objects = [at for at, line in lines.items() if line.startswith("{") and line.strip() != "{"]
    sizes = {at: int(size[1]) for at, line in lines.items() if (size := _SIZE.fullmatch(line))}
    has_several = len(objects) > 1 or (len(sizes) > 1 and _are_sizes(text, lines, sizes, options))
    if not has_several:
        return {}
    first = min([*objects, *sizes])
    title = lay_out("\n".join(text.split("\n", first)[: first - 1]))
    if any(x.cells and (x.role is not Role.PROSE or "row" in words_of(x.text)) for x in title):
        return {}
    refuse_what_matters(title, len(FILE_LETTERS), [options.rules])
    if len(sizes) > 2 and sizes.get(max(lines)) == 0:  # Contests end their input so.
        lines.popitem()
    return {at: f"n={sizes[at]}" if at in sizes else x for at, x in lines.items() if at >= first}


def _are_sizes(
    text: str, lines: dict[int, str], sizes: dict[int, int], options: ReadOptions
) -> bool:
    """Whether the lines that are one number each are sizes, and not the entries of a board."""
    first = min(sizes)
    numbers = list(sizes.values())
    others = [line.strip() for at, line in lines.items() if at > first and at not in sizes]
    if options.n is not None or not all(x.isalnum() and not x.isdecimal() for x in others):
        return False
    _, matrices = take_matrices(text)
    if matrices:
        return False
    try:
        regions = parse_boards(text, options)[0].puzzle.regions
        are_round = all(number % 10 == 0 for number in numbers)
        if len(regions) > 4 and is_connected(regions) and not are_round:
            return False  # Sizes do not make such a level by chance.
    except InputError as error:
        if not isinstance(error, Ambiguous):
            return not any(map(SQUARE.fullmatch, others))
    from_one = list(range(1, len(numbers) + 1))
    is_a_whole_list = sorted(numbers) == from_one and numbers != from_one
    if min(numbers) < 1 or is_a_whole_list:
        return False
    ways = f"{len(numbers):,} sizes (write n={numbers[0]} on each line), or as one board"
    raise Ambiguous(f"line {first}: this can be read as {ways} (give its --size)")


def _puzzle(place: str, line: str, options: ReadOptions) -> Puzzle | InputError:
    try:
        return one_of(parse_boards(line, options)).as_puzzle()
    except InputError as error:
        return InputError(f"{place}: {str(error).removeprefix('line 1: ')}")
