"""Programs as people write them: which function is called, and what its reply means."""

import ast
import json
from pathlib import Path

import pytest

import queenslab
from queenslab import Puzzle, UnsupportedError
from queenslab.runners.loading.outline import Outline
from support.oracle import all_solutions, completions
from support.programs import require_model

CASES = Path(__file__).parent / "cases"
ALL = (CASES / "own-function.py").read_text()
SIX = all_solutions(6)


@pytest.mark.parametrize(
    "case",
    [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()],
    ids=lambda case: case["file"],
)
@pytest.mark.slow
def test_each_kind_of_program_is_a_model(case, command):
    file = str(CASES / case["file"])
    require_model(file)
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
        ("def ok(x): return x\ndef go(x, y): ok(x), go(x, y)\ngo(sys.argv, 0)", ["__main__"]),
        ("n = int(input())\nb = [n]\ndef a(x): return b[x]", ["__main__"]),
        ("def a(n): return n\nprint(a(int(input())))", ["__main__", "a"]),
        ("def a(n): n + 1", []),
        ("N = 8\ndef a(n): return n\nprint(a(N))", ["a"]),
        ("N = 8\ndef a(n): return n + N\nprint(a(N))", ["__main__", "a"]),
        ("n = 0\nprint(n)\ninput('Press Enter')", []),
        ("class S:\n def a(self, n): return self.b(n)\n def b(self, n): return n", ["S.a"]),
        ("class S:\n def __init__(self, n): self.n = n\n def go(self): return 1", ["S.go"]),
        ("class S:\n def __init__(self, n): self.go(n)\n def go(self, n): print(n)", ["S"]),
    ],
)
def test_the_function_that_takes_the_size_is_found(source, entries):
    assert Outline(ast.parse(source).body).entries == entries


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
@pytest.mark.slow_after(1)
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
    assert finding.needs_look and "too small" in finding.message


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
        ("squares.MZN", SQUARES),
        ("zero.lp", FROM_ZERO),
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


def test_a_minizinc_error_is_whole_and_has_its_line(write):
    name = "no_such_predicate_" * 12
    (finding,) = queenslab.grade(write(f"int: n;\nconstraint {name}(n);", "m.mzn")).findings
    assert finding.line == 2
    assert finding.message.startswith("MiniZinc: type error: no function or predicate")


def test_an_included_file_is_part_of_the_model(write, tmp_path):
    write((CASES / "own-model.lp").read_text(), "rules.lp")
    path = write('#include "rules.lp". #const n=4.', "main.lp")
    assert queenslab.compare(5, "count", models=[path], out=tmp_path).runs[0].count == 10
    write("% Nothing.", "rules.lp")
    with pytest.raises(queenslab.InputError, match="another version"):
        queenslab.compare(5, "count", models=[path], out=tmp_path)
