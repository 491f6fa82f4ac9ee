"""Lays a puzzle out as the arrays that the `lookahead` kernels work on."""

from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from queenslab.errors import UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.line_state import FILLED, Lines, Stack

_MAX_TABLE_MB = 128
_FIRST_GUESS_OF_NODES = 3000.0  # High enough that the first descent follows the beliefs.


class Tables(NamedTuple):
    puzzle: Reduced
    lines: Lines
    rows: Array
    """Each open square's row. Squares are numbered row by row."""
    columns: Array
    uses_sets: bool = True
    uses_bound: bool = True


def lay_out(puzzle: Reduced, is_open: Array = slice(None)) -> Tables:
    """`is_open`, a Boolean for each of the puzzle's open squares, leaves some out."""
    n, k = puzzle.n, len(puzzle.rows)
    row_numbers = np.repeat(np.arange(k), [len(each) for each in puzzle.candidates.values()])
    rows = np.array(puzzle.rows)[row_numbers]
    columns = np.fromiter(chain.from_iterable(puzzle.candidates.values()), np.int64, len(rows))
    row_numbers, rows, columns = row_numbers[is_open], rows[is_open], columns[is_open]
    of_square = [row_numbers, k + np.searchsorted(puzzle.columns, columns)]
    offsets = [np.zeros(_padded(2 * k), dtype=np.int64)]
    for offset in rows + columns - (n - 1), columns - rows:
        distinct, numbers = np.unique(offset, return_inverse=True)
        of_square.append(sum(map(len, offsets)) + numbers)
        offsets.append(np.zeros(_padded(len(distinct)), dtype=np.int64))
        offsets[-1][: len(distinct)] = distinct
    starts = np.cumsum([len(part) for part in offsets])
    words = len(rows) // 64 + 1
    if starts[-1] * words * 8 > _MAX_TABLE_MB * 2**20:
        raise UnsupportedError(
            f"lookahead takes up to {_MAX_TABLE_MB} MB of tables, and {len(rows):,} open squares"
            f" on {starts[-1]:,} lines need more"
        )
    squares = np.zeros((starts[-1], words), dtype=np.int64)
    word, bit = np.divmod(np.arange(len(rows)), 64)
    for line in of_square:
        np.bitwise_or.at(squares, (line, word), 1 << bit)
    by_square = np.stack(of_square, axis=1).astype(np.uint32)
    return Tables(
        puzzle, Lines(by_square, squares, np.concatenate(offsets), starts, n), rows, columns
    )


def narrowed(tables: Tables, is_open: Array) -> Tables:
    """Laid out afresh, so that diagonals with no open square are gone."""
    new = lay_out(tables.puzzle, is_open)
    lines = Lines(*new.lines[:4], *tables.lines[4:])  # The rest are the size and the switches.
    return tables._replace(lines=lines, rows=new.rows, columns=new.columns)


def new_stack(tables: Tables, allowed: Array | None = None) -> Stack:
    """A search at its root. `allowed`, a Boolean for each open square, narrows the puzzle."""
    puzzle, lines = tables.puzzle, tables.lines
    k, squares, (width, words) = len(puzzle.rows), len(tables.rows), lines.squares.shape
    allowed = np.ones(squares, dtype=np.bool_) if allowed is None else allowed
    stack = Stack(
        open=np.zeros((k, words), dtype=np.int64),
        counts=np.zeros((k, width), dtype=np.uint8),
        totals=np.zeros((k, 3), dtype=np.int64),
        choices=np.zeros((k, k), dtype=np.uint32),
        frames=np.zeros((k, 3), dtype=np.int64),
        usual_nodes=np.full(k, _FIRST_GUESS_OF_NODES),
        failures=np.zeros(width, dtype=np.int64),
        idle=np.zeros(1, dtype=np.int64),
        live=np.zeros((2, width), dtype=np.uint32),
        live_offsets=np.zeros((2, width), dtype=np.int64),
        prices=np.zeros((2, width), dtype=np.int64),
        windows=np.zeros((2, 3), dtype=np.int64),
        messages=np.ones((squares, 4), dtype=np.float32),
        belief=np.zeros(squares, dtype=np.float32),
        listed=np.zeros(squares, dtype=np.uint32),
        line_sums=np.zeros((2, width), dtype=np.float32),
    )
    word, bit = np.divmod(np.flatnonzero(allowed), 64)
    np.bitwise_or.at(stack.open[0], word, 1 << bit)
    stack.counts[0] = np.bincount(lines.of_square[allowed].ravel(), minlength=width)
    stack.counts[0, 2 * k : lines.starts[0]] = FILLED
    # Twice the distances from the centre, which are whole numbers on any board.
    x, y = ([2 * line - (puzzle.n - 1) for line in each] for each in (puzzle.rows, puzzle.columns))
    stack.totals[0] = (sum(y) + sum(x)) // 2, (sum(y) - sum(x)) // 2, sum(v * v for v in x + y) // 2
    return stack


def position_at(tables: Tables, stack: Stack, depth: int) -> Position:
    puzzle, k = tables.puzzle, len(tables.puzzle.rows)
    word, bit = np.divmod(np.arange(len(tables.rows)), 64)
    is_open, is_empty = stack.open[depth, word] >> bit & 1 == 1, stack.counts[depth] != FILLED
    rows, columns = compress(puzzle.rows, is_empty), compress(puzzle.columns, is_empty[k:])
    return Position([*rows], [*columns], np.stack([tables.rows, tables.columns], axis=1)[is_open])


def _padded(lines: int) -> int:
    return -(-lines // VECTOR_BYTES) * VECTOR_BYTES
