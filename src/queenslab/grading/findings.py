"""What grading finds, and the mistakes that it can name."""

from dataclasses import dataclass
from typing import Literal

from queenslab._util.codec import Plain
from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle, Solution

Kind = Literal[
    "invalid",
    "missing",
    "duplicate",
    "count",
    "syntax",
    "no-function",
    "exception",
    "type",
    "timeout",
    "memory",
    "crash",
    "gave-up",
    "unsupported",
    "borrowed",
    "several-files",
    "note",
]

MAX_QUOTED = 500
"""Characters of a message that a model file caused."""
_SHOWN_LINES, _SHOWN_WIDTH = 24, 120

ADVICE = {
    "missing-diagonal-direction": "One diagonal direction is not checked. Squares on a rising"
    " diagonal share row + column, and those on a falling one share row - column.",
    "missing-diagonals": "No diagonal is checked: every order of the columns gets through.",
    "missing-corner-diagonal": "A short diagonal in a corner is left out. Check both ends of the"
    " loop over diagonals: each direction has 2n - 1.",
    "missing-columns": "The diagonals are checked, but two queens may share a column.",
    "neighbours-only": "Each queen is checked against the next row only, not against all others.",
    "ignored-givens": "The givens are ignored: the boards are those of the empty puzzle.",
    "swapped-givens": "Rows and columns are swapped. A given is (row, column), and a solution"
    " lists each row's column.",
    "unchecked-givens": "The givens are placed without checking them against the other queens.",
    "symmetry-breaking": "Symmetry breaking is left on: each missing solution is a rotation or"
    " reflection of one that was found.",
    "first-only": "The search stops at its first solution. Ask the solver for all of them.",
    "helper-variables": "Helper variables are counted: the solver finds one board with several"
    " values of them. Enumerate, or block, the queens' variables only.",
    "forgotten-undo": "A forgotten undo: what is marked before the recursive call must be"
    " unmarked after it.",
    "late-binding-lambda": "A late-binding lambda: a function made in a loop reads the loop's"
    " variables when it is called, and sees their last values. Bind them as default arguments.",
    "shared-list": "One list is handed over again and again, and then changed. Yield a copy.",
    "kept-state": "What an earlier call found comes back. Make the lists and counters inside the"
    " function, not in the class or the module.",
    "endless-repeat": "An endless loop: the same board keeps coming. Rule it out before going on.",
}


@dataclass(frozen=True)
class Finding(Plain):
    """One thing that is wrong with a model file, on the smallest puzzle that shows it."""

    kind: Kind
    message: str
    puzzle: Puzzle | None = None
    board: Solution | None = None
    """The invalid, missing or repeated board."""
    line: int | None = None
    mistake: str | None = None
    """The likely mistake, where the evidence singles one out."""
    cell: int | None = None
    """In a notebook, the cell that `line` is in. Every cell counts, from 1."""
    call: str | None = None
    """How the program was run on the puzzle, as its author would write it."""
    needs_look: bool = False
    """Whether this is no evidence of a fault, but something that a person must judge."""
    printed: str | None = None
    """The start of the output that was not understood."""

    @property
    def fails(self) -> bool:
        return self.kind != "note"

    @property
    def advice(self) -> str | None:
        return ADVICE.get(self.mistake or "")


def excerpt(printed: str) -> str | None:
    """The start of a program's output, made safe to show."""
    lines = printed.strip("\n").expandtabs(4).splitlines()
    shown = [printable(line.rstrip(), _SHOWN_WIDTH) for line in lines[:_SHOWN_LINES]]
    if len(lines) > _SHOWN_LINES:
        shown.append("...")
    return "\n".join(shown) or None
