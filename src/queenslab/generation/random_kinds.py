"""The kinds of puzzle that are drawn at random from a family, with no promise of a completion."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from queenslab._util.text import counted
from queenslab.core import families
from queenslab.core.puzzle import Puzzle
from queenslab.errors import IncompleteError
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit, Ending
from queenslab.runners.isolation.limits import NO_LIMITS, Limits

Maker = Callable[[int], Puzzle]
"""Makes the puzzle of a seed."""


def maker(empty: Puzzle, kind: str, request: Mapping[str, Any]) -> Maker:
    """By default about half of its puzzles have a completion."""
    options = {key: value for key, value in request.items() if value is not None}
    classic = _classic_maker(empty.n, kind, options)
    return classic if empty.is_classic else partial(_with_rules_of, empty, classic)


def _classic_maker(n: int, kind: str, options: Mapping[str, Any]) -> Maker:
    if kind == "weighted":
        return partial(families.random_weights, n)
    if kind == "random":
        queens = options.get("queens", families.hard_amount("completion", n))
        return partial(families.random_completion, n, queens)
    if kind == "diagonals":
        diagonals = options.get("diagonals", families.hard_amount(kind, n))
        min_open = options.get("min_open", min(n, 4))
        return partial(families.excluded_diagonals, n, diagonals, min_open=min_open)
    blocks = options.get("blocks")
    if blocks is None and "min_open" not in options:
        blocks = families.hard_amount(kind, n)
    # CSPLib's instances seldom leave fewer than two open squares in a line.
    min_open = options.get("min_open", min(n, 2))
    return partial(families.blocked_queens, n, min_open, blocks=blocks)


def _with_rules_of(empty: Puzzle, make: Maker, seed: int) -> Puzzle:
    return make(seed).joined(empty)


def random_puzzles(make: Maker, seeds: list[int], limits: Limits) -> Iterator[Puzzle]:
    """The puzzle of each seed. Raises IncompleteError if the time runs out first."""
    if limits == NO_LIMITS:  # Plain Python hears Ctrl-C, so only a limit needs a child process.
        yield from map(make, seeds)
        return
    made = 0
    for message in stream(partial(_emit_each, make, seeds), limits):
        if isinstance(message, Puzzle):
            yield message
            made += 1
        elif isinstance(message, Ending) and made < len(seeds):
            if message.raised:
                raise message.raised(message.reason)
            found = f"only {counted(made, 'puzzle')} of {len(seeds):,}" if made else "no puzzle"
            raise IncompleteError(f"found {found}: {message.reason}")


def _emit_each(make: Maker, seeds: list[int], emit: Emit) -> None:
    for seed in seeds:
        emit(make(seed))
