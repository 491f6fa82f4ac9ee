"""Programs as people write them: which function is called, and what its reply means."""

import ast
import json
from pathlib import Path

import pytest

import queenslab
from queenslab import Puzzle, UnsupportedError, WrongAnswerError
from queenslab.runners.loading.outline import Outline
from queenslab.runners.loading.replies import columns_of, reply_in
from support.oracle import all_solutions, completions
from support.programs import require_model

CASES = Path(__file__).parent / "cases"
ALL = (CASES / "own-function.py").read_text()
SIX = all_solutions(6)


@pytest.fixture
def write(tmp_path):
    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text, "utf-8")
        require_model(str(tmp_path / name))
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    "case",
    [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()],
    ids=lambda case: case["file"],
)
@pytest.mark.slow
def test_each_kind_of_program_is_a_model(case, command):
    require_model(file := str(CASES / case["file"]))
    code, text, _ = command(*(word.replace("{}", file) for word in case["command"]), "--json")
    assert code == case["exit"] and json.loads(text).items() >= case["json"].items()


@pytest.mark.parametrize(
    ("source", "entries"),
    [
        ("def a(n): return b(n)\ndef b(n): return [n]", ["a"]),
        ("def a(n): return n\ndef b(size=8): print(size)", ["a", "b"]),
        ("def a(n): return n\ndef show(board):\n for row in board: print(row)", ["a"]),
        ("def a(n): return n\ndef main(show=False): print(show)", ["a"]),
        ("def a(n): return solver.a(n)", ["a"]),
        ("def a(n, row=0):\n yield from a(n, row + 1)", ["a"]),
        ("def a(row): return a(row + 1)\nn = int(input())", ["__main__"]),
        ("def ok(x): return x\ndef go(x, y): ok(x), go(x, y)\nimport sys\nsys.argv", ["__main__"]),
        ("n = int(input())\nb = [n]\ndef a(x): return b[x]", ["__main__"]),
        ("def a(n): return n\nprint(a(int(input())))", ["a"]),
        ("def a(n): n + 1", []),
        ("class S:\n def a(self, n): return self.b(n)\n def b(self, n): return n", ["S.a"]),
        ("class S:\n def __init__(self, n): self.n = n\n def go(self): return 1", ["S.go"]),
        ("class S:\n def __init__(self, n): self.go(n)\n def go(self, n): print(n)", ["S"]),
    ],
)
def test_the_function_that_takes_the_size_is_found(source, entries):
    assert Outline(ast.parse(source).body).entries == entries


def grid(board, queen="Q", empty=".", gap=" "):
    return "\n".join(gap.join(queen if c == k else empty for k in range(len(board))) for c in board)


def meaning(value, printed="", n=6):
    reply = reply_in(value, lambda: printed, n)
    return [tuple(columns_of(each, n)) for each in reply.boards], reply.is_all, reply.total


@pytest.mark.parametrize(
    "form",
    [
        list,
        grid,
        lambda b: [c + 1 for c in b],
        lambda b: grid(b, gap="").split(),
        lambda b: [list(row) for row in grid(b, empty="#", gap="").split()],
        lambda b: [[int(c == k) for k in range(6)] for c in b],
        lambda b: [[c == k for k in range(6)] for c in b],
        lambda b: dict(reversed([*enumerate(b)])),
        lambda b: {f"q{r}": c for r, c in enumerate(b)},
        lambda b: "".join(map(str, b)),
        lambda b: [*enumerate(b)],
        lambda b: {(r + 1, c + 1) for r, c in enumerate(b)},
    ],
)
def test_one_board_is_told_from_all_in_any_notation(form):
    assert meaning([form(each) for each in SIX]) == (SIX, True, None)
    assert meaning(form(each) for each in SIX) == (SIX, True, None)
    assert meaning([form(SIX[0])]) == (SIX[:1], True, None)
    assert meaning(form(SIX[0])) == (SIX[:1], False, None)


@pytest.mark.parametrize(
    ("printed", "boards", "is_all", "total"),
    [
        ("4", 0, False, 4),
        ("Enter n: \nNumber of solutions for 6 queens: 4\nTime: 0.25 s", 0, False, 4),
        ("Found 14,200 solutions for n=6 in 12 ms", 0, False, 14200),
        ("n=6: 4", 0, False, 4),
        ("".join(f"Solution {k}:\n{grid(b)}\n" for k, b in enumerate(SIX, 1)), 4, True, None),
        ("\n\n".join(grid(b, "1", "0") for b in SIX) + "\nTotal: 4", 4, True, None),
        ("\n".join("".join(map(str, b)) for b in SIX), 4, True, None),
        (f"{list(SIX[0])}\n{list(SIX[1])}\n4", 2, False, 4),
        ("".join(map(str, SIX[0])), 1, False, None),
        (f"{grid(SIX[0])}\nFound 1 solution", 1, False, None),
        (f"{list(SIX[0])}\n{grid(SIX[0])}", 1, False, None),
        (f"{grid(SIX[0])}\nThere is 1 fundamental solution", 1, False, None),
        ("Solution does not exist", 0, True, None),
        ("-1", 0, True, None),
    ],
)
def test_what_is_printed_says_what_the_program_can_do(printed, boards, is_all, total):
    assert meaning(None, printed) == (SIX[:boards], is_all, total)


def test_a_returned_number_is_a_count_and_an_empty_board_is_no_solution():
    assert meaning(4) == ([], False, 4)
    assert meaning(1, grid(SIX[0])) == (SIX[:1], False, None)
    assert meaning([[0] * 3] * 3, n=3) == meaning([-1] * 3, n=3) == meaning(0) == ([], True, None)
    assert meaning([0], n=1) == meaning(None, "Q", n=1) == ([(0,)], True, None)
    assert meaning(None, "[[0, 0]]", n=1) == meaning([[(0, 0)]], n=1) == ([(0,)], True, None)


@pytest.mark.parametrize(
    ("value", "printed"),
    [((SIX, 4), ""), ({"count": 4}, ""), (None, "2 solutions\n4 solutions"), (None, "Q . .\n. .")],
)
def test_what_cannot_be_read_is_unsupported(value, printed):
    with pytest.raises(UnsupportedError):
        meaning(value, printed)


def test_two_queens_in_a_row_are_a_wrong_answer():
    with pytest.raises(WrongAnswerError):
        meaning([["QQ..", "....", "...Q", "..Q."]], n=4)


def test_what_a_program_cannot_do_is_unsupported(write):
    one = write(f"{ALL}\ndef one(n): return next(iter(every_layout(n)), None)")
    assert queenslab.solve(6, model=one).solution == SIX[0]
    assert queenslab.solve(3, model=one).status == "impossible"
    with pytest.raises(UnsupportedError, match="gives one board"):
        queenslab.count(6, model=one)
    with pytest.raises(UnsupportedError, match="only empty boards"):
        queenslab.solve(Puzzle(6, [(0, 1)]), model=one)
    with pytest.raises(UnsupportedError, match="no board and no count"):
        queenslab.solve(3, model=write("def quiet(n): return n > 3"))


def test_two_candidates_are_named_and_either_can_be_chosen(write):
    path = write(f"{ALL}\nclass Other:\n    def total(self, n: int) -> List[int]: return n - 2")
    with pytest.raises(UnsupportedError, match=r"mine.py::every_layout or mine.py::Other.total"):
        queenslab.count(6, model=path)
    both = queenslab.compare(6, "count", models=[f"{path}::every_layout", f"{path}::Other.total"])
    assert both.verdict == "agree"


def test_driver_code_leaves_no_state_and_a_failure_is_noted(write):
    body = "def add(n):\n    found.extend(every_layout(n))\n    return found\n"
    path = write(f"{ALL}\nfound = []\n{body}add(5)\nimport no_such_library")
    result = queenslab.count(6, model=path)
    assert result.count == 4 and "no_such_library" in result.note
    assert queenslab.grade(path, empty=True, sizes=[4, 5]).passed
    broken = write("import no_such_library as lib\ndef go(n): return lib.go(n)")
    assert "No module named" in queenslab.count(6, model=broken).reason


@pytest.mark.parametrize("read", ["input('Size: ')", "open(0).read()", "sys.argv[1]"])
def test_a_script_gets_the_size_each_time(write, read):
    lines = [
        f"import sys\nn = int({read})\nif n < 4: sys.exit('too small')\nall = [[]]",
        "for r in range(n): all = [b + [c] for b in all for c in range(n)",
        "    if all_apart(b, c)]\nprint(len(all))",
    ]
    apart = (
        "def all_apart(b, c): return not any(abs(c-d) in (0, len(b)-r) for r, d in enumerate(b))"
    )
    path = write("\n".join([apart, *lines]))
    assert queenslab.grade(path, empty=True, task="count", sizes=[4, 5, 6]).passed
    (finding,) = queenslab.grade(path, empty=True, task="count", sizes=[3]).findings
    assert finding.kind == "unsupported" and "too small" in finding.message


SQUARES = """int: size = 8; set of int: R = 0..size-1; array[R, R] of var bool: x; var bool: spare;
constraint forall(r in R)(sum(c in R)(x[r,c]) = 1 /\\ sum(c in R)(x[c,r]) = 1);
constraint forall(r, s, c, d in R where r < s /\\ abs(c - d) = s - r)(not (x[r,c] /\\ x[s,d]));
solve satisfy"""
FROM_ZERO = """#const k=8. { at(R,0..k-1) } = 1 :- R=0..k-1. { spare }. seen(R,C) :- at(R,C).
:- at(A,C), at(B,D), A<B, |C-D| = (0;B-A). #show at/2."""


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *((name, (CASES / name).read_text()) for name in ("own-model.mzn", "own-model.lp")),
        *(("squares.MZN", SQUARES), ("zero.lp", FROM_ZERO)),
    ],
    ids=range(4),
)
def test_givens_and_closed_squares_are_added_to_a_model(write, name, source):
    puzzle = Puzzle(7, [(1, 2)], [(0, 0)], [12])
    assert sorted(queenslab.solutions(puzzle, model=write(source, name))) == completions(puzzle)
    assert queenslab.count(3, model=write(source, name)).count == 0


def test_options_choose_among_a_models_parameters_and_variables(write):
    path = write((CASES / "own-model.mzn").read_text() + "array[1..2] of var 0..1: z;", "m.mzn")
    with pytest.raises(UnsupportedError, match=r"m.mzn:variable=file or m.mzn:variable=z"):
        queenslab.count(6, model=path)
    assert queenslab.count(6, model=f"{path}:variable=file").count == 4


def test_an_included_file_is_part_of_the_model(write, tmp_path):
    write((CASES / "own-model.lp").read_text(), "rules.lp")
    path = write('#include "rules.lp". #const n=4.', "main.lp")
    assert queenslab.compare(5, "count", models=[path], out=tmp_path).runs[0].count == 10
    write("% Nothing.", "rules.lp")
    with pytest.raises(queenslab.InputError, match="another version"):
        queenslab.compare(5, "count", models=[path], out=tmp_path)
