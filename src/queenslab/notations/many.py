"""Many puzzles in one file: a puzzle object a line, or a size a line."""

import os
import re
from typing import Unpack

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import CLASSIC, Puzzle
from queenslab.errors import InputError
from queenslab.notations.files import name_of, text_of
from queenslab.notations.page import is_comment, lay_out
from queenslab.notations.parsed import Ambiguous, Choices, ReadOptions, located, one_of
from queenslab.notations.prose import refuse_what_matters, words_of
from queenslab.notations.scanner import SQUARE
from queenslab.notations.statements import parse_boards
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
        text, lifted = text_of(path)
        if lifted is None and (lines := _one_to_a_line(tidy(text), options)):
            return {f"{name}, line {at}": _puzzle(name, at, line, options) for at, line in lines}
        boards = parse_boards(text, options, lifted)
        if len(boards) == 1 or '"n"' not in text.lower():
            return {name: one_of(boards).as_puzzle()}
    return {f"{name}, puzzle {at}": board.as_puzzle() for at, board in enumerate(boards, 1)}


def _one_to_a_line(text: str, options: ReadOptions) -> list[tuple[int, str]]:
    """The lines from the first puzzle on, if that is how the text is laid out."""
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;")]
    objects = [at for at, line in lines if line.startswith("{") and line.strip() != "{"]
    sizes = {at: int(size[1]) for at, line in lines if (size := _SIZE.fullmatch(line))}
    if len(objects) < 2 and not (len(sizes) > 1 and _are_sizes(text, lines, sizes, options)):
        return []
    first = min([*objects, *sizes])
    title = lay_out("\n".join(line for at, line in lines if at < first))
    if title.body or title.statements or any("row" in words_of(x.text) for x in title.skipped):
        return []
    refuse_what_matters(title.skipped, len(FILE_LETTERS))
    if len(sizes) > 2 and sizes.get(lines[-1][0]) == 0:  # Contests end their input so.
        lines.pop()
    return [(at, line) for at, line in lines if at >= first and not is_comment(line)]


def _are_sizes(
    text: str, lines: list[tuple[int, str]], sizes: dict[int, int], options: ReadOptions
) -> bool:
    others = [line.strip() for at, line in lines if at > min(sizes) and at not in sizes]
    if options.n is not None or any(
        len(x.split()) > 1 or not x.isalnum() or x.isdecimal() for x in others if not is_comment(x)
    ):
        return False
    numbers = list(sizes.values())
    try:
        parse_boards(text, options)
    except InputError as error:
        if not isinstance(error, Ambiguous):
            return not any(map(SQUARE.fullmatch, others))
    in_order = list(range(1, len(numbers) + 1))
    if min(numbers) < 1 or (sorted(numbers) == in_order != numbers):  # No sizes, or a whole list.
        return False
    raise Ambiguous(
        f"line {min(sizes)}: this can be read as {len(numbers):,} sizes (write n={numbers[0]} on"
        " each line), or as one board (give its --size)"
    )


def _puzzle(name: str, at: int, line: str, options: ReadOptions) -> Puzzle | InputError:
    try:
        size = _SIZE.fullmatch(line)
        if size:
            return Puzzle(int(size[1]), rules=options.rules or CLASSIC)
        return one_of(parse_boards(line, options)).as_puzzle()
    except InputError as error:
        return InputError(f"{name}, line {at}: {str(error).removeprefix('line 1: ')}")
