"""The techniques of a player, a function each. Each yields all that it shows in a position.

The ideas are those of players' guides, and of dschafer/qsolve. docs/techniques.md names them.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from queenslab.hints.deductions import Deduction, Technique, dead_end, needed, placing, ruling_out
from queenslab.hints.hall_sets import HallSet, crossings, hall_sets
from queenslab.hints.position import Position, bits

# With more open squares than these, trying each one is no reasoning that a person would do.
_MAX_TRIED_SQUARES = 1_500
_MAX_CROWDED_SQUARES = 400
_MAX_CROWD = 3  # The most lines that a supposed queen is seen to crowd.


def last_squares(position: Position) -> Iterator[Deduction]:
    """A line has one open square left. If it has none, that is a dead end."""
    for line, left in position.lines.items():
        if not left:
            yield dead_end(position, (line,))
        elif left.bit_count() == 1:
            yield placing(position, Technique.LAST_SQUARE, line, left)


def confined_lines(position: Position) -> Iterator[Deduction]:
    """A line's open squares all lie in another line, so the rest of that one is empty."""
    if position.board.puzzle.is_classic:  # A row and a column share only one square.
        return
    for line, left in position.lines.items():
        for other, squares in position.lines.items():
            lies_within = not left & ~squares
            if lies_within and squares != left:
                yield _filling(position, Technique.CONFINED, HallSet((line,), (other,)))


def attacks_on_all(position: Position) -> Iterator[Deduction]:
    """A queen here would attack every open square of a line."""
    board = position.board
    for line, left in position.lines.items():
        attackers = position.open & ~left
        for bit in bits(left):
            attackers &= board.attacks(bit)
            if not attackers:
                break
        for bit in bits(attackers):
            end = dead_end(position.with_queen(bit), (line,))
            yield ruling_out(position, Technique.ATTACKS_ALL, bit, [end])


def sets(position: Position) -> Iterator[Deduction]:
    """The open squares of k lines lie in k others, so the rest of those is empty.

    If they lie in fewer, that is a dead end.
    """
    for found in dict.fromkeys(hall_sets(position)):
        if len(found.within) < len(found.lines):
            yield dead_end(position, found.lines, found.within)
            continue
        step = _filling(position, Technique.SET, found)
        if step.closes:
            yield step


def _filling(position: Position, technique: Technique, found: HallSet) -> Deduction:
    """The queens of the set's lines fill the lines that they are within."""
    own, around = position.board.mask(found.lines), position.board.mask(found.within)
    closes = around & ~own & position.open
    needs = own & ~around
    return Deduction(technique, found.lines, needs, closes=closes, within=found.within)


def crowdings(position: Position) -> Iterator[Deduction]:
    """A queen here would leave two or three lines too few others to put their queens in."""
    if position.open.bit_count() > _MAX_CROWDED_SQUARES:
        return
    for bit in bits(position.open):
        after = position.with_queen(bit)
        crowd = min(_crowds(after), key=lambda found: len(found.lines), default=None)
        if crowd:
            end = dead_end(after, crowd.lines, crowd.within)
            yield ruling_out(position, Technique.CROWDING, bit, [end])


def _crowds(position: Position) -> Iterator[HallSet]:
    for crossed in crossings(position):
        for size in range(2, _MAX_CROWD + 1):
            narrow = [line for line, others in crossed.items() if len(others) < size]
            for lines in combinations(narrow, size):
                within = {other for line in lines for other in crossed[line]}
                if len(within) < size:
                    yield HallSet(lines, tuple(sorted(within)))


def neighbours(position: Position) -> Iterator[Deduction]:
    """A queen here would leave two rows or columns side by side only squares that clash."""
    for one, other in pairwise(position.lines):
        kind, number = one
        if kind in ("row", "column") and other == (kind, number + 1):
            attackers = _attackers_of_each_pair(
                position, position.lines[one], position.lines[other]
            )
            for bit in bits(attackers):
                end = dead_end(position.with_queen(bit), (one, other))
                yield ruling_out(position, Technique.NEIGHBOURS, bit, [end])


def _attackers_of_each_pair(position: Position, firsts: int, seconds: int) -> int:
    """The squares that attack one of every two queens that could stand on these two lines."""
    attacks = position.board.attacks
    attackers = position.open & ~firsts & ~seconds
    for first in bits(firsts):
        for second in bits(seconds & ~attacks(first)):
            attackers &= attacks(first) | attacks(second)
            if not attackers:
                return 0
    return attackers


def trials(position: Position) -> Iterator[Deduction]:
    """A queen here would force moves that leave a line no square."""
    if position.open.bit_count() > _MAX_TRIED_SQUARES:
        return
    for bit in bits(position.open):
        moves, _ = forced_moves(position.with_queen(bit))
        if moves and moves[-1].is_dead_end:
            yield ruling_out(position, Technique.TRIAL, bit, needed(moves, moves[-1]))


def forced_moves(position: Position) -> tuple[list[Deduction], Position]:
    """Fill last squares until none is left, or up to a dead end."""
    moves: list[Deduction] = []
    while last := list(last_squares(position)):
        if ends := [step for step in last if step.is_dead_end]:
            return [*moves, ends[0]], position
        moves.append(last[0])
        position = position.with_queen(last[0].places)
    return moves, position


TECHNIQUES: dict[Technique, Callable[[Position], Iterator[Deduction]]] = {
    Technique.LAST_SQUARE: last_squares,
    Technique.CONFINED: confined_lines,
    Technique.ATTACKS_ALL: attacks_on_all,
    Technique.SET: sets,
    Technique.CROWDING: crowdings,
    Technique.NEIGHBOURS: neighbours,
    Technique.TRIAL: trials,
}
"""From the simplest up. Each may take for granted that those before it show nothing."""
