"""The public API. A name that is released here stays."""

from queenslab.checker import Check
from queenslab.errors import IncompleteError, InputError, UnsupportedError, WrongAnswerError
from queenslab.models.registry import ModelInfo
from queenslab.notations import Format, draw_svg, format_board, parse_puzzle, read_puzzle
from queenslab.puzzle import Puzzle
from queenslab.results import Outcome, Result, Seconds, Status, Task
from queenslab.runners.answers import (
    SolutionClass,
    count,
    first,
    fundamental_solutions,
    list_models,
    solutions,
    solve,
)
from queenslab.runners.checking import check
from queenslab.runners.comparison import Comparison, Timing, compare
from queenslab.runners.placements import Placements, placements
from queenslab.runners.trials import Dispute, Run
from queenslab.runners.verdicts import Verdict

__all__ = [
    "Check",
    "Comparison",
    "Dispute",
    "Format",
    "IncompleteError",
    "InputError",
    "ModelInfo",
    "Outcome",
    "Placements",
    "Puzzle",
    "Result",
    "Run",
    "Seconds",
    "SolutionClass",
    "Status",
    "Task",
    "Timing",
    "UnsupportedError",
    "Verdict",
    "WrongAnswerError",
    "check",
    "compare",
    "count",
    "draw_svg",
    "first",
    "format_board",
    "fundamental_solutions",
    "list_models",
    "parse_puzzle",
    "placements",
    "read_puzzle",
    "solutions",
    "solve",
]
