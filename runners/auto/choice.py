"""Chooses the models for a job. benchmarks/completion.py and counting.py measure these rules."""

from collections.abc import Iterator

from queenslab.core.answers import Task
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto.portfolio import Portfolio
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import Driver
from queenslab.runners.loading.spec import parse_spec
from queenslab.runners.tasks.job import Job

_LEARNING = "sat:solver=cadical195:encoding=pairwise"
_WALKED_ROWS = 13
_TINY_SIZE = 10
_TINY_ROWS = 20
_TINY_TREE = 100_000
_QUICK_FIRST_SIZE = 19
_JOIN_ROOM = 13.5
_ROW_ORDER_ROWS, _ROW_ORDER_ROOM_PER_ROW = 18, 0.38
_ROOM_OF_A_DIAGONAL = 0.4
_ROOMY_ROWS = 30
_ROOMY_SQUARES_PER_ROW = 10
_SAMPLED_ROWS = 5


def drivers(job: Job, puzzle: Reduced, settings: Settings, emit: Emit) -> Iterator[Driver]:
    """The models to try in turn, until one gives an answer."""
    for name in _preferences(job.task, puzzle):
        spec = parse_spec(name)
        if spec.refusal(job.puzzle, job.task):
            continue
        if name == "lookahead" and job.task in (Task.SOLVE, Task.FIRST) and not job.puzzle.is_empty:
            yield Portfolio(settings, emit, is_one_question=job.task is Task.SOLVE)
        else:
            yield Driver(spec.for_job(job.puzzle, job.task), settings, emit)


def _preferences(task: Task, puzzle: Reduced) -> Iterator[str]:
    is_empty, rows = puzzle.puzzle.is_empty, len(puzzle.rows)
    if task is Task.BEST:
        yield from ("backtrack",) * (rows <= _TINY_SIZE) + ("prices", "cpsat", "backtrack")
        return
    if not puzzle.is_classic:
        yield "construct"
        if task is Task.SOLVE and _is_roomy(puzzle):
            yield "minconflicts"
        if task in (Task.COUNT, Task.LIST):
            yield "backtrack" if rows <= _WALKED_ROWS else "exactcover"
        yield "exactcover" if rows <= _TINY_SIZE else _LEARNING if rows <= _ROOMY_ROWS else "sat"
        return
    yield "construct"
    if _is_tiny(puzzle) or (task is Task.FIRST and is_empty and rows <= _QUICK_FIRST_SIZE):
        yield "backtrack"
    # The more room there is, the less pruning finds, and the more a cheap node is worth.
    room = _room(puzzle) if task is Task.COUNT and puzzle.n <= 64 else 0
    if room >= _JOIN_ROOM:
        yield "join"
    is_small = task in (Task.COUNT, Task.LIST) and rows <= _ROW_ORDER_ROWS
    if is_small or room >= _ROW_ORDER_ROOM_PER_ROW * rows:
        yield "bitmask"
    if task is Task.SOLVE and _is_roomy(puzzle):
        yield "minconflicts"
    yield from ("lookahead", "sat", "cpsat", "backtrack")


def _is_tiny(puzzle: Reduced) -> bool:
    """Whether plain Python is sure to finish before a compiled model could load."""
    rows = len(puzzle.rows)
    if puzzle.n <= _TINY_SIZE:
        return True
    if rows > _TINY_ROWS:
        return False
    leaves = 1
    for filled, columns in enumerate(puzzle.candidates.values()):
        leaves *= min(len(columns), rows - filled)
    return leaves <= _TINY_TREE


def _room(puzzle: Reduced) -> float:
    """Open squares to a row. An excluded diagonal costs more than its squares: it tightens all."""
    excluded = len(puzzle.puzzle.sums) + len(puzzle.puzzle.differences)
    return len(list(puzzle.squares())) / len(puzzle.rows) - _ROOM_OF_A_DIAGONAL * excluded


def _is_roomy(puzzle: Reduced) -> bool:
    rows = len(puzzle.rows)
    if rows > parse_spec("lookahead").info.max_rows:
        return True
    return rows >= _ROOMY_ROWS and _squares_per_row(puzzle) >= _ROOMY_SQUARES_PER_ROW


def _squares_per_row(puzzle: Reduced) -> float:
    """From a few rows: listing every open square would take longer than repairing the board."""
    rows = puzzle.rows[:: -(-len(puzzle.rows) // _SAMPLED_ROWS)]
    return sum(puzzle.is_open(row, c) for row in rows for c in puzzle.columns) / len(rows)
