import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest
from dratify import check_proof, parse_dimacs

from queenslab.cli.app import main
from queenslab.core.puzzle import Puzzle
from queenslab.generation.kinds import Generated, generate, generate_many
from queenslab.generation.sheet import puzzle_sheet
from queenslab.hints.explanations import explain
from queenslab.hints.next_step import next_step
from queenslab.hints.overview import hint
from queenslab.notations import parse_puzzle
from support.browser import open_page
from support.product import COMMAND

NAUCK = ["8", "--queens", "b4 d5"]
CLASH = ["8", "--queens", "a1 b2 e3"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def json_from_a_process(*arguments, stdin=""):
    command = [*COMMAND, *arguments, "--json"]
    return json.loads(subprocess.check_output(command, input=stdin, text=True))


@pytest.mark.slow
def test_json_from_real_processes():
    found = json_from_a_process("hint", *NAUCK)
    assert (found["status"], found["unique"], found["forced"]) == ("solved", False, [[0, 4]])
    found = json_from_a_process("explain", *CLASH)
    assert (found["status"], found["conflict"]) == ("impossible", [[6, 1], [7, 0]])
    made = json_from_a_process("generate", "8", "--seed", "5")
    assert made == generate(8, seed=5).to_json()
    assert json_from_a_process("hint", "-", stdin=json.dumps(made))["unique"] is True


@pytest.mark.parametrize("style", ["board", "list", "chess", "fen", "leetcode"])
def test_generated_text_reads_back(style, capsys):
    assert main(["generate", "9", "--format", style]) == 0
    assert parse_puzzle(capsys.readouterr().out) == generate(9).puzzle


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", *NAUCK], "solved"),
        (["solve", *CLASH], "impossible"),
        (["hint", *NAUCK], "! forced"),
        (["hint", *NAUCK, "--next"], "! next queen"),
        (["hint", "8", "--heatmap"], "92 completions"),
        (["explain", *CLASH], "conflict"),
        (["generate", "8"], "seed 0"),
    ],
)
def test_pictures(arguments, words, tmp_path):
    assert main([*arguments, "--output", "board.SVG"]) == 0
    assert words in ElementTree.parse(tmp_path / "board.SVG").find(f"{SVG}title").text


def test_notebooks_get_pictures():
    puzzle = Puzzle(8, [(3, 3), (4, 1)])
    for answer in hint(puzzle), next_step(puzzle), explain(puzzle.adding([(0, 0)])), generate(8):
        assert ElementTree.fromstring(answer._repr_svg_()).tag == f"{SVG}svg"
        assert ElementTree.fromstring(answer._repr_html_()).find(f"{SVG}svg") is not None
    assert generate(5000, kind="random", queens=5)._repr_svg_() is None


@pytest.mark.slow
def test_the_sheet_has_a_key_on_its_own_page_and_keeps_text_as_text(tmp_path):
    title = "</title><script>throw 1</script> & co"
    assert main(["generate", "8", "--count", "4", "--output", "s.html", "--title", title]) == 0
    with open_page(tmp_path / "s.html") as page:
        assert page.title() == page.inner_text("h1") == title
        assert page.locator("#puzzles svg").count() == page.locator("#answers .found").count() == 4
        assert page.locator("#puzzles .found").count() == 0
        keys = page.locator("#answers figure small").all_inner_texts()
        assert page.pdf().count(b"/Type /Page\n") == 2
    solutions = [tuple(enumerate(each.solution)) for each in generate_many(8, 4)]
    assert [parse_puzzle(key, n=8).queens for key in keys] == solutions


@pytest.mark.parametrize(("count", "boards"), [(6, [6, 6]), (7, [4, 3, 7]), (12, [6, 6, 6, 6])])
@pytest.mark.slow
def test_printed_pages_are_evenly_filled(tmp_path, count, boards):
    (tmp_path / "s.html").write_text(puzzle_sheet(generate_many(8, count)), "utf-8")
    with open_page(tmp_path / "s.html") as page:
        sheets = page.locator(".page").all()
        assert [each.locator("figure").count() for each in sheets] == boards
        assert all(each.locator("h1, h2").count() == 1 for each in sheets)
        for paper in "A4", "Letter":
            assert page.pdf(format=paper).count(b"/Type /Page\n") == len(boards)


def test_a_sheet_searches_for_answers_that_are_not_known():
    page = puzzle_sheet(Generated(Puzzle(4, [queen]), "random", 0) for queen in [(0, 0), (0, 1)])
    assert "No completion exists." in page and "b4 d3 a2 c1" in page


@pytest.mark.parametrize("puzzle", [CLASH, ["6", "--queens", "a1"]])
def test_a_proof_and_its_formula_are_written(puzzle, tmp_path, capsys):
    assert main(["solve", *puzzle, "--model", "sat", "--proof", "p.drat", "--output", "a.txt"]) == 0
    formula = (tmp_path / "p.cnf").read_text()
    assert check_proof(parse_dimacs(formula), (tmp_path / "p.drat").read_text()).ok
    assert "impossible" in (tmp_path / "a.txt").read_text()
    assert main(["export", *puzzle]) == 0
    assert capsys.readouterr().out == formula


def test_a_solved_puzzle_writes_no_proof(tmp_path, capsys):
    assert main(["solve", *NAUCK, "--proof", "p.drat"]) == 0
    assert "No proof" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("hint 8 --next --heatmap --output kept.svg", 2),
        ("hint 8 --json --output kept.svg", 2),
        ("hint 300 --output kept.svg", 2),
        ("hint 8 --time-limit 0", 2),
        ("solve 2000 --output kept.svg", 2),
        ("solve 3 --proof p.cnf", 2),
        ("solve 3 --proof missing/p.drat", 2),
        ("solve 3 --proof kept.svg --output kept.svg", 2),
        ("solve 3 --proof p.drat --model cpsat", 2),
        ("export 1000 --output kept.svg", 2),
        ("generate 2 --output kept.svg", 2),
        ("generate 4..8 --kind random", 2),
        ("generate 8..9 --rules toroidal --output kept.svg", 2),
        ("generate 8 --difficulty easy,hard --output kept.svg", 2),
        ("generate 8 --difficulty easy,,hard --count 3", 2),
        ("hint 8 --steps --output kept.svg", 2),
        ("hint 8 --steps --next", 2),
        ("hint 8 --crosses a1 --heatmap", 2),
        ("hint 8 --crosses z9", 2),
        ("hint 8 --output page.html", 2),
        ("hint 40 --steps --output page.html", 2),
        ("generate 8 --count 0", 2),
        ("generate 8 --count 2 --output kept.svg", 2),
        ("generate 8 --title x", 2),
        ("generate 101 --kind random --output s.html", 2),
        ("generate 1 --difficulty hard --output kept.svg", 3),
    ],
)
def test_refusals_are_one_line_and_lose_nothing(arguments, code, tmp_path, capsys):
    (tmp_path / "kept.svg").write_text("mine")
    assert main(arguments.split()) == code
    assert capsys.readouterr().err.count("\n") == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("command", ["hint", "explain"])
def test_a_time_limit_is_exit_code_3(command, capsys):
    assert main([command, "200", "--time-limit", "0.05", "--json"]) == 3
    assert json.loads(capsys.readouterr().out)["status"] == "unknown"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("arguments", ["hint 200", "explain 200", "generate 100 --count 999"])
@pytest.mark.slow_after(1)
def test_ctrl_c_ends_the_solver_too(arguments):
    with subprocess.Popen(
        [*COMMAND, *arguments.split()],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        solvers = []
        while not solvers or solvers[0].cpu_times().user < 0.3:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
            solvers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert b"Traceback" not in process.stderr.read()
    assert not solvers[0].is_running()
