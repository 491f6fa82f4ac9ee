"""One step of a traced search."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from queenslab._util.codec import json_object
from queenslab._util.text import counted
from queenslab.core.names import row_name, square_name
from queenslab.core.puzzle import Square


class Action(StrEnum):
    PLACE = "place"
    REJECT = "reject"
    DEAD_END = "dead_end"
    UNDO = "undo"
    SOLUTION = "solution"
    MOVE = "move"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that a search did. Fields that do not apply are None."""

    action: Action
    depth: int
    """How many queens the search has on the board afterwards, givens aside."""
    row: int | None = None
    """For a dead end, the row that has no square left."""
    column: int | None = None
    attacker: Square | None = None
    """The queen that made the search reject or remove this square."""
    conflicts: int | None = None
    """For min-conflicts, the attacking pairs afterwards."""
    cause: int | None = None
    """For a removal with no attacker, the row in which this square attacks all that are left."""

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in json_object(self).items() if value is not None}


def square_of(step: Step, n: int) -> str:
    """The name of the step's square, if it has one."""
    if step.row is None or step.column is None:
        return ""
    return square_name((step.row, step.column), n)


def remark_on(step: Step, n: int) -> str:
    """What there is to say beyond the action and the square."""
    if step.attacker:
        return f"attacked by {square_name(step.attacker, n)}"
    if step.cause is not None:
        return f"it attacks every square left in {row_name(step.cause, n)}"
    if step.action is Action.SOLUTION:
        return "every row has a queen, and none is attacked"
    if step.action is Action.DEAD_END and step.row is not None:
        return f"{row_name(step.row, n)} has no safe square"
    if step.conflicts is None:
        return ""
    pairs = counted(step.conflicts, "attacking pair")
    return f"stuck at {pairs}" if step.action is Action.DEAD_END else pairs
