"""The manual stays true: its links lead somewhere, its examples run, and it names every command."""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from typer.main import get_command

import queenslab
from queenslab.cli.app import COMMANDS, build_app, main
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from support.oracle import completions
from support.product import ROOT

README = ROOT / "README.md"
STARTING_PAGES = sorted((ROOT / "docs" / "start").glob("*.md"))
LOOK_UP_PAGES = sorted((ROOT / "docs").glob("*.md"))
PAGES = [
    *(ROOT / folder / "README.md" for folder in ("", "models", "reports")),
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]
ALL_COMMANDS = [name for names in COMMANDS.values() for name in names]

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"# ([\w/]+\.\w+)\n")
# These differ from one machine, or one version of a solver, to the next.
MEASUREMENT = re.compile(r"\d[\d,.]* (?:ms|s|MB|branches|conflicts?|decisions)\b|─+")
MACHINE_WARNING = re.compile(
    r".*(?:machine may have been busy|cannot confine a submission fully).*"
)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def blocks_of(page, language):
    return [text for own, text in BLOCK.findall(page.read_text("utf-8")) if own == language]


def comparable(output):
    """Without measurements, and without the spaces that line a table up."""
    return " ".join(MEASUREMENT.sub("~", output).split())


def is_shown(printed, shown):
    """Three dots stand for any output, or for none."""
    pattern = ".*".join(re.escape(comparable(piece)) for piece in shown.split("..."))
    return re.fullmatch(pattern, comparable(MACHINE_WARNING.sub("", printed))) is not None


def run_in_a_shell(session):
    """Run each line that starts with `$`, and compare its output with the lines below it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Unbuffered, so that answers and messages come in the order that a terminal shows.
    variables = {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    for part in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = part.partition("\n")
        done = subprocess.run(
            command,
            shell=True,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        is_refused = done.returncode == 2
        assert is_shown(done.stdout, shown) and not is_refused, f"$ {command}\n{done.stdout}"


def test_only_measurements_and_dots_may_differ_from_the_output():
    printed = "sat   92   1.5 ms\nagree\n"
    assert is_shown(printed, "sat 92 30 ms\nagree") and is_shown(printed, "...\nagree\n...")
    assert not is_shown(printed, "sat 93 1.5 ms\nagree") and not is_shown(printed, "agree")


PAGES_WITH_EXAMPLES = [
    page
    for page in (README, *STARTING_PAGES, *LOOK_UP_PAGES)
    if blocks_of(page, "console") or blocks_of(page, "python")
]


@each_of(PAGES_WITH_EXAMPLES)
@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
def test_a_reader_who_follows_the_page_sees_what_it_shows(page, tmp_path, monkeypatch):
    """As on the starting pages, the reader works in an empty folder of the clone."""
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    names = {}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := FILE_NAME.match(text):
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(text, "utf-8")
        elif language == "console":
            run_in_a_shell(text)
        elif language == "python":
            exec(text, names)


def test_the_commands_that_are_not_run_have_only_real_options():
    """An `sh` block takes long, starts a server or needs the reader's own files."""
    commands = get_command(build_app()).commands
    text = "".join(block for page in PAGES for block in blocks_of(page, "sh"))
    calls = re.findall(r"\bqueenslab (\w+)([^&|#\n]*)", text)
    assert calls
    for name, arguments in calls:
        options = {option for each in commands[name].params for option in each.opts}
        used = {word for word in shlex.split(arguments) if word.startswith("--")}
        assert used <= options, f"{name}{arguments}"


@each_of(PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            prose = BLOCK.sub("", linked.read_text("utf-8"))
            headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_the_pages_that_the_code_cites_exist():
    files = [file for top in ("src", "models", "runners") for file in (ROOT / top).rglob("*.py")]
    code = "".join(file.read_text("utf-8") for file in files)
    cited = set(re.findall(r"\bdocs/[\w/-]+\.md", code))
    assert cited and [page for page in cited if not (ROOT / page).exists()] == []


def test_the_example_model_is_right():
    model, found = {}, []
    exec(blocks_of(ROOT / "docs" / "own-models.md", "python")[0], model)
    puzzle = queenslab.Puzzle(7, blocks=[(0, 0)], sums=[4])
    built = model["build"](Reduced(puzzle))
    model["search"](built, lambda board: not found.append(board), Settings())
    assert found == completions(puzzle) != []


@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_each_command_has_help_with_an_example(command, capsys):
    assert main([command, "--help"]) == 0
    assert f"queenslab {command} " in capsys.readouterr().out.split("Example")[1]


def test_every_public_name_can_be_imported_and_the_docs_use_no_other():
    assert all(hasattr(queenslab, name) for name in queenslab.__all__)
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert set(re.findall(r"\bqueenslab\.(\w+)\(", text)) <= set(queenslab.__all__)


def test_each_page_and_each_of_the_four_models_is_one_click_from_the_readme():
    models = [ROOT / "models" / f"{name}.py" for name in ("cpsat", "csp", "sat", "backtrack")]
    for file in *models, *STARTING_PAGES, *LOOK_UP_PAGES:
        assert f"]({file.relative_to(ROOT).as_posix()})" in README.read_text("utf-8")


@each_of([README, ROOT / "docs" / "start" / "teach.md"])
def test_the_constraints_that_are_shown_are_those_of_the_model(page):
    (shown,) = blocks_of(page, "py")
    assert textwrap.indent(shown, "    ") in (ROOT / "models" / "cpsat.py").read_text("utf-8")
