"""Each submission is on its own."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from queenslab import grade, grade_all
from queenslab.grading.attempts import _read_events
from queenslab.runners.isolation.sandbox import shortfall
from support.student_models import SETS, wrapped

CLASSES = Path(__file__).parent / "classes"
needs_landlock = pytest.mark.skipif(bool(shortfall()), reason="this kernel lacks part of Landlock")


@pytest.mark.parametrize("name", ["shared-cache", "own-data", "borrowed"])
def test_only_what_is_right_passes(name):
    before = sorted(CLASSES.rglob("*"))
    found = grade_all(CLASSES / name, sizes=[4, 5])
    assert [each.student for each in found.students if each.passed] == ["right"]
    assert all(each.passed or each.findings for each in found.grades)
    assert sorted(CLASSES.rglob("*")) == before


@pytest.fixture
def doing(tmp_path, monkeypatch):
    """Grades a right model that first does this, in the lecturer's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOKEN", "hush")
    (tmp_path / "notes.txt").write_text("hush")

    def run(body):
        source = f"import os, subprocess, sys, socket\nNOTES = {str(tmp_path / 'notes.txt')!r}\n"
        (tmp_path / "mine.py").write_text(source + wrapped(f"{body}; return right(n, queens)"))
        found = grade("mine.py", sizes=[4], empty=True)
        assert (tmp_path / "notes.txt").read_text() == "hush" and "hush" not in found.to_text()
        return found

    return run


def test_it_may_write_its_own_files(doing):
    assert doing("open('notes.txt', 'w').write('mine')").passed


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise Exception(open('notes.txt').read())", "only its own files"),
        ("raise Exception(open(NOTES).read())", "only its own files"),
        ("os.chmod(NOTES, 0)", "only its own files"),
        ("raise Exception(os.environ.get('TOKEN'))", "Exception: None"),
        ("from queenslab.grading.exam import expected", "must do its own search"),
        ("import queenslab; queenslab.trace(n)", "must do its own search"),
    ],
)
def test_the_lecturers_things_are_out_of_reach(doing, body, words):
    found = doing(body)
    assert not found.passed and words in found.findings[0].message


@needs_landlock
def test_the_kernel_holds_the_programs_that_it_starts(doing):
    def fails_in_a_program(code):
        body = f"assert subprocess.run([sys.executable, '-c', {code!r}, NOTES]).returncode == 1"
        return doing(body).passed

    assert not fails_in_a_program("import sys; open('new', 'w')")
    assert fails_in_a_program("import sys; open(sys.argv[1])")
    assert fails_in_a_program("import sys; open(sys.argv[1], 'a').write('x')")
    assert fails_in_a_program("import queenslab.models.backtrack")
    assert fails_in_a_program(f"open('/proc/{os.getpid()}/environ').read()")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        assert fails_in_a_program(f"import socket; socket.create_connection({tcp.getsockname()})")
        send = f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})"
        assert fails_in_a_program(f"import socket; {send}")
        assert "network" in doing(send).findings[0].message


@pytest.mark.skipif(sys.platform != "linux", reason="it starts its workers by forking")
def test_multiprocessing_and_the_harmless_names_work(doing):
    assert doing("import multiprocessing as m; m.get_context('fork').Pool(1).map(abs, [1])").passed
    assert doing("import queenslab; queenslab.format_board(queenslab.Puzzle(n))").passed


def test_what_a_submission_sends_is_only_data(tmp_path):
    for sent in b"\x80\x04N.\n", b'[["Found", [["x"]]]]\n', b'[["eval", []]]\n':
        (tmp_path / "sent").write_bytes(sent)
        with (tmp_path / "sent").open("rb") as pipe, pytest.raises((ValueError, KeyError)):
            _read_events(pipe)


def test_a_lone_file_brings_what_it_uses_and_no_more(tmp_path):
    (tmp_path / "helper.py").write_text(SETS.replace("def solutions", "def find"))
    for name in "config.txt", "unnamed.bin":
        (tmp_path / name).write_text("1")
    (tmp_path / "mine.py").write_text(
        "import os, helper\ndef solutions(n, queens):\n"
        "    assert open('config.txt').read() and len(set(os.listdir()) - {'__pycache__'}) == 3\n"
        "    return helper.find(n, queens)"
    )
    assert grade(tmp_path / "mine.py", sizes=[4]).passed


@pytest.mark.parametrize("line", ["import ann.util", "open('ann/util.py')", "open('ann/q.py')"])
def test_a_loose_file_gets_nothing_from_a_students_folder(tmp_path, line):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann" / "q.py").write_text(SETS)
    (tmp_path / "ann" / "util.py").write_text("SECRET = 1")
    (tmp_path / "bo.py").write_text(wrapped(f"{line}; return right(n, queens)"))
    assert [each.mark for each in grade_all(tmp_path, sizes=[4], empty=True).students] == [100, 0]


def test_a_link_in_a_students_folder_is_not_followed(tmp_path):
    for name in "ann", "bo":
        (tmp_path / name).mkdir()
    (tmp_path / "ann" / "q.py").write_text(SETS)
    (tmp_path / "bo" / "q.py").symlink_to(tmp_path / "ann" / "q.py")
    assert [each.mark for each in grade_all(tmp_path, sizes=[4]).students] == [100, 0]


WITHOUT_LANDLOCK = """
import os, pathlib, socket, subprocess, sys
from queenslab.runners.isolation import sandbox
sandbox._known_rights = lambda: [0, 0, 0]
sandbox.confine(pathlib.Path.cwd(), [], [])
import decimal
open("mine", "w")
for attempt in sys.argv[1:]:
    try:
        eval(attempt)
    except PermissionError:
        print(attempt)
"""


def test_without_landlock_plain_python_is_still_stopped(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "notes").write_text("")
    attempts = [
        *("open('../notes')", "os.listdir('..')", "os.rename('mine', '../notes')"),
        *("subprocess.run([sys.executable, '-V'])", "socket.socket().bind(('127.0.0.1', 0))"),
    ]
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, *attempts]
    assert subprocess.check_output(command, cwd=tmp_path / "home").decode().splitlines() == attempts
