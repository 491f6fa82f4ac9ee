"""A true claim gets a certificate that is verified, and no damage gets a false one through."""

import copy
import gzip
import json
import lzma
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import queenslab
from queenslab import InputError, Puzzle, verify
from queenslab.checking import published
from queenslab.checking.board import check_givens
from queenslab.checking.certificate import MAX_BYTES, _Knapsack
from queenslab.errors import UnsupportedError, WrongAnswerError
from queenslab.runners.certificates import prover
from queenslab.runners.isolation.events import ignore
from support.oracle import all_solutions, plain_search
from support.product import ROOT, cli, cli_json
from support.small_puzzles import FAMILIES, tight_puzzle


def certificate_of(puzzle, solution, seconds=60):
    return {
        "format": "queenslab-certificate",
        "version": 1,
        "puzzle": puzzle.to_json(),
        "solution": solution and list(solution),
        "proof": prover.grow_trees(puzzle, solution, seconds, 1, ignore),
    }


def steps_of(certificate):
    return [step for tree in certificate["proof"] for step in tree]


@pytest.fixture
def no_plain_trees(monkeypatch):
    """Small puzzles then need weights, as large ones do."""
    monkeypatch.setattr(prover, "_SHORT_TREE", 1)
    monkeypatch.setattr(prover, "_QUICK_TREE", 1)


@pytest.fixture(scope="module")
def made():
    return queenslab.certify(queenslab.first(30))


@pytest.fixture
def thirty(made):
    return copy.deepcopy(made)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.slow_after(1)
def test_what_brute_force_finds_is_certified(family, no_plain_trees):
    kinds = set()
    for puzzle in map(FAMILIES[family], range(15)):
        assert check_givens(puzzle).valid
        certificate = certificate_of(puzzle, min(plain_search(puzzle), default=None))
        assert verify(certificate, puzzle).verified
        kinds |= {step[0] for step in steps_of(certificate)}
    assert "weights" in kinds


def test_a_split_into_sets_of_diagonals_is_verified(no_plain_trees, monkeypatch):
    monkeypatch.setattr(prover, "relax", lambda position: (None, None))
    kinds = set()
    for puzzle in map(tight_puzzle, range(40)):
        certificate = certificate_of(puzzle, min(plain_search(puzzle), default=None))
        assert verify(certificate).verified
        kinds |= {step[0] for step in steps_of(certificate)}
    assert {"weights", "sum", "difference"} <= kinds


@pytest.mark.slow
def test_no_proof_survives_a_change_that_gives_the_puzzle_a_solution(no_plain_trees):
    changed = 0
    for puzzle in map(tight_puzzle, range(150)):
        if not plain_search(puzzle):
            certificate = certificate_of(puzzle, None)
            for key in "blocks", "sums", "differences":
                for index in range(len(certificate["puzzle"][key])):
                    looser = copy.deepcopy(certificate)
                    del looser["puzzle"][key][index]
                    if plain_search(Puzzle.from_json(looser["puzzle"])):
                        assert verify(looser).fault
                        changed += 1
    assert changed > 50


def test_no_weights_prove_a_false_claim():
    random = Random(3)
    certificate = certificate_of(Puzzle(3), None) | {"puzzle": Puzzle(5).to_json()}
    certificate = json.loads(json.dumps(certificate))
    for _ in range(300):
        weights = [[random.randint(-4, 4) for _ in range(size)] for size in (5, 9, 9)]
        assert "need a step" in verify(certificate | {"proof": [[["weights", *weights]]]}).fault


def test_the_prover_refuses_a_false_claim():
    with pytest.raises(WrongAnswerError, match="missed a solution"):
        certificate_of(Puzzle(8), all_solutions(8)[1])


def test_a_valid_board_that_is_not_the_first_is_refused():
    certificate = certificate_of(Puzzle(8), all_solutions(8)[0])
    for board in all_solutions(8)[1:]:
        assert verify(certificate | {"solution": list(board)}).fault


def test_a_missing_or_extra_branch_or_tree_is_noticed():
    certificate = certificate_of(Puzzle(10), published.FIRST_SOLUTIONS[10])
    for number, tree in enumerate(certificate["proof"]):
        for trees in [], [[*tree, tree[-1]]], *([tree[:at]] for at in range(len(tree))):
            proof = certificate["proof"].copy()
            proof[number : number + 1] = trees
            assert verify(certificate | {"proof": proof}).fault


@pytest.mark.slow
def test_changed_weights_are_refused(thirty):
    assert verify(thirty).verified
    step = next(step for step in steps_of(thirty) if step[0] == "weights")
    step[2] = [-weight for weight in step[2]]
    assert verify(thirty).fault


@pytest.mark.parametrize(
    "damage",
    [
        {"solution": None},
        {"solution": [0] * 30},
        {"solution": [0, 2]},
        {"solution": "0 2 4"},
        {"proof": []},
        {"proof": 7},
        {"proof": [[["row", 0]]]},
        {"proof": [[["weights", [0.5], [], []]]]},
        {"proof": [[[]]]},
        {"puzzle": {"n": 30}},
        {"puzzle": None},
    ],
    ids=str,
)
def test_malformed_parts_are_faults(thirty, damage):
    found = verify(thirty | damage)
    assert found.fault and not found.verified


def test_a_certificate_of_another_puzzle_is_refused(thirty):
    assert verify(thirty, 30).verified
    assert verify(thirty, Puzzle(30, blocks=[(29, 29)])).fault == "it is about another puzzle"


def test_givens_that_clash_need_no_proof():
    certificate = queenslab.certify(queenslab.solve(Puzzle(8, [(0, 0), (3, 3)])))
    assert certificate["proof"] == [] and verify(certificate).verified


def test_a_proof_cut_short_lists_its_open_cases(tmp_path):
    path = tmp_path / "short.json"
    path.write_text(json.dumps(certificate_of(Puzzle(4), (1, 3, 0, 2), seconds=-1)))
    found = cli_json("verify", path, code=3)
    assert (found["verified"], found["open"], found["fault"]) == (False, [[[0, 0]]], None)
    assert cli("verify", path).stdout.startswith("not verified, with 1 case open")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "too deeply nested"),
        (" " * (MAX_BYTES + 1), "too large"),
        ("8 queens", "not JSON"),
        ("{}", "not in the queenslab-certificate format"),
        ('{"format": "queenslab-certificate", "version": 2}', "needs a newer queenslab"),
    ],
    ids=lambda value: value[:20],
)
def test_other_files_are_refused_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "other.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        verify(path)


def test_jobs_past_the_limits_are_refused(thirty):
    with pytest.raises(InputError, match="250 empty rows"):
        verify(thirty | {"puzzle": thirty["puzzle"] | {"n": 10**8}})
    with pytest.raises(UnsupportedError, match="250 empty rows"):
        queenslab.certify(queenslab.solve(Puzzle(300, [(0, 0), (1, 1)])))
    with pytest.raises(InputError, match="only a first solution"):
        queenslab.certify(queenslab.solve(8))


def test_the_commands_write_and_verify(tmp_path):
    path = tmp_path / "proof.json"
    assert cli("solve", 6, "--queens", "a1", "--certificate", path).returncode == 0
    assert cli("verify", path).stdout == "verified: n=6, queens a1: there is no solution\n"
    assert cli("verify", path, "--puzzle", 6, "--queens", "a1").returncode == 0
    assert cli("verify", path, "--puzzle", 6).returncode == 1
    before = path.read_text()
    assert "No certificate" in cli("solve", 6, "--certificate", path).stderr
    assert cli("first", "4..6", "--certificate", path).returncode == 2
    assert path.read_text() == before


@pytest.mark.slow
def test_a_kept_certificate_proves_its_row_of_the_table():
    folder = ROOT / "reports" / "first"
    assert verify(folder / "68.json.xz", 68).verified
    lines = [line.split() for line in (folder / "b141843.txt").read_text().splitlines()]
    assert [int(index) for index, _ in lines] == [*range(1, len(lines) + 1)]

    def row(n):
        return [int(column) - 1 for _, column in lines[n * (n - 1) // 2 :][:n]]

    for path in folder.glob("*.json.xz"):
        solution = json.loads(lzma.decompress(path.read_bytes()))["solution"]
        assert solution == row(len(solution))
    assert all(row(n) == list(board) for n, board in published.FIRST_SOLUTIONS.items())


@pytest.mark.parametrize(("ending", "packing"), [("gz", gzip), ("xz", lzma)])
def test_a_compressed_certificate_is_read_as_it_is_and_within_the_limit(tmp_path, ending, packing):
    path, text = tmp_path / f"c.json.{ending}", json.dumps(certificate_of(Puzzle(3), None)).encode()
    path.write_bytes(packed := packing.compress(text))
    assert verify(path, 3).verified
    for damaged in text, packed[:-9], packed[:30] + b"\xff" * 20 + packed[50:]:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="cannot be decompressed"):
            verify(path)
    path.write_bytes(packing.compress(b" " * (1 << 20)) * 65 + packed)
    with pytest.raises(InputError, match="too large"):
        verify(path)


def test_the_example_in_the_manual_is_verified():
    text = (ROOT / "docs" / "certificates.md").read_text("utf-8")
    assert verify(json.loads(text.split("```json")[1].split("```")[0])).verified


@given(st.dictionaries(st.integers(-6, 9), st.integers(-9, 9), max_size=9), st.data())
@settings(max_examples=400)
def test_the_checkers_knapsack_finds_exactly_the_sets_that_brute_force_does(weights, data):
    weights = dict(sorted(weights.items()))
    wanted = data.draw(st.integers(1, len(weights) + 1))
    sets = list(combinations(weights, wanted))
    total = data.draw(st.sampled_from([*map(sum, sets), -40, 3, 40]))
    heaviest = data.draw(st.integers(-10, 30))
    weighed = [(sum(map(weights.get, each)), each) for each in sets if sum(each) == total]
    knapsack = _Knapsack(weights, wanted, total)
    assert sorted(knapsack.sets(heaviest)) == sorted(x for x in weighed if x[0] <= heaviest)
    assert knapsack.lightest == min(weighed)[0] if weighed else knapsack.lightest > 10**15


def test_the_claim_tells_its_puzzle_from_every_other():
    def claim(puzzle):
        return queenslab.verify(queenslab.certify(queenslab.solve(puzzle))).claim

    assert claim(Puzzle(6, [(5, 0)], [(0, 0)], [3])) == (
        "n=6, queens a1, blocked a6, sums 3: there is no solution"
    )
    many = [Puzzle(30, blocks=[(row, column) for column in range(30)]) for row in (0, 1)]
    assert len({claim(puzzle) for puzzle in many}) == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"solution"', '"solution": [0, 1, 2, 3], "solution"', "'solution' twice"),
        ('"n"', '"n": 5, "n"', "'n' twice"),
        ('"n"', '"rules": "toroidal", "n"', "no key 'rules'"),
    ],
)
def test_a_file_that_could_be_read_as_another_claim_is_refused(tmp_path, old, new, cause):
    text = json.dumps(queenslab.certify(queenslab.first(4)))
    (tmp_path / "c.json").write_text(text.replace(old, new))
    with pytest.raises(queenslab.InputError, match=cause):
        queenslab.verify(tmp_path / "c.json")
