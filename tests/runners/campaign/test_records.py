import hashlib
import shutil
from pathlib import Path

import pytest

import queenslab
from queenslab.errors import InputError
from queenslab.puzzle import Puzzle
from queenslab.runners.answers import count, first
from queenslab.runners.campaign.bench import bench
from queenslab.runners.campaign.context import puzzle_id
from queenslab.runners.campaign.journal import Journal
from queenslab.runners.campaign.records import Record, read_records
from support.campaign import lines

# Written by the first release. Never write these files again: later releases must open them.
VERSION_1 = Path(__file__).parent / "version-1"
RUNS = (VERSION_1 / "results" / "runs.jsonl").read_bytes().splitlines(keepends=True)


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


def test_a_puzzles_identity_is_as_documented():
    puzzle = Puzzle(8, [(4, 1), (3, 3)], [(0, 1)], [4], [-2])
    text = b"[8,[[3,3],[4,1]],[[0,1]],[4],[-2]]"
    assert puzzle_id(puzzle) == hashlib.sha256(text).hexdigest()[:32]


@pytest.mark.parametrize("whole", [0, 1])
@pytest.mark.parametrize("cut", [0, 1, 9, 400, -2, -1])
def test_a_line_torn_at_any_byte_costs_only_that_line(tmp_path, whole, cut):
    path = tmp_path / "runs.jsonl"
    path.write_bytes(RUNS[0] * whole + RUNS[1][:cut])
    kept = RUNS[0] * whole + RUNS[1] * (cut == -1)
    records = read_records(tmp_path)
    assert len(records) == kept.count(b"\n")
    journal = Journal(path)
    journal.append(lines(VERSION_1 / "results" / "runs.jsonl")[2])
    journal.close()
    assert path.read_bytes() == kept + RUNS[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (RUNS[1][:50] + b"\n", "damaged"),
        (b"[]\n", "damaged"),
        (b"\xff\n", "damaged"),
        (RUNS[1].replace(b'"version":1', b'"version":2'), "format version 2 needs a newer"),
        (RUNS[1].replace(b'"repeat":0', b'"repeat":"0"'), "damaged"),
        (RUNS[1].replace(b'"seconds":0.5', b'"seconds":NaN'), "damaged"),
    ],
    ids=range(6),
)
def test_other_damage_names_its_line(tmp_path, line, message):
    (tmp_path / "runs.jsonl").write_bytes(RUNS[0] + line + RUNS[2])
    with pytest.raises(InputError, match=f"line 2: {message}"):
        read_records(tmp_path)


def test_keys_from_a_later_release_are_ignored():
    line = lines(VERSION_1 / "results" / "runs.jsonl")[0]
    later = {
        key: value | {"new": 1} if key in ("puzzle", "limits") else value
        for key, value in line.items()
    }
    assert Record.from_json(later | {"new": 1}) == Record.from_json(line)
