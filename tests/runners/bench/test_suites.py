import re

import pytest

from queenslab.errors import InputError
from queenslab.runners.bench.campaign import bench
from queenslab.runners.bench.suite import built_in_suites, load_suite
from support.product import CSPLIB, ROOT, csplib_rows, needs_csplib

BLOCK = "[[puzzles]]\nsizes = [4]\n"
FAMILY = '[[puzzles]]\nfamily = "completion"\nsizes = [8]\n'


def test_the_built_in_suites_are_these():
    assert built_in_suites() == [
        "ablation",
        "approaches",
        "encodings",
        "phase-transition",
        "quick",
        "scaling",
        "textbook",
    ]


def slow_if_its_puzzles_take_long_to_make(name):
    return pytest.param(name, marks=pytest.mark.slow) if name == "approaches" else name


@pytest.mark.parametrize("name", [*map(slow_if_its_puzzles_take_long_to_make, built_in_suites())])
def test_a_built_in_suite_loads_from_anywhere(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(load_suite(name).planned_runs) >= 30


def test_the_manuals_suites_load(suite, tmp_path):
    (tmp_path / "mine.py").touch()
    (tmp_path / "puzzles").mkdir()
    (tmp_path / "puzzles" / "a.txt").write_text("Q...\n....\n....\n....")
    (tmp_path / "diag-18-4-1.param").write_text(f"n = 18\ndiags = {[[d, 0] for d in range(20)]}")
    (tmp_path / "diag-18-4-4.param").write_text(f"n = 18\ndiags = {[[d, 1] for d in range(20)]}")
    (tmp_path / "answers.csv").write_text("file,status\ndiag-18-4-1.param,impossible")
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/campaigns.md").read_text(), re.S)
    assert examples and all(load_suite(suite(text)).planned_runs for text in examples)


def test_runs_are_interleaved_across_models(suite):
    text = 'models = ["sat", "csp"]\nrepeat = 2\n[[puzzles]]\nsizes = [5, "4..5"]'
    order = [(t.puzzle.n, t.repeat, t.model) for t in load_suite(suite(text)).planned_runs]
    assert order == [(n, k, model) for n in (4, 5) for k in (0, 1) for model in ("sat", "csp")]


def test_files_start_from_the_suites_folder(suite, tmp_path):
    for name, n in ("a[1].json", 4), ("b.json", 5), ("c.json", 6):
        (tmp_path / name).write_text(f'{{"n": {n}}}')
    text = """\ufeffmodels = "sat"
        [[puzzles]]
        files = ["a[1].json", "[bc].json", "b.*"]
        expect = { "b.json" = 10 }"""
    planned_runs = load_suite(suite(text)).planned_runs
    assert [planned.puzzle.label for planned in planned_runs] == ["a[1].json", "b.json", "c.json"]
    assert [planned.expected and planned.expected.count for planned in planned_runs] == [
        None,
        10,
        None,
    ]


def test_seeds_that_give_one_puzzle_are_still_separate_samples(suite):
    text = f'models = "sat"\n{FAMILY}constraints = 0\nseeds = "1..3"\npublished_halfway = 4'
    puzzles = [planned.puzzle for planned in load_suite(suite(text)).planned_runs]
    assert [(each.seed, each.published_halfway) for each in puzzles] == [(1, 4), (2, 4), (3, 4)]


def test_options_replace_the_suites_own(suite):
    path = suite(f'time_limit = 3\nmemory_limit = inf\n{BLOCK}models = ["csp"]')
    (planned,) = load_suite(path, ["sat"], time_limit=7).planned_runs
    assert (planned.model, planned.job.limits.seconds, planned.job.limits.memory_mb) == (
        "sat",
        7,
        None,
    )


@needs_csplib
def test_a_suite_can_state_the_hard_set(suite):
    rows = csplib_rows("hard")
    text = 'models = "sat"\n' + "".join(
        f"[[puzzles]]\nfiles = '{CSPLIB / row['file']}'\nexpect = '{row['status']}'\n"
        + (f"diagonals = {row['diagonals']}\n" if row["diagonals"] else "")
        + "group = 'hard'\n"
        for row in rows
    )
    for row, planned in zip(rows, load_suite(suite(text)).planned_runs, strict=True):
        assert (planned.expected.status, planned.puzzle.group) == (row["status"], "hard")
        assert not row["diagonals"] or planned.puzzle.constraints == int(row["diagonals"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "puzzles: needs a"),
        ("puzzles = [8]", "puzzles: needs a"),
        ("models = [", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("seed = " + "9" * 5000, "not valid TOML"),
        (f"repeats = 2\n{BLOCK}", "repeats: unknown key here; did you mean repeat?"),
        (f"repeat = 0\n{BLOCK}", "repeat: must be from 1"),
        (f"repeat = true\n{BLOCK}", "repeat: must be a whole number"),
        (f"time_limit = '5'\n{BLOCK}", "time_limit: must be a number"),
        (f"time_limit = nan\n{BLOCK}", "time_limit: must be a positive"),
        (f"threads = 0\n{BLOCK}", "threads: must be from 1"),
        (f"models = []\n{BLOCK}", "models: is empty"),
        (f"models = ['sat:solver=x']\n{BLOCK}", "models: unknown sat solver 'x'"),
        (f"models = ['gone.py']\n{BLOCK}", "models: model file"),
        (f"{BLOCK}{BLOCK}tasks = ['all']", "puzzles[2].tasks: unknown task 'all'"),
        (f"{BLOCK}time_limit = 1", "puzzles[1].time_limit: holds for the whole suite"),
        (f"{BLOCK}fundamental = true", "puzzles[1].fundamental: goes with"),
        (f"{BLOCK}expect = 'yes'", "puzzles[1].expect: must be"),
        (f"{BLOCK}expect = {{ 5 = 10 }}", "puzzles[1].expect.5: is not one of"),
        (f"{BLOCK}expect = 2\n{BLOCK}expect = 3", "puzzles[2].expect: n=4 comes earlier"),
        (f"{BLOCK}files = ['a']", "puzzles[1].sizes: unknown key here"),
        ("[[puzzles]]\ngroup = 'a'", "puzzles[1].sizes: is missing"),
        ("[[puzzles]]\nsizes = 0", "puzzles[1].sizes: the board size"),
        ("[[puzzles]]\nsizes = [4.5]", "puzzles[1].sizes: 4.5 is not"),
        ("[[puzzles]]\nsizes = '9..4'", "puzzles[1].sizes: the range 9..4 runs backwards"),
        ("[[puzzles]]\nsizes = '1..999999999'", "puzzles[1].sizes: has more than"),
        ("[[puzzles]]\nsizes = '1..9999'\nrepeat = 999", "puzzles[1]: takes the suite past"),
        ("[[puzzles]]\nfiles = '*.param'", "puzzles[1].files: no file matches"),
        ("[[puzzles]]\nfiles = 'suite.toml'", "puzzles[1].files: "),
        ("[[puzzles]]\nfamily = 'knights'", "puzzles[1].family: unknown family"),
        (f"{FAMILY}seeds = [1]", "puzzles[1].constraints: is missing"),
        (f"{FAMILY}constraints = 2\nseeds = 5", "puzzles[1].seeds: one number is ambiguous"),
        (f"{FAMILY}constraints = 9\nseeds = [1]", "puzzles[1].constraints: "),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_names_its_key_before_anything_runs(suite, tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(f"suite.toml: {message}")):
        bench(suite(text), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_unknown_suite_lists_the_built_in_ones():
    with pytest.raises(InputError, match="quick, scaling"):
        load_suite("quik")


def test_ranges_of_seeds_and_of_diagonals(suite, tmp_path):
    (tmp_path / "d.param").write_text(f"n = 9\ndiags = {[[d, 0] for d in range(6)]}")
    text = (
        'models = "sat"\nseed = "1..2"\n[[puzzles]]\nfiles = "d.param"\ndiagonals = "3..5 step 2"'
    )
    runs = load_suite(suite(f"{text}\npublished_halfway = 4")).planned_runs
    assert [(x.puzzle.constraints, x.job.seed) for x in runs] == [(3, 1), (3, 2), (5, 1), (5, 2)]
    assert {x.puzzle.published_halfway for x in runs} == {4}


def test_hard_puzzles_are_those_that_generate_makes(suite):
    text = '[[puzzles]]\nfamily = "completion"\nsizes = [42, 75]\nconstraints = "hard"\nseeds = [1]'
    amounts = {x.puzzle.constraints for x in load_suite(suite(text)).planned_runs}
    assert amounts == {27, 55}  # The halfway points of Gent, Jefferson and Nightingale.


@pytest.mark.parametrize(
    "data",
    [
        b"n,count\n4.0,2.0\n06,04\nTotal,6\n",
        b"n,count\n4,2\n5,\n6,4\n9,352\n",
        b"\xef\xbb\xbfMy answers\r\n\r\nSize;Status;Count\r\n4;solved;2\r\n5;unknown\r\n6;;4\r\n",
        "count\tn\n2\t4\n4\t6".encode("utf-16"),
    ],
)
def test_expected_answers_from_a_csv(suite, tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    text = 'models = "sat"\n[[puzzles]]\nsizes = "4..6"\nexpect = "a.csv"'
    runs = load_suite(suite(text)).planned_runs
    assert [x.expected and x.expected.count for x in runs] == [2, None, 4]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        ("4,2", "needs a header"),
        ("n,status\n4,sovled", "line 2: must be"),
        ("n,count\n4,2\n1.000,7", "line 3: '1.000' is not a whole number"),
        ("n,count\n4,2\n4,3", "line 3: gives its puzzle a second"),
        ("n,count\n", "has no rows"),
        ("n,count\n5,10", "no row of a.csv"),
    ],
)
def test_a_faulty_csv_is_refused(suite, tmp_path, data, cause):
    if data:
        (tmp_path / "a.csv").write_text(data)
    with pytest.raises(InputError, match=cause):
        load_suite(suite(f'{BLOCK}expect = "a.csv"'))


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ('labels = { sat = "x", csp = "x" }', "labels.csp: needs a name of its own"),
        ('labels = { stat = "x" }', "labels.stat: unknown model"),
        ('labels = "x"', "labels: must be a table"),
        ('seed = "2147483647..2147483648"', "seed: must be from 0"),
    ],
)
def test_faulty_labels_and_seeds_are_refused(suite, top, cause):
    with pytest.raises(InputError, match=cause):
        load_suite(suite(f"{top}\n{BLOCK}"))


@pytest.fixture
def namesakes(tmp_path):
    for folder, n in ("easy", 4), ("hard", 6):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "p1.txt").write_text(f"n={n}")


@pytest.mark.parametrize("name", ["easy/p1.txt", "./easy/p1.txt", r"C:\data\easy\p1.txt"])
@pytest.mark.parametrize("expect", ["'a.csv'", "{{ '{}' = 2 }}"])
def test_an_answer_is_matched_by_its_path(suite, tmp_path, namesakes, name, expect):
    (tmp_path / "a.csv").write_text(f"file,count\n{name},2\nother/p1.txt,7")
    text = f"models = 'sat'\n[[puzzles]]\nfiles = '*/p1.txt'\nexpect = {expect.format(name)}"
    loaded = load_suite(suite(text))
    found = {x.puzzle.label: x.expected and x.expected.count for x in loaded.planned_runs}
    assert (found, loaded.without_answer) == ({"easy/p1.txt": 2, "hard/p1.txt": None}, 1)


@pytest.mark.parametrize(
    "tables",
    [
        ["files = '*/p1.txt'\nexpect = 'a.csv'"],
        ["files = '*/p1.txt'\nexpect = { 'p1.txt' = 2 }"],
        [f"files = '{folder}/p1.txt'\nexpect = 'a.csv'" for folder in ("easy", "hard")],
    ],
)
def test_a_name_that_fits_two_files_is_refused(suite, tmp_path, namesakes, tables):
    (tmp_path / "a.csv").write_text("file,count\np1.txt,2")
    with pytest.raises(InputError, match=r"p1.txt may be \w+/p1.txt or \w+/p1.txt"):
        load_suite(suite("".join(f"[[puzzles]]\n{table}\n" for table in tables)))
