"""One step of a person's reasoning, and arguments that are made of such steps."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import NamedTuple

from queenslab.core.rules import Line
from queenslab.hints.position import Position, union


class Technique(StrEnum):
    """From the simplest up. docs/techniques.md has an example of each."""

    LAST_SQUARE = "last-square"
    CONFINED = "confined"
    ATTACKS_ALL = "attacks-all"
    SET = "set"
    CROWDING = "crowding"
    NEIGHBOURS = "neighbours"
    TRIAL = "trial"
    CASES = "cases"
    SEARCH = "search"
    """A queen that the solver shows to be forced, where no short argument does."""
    CHOICE = "choice"
    """A queen that leads to one of several completions."""


class Deduction(NamedTuple):
    """It places a queen, or rules squares out. If it does neither, it is a dead end.

    `needs`, `closes` and `places` are sets of squares, as the masks of `position.py`.
    """

    technique: Technique
    lines: tuple[Line, ...]
    """Those whose need of a queen it rests on."""
    needs: int
    """The squares that earlier steps must have closed."""
    closes: int = 0
    places: int = 0
    within: tuple[Line, ...] = ()
    """The lines of another kind that hold all the open squares of `lines`."""
    follows: tuple[Deduction, ...] = ()
    """What would follow from a queen on the square that it closes, up to a dead end."""
    cases: tuple[Deduction, ...] = ()
    """Why each open square of its line fails, but for the one that it places a queen on."""

    @property
    def is_dead_end(self) -> bool:
        return not (self.closes or self.places)

    def applied_to(self, position: Position) -> Position:
        return position.with_queen(self.places) if self.places else position.without(self.closes)

    @property
    def sentence_key(self) -> Hashable:
        """Deductions with the same key rule out their squares in one sentence."""
        if not self.follows or self.technique is Technique.CASES:
            return self
        chain = tuple((each.lines, each.within, each.places) for each in self.follows)
        return self.technique, chain


def placing(position: Position, technique: Technique, line: Line, bit: int) -> Deduction:
    board = position.board
    needs = board.lines[line] & ~position.open
    closes = board.attacks(bit) & position.open
    return Deduction(technique, (line,), needs, closes=closes, places=bit)


def dead_end(
    position: Position, lines: tuple[Line, ...], within: tuple[Line, ...] = ()
) -> Deduction:
    """These lines cannot all get a queen."""
    board = position.board
    needs = board.mask(lines) & ~board.mask(within) & ~position.open
    technique = Technique.SET if within else Technique.LAST_SQUARE
    return Deduction(technique, lines, needs, within=within)


def ruling_out(
    position: Position, technique: Technique, bit: int, follows: Sequence[Deduction]
) -> Deduction:
    """Close a square, because a queen there would lead by these steps to a dead end."""
    needs = needs_of(follows) & ~position.open & ~position.board.attacks(bit)
    end = follows[-1]
    return Deduction(
        technique, end.lines, needs, closes=bit, within=end.within, follows=tuple(follows)
    )


def length_of(steps: Sequence[Deduction]) -> int:
    """How many steps there are to read. A supposed queen and its dead end read as one."""
    length = 0
    for step in steps:
        if step.follows:
            length += length_of(step.follows)
        else:
            length += 1 + length_of(step.cases)
    return length


def needs_of(steps: Sequence[Deduction]) -> int:
    return union(step.needs for step in steps)


def needed(history: Sequence[Deduction], end: Deduction) -> list[Deduction]:
    """`end`, after only the steps that it rests on."""
    kept = [end]
    needs = end.needs
    for step in reversed(history):
        if step.closes & needs:
            kept.append(step)
            needs |= step.needs
    return kept[::-1]
