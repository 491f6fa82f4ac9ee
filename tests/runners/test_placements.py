import json

import pytest

from queenslab import placements
from queenslab.checking import published
from support.product import cli


def squares_tried(n):
    """The definition, square by square."""
    tried, board = 0, []

    def extend():
        nonlocal tried
        for column in range(n if len(board) < n else 0):
            tried += 1
            if all(c != column and abs(c - column) != len(board) - r for r, c in enumerate(board)):
                board.append(column)
                if extend():
                    return True
                board.pop()
        return len(board) == n

    extend()
    return tried


@pytest.mark.parametrize("n", [*range(1, 14), 19])
def test_matches_a_literal_counter(n):
    assert placements(n).placements == squares_tried(n)


@pytest.mark.slow
def test_all_published_values():
    lines = cli("placements", "1..33", "--json").stdout.splitlines()
    assert {
        line["n"]: line["placements"] for line in map(json.loads, lines)
    } == published.PLACEMENTS


def test_a_time_out_is_no_number():
    done = cli("placements", 50, "--time-limit", 0.1, "--json")
    assert (done.returncode, json.loads(done.stdout)["placements"]) == (3, None)
