"""The compiled counters: symmetry, lanes, units and threads."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from queenslab.checking import published
from queenslab.core.answers import Task
from queenslab.core.families import excluded_diagonals, random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask import splitting
from queenslab.models.tuned.bitmask.splitting import border_arrangements
from queenslab.models.tuned.join import model as join
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job, Planned, UnitDone
from support.jobs import ask, events_of
from support.oracle import plain_search


@pytest.mark.parametrize("model", ["bitmask", "join"])
@pytest.mark.parametrize("n", range(1, 17))
def test_published_counts_and_classes(model, n):
    answer = ask(Puzzle(n), "count", model, fundamental=True, threads=2)
    assert answer.count == published.FUNDAMENTAL[n]
    assert sum(size * number for size, number in answer.classes.items()) == published.SOLUTIONS[n]


def test_join_on_the_largest_quick_odd_board():
    assert ask(Puzzle(17), "count", "join", threads=2).count == published.SOLUTIONS[17]


@pytest.mark.parametrize("n", [1, 2, 5, 8, 21])
def test_border_classes_cover_every_arrangement_once(n):
    _, weights = border_arrangements(n)
    assert weights.sum(dtype=np.int64) == n**4


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_puzzles_that_split_into_several_units(seed):
    random = Random(seed)
    blocks = [(r, c) for r in range(14) for c in range(14) if random.random() < 0.42]
    puzzle = Puzzle(14, [(5, 6)] * (seed % 2), set(blocks) - {(5, 6)}, sums=[random.randrange(27)])
    expected = len(plain_search(puzzle))
    for model in "bitmask", "join", "lookahead":
        answer = ask(puzzle, "count", model, threads=2)
        assert (answer.count, answer.effort["units"] > 1) == (expected, True)


@pytest.mark.parametrize("n", range(2, 12))
@pytest.mark.slow
def test_join_with_givens_in_the_middle_rows_and_columns(n):
    random, boards = Random(n), plain_search(Puzzle(n))
    middle = [(line, other) for line in {n // 2, (n - 1) // 2} for other in range(n)]
    for queen in {*middle, *(square[::-1] for square in middle)}:
        block = random.randrange(n), random.randrange(n)
        expected = sum(b[queen[0]] == queen[1] and b[block[0]] != block[1] for b in boards)
        assert ask(Puzzle(n, [queen], [block]), "count", "join").count == expected


@pytest.mark.slow
def test_join_across_wide_gaps_and_up_to_the_last_bit_of_its_words():
    counts = []
    for seed in range(60):
        n = 32 - seed % 3 * 7
        board = ask(Puzzle(n), "solve", "minconflicts", seed=seed).solution
        puzzle = Puzzle(n, Random(seed).sample([*enumerate(board)], n - 1 - seed % 13))
        counts.append(len(plain_search(puzzle)))
        assert ask(puzzle, "count", "join").count == counts[-1]
    assert max(counts) > 20


@pytest.mark.parametrize(
    "puzzle",
    [random_completion(19, 3, 1), excluded_diagonals(16, 2, 1), Puzzle(17, [(8, 8)], [(0, 1)])],
    ids=Puzzle.describe,
)
def test_join_matches_row_order_search_where_its_lists_fill_many_blocks(puzzle):
    assert ask(puzzle, "count", "join").count == ask(puzzle, "count", "bitmask").count > 10**5


@pytest.mark.parametrize("n", [7, 8, 9, 11])
def test_units_that_fix_rows_as_well_as_borders_as_on_large_boards(monkeypatch, n):
    monkeypatch.setattr(splitting, "_BORDERS_SUFFICE", 5)
    answer = ask(Puzzle(n), "count", "bitmask")
    assert (answer.count, answer.effort["units"] >= n) == (published.SOLUTIONS[n], True)


@pytest.mark.parametrize("model", ["bitmask", "join", "lookahead"])
def test_units_can_be_counted_apart_and_resumed(model):
    puzzle = Puzzle(13)
    answer, events = events_of(puzzle, "count", model, only_units=(0, 2))
    plan = next(event for event in events if isinstance(event, Planned))
    done = dict(event for event in events if isinstance(event, UnitDone))
    assert (answer.status, answer.count, sorted(done)) == ("unknown", None, [0, 2])

    answer = ask(puzzle, "count", model, done_units=done, scheme=plan.scheme)
    assert (answer.count, answer.effort["units"]) == (published.SOLUTIONS[13], plan.total - 2)


def test_totals_pass_64_bits_without_overflow():
    done = {0: 2**63, 1: 2**63, 2: 1}
    assert ask(Puzzle(12), "count", "bitmask", done_units=done).count == 2**64 + 1


def test_units_of_another_split_are_refused():
    with pytest.raises(UnsupportedError, match="split as join-1"):
        ask(Puzzle(13), "count", "bitmask", scheme="join-1")


def test_join_refuses_a_memory_limit_that_it_would_break():
    with pytest.raises(UnsupportedError, match=r"needs about \d+ MB"):
        perform(Job(Puzzle(16), Task.COUNT, "join", limits=Limits(memory_mb=20)))


@pytest.mark.parametrize("n", [14, 15])
def test_join_in_parts_as_on_boards_too_large_for_its_workspace(monkeypatch, n):
    whole = join.new_workspace
    monkeypatch.setattr(join, "new_workspace", lambda bits: whole(bits)._replace(keys_at_once=1))
    assert ask(Puzzle(n), "count", "join").count == published.SOLUTIONS[n]


def test_join_splits_the_largest_board_that_it_takes():
    assert join.units(Reduced(Puzzle(32)), Settings()).total > 10**6


@pytest.mark.parametrize("feature", ["", "avx2"])
@pytest.mark.slow
def test_the_kernels_are_right_on_narrower_vectors(tmp_path, feature):
    """With no feature, each primitive takes its portable form, as on Arm."""
    if feature and not get_host_cpu_features().get(feature):
        pytest.skip(f"this processor lacks {feature}")
    other = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": feature and f"+{feature}",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    command = [sys.executable, "-m", "queenslab", "count", "16", "--model", "join"]
    done = subprocess.run(command, env=os.environ | other, capture_output=True, text=True)
    assert f"{published.SOLUTIONS[16]} solutions" in done.stdout, done.stderr


def test_even_boards_use_the_diagonal_reflections_unless_the_saved_work_did_not():
    new, old = (join.units(Reduced(Puzzle(14)), Settings(scheme=x)) for x in (None, "join-1"))
    subtotals = [[*map(units.count, range(units.total))] for units in (new, old)]
    assert (new.scheme, old.scheme) == ("join-2", "join-1") and subtotals[0] != subtotals[1]
    assert sum(subtotals[0]) == sum(subtotals[1]) == published.SOLUTIONS[14]
