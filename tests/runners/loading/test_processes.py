"""Scripts, compiled files and commands, each run as a process."""

import shlex
import sys
from pathlib import Path

import pytest

import queenslab
from queenslab import InputError, Puzzle, UnsupportedError
from support.oracle import completions

CASES = Path(__file__).parent / "cases"
SEARCH = """
found = [[]]
for row in range(N):
    found = [b + [c] for b in found for c in range(N)
             if all(abs(c - x) not in (0, row - r) for r, x in enumerate(b))]
"""
READING = f"N = int(input('Size: '))\n{SEARCH}"
EXTEND = """
int extend(int n, int row, int a, int b, int c) {
    int total = row == n ? 1 : 0;
    for (int bit = 1; bit < 1 << n; bit *= 2)
        if (((a | b | c) & bit) == 0)
            total += extend(n, row + 1, a | bit, (b | bit) * 2, (c | bit) / 2);
    return total;
}
"""


@pytest.mark.parametrize(
    "source",
    [
        f"{READING}print(len(found))\ninput('Press Enter')",
        f"{READING}for b in found: input(f'{{b}}\\nMore? ')",
        f"{READING}print(len(found))\nint(input('Another size: '))",
        f"import sys\n(N,) = map(int, sys.stdin){SEARCH}print(len(found))",
        f"import os\n{READING}os.system(f'echo {{len(found)}}')",
        f"N = 8{SEARCH}print(len(found))\ninput('Press Enter')",
        f"BOARD_SIZE = 8; N = BOARD_SIZE{SEARCH}print(len(found))",
        f"N = 4\nempty = [[0, 0, 0, 0],\n[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]{SEARCH}"
        "print(len(found) + empty[N - 1][N - 1])",
    ],
    ids=range(8),
)
@pytest.mark.slow_after(3)
def test_a_script_runs_as_its_author_runs_it(write, source):
    result = queenslab.count(6, model=write(source))
    assert (result.count, result.clock, result.claimed) == (4, "process", True)


def test_a_scripts_own_modules_come_first(write):
    write("size = len", "queue.py")
    for start in READING, f"N = 8{SEARCH}":
        path = write(f"from queue import size\n{start}print(size(found))")
        assert queenslab.count(6, model=path).count == 4


def test_a_constant_of_another_name_is_chosen_by_an_option(write):
    path = write(f"width = 8\nN = width{SEARCH}print(len(found))")
    with pytest.raises(UnsupportedError, match="no constant such as N"):
        queenslab.count(6, model=path)
    assert queenslab.count(6, model=f"{path}:parameter=width").count == 4
    with pytest.raises(UnsupportedError, match=r"could be size \(8\) or cell_size \(40\)"):
        queenslab.count(6, model=write("size = 8\ncell_size = 40\nprint(size)"))


def test_the_function_answers_what_its_script_does_not(write):
    path = write((CASES / "waits-for-enter.py").read_text())
    assert queenslab.count(6, model=path).clock == "process"
    solved = queenslab.solve(6, model=path)
    assert (solved.status, solved.clock) == ("solved", "calls")


@pytest.mark.parametrize(
    ("ending", "words"),
    [("1 / 0", "ZeroDivisionError: division by zero (line 9)"), ("os.abort()", "by signal")],
)
def test_a_crash_is_not_the_end_of_the_solutions(write, ending, words):
    source = f"import os\n{READING}print(*found[:2], sep='\\n', flush=True)\n{ending}"
    result = queenslab.count(6, model=write(source))
    assert (result.outcome, result.count) == ("error", None) and words in result.reason


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (f"{READING}print(*found[:2], sep='\\n')\nexit(3)", "exits with code 3"),
        (f"N = int(input()) + int(input()){SEARCH}", "more input than the size"),
        (f"{READING}print(len(found) if N < 6 else 'Too large')", "but prints: Size: Too large"),
    ],
    ids=range(3),
)
def test_what_is_not_understood_is_no_answer(write, source, words):
    with pytest.raises(UnsupportedError, match=words):
        queenslab.count(6, model=write(source))


def test_giving_up_does_not_say_that_there_is_no_solution(write):
    result = queenslab.solve(6, model=write("print([0] * int(input()))\nprint('Stuck.')"))
    assert (result.status, result.reason) == ("unknown", "the program gave up")


@pytest.mark.slow
def test_a_command_gets_the_size_or_the_puzzle(write, tmp_path):
    python = f"program:command={shlex.quote(sys.executable)}"
    last = write(f"import sys\nN = int(sys.argv[-1]){SEARCH}print(len(found))")
    for command in f"{python} {last}", f"{python} {last} --size {{n}}":
        assert queenslab.count(6, model=command).count == 4
    with pytest.raises(UnsupportedError, match="only empty boards"):
        queenslab.count(Puzzle(6, [(0, 1)]), model=f"{python} {last}")
    lines = [
        f"import json, sys\npuzzle = json.load(open(sys.argv[1]))\nN = puzzle['n']{SEARCH}",
        "for b in found:\n    if all(b[r] == c for r, c in puzzle['queens']): print(b)",
    ]
    model = f"{python} {write(''.join(lines), 'givens.py')} {{input}}"
    for puzzle in Puzzle(7, [(0, 1)]), Puzzle(6, [(0, 1)]), Puzzle(6, [(0, 0)]):
        assert sorted(queenslab.solutions(puzzle, model=model)) == completions(puzzle)
    assert queenslab.grade(model, sizes=[4], empty=True).passed
    queenslab.compare(6, "count", models=[model], out=tmp_path)
    (record,) = queenslab.read_records(tmp_path)
    assert (record.count, record.clock, record.claimed) == (4, "process", True)
    write("".join(lines) + "\n# Edited.", "givens.py")
    with pytest.raises(InputError, match="version"):
        queenslab.compare(6, "count", models=[model], out=tmp_path)


def test_a_missing_program_or_compiler_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="say which program"):
        queenslab.count(6, model="program")
    with pytest.raises(UnsupportedError, match="needs the program no-such-queens"):
        queenslab.count(6, model="program:command=no-such-queens")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnsupportedError, match="needs the program cc: install a C compiler"):
        queenslab.count(6, model=str(CASES / "counter.c"))


STDIO = f"#include <stdio.h>\n{EXTEND}"
SHOW = 'printf("%d\\n", extend(N, 0, 0, 0, 0));'
METHOD = "int total(int n) { return extend(n, 0, 0, 0, 0); }"
JAVA_MAIN = "public static void main(String[] args)"
COMPILED = [
    ("a.c", f'{STDIO}void main() {{ int N; scanf("%d", &N); {SHOW} }}'),
    ("a.c", f"#define N 8 // Not scanf(.\n{STDIO}int main() {{ {SHOW} }}"),
    ("a.cc", f"{STDIO}void run(int N) {{ {SHOW} }}\nint main() {{ run(8); }}"),
    (
        "a.cpp",
        f"class Solution {{ public: {EXTEND} {METHOD} }};",
    ),
    (
        "any name.java",
        f"package a.b;\npublic class Queens {{ static {EXTEND} {JAVA_MAIN} {{"
        " System.out.println(extend(new java.util.Scanner(System.in).nextInt(), 0, 0, 0, 0)); } }",
    ),
    ("b.java", f"class B {{ {EXTEND} {METHOD} {JAVA_MAIN} {{ new B().total(4); }} }}"),
    (
        "a.java",
        f"class Solution {{ {EXTEND} {METHOD} }}",
    ),
]


@pytest.mark.parametrize(
    ("name", "source"),
    [COMPILED[0], *(pytest.param(*each, marks=pytest.mark.slow) for each in COMPILED[1:])],
    ids=range(len(COMPILED)),
)
def test_a_file_is_compiled_and_run(write, name, source):
    result = queenslab.count(6, model=write(source, name))
    assert (result.count, result.clock, result.claimed) == (4, "process", True)
    assert queenslab.grade(write(source, name), empty=True, task="count", sizes=[3, 5]).passed


def test_a_program_that_reads_other_numbers_too_needs_a_look(write):
    source = f'{STDIO}int main() {{ int t, N = 0; scanf("%d", &t); scanf("%d", &N); {SHOW} }}'
    graded = queenslab.grade(write(source, "a.c"), empty=True, task="count", sizes=[4])
    assert graded.mark is None and "reads several numbers" in graded.to_text()


def test_the_source_of_an_included_header_is_compiled_too(write, tmp_path):
    (tmp_path / "search.h").write_text("int extend(int, int, int, int, int);")
    write(EXTEND, "search.c")
    main = f'#include <stdio.h>\n#include "search.h"\nint main() {{ int N = 8; {SHOW} }}'
    assert queenslab.count(6, model=write(main, "main.c")).count == 4


@pytest.mark.parametrize(
    ("name", "source", "mark"),
    [
        ("a.c", "#define N 8\nint main() { return N + oops; }", 0),
        ("a.c", "#define N 8\n#include <conio.h>\nint main() {}", None),
        pytest.param(
            "A.java",
            f"class A {{ int N = 8;\n{JAVA_MAIN} {{ oops(); }} }}",
            0,
            marks=pytest.mark.slow,
        ),
    ],
    ids=range(3),
)
def test_a_compile_error_has_its_line(write, name, source, mark):
    graded = queenslab.grade(write(source, name))
    assert [(each.kind, each.line) for each in graded.findings] == [("syntax", 2)]
    assert graded.mark == mark
    assert "line 2" in queenslab.count(6, model=write(source, name)).reason
