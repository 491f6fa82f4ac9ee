"""What a release stored keeps opening, whole."""

import shutil
from itertools import product

import pytest

import queenslab
from queenslab import Puzzle, bench, count, first, read_records
from support.campaign import lines
from support.oracle import plain_search
from support.product import VERSION_1

RUNS = lines(VERSION_1 / "results" / "runs.jsonl")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "old")


def test_version_1_records_open_with_every_value():
    stored = lines(VERSION_1 / "results" / "runs.jsonl")
    records = read_records(VERSION_1 / "results")
    for record, line in zip(records, stored, strict=True):
        assert {key: record.to_json()[key] for key in line} == line
    assert {line["outcome"] for line in stored} == {"finished", "timeout", "skipped"}
    assert {r.count for r in records if r.puzzle.n == 8 and r.fundamental} == {12}


def test_a_version_1_suite_finds_all_of_its_runs_done(old):
    campaign = bench(old / "suite.toml", old / "results")
    assert (campaign.runs, campaign.new_runs, campaign.wrong) == (len(RUNS), 0, {})


def test_version_1_checkpoints_open(old):
    assert count(8, fundamental=True, checkpoint=old / "answer.checkpoint").classes == {8: 11, 4: 1}
    assert len(lines(old / "answer.checkpoint")) == 2
    resumed = first(16, model="sat", checkpoint=old / "first.checkpoint")
    prefixes = [line.get("prefix") for line in lines(old / "first.checkpoint")]
    assert all(len(prefix) > 6 for prefix in prefixes[2:-1]) and len(prefixes[1]) == 6
    assert resumed.solution == (0, 2, 4, 1, 12, 8, 13, 11, 14, 5, 15, 6, 3, 10, 7, 9)  # A141843


@pytest.mark.parametrize(
    ("name", "n", "total"),  # A000170
    [
        ("bitmask", 16, 14772512),
        ("join", 15, 2279184),
        ("join-even", 14, 365596),
        ("lookahead", 13, 73712),
    ],
)
def test_version_1_units_still_add_up_with_the_rest(old, name, n, total):
    """This fails if a model's units are ever numbered in another way."""
    path = old / f"count-{name}.checkpoint"
    saved = [entry for entry in lines(path) if entry["entry"] == "units"]
    resumed = queenslab.count(n, model=name.split("-")[0], checkpoint=path)
    assert (resumed.count, resumed.effort["units"]) == (total, saved[0]["total"] - 4)


@pytest.mark.parametrize("model", ["bitmask", "lookahead"])
def test_version_1_units_of_a_puzzle_do_too(old, model):
    blocks = {(r, c) for r, c in product(range(15), repeat=2) if (3 * r + 5 * c) % 7 < 2}
    puzzle = Puzzle(15, [(5, 6)], blocks - {(5, 6)}, [9])
    resumed = count(puzzle, checkpoint=old / f"count-{model}-puzzle.checkpoint")
    assert (resumed.model, resumed.effort["units"]) == (model, 48 - 4)
    assert resumed.count == len(plain_search(puzzle))
