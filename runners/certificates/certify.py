"""Making and verifying certificates, as Python functions."""

import os
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any

from queenslab._util.codec import json_object
from queenslab.checking.board import check_givens
from queenslab.checking.certificate import (
    FORMAT,
    MAX_EMPTY_ROWS,
    VERSION,
    Verification,
    check_certificate,
    read_certificate,
)
from queenslab.core.answers import Result, Status, Task
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, puzzle_id
from queenslab.errors import InputError, UnsupportedError
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.isolation.calls import stream, value_of
from queenslab.runners.isolation.events import Emit, NamedCall, ignore, only_progress
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.tasks.job import all_cores

_MAX_NAMED_CONSTRAINTS = 24
_PROVER = "queenslab.runners.certificates.prover"


def certify(
    result: Result,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """A certificate, as a JSON object, for a result of `first` or one that says impossible.

    Cases that are not proved within the time limit are left open, as `verify` then says.
    """
    return make_certificate(result, Limits(time_limit, memory_limit), threads or all_cores())


def verify(
    certificate: Mapping[str, Any] | str | os.PathLike[str], puzzle: PuzzleLike | None = None
) -> Verification:
    """Check a certificate or its file, with no solver. With `puzzle`, it must be about that one."""
    data = dict(certificate) if isinstance(certificate, Mapping) else read_certificate(certificate)
    found = check_certificate(data)
    if found.fault is not None:
        return found
    own = Puzzle.from_json(data["puzzle"])
    found = replace(found, claim=f"{_in_full(own)}: {found.claim}")
    if puzzle is not None and replace(as_puzzle(puzzle), weights=()) != own:
        return Verification(False, found.claim, fault="it is about another puzzle")
    return found


def _in_full(puzzle: Puzzle) -> str:
    """Words that fit no other puzzle: its squares, or if they are many its id."""
    parts = {
        "queens": [square_name(square, puzzle.n) for square in puzzle.queens],
        "blocked": [square_name(square, puzzle.n) for square in puzzle.blocks],
        "sums": list(map(str, puzzle.sums)),
        "differences": list(map(str, puzzle.differences)),
    }
    if sum(map(len, parts.values())) > _MAX_NAMED_CONSTRAINTS:
        return f"{puzzle.describe()}, id {puzzle_id(puzzle)}"
    named = [f"{kind} {' '.join(names)}" for kind, names in parts.items() if names]
    return ", ".join([f"n={puzzle.n}", *named])


def refuse_if_uncertifiable(puzzle: Puzzle) -> None:
    puzzle.require_classic("a certificate")
    rows = puzzle.n - len(puzzle.queens)
    if rows > MAX_EMPTY_ROWS:
        raise UnsupportedError(
            f"a certificate takes up to {MAX_EMPTY_ROWS} empty rows, not {rows:,}"
        )


def has_certificate(result: Result) -> bool:
    return result.status is Status.IMPOSSIBLE or (result.task is Task.FIRST and result.answered)


def make_certificate(
    result: Result, limits: Limits, threads: int, emit: Emit = ignore
) -> dict[str, Any]:
    puzzle = replace(result.puzzle, weights=())
    if not has_certificate(result):
        raise InputError("only a first solution, or the answer impossible, has a certificate")
    refuse_if_uncertifiable(puzzle)
    trees = []
    if check_givens(puzzle).valid:  # Otherwise there is nothing more to prove.
        arguments = puzzle, result.solution, limits.seconds or inf, threads
        call = NamedCall(_PROVER, "grow_trees", arguments)
        events = stream(call, Limits(memory_mb=limits.memory_mb), imports=[_PROVER])
        trees = value_of(events, "no certificate", only_progress(emit))
    return {
        "format": FORMAT,
        "version": VERSION,
        **json_object(replace(result, puzzle=puzzle), "puzzle", "solution"),
        "proof": trees,
    }
