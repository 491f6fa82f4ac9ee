"""The puzzles of one `[[puzzles]]` table: empty boards, files, or a generated family."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from queenslab._util.text import counted
from queenslab.core import families
from queenslab.core.puzzle import Puzzle
from queenslab.core.region_puzzles import connected_regions
from queenslab.errors import require_one_of
from queenslab.notations import as_puzzle, read_puzzle
from queenslab.runners.bench.suite_table import SuiteTable
from queenslab.runners.store.context import PuzzleInfo

SHARED_KEYS = ("group", "expect", "rules", "models", "tasks", "repeat", "fundamental", "maximize")
_FAMILIES = ("completion", "blocked", "diagonals", "regions", "weighted")
_BY_SEED = {"regions": connected_regions, "weighted": families.random_weights}
_DEFAULT_MIN_OPEN = 4


class SuitePuzzle(NamedTuple):
    puzzle: Puzzle
    info: PuzzleInfo
    name: str
    """What a table of expected answers calls it: its size, or its file's path."""
    series: Hashable = None
    """Shared by the puzzles that differ only in size, if a limit on one is to skip the larger."""


@dataclass(frozen=True)
class PuzzleSource:
    """The number of puzzles is known before any is made, so that too many are refused at once."""

    size: int
    names: frozenset[str]
    entries: Callable[[], Iterator[SuitePuzzle]]


def source_of(table: SuiteTable, home: Path) -> PuzzleSource:
    """`home` is the folder that file names start from."""
    if "files" in table:
        return _files(table, home)
    return _generated(table) if "family" in table else _empty_boards(table)


def _sizes(table: SuiteTable) -> list[int]:
    sizes = table.numbers("sizes")
    with table.about("sizes"):
        for n in sizes[0], sizes[-1]:
            Puzzle(n)  # It refuses a size that is out of range.
    return sizes


def _under_rules(table: SuiteTable, puzzle: Puzzle) -> Puzzle:
    rules = table.get("rules", str)
    with table.about("rules"):
        return as_puzzle(puzzle, rules=rules)


def _empty_boards(table: SuiteTable) -> PuzzleSource:
    table.allow_only(("sizes", "files", "family", "series", *SHARED_KEYS))
    if "sizes" not in table:
        raise table.error("sizes", "is missing; give sizes, files or a family")
    sizes = _sizes(table)
    group = table.get("group", str)
    series = None if table.get("series", bool) is False else "empty"

    def entries() -> Iterator[SuitePuzzle]:
        for puzzle in (_under_rules(table, Puzzle(n)) for n in sizes):
            yield SuitePuzzle(puzzle, PuzzleInfo.of(puzzle, group=group), str(puzzle.n), series)

    return PuzzleSource(len(sizes), frozenset(map(str, sizes)), entries)


def _files(table: SuiteTable, home: Path) -> PuzzleSource:
    keys = "files", "diagonals", "size", "base", "by_column", "mark", "published_halfway"
    table.allow_only((*keys, *SHARED_KEYS))
    paths = [path for pattern in table.texts("files") for path in _matches(table, home, pattern)]
    diagonals_kept: Sequence[int | None] = [None]
    if "diagonals" in table:
        diagonals_kept = table.numbers("diagonals")
    group = table.get("group", str)
    size = table.get("size", int)
    mark = table.get("mark", str)
    by_column = bool(table.get("by_column", bool))
    base = table.whole("base", default=0, low=0, high=1) if "base" in table else None

    names = {path: Path(os.path.relpath(path, home)).as_posix() for path in paths}
    namesakes = Counter(path.name for path in names)

    def entries() -> Iterator[SuitePuzzle]:
        sizes = set()
        for path, kept in product(paths, diagonals_kept):
            label = path.name if namesakes[path.name] == 1 else names[path]
            with table.about("files"):
                puzzle = read_puzzle(
                    path, n=size, base=base, by_column=by_column, mark=mark, diagonals=kept
                )
            puzzle = _under_rules(table, puzzle)
            sizes.add(puzzle.n)
            info = PuzzleInfo.of(
                puzzle,
                label if kept is None else f"{label}, {counted(kept, 'diagonal')}",
                group=group,
                family="given",
                parameters={} if kept is None else {"diagonals": kept},
                published_halfway=_halfway(table, sizes),
            )
            yield SuitePuzzle(puzzle, info, names[path])

    return PuzzleSource(len(paths) * len(diagonals_kept), frozenset(names.values()), entries)


def _matches(table: SuiteTable, home: Path, pattern: str) -> list[Path]:
    if "\0" not in pattern:
        names = glob.glob(glob.escape(pattern), root_dir=home)  # A name may have brackets in it.
        names = names or glob.glob(pattern, root_dir=home, recursive=True)
        if paths := [home / name for name in sorted(names) if (home / name).is_file()]:
            return paths
    raise table.error("files", f"no file matches {pattern!r}, starting from the suite's folder")


def _generated(table: SuiteTable) -> PuzzleSource:
    family = str(table.get("family", str))
    with table.about("family"):
        require_one_of("family", family, _FAMILIES)
    own_keys = ("min_open",) if family in ("blocked", "diagonals") else ()
    amount_keys = () if family in _BY_SEED else ("constraints", "published_halfway")
    table.allow_only(("family", "sizes", "seeds", "series", *amount_keys, *own_keys, *SHARED_KEYS))
    if type(table.values.get("seeds")) is int:
        raise table.error(
            "seeds", 'one number is ambiguous; write [7] for one, or "1..7" for seven'
        )
    sizes = _sizes(table)
    seeds = table.numbers("seeds")
    has_no_amount = family in ("blocked", *_BY_SEED) and "constraints" not in table
    is_hard = table.values.get("constraints") == "hard"
    amounts: Sequence[int | None] = [None]
    if not has_no_amount and not is_hard:
        amounts = table.numbers("constraints")
    parameters = {
        key: table.whole(key, _DEFAULT_MIN_OPEN, low=0, high=sizes[0]) for key in own_keys
    }
    details: dict[str, Any] = {
        "group": table.get("group", str),
        "family": family,
        "parameters": parameters,
        "published_halfway": _halfway(table, sizes),
    }
    is_series = table.get("series", bool)

    def entries() -> Iterator[SuitePuzzle]:
        for n, seed, amount in product(sizes, seeds, amounts):
            with table.about("sizes" if has_no_amount else "constraints"):
                constraints = families.hard_amount(family, n) if is_hard else amount
                puzzle = _generate(family, n, constraints, seed, **parameters)
            puzzle = _under_rules(table, puzzle)
            info = PuzzleInfo.of(puzzle, f"{puzzle.describe()}, seed {seed}", seed=seed, **details)
            yield SuitePuzzle(puzzle, info, str(n), (amount, seed) if is_series else None)

    return PuzzleSource(len(sizes) * len(seeds) * len(amounts), frozenset(map(str, sizes)), entries)


def _halfway(table: SuiteTable, sizes: Sized) -> float | None:
    halfway = table.get("published_halfway", float)
    if halfway is not None and not 0 <= halfway <= 2**31:
        raise table.error("published_halfway", f"must be a number of constraints, not {halfway}")
    if halfway is not None and len(sizes) > 1:
        raise table.error("published_halfway", "goes with one size; give each its own [[puzzles]]")
    return halfway


def _generate(family: str, n: int, amount: int | None, seed: int, min_open: int = 0) -> Puzzle:
    if family in _BY_SEED:
        return _BY_SEED[family](n, seed)
    if family == "blocked" or amount is None:
        return families.blocked_queens(n, min_open, seed, amount)
    if family == "completion":
        return families.random_completion(n, amount, seed)
    return families.excluded_diagonals(n, amount, seed, min_open)
