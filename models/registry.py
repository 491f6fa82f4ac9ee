"""The models, their options and their limits. Reading this imports no solver."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from queenslab.codec import json_object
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
        return json_object(self)


@dataclass(frozen=True)
class Restriction:
    """What one value of an option cannot do."""

    why: str = ""
    tasks: tuple[Task, ...] = tuple(Task)
    """Those that it can do. With none, the value is refused as soon as it is named."""
    max_rows: int = MAX_SIZE


@dataclass(frozen=True)
class Registration:
    """A model, with all that the runners need to know before they import it."""

    info: ModelInfo
    module: str
    restrictions: Mapping[str, Restriction] = field(default_factory=dict)
    """By "option=value"."""
    foreign: bool = False
    """Whether it runs code that is not ours, so that its process must not be used again."""
    reduced: bool = True
    """False if it sees the puzzle as given and yields whole boards, with nothing settled for it."""
    givens_only: bool = False
    """Whether it cannot be told of blocked squares or excluded diagonals."""


# Minisat is the default because it solves n=200 in seconds, which CaDiCaL does not.
SAT_SOLVERS = (
    *("minisat22", "minisat-gh", "minisatep", "minicard", "mergesat3"),
    *("cadical103", "cadical153", "cadical195", "cadical300", "kissat404", "lingeling"),
    *("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4", "ergo"),
    *("maplechrono", "maplecm", "maplesat"),
)
SAT_ENCODINGS = ("seqcounter", "pairwise", "ladder", "bitwise", "totalizer")
_SAT_RESTRICTIONS = {
    # These encodings outgrow memory before the default does.
    "encoding=pairwise": Restriction(max_rows=120),
    "encoding=bitwise": Restriction(max_rows=250),
    "encoding=totalizer": Restriction(max_rows=150),
    "encoding=native": Restriction(
        "it needs cardinality constraints, which plain clauses would silently lose", tasks=()
    ),
    "solver=cryptominisat": Restriction("it is not bundled with PySAT", tasks=()),
    "solver=kissat404": Restriction(
        "Kissat aborts when asked for a second solution", (Task.SOLVE, Task.FIRST)
    ),
}
if sys.platform == "win32":
    _SAT_RESTRICTIONS["solver=ergo"] = Restriction("PySAT for Windows is built without it", ())
_CSP_RESTRICTIONS = {
    "solver=minconflicts": Restriction("it cannot tell giving up from impossible", tasks=()),
    "solver=recursive": Restriction("it finds every solution before it hands over the first", ()),
}


def _built_in(module: str, summary: str, restrictions: Any = (), **abilities: Any) -> Registration:
    info = ModelInfo(module.removesuffix(".model").rpartition(".")[2], summary, **abilities)
    return Registration(info, f"queenslab.models.{module}", dict(restrictions))


REGISTERED = (
    _built_in(
        "cpsat",
        "OR-Tools CP-SAT: three all-different constraints, or one Boolean a square",
        options={"formulation": ("integer", "boolean")},
        max_rows=500,
    ),
    _built_in(
        "csp",
        "python-constraint: one variable a row, with forward checking",
        options={"solver": ("backtracking", "optimized")},
        max_rows=500,
        restrictions=_CSP_RESTRICTIONS,
    ),
    _built_in(
        "sat",
        "PySAT: one Boolean a square, and a choice of at-most-one encoding",
        options={"solver": SAT_SOLVERS, "encoding": SAT_ENCODINGS},
        max_rows=400,
        restrictions=_SAT_RESTRICTIONS,
    ),
    _built_in(
        "backtrack",
        "Plain Python: three sets; place, recurse, undo",
        lexicographic=True,
        max_rows=3_000,
    ),
    _built_in(
        "tuned.bitmask.model",
        "The same search on bit masks, compiled; counts on vector lanes and threads",
        lexicographic=True,
        max_size=64,
    ),
    _built_in(
        "tuned.lookahead.model",
        "Compiled exact completion: the tightest line first, and a budget on the diagonals",
        max_size=10_000_000,
        max_rows=250,
    ),
    _built_in(
        "tuned.join.model",
        "Counts by matching upper with lower half boards",
        tasks=(Task.COUNT,),
        empty_only=True,
        max_size=32,
    ),
    _built_in(
        "tuned.minconflicts.model",
        "Greedy placement and seeded repair, for huge boards; may give up",
        tasks=(Task.SOLVE,),
        complete=False,
    ),
    _built_in(
        "tuned.construct",
        "An explicit rule for the empty board, in linear time",
        tasks=(Task.SOLVE,),
        complete=False,
        empty_only=True,
    ),
)
TEACHING_MODELS = ("cpsat", "csp", "sat", "backtrack")
