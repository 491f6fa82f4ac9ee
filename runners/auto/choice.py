"""Chooses the models for a job. benchmarks/completion.py, counting.py and rules.py measure this."""

from collections.abc import Iterator
from math import ceil

from queenslab.core.answers import Task
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto.portfolio import Portfolio
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import Driver
from queenslab.runners.loading.spec import parse_spec
from queenslab.runners.tasks.job import Job

# Within these, plain Python finishes before a compiled model could load.
_TINY_SIZE = 10
_TINY_ROWS = 20
_TINY_TREE = 100_000
_QUICK_FIRST_SIZE = 19

# A puzzle's *width* is its open squares per empty row. The wider it is, the less pruning finds, and
# the more a cheap node is worth. So `join` has the widest counts, and `bitmask` the next.
_JOIN_WIDTH = 13.5
_BITMASK_WIDTH_PER_ROW = {"classic": 0.38, "superqueens": 0.38, "toroidal": 0.48}
_WIDTH_OF_A_DIAGONAL = 0.4  # An excluded diagonal costs more than its squares: it tightens all.
_BITMASK_ROWS = 18  # Up to here row order wins at any width.
_BITMASK_ROWS_AMONG_REGIONS = 15

# From here on, repair is likely to succeed.
_REPAIR_ROWS = 30
_REPAIR_WIDTH = 10
_SAMPLED_ROWS = 5


def drivers(job: Job, puzzle: Reduced, settings: Settings, emit: Emit) -> Iterator[Driver]:
    """The models to try in turn, until one gives an answer."""
    wants_one_board = job.task in (Task.SOLVE, Task.FIRST)
    for name in _preferences(job.task, puzzle):
        spec = parse_spec(name)
        if spec.refusal(job.puzzle, job.task):
            continue
        if name == "lookahead" and wants_one_board and not job.puzzle.is_empty:
            yield Portfolio(job.puzzle, settings, emit, is_one_question=job.task is Task.SOLVE)
        else:
            yield Driver(spec.for_job(job.puzzle, job.task), settings, emit)


def _preferences(task: Task, puzzle: Reduced) -> Iterator[str]:
    """It may name a model that lacks the task or the rules. `drivers` passes over those."""
    if task is Task.BEST:
        if len(puzzle.rows) <= _TINY_SIZE:
            yield "backtrack"
        yield from ("prices", "cpsat", "backtrack")
        return
    yield "construct"
    if _is_tiny(task, puzzle):
        yield "backtrack"
    if task is Task.COUNT and _width(puzzle) >= _JOIN_WIDTH:
        yield "join"
    if _suits_bitmask(task, puzzle):
        yield "bitmask"
    if task is Task.SOLVE and _suits_repair(puzzle):
        yield "minconflicts"
    yield from ("lookahead", "sat", "cpsat", "backtrack")


def _is_tiny(task: Task, puzzle: Reduced) -> bool:
    rows = len(puzzle.rows)
    if puzzle.n <= _TINY_SIZE:
        return True
    if task is Task.FIRST and puzzle.puzzle.is_empty and rows <= _QUICK_FIRST_SIZE:
        return True
    if rows > _TINY_ROWS:
        return False
    leaves = 1
    for filled, columns in enumerate(puzzle.candidates.values()):
        leaves *= min(len(columns), rows - filled)
    return leaves <= _TINY_TREE


def _suits_bitmask(task: Task, puzzle: Reduced) -> bool:
    rows = len(puzzle.rows)
    if task not in (Task.COUNT, Task.LIST):
        return False
    if puzzle.puzzle.regions:  # Their width says nothing, since every square starts open.
        return rows <= _BITMASK_ROWS_AMONG_REGIONS
    if rows <= _BITMASK_ROWS:
        return True
    least_width = _BITMASK_WIDTH_PER_ROW[puzzle.puzzle.rules] * rows
    return task is Task.COUNT and _width(puzzle) >= least_width


def _width(puzzle: Reduced) -> float:
    """0 for a board too large for bit masks, whose open squares may be too many to list."""
    if puzzle.n > parse_spec("bitmask").info.max_size:
        return 0
    excluded = len(puzzle.puzzle.sums) + len(puzzle.puzzle.differences)
    return len(list(puzzle.squares())) / len(puzzle.rows) - _WIDTH_OF_A_DIAGONAL * excluded


def _suits_repair(puzzle: Reduced) -> bool:
    rows = len(puzzle.rows)
    if rows > parse_spec("lookahead").info.max_rows:
        return True
    return rows >= _REPAIR_ROWS and _sampled_width(puzzle) >= _REPAIR_WIDTH


def _sampled_width(puzzle: Reduced) -> float:
    """From a few rows: listing every open square would take longer than repairing the board."""
    rows = puzzle.rows[:: ceil(len(puzzle.rows) / _SAMPLED_ROWS)]
    open_squares = sum(puzzle.is_open(row, column) for row in rows for column in puzzle.columns)
    return open_squares / len(rows)
