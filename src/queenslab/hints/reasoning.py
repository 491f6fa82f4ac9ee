"""Chooses among the techniques, and chains their deductions into arguments."""

from collections.abc import Callable, Hashable

from queenslab.hints.deductions import Deduction, Technique, length_of, needed
from queenslab.hints.position import Position, union
from queenslab.hints.techniques import TECHNIQUES


def simplest_deductions(position: Position, up_to: Technique = Technique.TRIAL) -> list[Deduction]:
    """All that the simplest technique of any use shows, the shortest to read first."""
    for technique, deduce in TECHNIQUES.items():
        found = sorted(deduce(position), key=_size)
        if found or technique is up_to:
            break
    return found


def simplest_step(position: Position) -> list[Deduction]:
    """The deductions of one sentence: of the shortest, that which closes the most squares."""
    found = simplest_deductions(position)
    sentences: dict[Hashable, list[Deduction]] = {}
    for step in found:
        if _size(step) == _size(found[0]):
            sentences.setdefault(step.sentence_key, []).append(step)
    return max(sentences.values(), key=_squares_closed, default=[])


def _size(step: Deduction) -> tuple[int, int]:
    return length_of([step]), len(step.lines)


def _squares_closed(steps: list[Deduction]) -> int:
    return union(step.closes for step in steps).bit_count()


def way_to_a_queen(position: Position) -> list[Deduction] | None:
    """Where there is a completion: the steps to one forced queen, if the techniques reach one."""
    return _way_to(lambda step: bool(step.places), position, Technique.TRIAL)


def way_to_a_dead_end(position: Position, up_to: Technique) -> list[Deduction] | None:
    return _way_to(lambda step: step.is_dead_end, position, up_to)


def _way_to(
    is_goal: Callable[[Deduction], bool], position: Position, up_to: Technique
) -> list[Deduction] | None:
    history: list[Deduction] = []
    while found := simplest_deductions(position, up_to):
        if goals := list(filter(is_goal, found)):
            return min((needed(history, goal) for goal in goals), key=length_of)
        for step in found:
            # They were found side by side, so one may have closed the squares of the next.
            queens = union(each.places for each in (step, *step.follows))
            has_effect = step.places or step.closes & position.open
            needs_closed_square = queens & ~position.open
            if has_effect and not needs_closed_square:
                history.append(step._replace(closes=step.closes & position.open))
                position = step.applied_to(position)
    return None
