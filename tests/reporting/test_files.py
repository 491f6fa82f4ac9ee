import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt
from matplotlib.image import imread

from queenslab.cli.app import main
from queenslab.core.answers import Status, Task
from queenslab.errors import InputError
from queenslab.reporting.figures.styles import FAINT, highlights, styles_for
from queenslab.reporting.publishing import report, report_changes
from queenslab.reporting.scores.groups import grouped
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.records import RUNS_FILE
from support.browser import open_page
from support.made_up_runs import MACHINE, board, run, save, series, sweep
from support.product import COMMAND, ROOT
from support.programs import require_program

HOSTILE = [
    "<script>alert(1)</script>",
    '=HYPERLINK("x","y")',
    "_a|b *c* [d](e) `f` $\\g{$ &amp;\n# 王\x00\ud800 1.23456",
]
SHOWN = [*HOSTILE[:2], "_a|b *c* [d](e) `f` $\\g{$ &amp;\\n# 王\\x00\\ud800 1.23456"]


def texts(figure):
    return [each.text for each in ElementTree.parse(figure).iterfind(".//{*}text")]


def rows_of(made):
    with made.csv.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def kinds(made):
    return sorted(figure.name.split("-")[0] for figure in made.figures)


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    times = {"sat": [1, 2, "timeout", "skipped"], "csp": [4, 1, 6, "memory"], "cheat": [0.01] * 3}
    records = series(times, suite="demo", command="queenslab bench demo --out here")
    records.append(run("cheat", 10, 0.01, status=Status.IMPOSSIBLE, repeat=1))
    records += sweep([7, 8, 8, 9, 9, 10, None], published=10.0)
    return report(save(tmp_path_factory.mktemp("full"), records))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    details = {
        "suite": "</title><img src=x>",
        "command": "```\n</pre><img src=x>",
        "environment": replace(MACHINE, host="@<img src=x>"),
    }
    puzzles = [board(n, group="../<b>x</b>](y)", label="-1+1") for n in (8, 9)]
    records = [run(name, each, 1, **details) for name in HOSTILE for each in puzzles]
    return report(save(tmp_path_factory.mktemp("hostile"), records))


def test_the_report_leads_with_agreement_and_winners(full):
    lead = full.markdown.read_text("utf-8").split("\n## Phase")[0]
    assert "cheat is disqualified" in lead
    assert "solve n=10: cheat calls it impossible" in lead
    assert (
        "| solve: empty boards | csp (3 of 4; 7.75 s) | cannot tell from sat: solves more, but"
        in lead
    )
    assert "| 2 | sat | textbook \\#2 | 2 of 4 | 10.8 s |" in lead
    assert (full.verdict, full.disqualified, full.runs) == ("disagree", ("cheat",), 61)


def test_the_report_has_its_tables_and_how_to_reproduce_it(full):
    text = full.markdown.read_text("utf-8")
    assert (
        "| virtual best solver | 3 of 4 | 7.00 s | too few puzzles | 1.00 s | 3.50 s | un" in text
    )
    assert "| cheat **disqualified** |  |" in text
    assert "leaves out" not in text
    assert "| n=10 | 6.00 s | time-out |" in text
    assert re.search(r"\| completions \| 20 \| 49 \| 7 \| 9\.0 \| .* \| 10 \|", text)
    assert "queenslab bench demo --out here" in text
    assert "a processor" in text
    links = re.findall(r"\]\((figures/.*)\)", text)
    assert [full.markdown.parent / link for link in links] == list(full.figures)


def test_time_outs_are_drawn_and_the_disqualified_are_not(full):
    figures = {figure.stem: texts(figure) for figure in full.figures}
    drawn = {"time-out", "out of memory", "not run", "time limit, 10 s"}
    assert drawn <= set(figures["time-solve-empty-boards"])
    assert "sat (2 unsolved)" in figures["cactus-solve-empty-boards"]
    marks = {"measured halfway", "published halfway", "share undecided", "given queens"}
    assert marks <= set(figures["transition-completions-20"])
    assert not any("cheat" in text for own in figures.values() for text in own)


def test_a_model_has_one_colour_everywhere(full):
    colours = {name: style.colour for name, style in styles_for(["sat", "csp"]).items()}
    for figure in full.figures:
        svg = figure.read_text("utf-8")
        assert colours["sat"] in svg
        assert (colours["csp"] in svg) == ("empty-boards" in figure.name)
    assert f'background: {colours["sat"]}"></i><span>sat' in full.html.read_text("utf-8")


def test_thirty_models_differ_in_more_than_colour():
    styles = styles_for(f"model {number}" for number in range(30)).values()
    assert len({style.colour for style in styles}) == 30
    assert len({(style.marker, style.line) for style in styles}) == 30


@pytest.mark.parametrize(("models", "shown"), [(10, [10]), (11, [6, 5]), (17, [6, 6, 5])])
def test_a_crowd_is_drawn_a_few_at_a_time(models, shown):
    approaches = ["sat", "backtrack", "cpsat", "csp"]
    names = [f"model {number}" for number in range(models - 4)] + approaches
    copies = highlights(styles_for(names), names)
    lit = [[name for name in names if styles[name] is not FAINT] for styles in copies]
    assert [len(each) for each in lit] == shown
    assert sorted(name for each in lit for name in each) == sorted(names)
    assert set(approaches) <= set(lit[0])


@pytest.mark.slow
def test_the_first_screen_is_true_to_the_scores(tmp_path):
    made = report(ROOT / "reports" / "approaches", out=tmp_path)
    with made.scores_csv.open(encoding="utf-8") as file:
        jobs = grouped(csv.DictReader(file), lambda row: f"{row['task']}: {row['group']}")
    lines = made.markdown.read_text("utf-8").split("## Rankings")[0].splitlines()
    for job, rows in jobs.items():
        (said,) = [line for line in lines if line.startswith(f"| {job} |")]
        best = min(rows, key=lambda row: (-int(row["solved"]), float(row["par2"])))
        assert f"| {job} | {best['label']} ({best['solved']} of {best['puzzles']};" in said
        assert ("clear of" in said.split("|")[3]) == (best["ahead_of_next"] == "true")
        for above, below in combinations(rows, 2):
            solved = int(below["solved"]) >= int(above["solved"])
            assert not (solved and float(below["par2"]) < float(above["par2"]))


def test_no_host_or_folder_is_published(tmp_path):
    details = {
        "environment": replace(MACHINE, host="secret"),
        "command": "queenslab bench '/home/secret name/a.toml' --scheduler tcp://secret:8786",
        "reason": 'File "C:\\Users\\secret\\m.py", line 3',
    }
    models = ["/home/secret/m.py", "sat:command=/opt/secret/kissat", "secret/old/m.py"]
    records = series(dict.fromkeys(models, (1, "error")), **details)
    records += [run(models[2], board(10, label="secret/p.txt"), 1, answered_by=models[2])]
    folder = save(tmp_path / "runs", records)
    assert {row["model"] for row in rows_of(report(folder, out=tmp_path / "out"))} == {
        *("m.py", "m.py (2)", "sat:command=kissat")
    }
    changes = report_changes(folder, folder, tmp_path / "out" / "changes").changes
    assert sorted(each.model for each in changes) == models
    for path in (tmp_path / "out").rglob("*.*"):
        assert "secret" not in path.read_text("utf-8"), path


def test_seeds_and_sizes_get_their_figures(tmp_path):
    records = [run("sat", 8, 0.01 * seed, seed=seed) for seed in range(1, 9)] + sweep([7, 8])
    records += [
        replace(x, puzzle=replace(x.puzzle, n=40, id=f"40-{x.puzzle.id}")) for x in sweep([7, 8])
    ]
    figures = {x.stem.split("-")[0]: texts(x) for x in report(save(tmp_path, records)).figures}
    assert "share of seeds (log scale)" in figures["seeds"]
    assert {"n=20", "n=40", "given queens over n"} <= set(figures["transitions"])


def test_the_csv_has_every_run(full):
    rows = rows_of(full)
    assert len(rows) == full.runs
    assert [row["outcome"] for row in rows[:4]] == ["finished", "finished", "timeout", "skipped"]
    assert (rows[1]["build_seconds"], rows[1]["solve_seconds"]) == ("0.5", "1.5")
    assert {(row["model"], row["n"]) for row in rows if row["wrong"] == "true"} == {("cheat", "10")}


@pytest.mark.slow
def test_the_page_stands_alone_and_fits_a_phone(full, tmp_path):
    alone = tmp_path / "alone.html"
    alone.write_bytes(full.html.read_bytes())
    with open_page(alone) as page:
        assert page.locator(".bad", has_text="disqualified").bounding_box()["y"] < 900
        drawn = page.evaluate("[...document.images].filter(i => i.naturalWidth && i.alt).length")
        assert drawn == len(full.figures)
        page.get_by_role("link", name="Reproduce").click()
        assert page.locator(":target").inner_text() == "Reproduce"
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_names_stay_text_in_the_page(hostile):
    with open_page(hostile.html, width=360) as page:
        assert page.title().endswith("</title><img src=x>")
        assert page.locator("script, b, img:not([alt])").count() == 0
        assert set(SHOWN) <= set(page.locator(".model").all_inner_texts())
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_names_stay_text_in_markdown(hostile):
    blocks = MarkdownIt().enable("table").parse(hostile.markdown.read_text("utf-8"))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "strong_open", "strong_close", "image"}
    assert set(SHOWN) <= {span.content for span in spans}
    assert "html_block" not in {block.type for block in blocks}


def test_names_stay_text_in_figures_and_make_no_paths(hostile):
    assert {figure.parent for figure in hostile.figures} == {hostile.html.parent / "figures"}
    assert set(SHOWN) <= set(texts(hostile.figures[1]))


def test_names_are_not_formulas_in_the_csv(hostile):
    rows = rows_of(hostile)
    assert [row["model"] for row in rows[::2]] == [SHOWN[0], f"'{SHOWN[1]}", SHOWN[2]]
    assert rows[0]["puzzle"] == "'-1+1"


@pytest.mark.slow
def test_the_same_runs_give_the_same_bytes_in_any_order_and_process(tmp_path):
    records = series({"a": [1, 2, "timeout", 3, 4], "b": [2, 1, 3, 4, 5]})
    with matplotlib.rc_context({"lines.linewidth": 9, "text.usetex": True}):
        ours = report(save(tmp_path / "ours", records))
    command = [*COMMAND, "report", save(tmp_path / "theirs", records[::-1]), "--json"]
    theirs = json.loads(subprocess.check_output(command))
    assert (theirs["verdict"], theirs["runs"], len(theirs["figures"])) == ("agree", 10, 5)
    for path in ours.html, ours.markdown, *ours.figures:
        twin = tmp_path / "theirs" / path.relative_to(tmp_path / "ours")
        assert path.read_bytes() == twin.read_bytes()


@pytest.mark.slow
def test_figures_stay_small_however_many_the_runs(tmp_path):
    records = series({"a": [0.001 * k for k in range(1, 1500)], "b": [0.7, "timeout"] * 750})
    made = report(save(tmp_path, records))
    assert max(figure.stat().st_size for figure in made.figures) < 60_000


@pytest.mark.parametrize(
    ("records", "figures"),
    [
        (series({"a": [1]}), []),
        (series({"a": [0], "b": [0]}, limits=Limits()), ["par2"]),
        (series({"a": ["timeout"] * 2, "b": ["error"] * 2}), ["time"]),
        (series({"a": ["error"] * 2}, limits=Limits()), ["time"]),
        (series({"a": ["unsupported"] * 2}), []),
        (sweep([None] * 5), ["transition"]),
    ],
)
def test_figures_that_do_not_apply_are_left_out(tmp_path, records, figures):
    made = report(save(tmp_path, records))
    assert kinds(made) == figures
    assert not re.search(r"\b(nan|inf|None)\b", made.markdown.read_text("utf-8"))


def test_counts_that_merely_differ_mark_both_models(tmp_path, capsys):
    records = [run(m, 8, 1, task=Task.COUNT, count=count) for m, count in [("a", 5), ("b", 6)]]
    assert main(["report", str(save(tmp_path, records))]) == 1
    assert "in conflict" in capsys.readouterr().out
    text = (tmp_path / "report.md").read_text("utf-8")
    assert "a **disputed**" in text and "b **disputed**" in text and "disqualified" not in text


def test_warnings_reach_the_terminal_and_both_pages(tmp_path, capsys):
    assert main(["report", str(save(tmp_path, series({"a": ["error"]}, concurrent=True)))]) == 0
    pages = [(tmp_path / name).read_text("utf-8") for name in ("report.md", "report.html")]
    assert all("were concurrent" in text for text in [capsys.readouterr().err, *pages])


@pytest.mark.parametrize("kind", ["svg", "pdf", "png"])
@pytest.mark.slow_after(1)
def test_old_figures_go_and_the_users_copies_stay(tmp_path, kind):
    (old,) = report(save(tmp_path, series({"a": [1], "b": [2]})), figures=kind).figures[:1]
    mine = old.with_stem(f"{old.stem}-final")
    mine.write_bytes(old.read_bytes())
    report(save(tmp_path, series({"a": ["error"]})), figures=kind)
    assert list(old.parent.iterdir()) == [mine]


@pytest.mark.slow
def test_figures_for_a_paper_are_a_column_wide_with_no_title(tmp_path):
    folder = save(tmp_path, series({"sat:solver=glucose4": [1], "b": [2]}))
    (png,), (pdf,) = (report(folder, figures=kind).figures[:1] for kind in ("png", "pdf"))
    assert imread(png).shape[1] == 3.3 * 300
    assert b"/MediaBox [ 0 0 237.6 " in pdf.read_bytes() and b"Type3" not in pdf.read_bytes()
    words = subprocess.check_output([require_program("pdftotext"), pdf, "-"], text=True)
    assert "sat glucose4" in words and "empty boards" not in words
    assert any("empty boards" in text for text in texts(pdf.with_suffix(".svg")))


def test_the_scores_are_numbers(full):
    with full.scores_csv.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] == "empty boards"]
    assert [(x["model"], x["solved"], x["par2"], x["median"]) for x in rows] == [
        ("csp", "3", "7.75", "5"),
        ("sat", "2", "10.75", ""),
    ]


@pytest.mark.slow
def test_the_scores_compile_in_latex_with_any_name(tmp_path):
    names = [*HOSTILE, "[1cm] 100% my_model~^#.py", "*--", r"\input{x}", "Müller"]
    records = [run(name, board(8, group=names[3]), 1) for name in names]
    report(save(tmp_path, records))
    page = r"\documentclass{article}\begin{document}\tiny\input{scores}\end{document}"
    (tmp_path / "paper.tex").write_text(page)
    latex = [require_program("pdflatex"), "-interaction=nonstopmode", "paper"]
    done = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    reader = [require_program("pdftotext"), tmp_path / "paper.pdf", "-"]
    words = subprocess.check_output(reader, text=True)
    assert all(each in words for each in ("[1cm] 100%", "input{x}", "<script>", "U+738B"))


def test_the_phase_transition_shows_effort_and_axes_fit_the_data(tmp_path):
    records = [replace(x, effort={"conflicts": x.puzzle.seed}) for x in sweep([7, 8, 9])]
    drawn = texts(report(save(tmp_path, records)).figures[0])
    assert {"time (log scale)", "conflicts (log scale)"} <= set(drawn)
    assert "time limit, 10 s" not in drawn
    drawn = texts(report(tmp_path, measure="conflicts").figures[0])
    assert "conflicts (log scale)" in drawn and "time (log scale)" not in drawn
    with pytest.raises(InputError, match=r"time, cpu.*conflicts"):
        report(tmp_path, measure="nodes")


def test_labels_name_models_unless_they_would_be_mistaken(tmp_path):
    save(tmp_path, series({"a": [1], "b": [2], "c": [3]}))
    (tmp_path / "labels.json").write_text('{"a": "mine", "b": "c"}')
    with report(tmp_path).scores_csv.open() as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["mine", "b", "c"]


@pytest.mark.slow
def test_the_winners_table_is_whole_on_a_screen_and_on_paper(tmp_path):
    names = [f"sat:solver=cadical195:encoding={each}" for each in ("seqcounter", "totalizer")]
    puzzle = board(8, group="CSPLib excluded diagonals, the hard set")
    made = report(save(tmp_path, [run(name, puzzle, k) for k, name in enumerate(names, 1)]))
    overflow = "[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth)"
    with open_page(made.html) as page:
        page.evaluate("document.body.style.fontFamily = 'DejaVu Sans'")
        assert not page.evaluate(overflow)
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 680, "height": 1000})
        assert not page.evaluate(overflow)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "has no runs.jsonl"), ("", "no runs yet"), ("[]\n", "line 1")]
)
def test_bad_records_are_refused_and_the_last_report_stays(tmp_path, content, message):
    (tmp_path / "report.html").write_text("the last report")
    if content is not None:
        (tmp_path / RUNS_FILE).write_text(content)
    with pytest.raises(InputError, match=message):
        report(tmp_path)
    assert (tmp_path / "report.html").read_text() == "the last report"


def test_a_report_of_real_runs(tmp_path):
    suite = tmp_path / "tiny.toml"
    suite.write_text('models = ["backtrack", "csp"]\n[[puzzles]]\nsizes = [3, 6]\n')
    assert main(["bench", str(suite), "--out", str(tmp_path / "out")]) == 0
    made = report(tmp_path / "out")
    assert (made.runs, made.verdict) == (4, "agree")
    assert kinds(made) == ["build", "cactus", "par2", "profile", "time"]


def test_the_command_loads_no_heavy_library_until_it_runs():
    code = "import sys, queenslab.cli.report; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "jinja2", "numpy"} & set(loaded)
