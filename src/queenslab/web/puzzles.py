"""Puzzles as the page holds them: the puzzle object, with the colours of its picture."""

from dataclasses import replace
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError

MAX_SIZE = 32


def for_page(puzzle: Puzzle) -> dict[str, Any]:
    data = _playable(puzzle).to_json()
    if puzzle.colours:
        data["colours"] = dict(puzzle.colours)
    return data


def from_page(data: dict[str, Any]) -> Puzzle:
    puzzle = _playable(Puzzle.from_json(data))
    colours = data.get("colours", {})
    if not isinstance(colours, dict):
        raise InputError("colours must be an object")
    return replace(puzzle, colours=tuple(colours.items()))


def _playable(puzzle: Puzzle) -> Puzzle:
    if puzzle.n > MAX_SIZE:
        raise InputError(f"the page takes boards up to n={MAX_SIZE}, not n={puzzle.n:,}")
    return puzzle
