"""Estimates are unbiased, their intervals are honest, and none passes for a count."""

import json
from math import exp, inf, log, log10, sqrt
from random import Random
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given

import queenslab
from queenslab import Puzzle, Reduced
from queenslab.checking import published
from queenslab.core.families import blocked_queens, excluded_diagonals
from queenslab.models.tuned.estimate import sampling
from queenslab.models.tuned.estimate.guide import steps_of
from queenslab.runners.estimating import interval_of
from support.oracle import completions, plain_search
from support.strategies import puzzles, variants


def runs(puzzle, size, number):
    steps, guess = steps_of(Reduced(puzzle))
    random = np.random.default_rng(1)
    return [sampling._run(steps, guess, size, random, inf) for _ in range(number)]


@given(puzzles(7) | variants())
def test_a_run_that_drops_no_board_finds_the_count(puzzle):
    left = Reduced(puzzle)
    if left.rows and not left.obstacle():
        (run,) = runs(puzzle, 10**5, 1)
        assert run.is_whole and exp(run.log_count) == pytest.approx(len(completions(puzzle)))


@pytest.mark.parametrize(
    "puzzle",
    [Puzzle(10), blocked_queens(12, 2, 1, 35), excluded_diagonals(11, 2, 1)],
    ids=Puzzle.describe,
)
@pytest.mark.slow_after(1)
def test_tiny_populations_are_right_on_average(puzzle):
    found = [exp(run.log_count) for run in runs(puzzle, 50, 500)]
    error, count = stdev(found) / sqrt(len(found)), len(plain_search(puzzle))
    assert 0 < error < count / 10 and abs(fmean(found) - count) < 3 * error


@pytest.mark.slow
def test_rows_of_more_than_one_word():
    """No exact count is known, but a board and its transpose have the same."""
    blocks = [(row, column) for row in range(35) for column in range(60, 70)]
    one, other = (
        interval_of([run.log_count for run in runs(Puzzle(70, blocks=each), 4000, 60)])
        for each in (blocks, [square[::-1] for square in blocks])
    )
    assert one.log10_low < other.log10_high and other.log10_low < one.log10_high


def test_the_interval_covers_as_often_as_it_claims_even_if_runs_are_skewed():
    random, mean = Random(1), (30 + 0.8**2 / 2) / log(10)
    found = [interval_of([random.gauss(30, 0.8) for _ in range(100)]) for _ in range(1000)]
    assert 0.94 < fmean(each.log10_low <= mean <= each.log10_high for each in found) < 0.98


def test_a_few_lucky_runs_make_no_estimate():
    assert interval_of([5.0] * 6 + [-inf] * 500) is None
    assert interval_of([9.0, 9.5] + [1.0] * 100) is None


def test_the_command(command):
    code, out, _ = command("count", 18, "--estimate", "--time-limit", 1, "--json")
    found = json.loads(out)
    assert (code, found["status"], found["count"]) == (0, "estimated", None)
    middle, low, high = found["estimate"].values()
    assert low < middle < high and abs(middle - log10(published.SOLUTIONS[18])) < 2 * (high - low)
    assert "the estimated count is 92," in command("count", 8, "--estimate")[1]


@pytest.mark.slow
def test_a_large_board_with_few_empty_rows():
    board = queenslab.solve(3000).solution
    puzzle = Puzzle(3000, Random(1).sample([*enumerate(board)], 2988))
    found = queenslab.estimate(puzzle).estimate
    assert found.log10_low == found.log10_high == log10(len(plain_search(puzzle)))


@pytest.mark.parametrize("puzzle", [[3], [6, "--queens", "a1"], [8, "--queens", "a1 b2"]])
def test_no_board_is_unknown_and_never_zero(command, puzzle):
    code, out, _ = command("count", *puzzle, "--estimate", "--json")
    found = json.loads(out)
    assert (code, found["status"], found["count"], found["estimate"]) == (3, "unknown", None, None)


@pytest.mark.parametrize("more", [[251], [8, "--fundamental"], [8, "--model", "sat"]])
def test_what_it_cannot_do_is_refused(command, more):
    code, out, err = command("count", *more, "--estimate")
    assert (code, out) == (2, "") and "estimate" in err


def test_a_limit_costs_only_that_puzzles_estimate(command):
    code, out, _ = command("count", 8, 250, 9, "--estimate", "--time-limit", 0.5, "--json")
    assert (code, [json.loads(line)["status"] for line in out.splitlines()]) == (
        3,
        ["estimated", "unknown", "estimated"],
    )
    assert "memory limit" in queenslab.estimate(30, memory_limit=10).reason


def test_a_count_that_is_cut_short_points_to_it(command):
    code, _, err = command("count", 26, "--time-limit", 0.2)
    assert code == 3 and "--estimate" in err
