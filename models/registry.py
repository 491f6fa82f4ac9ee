"""The models, their options and their limits. Reading this imports no solver."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from queenslab.puzzle import MAX_SIZE
from queenslab.results import Task


@dataclass(frozen=True)
class ModelInfo:
    """What a model is and what it can do."""

    name: str
    summary: str
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each option's values, the default first."""
    tasks: tuple[Task, ...] = tuple(Task)
    complete: bool = True
    """Whether it can prove a puzzle impossible."""
    lexicographic: bool = False
    """Whether it finds solutions in lexicographic order."""
    empty_only: bool = False
    max_size: int = MAX_SIZE
    max_rows: int = MAX_SIZE
    """The most rows that may be left to fill."""

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "options": {name: list(values) for name, values in self.options.items()},
            "tasks": [task.value for task in self.tasks],
        }


# Minisat is the default because it solves n=200 in seconds, which CaDiCaL does not.
SAT_SOLVERS = (
    *("minisat22", "minisat-gh", "minisatep", "minicard", "mergesat3"),
    *("cadical103", "cadical153", "cadical195", "cadical300", "kissat404", "lingeling"),
    *("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4", "ergo"),
    *("maplechrono", "maplecm", "maplesat"),
)
SAT_ENCODINGS = ("seqcounter", "pairwise", "ladder", "bitwise", "totalizer")

_MODELS = (
    ModelInfo(
        "cpsat",
        "OR-Tools CP-SAT: three all-different constraints, or one Boolean a square",
        {"formulation": ("integer", "boolean")},
        max_rows=500,
    ),
    ModelInfo(
        "csp",
        "python-constraint: one variable a row, with forward checking",
        {"solver": ("backtracking", "optimized")},
        max_rows=500,
    ),
    ModelInfo(
        "sat",
        "PySAT: one Boolean a square, and a choice of at-most-one encoding",
        {"solver": SAT_SOLVERS, "encoding": SAT_ENCODINGS},
        max_rows=400,
    ),
    ModelInfo(
        "backtrack",
        "Plain Python: three sets; place, recurse, undo",
        lexicographic=True,
        max_rows=3_000,
    ),
    ModelInfo(
        "bitmask",
        "The same search on bit masks, compiled; counts on vector lanes and threads",
        lexicographic=True,
        max_size=64,
    ),
    ModelInfo(
        "lookahead",
        "Compiled exact completion: the tightest line first, and a budget on the diagonals",
        max_size=10_000_000,
        max_rows=250,
    ),
    ModelInfo(
        "join",
        "Counts by matching upper with lower half boards",
        tasks=(Task.COUNT,),
        empty_only=True,
        max_size=32,
    ),
    ModelInfo(
        "minconflicts",
        "Greedy placement and seeded repair, for huge boards; may give up",
        tasks=(Task.SOLVE,),
        complete=False,
    ),
    ModelInfo(
        "construct",
        "An explicit rule for the empty board, in linear time",
        tasks=(Task.SOLVE,),
        complete=False,
        empty_only=True,
    ),
    ModelInfo("auto", "Picks a suitable model for the puzzle and the task, and says which"),
)
MODELS = {info.name: info for info in _MODELS}
TEACHING_MODELS = ("cpsat", "csp", "sat", "backtrack")
USER_FILE = ModelInfo("userfile", "A Python file that defines solutions(n, queens)", max_size=10**6)

OPTION_MAX_ROWS = {"pairwise": 120, "bitwise": 250, "totalizer": 150}
"""Encodings that outgrow memory before the default does."""
