"""Checks a certificate, in whole numbers and plain Python. docs/certificates.md gives the format.

It shares no code with the search, nor even with the puzzle type.
"""

import gzip
import json
import lzma
import os
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from queenslab.errors import InputError

FORMAT = "queenslab-certificate"
VERSION = 1
MAX_BYTES = 64 << 20
MAX_EMPTY_ROWS = 250
MAX_TABLE = 10_000_000
"""The most entries in the table of a `_Knapsack`."""
MAX_SETS = 200_000
"""The most sets of diagonals that one step's weights may leave."""
_MAX_WEIGHT = 10**12
_UNREACHED = 10**18
"""In place of the weight of a set that does not exist."""
_KINDS = "row", "column", "sum", "difference"
_Square = tuple[int, int, int, int]
"""The numbers of its four lines, in the order of `_KINDS`."""
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Verification:
    verified: bool
    """Whether the certificate proves its claim in full."""
    claim: str
    open: tuple[tuple[tuple[int, int], ...], ...] = field(default=(), repr=False)
    """Each case that it leaves open, as the queens beyond the givens."""
    fault: str | None = None
    """What is wrong with it, if anything."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"open": [[list(queen) for queen in case] for case in self.open]}


class _Wrong(Exception):
    pass


def read_certificate(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        opener = _OPENERS.get(os.path.splitext(path)[1], open)
        with opener(path, "rb") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError(f"{path} is too large: a certificate may have {MAX_BYTES >> 20} MiB")
        certificate = json.loads(text, object_pairs_hook=_each_key_once)
        if type(certificate) is not dict:
            raise TypeError
        return certificate
    except (gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise InputError(f"{path} cannot be decompressed: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError):
        cause = "not JSON, not an object, or too deeply nested"
        raise InputError(f"{path} is not a certificate: {cause}") from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key twice, the reader of the file could see another claim than the one checked."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"this is not a certificate: it has the key {key!r:.40} twice")
    return dict(pairs)


def check_certificate(certificate: dict[str, Any]) -> Verification:
    if certificate.get("format") != FORMAT or type(certificate.get("version")) is not int:
        raise InputError(f"this is not in the {FORMAT} format")
    if certificate["version"] != VERSION:
        raise InputError(f"format version {certificate['version']} needs a newer queenslab")
    is_first = certificate.get("solution") is not None
    claim = "this is the first solution" if is_first else "there is no solution"
    try:
        open_cases = tuple(_open_cases(certificate))
    except _Wrong as wrong:
        return Verification(False, claim, fault=str(wrong))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        return Verification(False, claim, fault=f"a part is missing or malformed: {error!r:.80}")
    return Verification(not open_cases, claim, open_cases)


class _Position(NamedTuple):
    squares: list[_Square]
    """The open ones, in row order."""
    needed: frozenset[tuple[str, int]]
    """The lines that must still get a queen."""
    queens: tuple[tuple[int, int], ...] = ()

    def on(self, kind: str, number: int) -> list[_Square]:
        axis = _KINDS.index(kind)
        return [square for square in self.squares if square[axis] == number]

    def after(self, queen: _Square) -> "_Position":
        r, c, s, d = queen
        left = [x for x in self.squares if x[0] != r and x[1] != c and x[2] != s and x[3] != d]
        needed = self.needed.difference(zip(_KINDS, queen, strict=True))
        return _Position(left, needed, (*self.queens, (r, c)))

    def using(self, sums: tuple[int, ...], differences: tuple[int, ...]) -> "_Position":
        """The position in which exactly these diagonals get the remaining queens."""
        needed = self.needed.union(
            [("sum", s) for s in sums], [("difference", d) for d in differences]
        )
        left = [x for x in self.squares if x[2] in sums and x[3] in differences]
        return _Position(left, needed, self.queens)


def _open_cases(certificate: dict[str, Any]) -> Iterator[tuple[tuple[int, int], ...]]:
    trees = iter(certificate["proof"])
    for case in _cases(certificate["puzzle"], certificate["solution"]):
        # A tree lists its steps depth first. The stack has the branches still to do at each depth.
        steps = iter(next(trees, ()))
        waiting = [iter([case])]
        while waiting:
            position = next(waiting[-1], None)
            if position is None:
                waiting.pop()
                continue
            step = next(steps, None)
            if step == ["open"]:
                yield position.queens
            else:
                waiting.append(_branches(position, step))
        if list(steps):
            raise _Wrong(f"the tree for the queens {list(case.queens)} has steps left over")
    if list(trees):
        raise _Wrong("the proof has more trees than there are cases")


def _cases(puzzle: Any, solution: Any) -> Iterator[_Position]:
    """The positions that must have no completion, if the claim is true."""
    position = _start(puzzle, solution)
    if solution is None:
        if position is not None:
            yield position
        return
    if position is None:
        raise _Wrong("the givens break a rule, so the board is no solution")
    for row in sorted(number for kind, number in position.needed if kind == "row"):
        squares = position.on("row", row)
        column = solution[row]
        own = row, column, row + column, row - column
        if own not in squares:
            raise _Wrong(f"the board is no solution: its queen in row {row} breaks a rule")
        yield from map(position.after, squares[: squares.index(own)])
        position = position.after(own)


def _start(puzzle: Any, solution: Any) -> _Position | None:
    """None if the givens break a rule."""
    if unknown := puzzle.keys() - {"n", "queens", "blocks", "sums", "differences"}:
        raise InputError(f"a certificate's puzzle has no key {min(unknown)!r:.40}")
    (n,) = _numbers([puzzle["n"]], 1, 10**8)
    queens = {tuple(_numbers(square, 0, n - 1)) for square in puzzle["queens"]}
    blocks = {tuple(_numbers(square, 0, n - 1)) for square in puzzle["blocks"]}
    sums = set(_numbers(puzzle["sums"], -n, 2 * n))
    differences = set(_numbers(puzzle["differences"], -n, 2 * n))
    if n - len(queens) > MAX_EMPTY_ROWS:
        raise InputError(f"a certificate may have {MAX_EMPTY_ROWS} empty rows")
    if solution is not None and len(_numbers(solution, 0, n - 1)) != n:
        raise _Wrong(f"the board does not have {n} rows")
    rows, columns = set(range(n)), set(range(n))

    def is_open(r: int, c: int) -> bool:
        is_closed = r + c in sums or r - c in differences or (r, c) in blocks
        return r in rows and c in columns and not is_closed

    for r, c in queens:
        if not is_open(r, c):
            return None
        if solution is not None and solution[r] != c:
            raise _Wrong(f"the board lacks the given queen in row {r}")
        rows.remove(r)
        columns.remove(c)
        sums.add(r + c)
        differences.add(r - c)
    squares = sorted((r, c, r + c, r - c) for r in rows for c in columns if is_open(r, c))
    needed = [*(("row", r) for r in rows), *(("column", c) for c in columns)]
    return _Position(squares, frozenset(needed))


def _branches(position: _Position, step: Any) -> Iterator[_Position]:
    """Every completion of the position completes one of these."""
    match step:
        case [str(kind), int(number)] if (kind, number) in position.needed:
            return map(position.after, position.on(kind, number))
        case ["weights", *weights] if position.squares:
            return (position.using(*pair) for pair in _pairs_of_sets(position, weights))
    raise _Wrong(f"the queens {list(position.queens)} need a step, and {step!r:.40} is none")


def _pairs_of_sets(position: _Position, weights: list[Any]) -> Iterator[Any]:
    """The sums and differences that the queens may use: their lines weigh what their squares do."""
    rows = sorted(number for kind, number in position.needed if kind == "row")
    columns = sorted(number for kind, number in position.needed if kind == "column")
    open_sums = sorted({s for _, _, s, _ in position.squares})
    open_differences = sorted({d for _, _, _, d in position.squares})
    of_column, of_sum, of_difference = (
        dict(zip(lines, _numbers(values, -_MAX_WEIGHT, _MAX_WEIGHT), strict=True))
        for lines, values in zip((columns, open_sums, open_differences), weights, strict=True)
    )
    in_row: dict[int, list[int]] = {row: [] for row in rows}
    for r, c, s, d in position.squares:
        in_row[r].append(of_column[c] + of_sum[s] + of_difference[d])
    # Every row and column has one queen, so the weight of the diagonals in use lies between these.
    low = sum(map(min, in_row.values())) - sum(of_column.values())
    high = sum(map(max, in_row.values())) - sum(of_column.values())
    sums = _Knapsack(of_sum, len(rows), sum(rows) + sum(columns))
    differences = _Knapsack(of_difference, len(rows), sum(rows) - sum(columns))
    partners = sorted(differences.sets(high - sums.lightest))
    totals = [total for total, _ in partners]
    for total, own in sorted(sums.sets(high - differences.lightest), key=lambda each: each[1]):
        fitting = partners[bisect_left(totals, low - total) : bisect_right(totals, high - total)]
        yield from sorted((own, partner) for _, partner in fitting)


class _Knapsack:
    """The sets of `wanted` distinct diagonals whose numbers add up to `total`.

    `table[skipped][count][excess]` is the least weight of `count` of the first `skipped + count`
    diagonals, whose numbers add up to `excess` more than those of the first `count`.
    """

    def __init__(self, weight_of: dict[int, int], wanted: int, total: int) -> None:
        self.numbers = list(weight_of)
        self.weights = list(weight_of.values())
        self.wanted = wanted
        self.excess = total - sum(self.numbers[:wanted])
        self.table: list[list[list[int]]] = []
        spare = len(weight_of) - wanted if self.excess >= 0 else -1
        if (spare + 1) * wanted * self.excess > MAX_TABLE:
            raise InputError(f"a step's table may have {MAX_TABLE:,} entries")
        for skipped in range(spare + 1):
            steps = [self._last(skipped, count) for count in range(1, wanted + 1)]
            # A row ends at the largest excess that it can reach, and later picks leave room for.
            width = 1 + min(0, self.excess - sum(added for added, _ in steps))
            self.table.append([[0]])
            for count, (added, weight) in enumerate(steps, start=1):
                width += added
                old = self.table[-2][count][: max(width, 0)] if skipped else []
                old += [_UNREACHED] * (width - len(old))
                pairs = zip(old[added:], self.table[-1][-1], strict=False)
                new = [a if a <= b + weight else b + weight for a, b in pairs]
                self.table[-1].append(old[:added] + new)
        self.lightest = self._least(spare, wanted, self.excess)

    def _least(self, skipped: int, count: int, excess: int) -> int:
        row = self.table[skipped][count] if skipped >= 0 else []
        return row[excess] if 0 <= excess < len(row) else _UNREACHED

    def _last(self, skipped: int, count: int) -> tuple[int, int]:
        """What the last of these diagonals adds to the excess and to the weight, if it is taken."""
        index = skipped + count - 1
        return self.numbers[index] - self.numbers[count - 1], self.weights[index]

    def sets(self, heaviest: int) -> list[tuple[int, tuple[int, ...]]]:
        """The weight and the diagonals of each set that weighs no more than `heaviest`."""
        found = []
        # Going back through the table, the last diagonal is either skipped or taken.
        waiting = [(len(self.table) - 1, self.wanted, self.excess, 0, tuple[int, ...]())]
        while waiting:
            skipped, count, excess, weight, taken = waiting.pop()
            if weight + self._least(skipped, count, excess) > heaviest:
                continue
            if count:
                added, own = self._last(skipped, count)
                number = self.numbers[skipped + count - 1]
                waiting.append((skipped - 1, count, excess, weight, taken))
                waiting.append((skipped, count - 1, excess - added, weight + own, (number, *taken)))
            else:
                found.append((weight, taken))
            if len(found) > MAX_SETS:
                raise _Wrong(f"a step's weights leave more than {MAX_SETS:,} sets of diagonals")
        return found


def _numbers(values: Any, low: int, high: int) -> list[int]:
    if type(values) is not list or not all(type(v) is int and low <= v <= high for v in values):
        raise _Wrong(f"expected whole numbers from {low} to {high}, not {values!r:.40}")
    return values
