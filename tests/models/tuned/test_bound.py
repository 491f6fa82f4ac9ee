"""The weighted bound may rule out only what brute force finds impossible."""

from hashlib import sha256
from itertools import combinations

import numpy as np
import pytest

from queenslab.checking import published
from queenslab.core.families import excluded_diagonals
from queenslab.core.puzzle import Puzzle
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.lookahead import branch, model, parallel_search
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.narrowing import narrow
from queenslab.models.tuned.lookahead.relaxation import Relaxed, relax
from support.jobs import ask, listed
from support.oracle import plain_search
from support.small_puzzles import FAMILIES, tight_puzzle


def position_of(puzzle):
    reduced = Reduced(puzzle)
    if reduced.obstacle():
        return None
    return Position(reduced.rows, reduced.columns, np.array(list(reduced.squares())))


@pytest.mark.slow
def test_it_refutes_most_impossible_puzzles_and_no_other():
    refuted = []
    for family in FAMILIES.values():
        for puzzle in map(family, range(30)):
            if position := position_of(puzzle):
                weights = relax(position).weights
                if plain_search(puzzle):
                    assert weights is None
                else:
                    refuted.append(weights is not None)
    assert sum(refuted) > len(refuted) / 2 > 10


@pytest.mark.parametrize("largest", [3, 10**6, 2**62])
def test_no_weights_at_all_refute_a_puzzle_that_has_a_solution(largest):
    random, tried = np.random.default_rng(1), 0
    for puzzle in filter(plain_search, map(tight_puzzle, range(40))):
        position, tried = position_of(puzzle), tried + 1
        for weights in random.integers(-largest, largest, (20, position.lines)):
            assert not position.weigh(weights)[0]
    assert tried > 10


def test_the_lightest_sets_are_those_of_brute_force():
    random = np.random.default_rng(2)
    for blocks in random.integers(0, 6, (20, 4, 2)).tolist():
        position = position_of(Puzzle(6, blocks=blocks))
        weights = random.integers(-50, 50, position.lines)
        for own, (lines, numbers, total) in zip(
            position.weigh(weights)[1], position.directions, strict=True
        ):
            sets = [list(each) for each in combinations(range(len(numbers)), 6)]
            sets = [each for each in sets if numbers[each].sum() == total]
            assert list(own - lines.start) in sets
            assert weights[own].sum() == min(weights[lines][each].sum() for each in sets)


@pytest.mark.slow
def test_a_search_that_bounds_every_position_loses_no_solution(monkeypatch):
    monkeypatch.setattr(branch, "SLICE_NODES", 1)
    cuts = 0
    for seed in range(30):
        puzzle = excluded_diagonals(11, 5 + seed % 4, seed)
        expected, name = plain_search(puzzle), "lookahead:budget=off:sets=off"
        assert sorted(listed(puzzle, name, threads=1 + seed % 2)) == expected
        answer = ask(puzzle, "solve", name)
        assert answer.solution in (expected or [None])
        cuts += answer.effort.get("cuts", 0)
        assert "cuts" not in ask(puzzle, "solve", f"{name}:bound=off").effort
    assert cuts > 10


def test_narrowing_closes_no_square_of_a_solution():
    closed = 0
    for puzzle in filter(plain_search, map(tight_puzzle, range(60))):
        position = position_of(puzzle)
        used = {queen for board in plain_search(puzzle) for queen in enumerate(board)}
        lost = position.squares[~narrow(position)].tolist()
        assert used.isdisjoint(map(tuple, lost))
        closed += len(lost)
    assert closed > 100


@pytest.mark.slow
def test_a_search_that_starts_afresh_on_fewer_squares_keeps_its_verdict(monkeypatch):
    lay_out, afresh = model.lay_out, []
    monkeypatch.setattr(branch, "SLICE_NODES", 1)
    monkeypatch.setattr(parallel_search, "relax", lambda position: Relaxed())
    monkeypatch.setattr(model, "_ATTEMPTS", [(1, 0)])

    def noting_narrowed(puzzle, *is_open):
        afresh.extend(is_open)
        return lay_out(puzzle, *is_open)

    monkeypatch.setattr(model, "lay_out", noting_narrowed)
    verdicts = set()
    for seed in range(30):
        puzzle = excluded_diagonals(11, 6 + seed % 4, seed)
        before, answer = len(afresh), ask(puzzle, "solve", "lookahead:budget=off")
        assert answer.solution in (plain_search(puzzle) or [None])
        verdicts |= {answer.status} if len(afresh) > before else set()
    assert verdicts == {"solved", "impossible"}


def test_an_easy_puzzle_never_tries_it():
    assert list(ask(Puzzle(40, [(0, 0)]), "solve", "lookahead").effort) == ["nodes"]


@pytest.mark.slow
def test_the_first_boards_reproduce_the_checksum_of_the_oeis_table():
    """The SHA-256 of A141843's table, as the oeis/oeisdata repository records it."""
    terms = []
    for n in range(1, 62):
        board = published.FIRST_SOLUTIONS.get(n) if 4 <= n < 48 else None
        board = board or ask(Puzzle(n), "first", "lookahead", threads=2).solution
        terms += [column + 1 for column in board or [-1] * n]
    table = "".join(f"{index} {term}\n" for index, term in enumerate(terms, 1))
    expected = "883c716b48815b2f8f9edcd10d033d7d4800267083f60bffd3b837be03fe4d2c"
    assert sha256(table.encode()).hexdigest() == expected
