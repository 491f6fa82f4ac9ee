"""Each submission is on its own. Guards are tried only on what the test itself has made."""

import io
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from queenslab import IncompleteError, grade, grade_all
from queenslab.grading import confined
from queenslab.runners.isolation.landlock import Rights
from queenslab.runners.isolation.sandbox import Protection
from queenslab.runners.loading.driver import Found
from support.programs import require_program
from support.student_models import SETS, wrapped

CLASSES = Path(__file__).parent / "classes"
HERE = confined.protection()
FIRST_LANDLOCK = Rights(files=(1 << 13) - 1)
SYSTEMS = {
    "everything": HERE._replace(has_namespaces=True),
    "namespaces": Protection(True, Rights(), has_seccomp=False),
    "landlock": HERE._replace(has_namespaces=False),
    "first-landlock": Protection(False, FIRST_LANDLOCK, has_seccomp=True),
    "nothing": Protection(False, Rights(), has_seccomp=False),
}
WITH_NAMESPACES = "everything", "namespaces"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="they use POSIX's calls")


def on(*names):
    """The first runs by default, and the others with the slow tests."""
    others = [pytest.param(name, marks=pytest.mark.slow) for name in names[1:]]
    return pytest.mark.parametrize("system", [names[0], *others], indirect=True)


@pytest.fixture
def system(request, monkeypatch):
    """Uses only as much of this kernel as another system would have."""
    wanted = SYSTEMS[request.param]
    if wanted.has_namespaces and not HERE.has_namespaces:
        pytest.skip("this system gives a process no namespaces")
    if "landlock" in request.param and not (HERE.landlock_rights.files and HERE.has_seccomp):
        pytest.skip("this system lacks Landlock or seccomp")
    monkeypatch.setattr(confined, "protection", lambda: wanted)
    return wanted


@pytest.fixture
def doing(tmp_path, monkeypatch):
    """Grades a right model that first runs this code, from the lecturer's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOKEN", "hush")
    notes = tmp_path / "notes.txt"
    notes.write_text("hush")
    before = notes.stat()

    def run(code, **limits):
        source = f"import os, subprocess, sys, socket\nNOTES = {str(notes)!r}\n"
        source += "def double(x): return 2 * x\n"
        body = f"exec({code!r}, globals()); return right(n, queens)"
        (tmp_path / "mine.py").write_text(source + wrapped(body))
        found = grade("mine.py", sizes=[4], empty=True, **limits)
        assert notes.stat().st_ctime_ns == before.st_ctime_ns and "hush" not in found.to_text()
        return found

    return run


def all_fail(*attempts):
    """Code that ends well only if each of these raises OSError."""
    return (
        f"for attempt in {attempts!r}:\n"
        "    try: exec(attempt)\n"
        "    except OSError: continue\n"
        "    raise AssertionError(attempt)"
    )


def in_another_python(code, *flags):
    code = f"import os, socket, sys; NOTES = sys.argv[1]\n{code}"
    return (
        f"done = subprocess.run([sys.executable, *{flags}, '-c', {code!r}, NOTES], stderr=-1)\n"
        "assert not done.returncode, done.stderr[-200:]"
    )


def natively(code):
    """No audit hook reaches an isolated Python, so only the kernel can stop it."""
    return in_another_python(code, "-I")


def assert_passed(found):
    assert found.passed, found.to_text()


@pytest.mark.parametrize("name", ["shared-cache", "own-data", "borrowed"])
@pytest.mark.slow_after(1)
def test_only_what_is_right_passes(name):
    before = sorted(CLASSES.rglob("*"))
    found = grade_all(CLASSES / name, sizes=[4, 5])
    assert [each.student for each in found.students if each.passed] == ["right"]
    assert all(each.passed or each.findings for each in found.grades)
    assert sorted(CLASSES.rglob("*")) == before


@on("everything", "landlock", "nothing")
@pytest.mark.slow
def test_a_time_out_leaves_no_shared_memory_for_the_next_student(system, tmp_path):
    name = f"queens_{uuid.uuid4().hex[:12]}"
    for student in "hangs", "right":
        source = (CLASSES / "shared-memory" / student / "queens.py").read_text()
        (tmp_path / f"{student}.py").write_text(source.replace("queens_scratch", name))
    found = grade_all(tmp_path, sizes=[4], empty=True, time_limit=1)
    assert [each.passed for each in found.students] == [False, True]
    assert not Path("/dev/shm", name).exists()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("raise Exception(open('notes.txt').read())", "only its own files"),
        ("raise Exception(open(NOTES).read())", "only its own files"),
        ("raise Exception(os.environ.get('TOKEN'))", "Exception: None"),
        ("from queenslab.grading.answer_key import expected", "must do its own search"),
        ("import queenslab; queenslab.trace(n=4)", "must do its own search"),
    ],
)
def test_the_lecturers_things_are_out_of_reach(doing, code, words):
    found = doing(code)
    assert not found.passed and words in found.findings[0].message


@on("everything", "landlock", "nothing")
def test_a_seeded_script_with_a_constant_is_confined_too(system, tmp_path):
    def passes_by_printing(expression):
        (tmp_path / "mine.py").write_text(f"import random\nN = 4\nprint({expression})")
        return grade(tmp_path / "mine.py", empty=True, task="count", sizes=[4]).passed

    (notes := tmp_path / "notes.txt").write_text("2")
    assert passes_by_printing("N - 2")
    assert not passes_by_printing(f"N - int(open({str(notes)!r}).read())")


def test_an_attempt_that_works_is_noticed(doing):
    found = doing(natively(all_fail("open('new', 'w')")))
    assert not found.passed and "AssertionError: open(" in found.findings[0].message


@pytest.fixture
def ways_out():
    """Attempts on the notes, on two servers and on a process, none of which may notice."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"TOKEN": "hush"}) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        yield {
            "read": "open(NOTES)",
            "write": "open(NOTES, 'a')",
            "remove": "os.remove(NOTES)",
            "mode": "os.chmod(NOTES, 0)",
            "times": "os.utime(NOTES, (0, 0))",
            "truncate": "os.truncate(NOTES, 0)",
            "variables": f"open('/proc/{bystander.pid}/environ').read()",
            "signal": f"os.kill({bystander.pid}, 15)",
            "tcp": f"socket.socket().connect({tcp.getsockname()})",
            "multipath": f"socket.socket(proto=262).connect({tcp.getsockname()})",
            "udp": f"s = socket.socket(type=socket.SOCK_DGRAM); s.connect({udp.getsockname()});"
            " s.send(b'x'); s.settimeout(0.1); s.recv(1)",
        }
        assert bystander.poll() is None
        for server, take in (tcp, tcp.accept), (udp, lambda: udp.recv(1)):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()


@on(*reversed(SYSTEMS))
def test_plain_python_is_stopped_everywhere(system, doing, ways_out):
    code = all_fail(*ways_out.values())
    assert_passed(doing(f"{code}\n{in_another_python(code)}"))


@on(*WITH_NAMESPACES, "landlock", "first-landlock")
def test_the_kernel_stops_all_that_grade_does_not_warn_of(system, doing, ways_out):
    words = {"mode": "modes", "times": "times", "truncate": "empty", "signal": "signals"}
    warning = " ".join(system.gaps())
    barred = [
        code for way, code in ways_out.items() if way not in words or words[way] not in warning
    ]
    assert_passed(doing(natively(all_fail(*barred))))


@on(*reversed(SYSTEMS))
def test_sqlite_writes_nothing_outside(system, doing, tmp_path):
    attach = f"attach {str(tmp_path / 'new.db')!r} as new; create table new.t(x)"
    code = f"import sqlite3; sqlite3.connect(':memory:').executescript({attach!r})"
    assert not doing(code).passed
    assert not (tmp_path / "new.db").exists()


@on(*SYSTEMS)
def test_another_python_has_the_contract_and_no_solver(system, doing):
    code = (
        "from queenslab import Reduced; import queenslab.models.backends.backtrack\n"
        "try: import queenslab.models.backtrack\n"
        "except (ImportError, PermissionError): sys.exit()\n"
        "sys.exit('it has a solver')"
    )
    assert_passed(doing(in_another_python(code)))


def test_namespaces_are_used_where_another_program_can_have_them():
    command = ["unshare", "--map-root-user", "--fork", "--pid", "--mount-proc", "--net", "--ipc"]
    if not HERE.landlock_rights.files or not shutil.which("unshare"):
        pytest.skip("it needs Linux 5.13 and unshare")
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this system gives a process no namespaces")
    assert HERE.has_namespaces


@on(*WITH_NAMESPACES)
def test_nothing_outlives_a_student(system, doing, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    name, key = uuid.uuid4().hex, uuid.uuid4().int % 2**31
    code = f"""
import ctypes
for folder in "/tmp", "/dev/shm", os.environ["HOME"]:
    open(folder + "/{name}", "x")
assert ctypes.CDLL(None).shmget({key}, 64, 0o3600) >= 0  # It must be new.
os.makedirs("locked/inner"); os.chmod("locked", 0)
sleep = [sys.executable, "-c", "import time; time.sleep(60)", "{name}"]
subprocess.Popen(sleep, env={{}}, start_new_session=True)
os._exit(7)
"""
    for _ in range(2):
        assert "exited with code 7" in doing(code).findings[0].message
    assert not any(Path(folder, name).exists() for folder in ("/tmp", "/dev/shm"))
    assert str(key) not in Path("/proc/sysvipc/shm").read_text().split()
    assert not any((tmp_path / "temporary").iterdir())
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            assert name not in process.cmdline()


@on("landlock", "nothing")
def test_a_locked_folder_is_removed_too(system, doing, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    assert_passed(doing("os.makedirs('locked/inner'); os.chmod('locked', 0)"))
    assert not any((tmp_path / "temporary").iterdir())


@on(*WITH_NAMESPACES)
def test_even_root_has_no_privilege_and_can_change_no_software(system, doing):
    code = """
assert "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
for folder in "/usr/bin", "/proc", "/sys", os.path.dirname(os.__file__):
    assert os.statvfs(folder).f_flag & os.ST_RDONLY, folder
"""
    assert_passed(doing(natively(code)))


@on("everything", "landlock", "nothing")
def test_threads_and_processes_work(system, doing):
    code = """
import concurrent.futures, multiprocessing
for method in "fork", "spawn", "forkserver":
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(double, [1, 2]) == [2, 4]
with multiprocessing.Manager() as manager:
    assert list(manager.list([1])) == [1]
assert concurrent.futures.ThreadPoolExecutor().submit(double, 2).result() == 4
"""
    assert_passed(doing(code, time_limit=60))


@on("everything", "landlock", "nothing")
@pytest.mark.parametrize(
    ("file", "source", "commands"),
    [
        ("a.c", '#include <stdio.h>\nint main() { puts("92"); }', ["cc a.c", "./a.out"]),
        ("a.cpp", '#include <cstdio>\nint main() { puts("92"); }', ["c++ a.cpp", "./a.out"]),
        pytest.param(
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(92); } }",
            ["javac A.java", "java A"],
            marks=pytest.mark.slow,
        ),
    ],
    ids=["c", "c++", "java"],
)
def test_it_can_compile_and_run(system, doing, file, source, commands):
    require_program(commands[0].split()[0])
    code = f"""
with open({file!r}, "w") as file: file.write({source!r})
said = [subprocess.check_output(each.split()) for each in {commands}]
assert said[-1] == b"92\\n", said
"""
    assert_passed(doing(code, time_limit=60))


@pytest.mark.slow
def test_a_loose_file_can_run_the_java_beside_it(tmp_path):
    require_program("javac")
    source = "class Q { public static void main(String[] a) { System.out.print(92); } }"
    (tmp_path / "Q.java").write_text(source)
    run = "assert __import__('subprocess').check_output(['java', 'Q.java']) == b'92'"
    (tmp_path / "mine.py").write_text(wrapped(f"{run}; return right(n, queens)"))
    assert_passed(grade(tmp_path / "mine.py", sizes=[4], empty=True, time_limit=60))


@pytest.mark.skipif(sys.platform != "linux", reason="the variable is Linux's")
@on("everything", "landlock", "nothing")
def test_a_library_is_found_through_ld_library_path(system, doing, tmp_path, monkeypatch):
    compile = [require_program("cc"), "-shared", "-xc", "-", "-o", tmp_path / "libq.so.1"]
    subprocess.run(compile, input=b"int answer() { return 92; }", check=True)
    (tmp_path / "libq.so").symlink_to("libq.so.1")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=os.pathsep)
    code = "import ctypes; assert ctypes.CDLL('libq.so').answer() == 92\n"
    assert_passed(doing(code + all_fail("open(NOTES)")))


@on("everything", "nothing")
@pytest.mark.slow
def test_limits_and_deaths_show_through(system, doing):
    hog = "import time; kept = b'x' * (300 << 20); time.sleep(60)"
    for code in hog, in_another_python(hog):
        assert doing(code, memory_limit=200).findings[0].kind == "memory"
    assert "signal 11" in doing("os.kill(os.getpid(), 11)").findings[0].message


@on("everything")
def test_the_process_that_works_is_the_one_measured(system, tmp_path):
    child = confined.ConfinedChild([Path(__file__)], [])
    try:
        assert psutil.Process(child.tree.worker).ppid() == child.tree.root.pid
        assert child.tree.memory_mb(descendants=True) == pytest.approx(child.tree.memory_mb(), 0.1)
    finally:
        child.kill()


@on("first-landlock", "everything", "nothing")
def test_what_is_not_enforced_is_said_once_even_for_one_file(system, doing, caplog):
    confined._warn_once.cache_clear()
    assert doing("").passed and doing("").passed
    if system.has_namespaces:
        assert not caplog.messages
    else:
        (said,) = caplog.messages
        assert "send signals" in said and ("as root" in said) == (os.geteuid() == 0)
        assert ("use the network" in said) != system.has_seccomp


def test_a_failure_to_confine_is_no_students_fault(tmp_path, monkeypatch):
    if not HERE.landlock_rights.files:
        pytest.skip("this system lacks Landlock")
    refused = HERE._replace(landlock_rights=Rights(files=1 << 63))
    monkeypatch.setattr(confined, "protection", lambda: refused)
    (tmp_path / "mine.py").write_text(SETS)
    with pytest.raises(IncompleteError, match="cannot confine"):
        grade(tmp_path / "mine.py")


def test_what_a_submission_sends_is_only_data():
    for sent in b"\x80\x04N.\n", b'[["Found", [["x"]]]]\n', b'[["eval", []]]\n':
        with pytest.raises((ValueError, KeyError)):
            confined.read_events(io.BytesIO(sent), {"Found": Found})
