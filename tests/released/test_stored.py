"""What a release stored keeps opening, whole."""

import json
import shlex
import shutil
from itertools import product
from pathlib import Path

import pytest

import queenslab
from queenslab import Puzzle, bench, count, first, read_records
from queenslab.cli.app import main
from support.campaign import lines
from support.oracle import plain_search

HERE = Path(__file__).parent
RELEASES = "b965cbf", "c171bde"


def cases(name):
    return [case for path in sorted(HERE.glob(f"*/{name}")) for case in lines(path)]


@pytest.fixture
def old(tmp_path, request):
    release = getattr(request, "param", RELEASES[0])
    return shutil.copytree(HERE / release / "stored", tmp_path / "old")


@pytest.mark.parametrize("old", RELEASES, indirect=True)
def test_records_open_with_every_value(old):
    stored = lines(old / "results" / "runs.jsonl")
    for record, line in zip(read_records(old / "results"), stored, strict=True):
        assert {key: record.to_json()[key] for key in line} == line


@pytest.mark.parametrize("old", RELEASES, indirect=True)
def test_a_suite_finds_all_of_its_runs_done(old, monkeypatch):
    runs = lines(old / "results" / "runs.jsonl")
    monkeypatch.setattr(  # With other solver libraries than it had, it is rightly refused.
        "queenslab.runners.store.versions.this_environment",
        lambda: read_records(old / "results")[0].environment,
    )
    campaign = bench(old / "suite.toml", old / "results")
    assert (campaign.runs, campaign.new_runs, campaign.wrong) == (len(runs), 0, {})


@pytest.mark.parametrize("old", ["c171bde"], indirect=True)
def test_labels_reach_the_report(old):
    assert ",mine.py,Mine," in queenslab.report(old / "results").scores_csv.read_text()


@pytest.mark.parametrize(
    ("name", "puzzle"),
    [
        ("first-20", 20),
        ("first-30", 30),
        ("first-puzzle", Puzzle(14, [(0, 2)], [(1, 0), (1, 4)])),
        ("impossible-6", Puzzle(6, [(5, 0)])),
    ],
)
def test_certificates_verify(name, puzzle):
    assert queenslab.verify(HERE / "c171bde" / "stored" / f"{name}.json", puzzle).verified


@pytest.mark.parametrize("case", cases("seeds.jsonl"), ids=lambda case: case["line"])
def test_a_seed_gives_the_same(case, capsys):
    assert main(shlex.split(case["line"])) == 0
    printed = map(json.loads, capsys.readouterr().out.splitlines())
    for now, then in zip(printed, case["output"], strict=True):
        assert {key: now[key] for key in then} == then


def test_what_was_written_reads_back():
    boards = cases("boards.jsonl")
    assert boards
    for case in boards:
        assert queenslab.parse_puzzle(case["text"]).to_json() == case["puzzle"], case["from"]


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


@pytest.mark.parametrize(
    ("old", "model", "units"),
    [("b965cbf", "bitmask", 48), ("b965cbf", "lookahead", 48), ("c171bde", "join", 9)],
    indirect=["old"],
)
def test_version_1_units_of_a_puzzle_do_too(old, model, units):
    blocks = {(r, c) for r, c in product(range(15), repeat=2) if (3 * r + 5 * c) % 7 < 2}
    puzzle = Puzzle(15, [(5, 6)], blocks - {(5, 6)}, [9])
    resumed = count(puzzle, checkpoint=old / f"count-{model}-puzzle.checkpoint")
    assert (resumed.model, resumed.effort["units"]) == (model, units - 4)
    assert resumed.count == len(plain_search(puzzle))
