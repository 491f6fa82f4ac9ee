import hashlib
import json
from dataclasses import replace

import pytest

from queenslab.core.answers import Dispute
from queenslab.core.puzzle import Puzzle, puzzle_id
from queenslab.errors import InputError
from queenslab.runners.store.journal import Journal
from queenslab.runners.store.records import Record, read_records
from support.campaign import lines
from support.product import VERSION_1

RUNS = (VERSION_1 / "results" / "runs.jsonl").read_bytes().splitlines(keepends=True)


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
        (RUNS[1].replace(b'"build":', b'"build":-'), "damaged"),
        (RUNS[1].replace(b'"solve":', b'"salve":'), "damaged"),
        (RUNS[1].replace(b'"faults":', b'"vaults":'), "damaged"),
    ],
    ids=range(9),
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


def test_a_fault_comes_back_as_it_was_saved():
    record = read_records(VERSION_1 / "results")[0]
    record = replace(record, faults=(Dispute(("a",), "invalid", (0, 10**30)),), classes={8: 1})
    assert Record.from_json(json.loads(json.dumps(record.to_json()))) == record
