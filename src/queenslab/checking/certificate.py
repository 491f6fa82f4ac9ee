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

FORMAT, VERSION = "queenslab-certificate", 1
MAX_BYTES, MAX_EMPTY_ROWS, MAX_TABLE, MAX_SETS = 64 << 20, 250, 10_000_000, 200_000
_MAX_WEIGHT, _UNREACHED = 10**12, 10**18
_KINDS = "row", "column", "sum", "difference"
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
        with _OPENERS.get(os.path.splitext(path)[1], open)(path, "rb") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError(f"{path} is too large: a certificate may have {MAX_BYTES >> 20} MiB")
        if type(certificate := json.loads(text, object_pairs_hook=_each_key_once)) is not dict:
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
    squares: list[tuple[int, int, int, int]]
    """The open ones, in row order, each as the numbers of its four lines."""
    needed: frozenset[tuple[str, int]]
    """The lines that must still get a queen."""
    queens: tuple[tuple[int, int], ...] = ()

    def on(self, kind: str, number: int) -> list[tuple[int, int, int, int]]:
        axis = _KINDS.index(kind)
        return [square for square in self.squares if square[axis] == number]

    def after(self, queen: tuple[int, int, int, int]) -> "_Position":
        r, c, s, d = queen
        left = [x for x in self.squares if x[0] != r and x[1] != c and x[2] != s and x[3] != d]
        needed = self.needed.difference(zip(_KINDS, queen, strict=True))
        return _Position(left, needed, (*self.queens, (r, c)))

    def using(self, sums: tuple[int, ...], differences: tuple[int, ...]) -> "_Position":
        needed = self.needed.union(
            [("sum", s) for s in sums], [("difference", d) for d in differences]
        )
        left = [x for x in self.squares if x[2] in sums and x[3] in differences]
        return _Position(left, needed, self.queens)


def _open_cases(certificate: dict[str, Any]) -> Iterator[tuple[tuple[int, int], ...]]:
    trees = iter(certificate["proof"])
    for case in _cases(certificate["puzzle"], certificate["solution"]):
        steps, waiting = iter(next(trees, ())), [iter([case])]
        while waiting:
            if (position := next(waiting[-1], None)) is None:
                waiting.pop()
            elif (step := next(steps, None)) == ["open"]:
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
        yield from [position] if position else []
        return
    if position is None:
        raise _Wrong("the givens break a rule, so the board is no solution")
    for row in sorted(number for kind, number in position.needed if kind == "row"):
        squares, column = position.on("row", row), solution[row]
        if (own := (row, column, row + column, row - column)) not in squares:
            raise _Wrong(f"the board is no solution: its queen in row {row} breaks a rule")
        yield from map(position.after, squares[: squares.index(own)])
        position = position.after(own)


def _start(puzzle: Any, solution: Any) -> _Position | None:
    """None if the givens break a rule."""
    if unknown := puzzle.keys() - {"n", "queens", "blocks", "sums", "differences"}:
        raise InputError(f"a certificate's puzzle has no key {min(unknown)!r:.40}")
    (n,) = _numbers([puzzle["n"]], 1, 10**8)
    queens, blocks = (
        {tuple(_numbers(s, 0, n - 1)) for s in puzzle[key]} for key in ("queens", "blocks")
    )
    sums, differences = (set(_numbers(puzzle[key], -n, 2 * n)) for key in ("sums", "differences"))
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
    rows, columns = (sorted(n for kind, n in position.needed if kind == k) for k in _KINDS[:2])
    diagonals = (sorted({square[axis] for square in position.squares}) for axis in (2, 3))
    of_column, of_sum, of_difference = (
        dict(zip(lines, _numbers(values, -_MAX_WEIGHT, _MAX_WEIGHT), strict=True))
        for lines, values in zip((columns, *diagonals), weights, strict=True)
    )
    in_row: dict[int, list[int]] = {row: [] for row in rows}
    for r, c, s, d in position.squares:
        in_row[r].append(of_column[c] + of_sum[s] + of_difference[d])
    low, high = (sum(map(end, in_row.values())) - sum(of_column.values()) for end in (min, max))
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
        self.numbers, self.weights, self.wanted = [*weight_of], [*weight_of.values()], wanted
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
        """Each that weighs no more than this, after its weight."""
        found, waiting = [], [(len(self.table) - 1, self.wanted, self.excess, 0, tuple[int, ...]())]
        while waiting:
            skipped, count, excess, weight, taken = waiting.pop()
            if weight + self._least(skipped, count, excess) > heaviest:
                continue
            if count:
                (added, own), number = self._last(skipped, count), self.numbers[skipped + count - 1]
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
