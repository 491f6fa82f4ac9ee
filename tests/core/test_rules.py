"""Other rules, from the text of a puzzle to its answers, hints and pictures."""

import json
from collections import Counter
from itertools import permutations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import queenslab
from queenslab import Format, InputError, Puzzle, UnsupportedError, format_board, parse_puzzle
from queenslab.checking.board import check_solution, is_solution
from queenslab.core.puzzle import puzzle_id
from queenslab.core.region_puzzles import connected_regions
from queenslab.notations import as_puzzle
from support.jobs import ask
from support.oracle import completions, images, plain_search
from support.product import ROOT, cli, cli_json
from support.strategies import variants
from support.student_models import SETS, wrapped

ROWS = ["AABBB", "ACCBB", "DDCCB", "DDDEE", "DEEEE"]
FIVE = Puzzle(5, regions=ROWS)
LEVELS = ROOT.parent / "shared" / "data" / "regions" / "levels.jsonl"
WRAPS = "all(len({(c + s * r) % n for r, c in enumerate(b)}) == n for s in (1, -1))"
TOROIDAL = wrapped(f"return (b for b in right(n, queens) if {WRAPS})")


@given(variants())
def test_the_checker_agrees_with_brute_force(puzzle):
    right = completions(puzzle)
    for board in [*right, *list(permutations(range(puzzle.n)))[::37]]:
        assert is_solution(puzzle, board) == check_solution(puzzle, board).valid == (board in right)


@pytest.mark.parametrize(
    ("puzzle", "board", "words"),
    [
        (Puzzle(4, rules="toroidal"), [1, 3, 0, 2], "wraps round the toroidal board"),
        (Puzzle(4, rules="superqueens"), [1, 3, 0, 2], "knight's move"),
        (FIVE, [0, 1, 4, 2, 3], "a5 and b4 attack each other by touching"),
        (FIVE, [1, 3, 0, 2, 4], "in region D"),
        (Puzzle(4, at_most_one=[[(0, 1), (1, 3)]]), [1, 3, 0, 2], "in at_most_one group 1"),
        (Puzzle(4, exactly_one=[[(0, 0)]]), [1, 3, 0, 2], "exactly_one group 1 has no queen"),
    ],
)
def test_the_checker_names_the_rule(puzzle, board, words):
    assert words in " ".join(queenslab.check(board, puzzle).faults)


@pytest.mark.skipif(not LEVELS.exists(), reason="the levels are not in ../shared/data/regions")
def test_the_public_levels_have_their_recorded_counts():
    levels = [json.loads(line) for line in LEVELS.read_text().splitlines()]
    for level in (each for each in levels if each["solutions"] < 1000):
        puzzle = parse_puzzle("\n".join(level["regions"]))
        assert puzzle == parse_puzzle(json.dumps(level))
        assert ask(puzzle, "count", "auto").count == level["solutions"]


@given(variants())
def test_what_is_written_reads_back(puzzle):
    for style in Format:
        assert parse_puzzle(format_board(puzzle, style=style)) == puzzle
    assert parse_puzzle(json.dumps(puzzle.to_json())) == puzzle


def test_a_classic_puzzle_keeps_its_id_and_others_get_their_own():
    classic = Puzzle(5, rules="classic", at_most_one=[])
    assert puzzle_id(classic) == puzzle_id(Puzzle(5)) and "rules" not in classic.to_json()
    assert len({puzzle_id(x) for x in (classic, FIVE, Puzzle(5, rules="toroidal"))}) == 3


@pytest.mark.parametrize("labels", ["ABCDE", "abcde", "01234", "12345", "🟥🟦🟩🟨🟪", "QXOBY"])
@pytest.mark.parametrize("gap", ["", " ", ",", "\t"])
def test_a_grid_of_labels_is_regions(labels, gap):
    rows = [[labels["ABCDE".index(x)] for x in row] for row in ROWS]
    text = "\r\n".join(map(gap.join, rows))
    for each in (
        text,
        f"Regions, level 3\n\n{text}\n",
        f"Regions,,\n{text}",
        json.dumps(rows, ensure_ascii=False),
    ):
        assert parse_puzzle(each) == Puzzle(5, regions=rows) == as_puzzle(rows)
    assert parse_puzzle(f"{text}\nqueens: a5\nblocked: c1").queens == ((0, 0),)
    for board in "[0, -1, -1, -1, -1]", "Q....\n" + ".....\n" * 4:
        assert parse_puzzle(f"{text}\n\n{board}") == Puzzle(5, [(0, 0)], regions=rows)


@pytest.mark.parametrize("name", ["regions", "weights"])
@pytest.mark.parametrize("form", ["{} = {}", "{}:\n{}", "A title\n{}: {};"])
def test_a_matrix_in_brackets_has_its_name_before_it(name, form):
    rows = [[1, 1, 2, 2], [1, 3, 3, 2], [4, 4, 3, 2], [4, 4, 4, 4]]
    for matrix in str(rows), str(rows).replace("],", "],\n"):
        assert parse_puzzle(form.format(name, matrix)) == Puzzle(4, **{name: rows})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("AABBB\nACCBB\nDDCCB\nDDDDD\nDDDDD", "needs 5, but this has 4 regions"),
        ("AABBB\nACCBB\nDDCC\nDDDEE\nDEEEE", "line 3: .*this row has 4 cells"),
        ("\n".join([*ROWS, "rules: toroidal"]), "do not go with toroidal"),
        ("n=7\nrules: hexagonal", "unknown rules 'hexagonal'"),
        ("n=7\nrules: toroidal\nrules: superqueens", "given twice"),
        ("# toroidal\nn=7", "rules: toroidal"),
        ("n=4\nexactly_one: a1 e5", "line 2"),
        ('{"n": 4, "exactly_one": [[]]}', "group 1 has no square"),
        ('{"n": 4, "at_most_one": [[0, 1], [1, 2]]}', "0 is not a"),
        ('{"n": 4, "at_most_one": [[[0, 4]]]}', "off the 4x4 board"),
    ],
)
def test_bad_rules_are_refused_by_cause(text, words):
    with pytest.raises(InputError, match=words):
        parse_puzzle(text)


def test_the_flag_sets_the_rules_but_overrides_none():
    assert cli_json("count", 7, "--rules", "toroidal")["count"] == 28
    assert cli("count", "-", "--rules", "toroidal", stdin="n=7\nrules: superqueens").returncode == 2
    assert cli("check", "-", "--rules", "toroidal", stdin="1 3 0 2").returncode == 1


def test_what_is_classic_refuses_by_name():
    puzzle = Puzzle(6, rules="toroidal")
    for ask_it in (
        lambda puzzle: queenslab.certify(queenslab.solve(puzzle)),
        lambda puzzle: queenslab.count(puzzle, model="join"),
        lambda puzzle: queenslab.count(puzzle, model="cpsat:formulation=dual"),
    ):
        with pytest.raises(UnsupportedError, match="not toroidal"):
            ask_it(puzzle)


def test_a_file_says_which_rules_it_has(tmp_path):
    (plain := tmp_path / "plain.py").write_text(TOROIDAL)
    (said := tmp_path / "said.py").write_text(f"SUPPORTED_RULES = 'toroidal'\n{TOROIDAL}")
    models = [str(said), f"{plain}:rules=toroidal", str(plain)]
    found = queenslab.compare(Puzzle(7, rules="toroidal"), "count", models=models)
    assert (found.verdict, [run.count for run in found.runs]) == ("agree", [28, 28, None])
    with pytest.raises(UnsupportedError, match="not classic"):
        queenslab.count(7, model=str(said))


def test_a_submission_is_graded_under_the_rules(tmp_path):
    (path := tmp_path / "mine.py").write_text(TOROIDAL)
    assert queenslab.grade(path, rules="toroidal", sizes=[4, 5, 7]).passed
    path.write_text(SETS)
    failed = queenslab.grade(path, rules="toroidal", sizes=[4, 5, 7])
    assert "wraps round" in failed.findings[0].message and not failed.passed


@pytest.mark.parametrize(
    "puzzle",
    [Puzzle(7, rules="toroidal"), Puzzle(5, regions=[[row] * 5 for row in range(5)])],
    ids=Puzzle.describe,
)
def test_classes_under_other_rules(puzzle):
    boards = completions(puzzle)
    kept = range(8) if puzzle.rules == "toroidal" else (1, 3, 5, 7)  # Stripes have no quarter turn.
    classes = {frozenset(images(board)[k] for k in kept) for board in boards}
    assert ask(puzzle, "count", "auto", fundamental=True).classes == Counter(map(len, classes))


@settings(max_examples=25)
@given(variants())
def test_hints_and_reasons_hold(puzzle):
    boards = completions(puzzle)
    used = {queen for board in boards for queen in enumerate(board)}
    found, step = queenslab.hint(puzzle), queenslab.next_step(puzzle)
    assert found.unique == (len(boards) == 1) and used.isdisjoint([*found.dead, *step.dead])
    assert step.square in (None, *used)
    if step.is_forced:
        assert all(board[step.square[0]] == step.square[1] for board in boards)
    why = queenslab.explain(puzzle)
    assert (why.status == "solved") == bool(boards)
    for each in found, step, why:
        assert parse_puzzle(each.to_text()) == puzzle
        assert ElementTree.fromstring(each.to_svg()).tag.endswith("svg")


def test_a_reason_names_a_region():
    puzzle = Puzzle(4, regions=["BABB", "BBBB", "DDCC", "DDCC"])
    assert queenslab.next_step(puzzle).reason == "region A has only b4 left"


@pytest.mark.parametrize("seed", range(8))
def test_new_regions_are_connected_and_have_one_solution(seed):
    puzzle = connected_regions(n := 4 + seed % 5, seed)
    assert len(completions(puzzle)) == 1
    for label in {x for row in puzzle.regions for x in row}:
        own = [(r, c) for r in range(n) for c in range(n) if puzzle.regions[r][c] == label]
        reached = own[:1]
        for r, c in reached:
            reached += [x for x in own if abs(x[0] - r) + abs(x[1] - c) == 1 and x not in reached]
        assert len(reached) == len(own)


@pytest.mark.parametrize(("n", "rules"), [(7, "toroidal"), (11, "superqueens")])
def test_a_new_puzzle_has_one_completion_under_its_rules(n, rules):
    made = queenslab.generate(n, rules=rules, seed=1)
    assert made.puzzle.rules == rules and plain_search(made.puzzle) == [made.solution]
    with pytest.raises(InputError, match="has no solution"):
        queenslab.generate(8, rules=rules)


def test_a_suite_takes_rules_and_regions(tmp_path):
    (tmp_path / "s.toml").write_text(
        'models = ["sat", "backtrack"]\ntasks = "count"\n'
        '[[puzzles]]\nsizes = 7\nrules = "toroidal"\n'
        '[[puzzles]]\nfamily = "regions"\nsizes = 6\nseeds = [1]'
    )
    queenslab.bench(tmp_path / "s.toml", tmp_path)
    found = {(x.puzzle.group, x.count) for x in queenslab.read_records(tmp_path)}
    assert found == {("empty boards (toroidal)", 28), ("coloured regions", 1)}
