"""Folders as course sites export them."""

import json
import os
from pathlib import Path

import pytest

from queenslab import InputError, grade_all
from queenslab.grading.submissions import find_students
from queenslab.runners.loading.files_used import files_used
from support.student_models import SETS, edited, notebook, wrapped

FILES = {
    "Ann Lee_11_assignsubmission_file/hw/queens.py": SETS,
    "Ann Lee_11_assignsubmission_file/hw/try_it.py": "import queens",
    "Bo_12_assignsubmission_file/queens.ipynb": notebook(edited(SETS, "dict(queens)", "{}")),
    "Bo_12_assignsubmission_file/.ipynb_checkpoints/queens-checkpoint.ipynb": "",
    "Cy_13_assignsubmission_file/queens.pdf": "",
    "__MACOSX/._queens.py": "",
    "dee_14_queens.py": "def solve(n): pass",
    "eve_15.zip": "",
    "FAY.PY": SETS,
    "readme.txt": "",
}


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    return tmp_path / "class"


@pytest.mark.slow
def test_every_file_is_graded_or_named(export, command):
    code, text, _ = command("grade", "class", "--json", "--sizes", "4")
    found = json.loads(text)
    marks = {each["student"][:3]: each["mark"] for each in found["students"]}
    assert (code, marks) == (
        1,
        {"Ann": 100, "Bo_": 50, "Cy_": None, "FAY": 100, "dee": None, "eve": None},
    )
    assert [each["reason"] for each in found["skipped"]] == [
        "it is hidden",
        "it is taken to be yours, and no student's",
        "it goes with queens.py",
        "it is hidden",
        "it is not a model file",
        "unpack it first",
    ]
    named = "class/Cy_13_assignsubmission_file", "class/FAY.PY"
    for flags in [], ["--csv"]:
        assert "queens.pdf" in "".join(command("grade", *named, "--sizes", "4", *flags)[1:])


@pytest.mark.slow
def test_each_student_gets_one_file_that_names_no_other(export):
    for _ in range(2):  # The feedback is no submission the second time.
        grade_all(export, sizes=[4, 5], feedback=export / "feedback")
    texts = {path.name[:2]: path.read_text() for path in (export / "feedback").iterdir()}
    assert sorted(texts) == ["An", "Bo", "Cy", "FA", "de", "ev"]
    assert "passed" in texts["An"] and "The givens are ignored" in texts["Bo"]
    assert "Skipped" in texts["Cy"] and "defines no function" in texts["de"]
    assert not any("Ann" in text for key, text in texts.items() if key != "An")
    assert not any(str(export) in text for text in texts.values())


def test_a_folder_without_models_says_what_it_has(export):
    with pytest.raises(InputError, match=r"no model file, only .*queens\.py"):
        grade_all(export / "__MACOSX")


def test_helpers_are_not_graded_wherever_the_model_imports_them(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "util.py").write_text(SETS.replace("def solutions", "def find"))
    (tmp_path / "main.py").write_text("from src.util import find as solutions")
    found = grade_all(tmp_path, sizes=[4])
    assert [each.passed for each in found.grades] == [True]
    assert [each.reason for each in found.skipped] == ["it goes with main.py"]


WRONG = edited(SETS, "row + column in sums or ", "")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def students_of(named, files):
    """Each student's name, and the files that are graded."""
    write(dict.fromkeys(files.split(), SETS))
    students, unassigned, _ = find_students(named.split())
    told = [each.file for each in unassigned]
    for student in students:
        told += [each.name for each in student.submissions]
        told += [each.file for each in student.skipped]
    assert sorted(map(Path, told)) == sorted(map(Path, files.split()))
    return {each.name: len(each.submissions) for each in students}


@pytest.mark.usefixtures("in_tmp_path")
@pytest.mark.parametrize(
    ("named", "files", "students"),
    [
        ("c", "c/hw/ann/q.py c/hw/bo/q.py", {"ann": 1, "bo": 1}),
        ("c", "c/x/y/ann/src/q.py c/x/y/bo/q.py c/x/y/cy/q.pdf", {"ann": 1, "bo": 1, "cy": 0}),
        ("c", "c/hw/ann/q.py c/hw/bo/q.py c/hw.zip", {"ann": 1, "bo": 1, "hw": 0}),
        ("c", "c/hw/ann.zip c/hw/bo.zip", {"hw-ann": 0, "hw-bo": 0}),
        ("c", "c/ann/q.py c/late/bo/q.py c/late/cy/q.py", {"ann": 1, "late-bo": 1, "late-cy": 1}),
        ("c", "c/ann/q.py c/ann/old/q.py c/ann/older/q.py c/bo/q.py", {"ann": 3, "bo": 1}),
        ("c", "c/ann.py c/eve.zip", {"ann": 1, "eve": 0}),
        ("c", "c/ann.py c/bo.py c/cy.txt c/README.md c/marks.csv", {"ann": 1, "bo": 1, "cy": 0}),
        ("c", "c/a-b/q.py c/A/b/q.py c/A/c/q.py", {"A-b": 1, "A-c": 1, "a-b (2)": 1}),
        ("a b", "a/ann/q.py a/bo/q.py b/ann/q.py", {"a-ann": 1, "a-bo": 1, "b": 1}),
        ("a b", "a/i.py a/j.py b/i.py b/k.py", {"a-i": 1, "a-j": 1, "b-i": 1, "b-k": 1}),
        ("ann bo", "ann/q.py ann/data.bin bo/hw/q.py", {"ann": 1, "bo": 1}),
        ("a/ann b/bo", "a/ann/q.py b/bo/q.py", {"a-ann": 1, "b-bo": 1}),
        ("ann/q.py bo/q.py", "ann/q.py bo/q.py", {"ann": 1, "bo": 1}),
        ("a/i.py a/j.py b/k.py", "a/i.py a/j.py b/k.py", {"a-i": 1, "a-j": 1, "b": 1}),
    ],
)
def test_layouts(named, files, students):
    assert students_of(named, files) == students


def test_a_wrapper_folder_hides_nobody():
    found = grade_all(Path(__file__).parent / "classes" / "wrapper-folder", sizes=[4], empty=True)
    assert {each.student: each.passed for each in found.students} == {"right": True, "wrong": False}


def test_two_sections_have_a_row_and_feedback_for_each_student(in_tmp_path):
    write({"a/ann/q.py": SETS, "a/bo/q.py": WRONG, "b/ann.py": WRONG, "b/cy.py": SETS})
    found = grade_all(["a", "b"], sizes=[4], empty=True, feedback="back")
    assert [each.passed for each in found.students] == [True, False, False, True]
    assert sorted(os.listdir("back")) == ["a-ann.txt", "a-bo.txt", "b-ann.txt", "b-cy.txt"]


def test_several_programs_of_one_student_are_said(in_tmp_path, caplog):
    assert students_of("c", "c/hw/ann.py c/hw/bo.py") == {"hw": 2}
    assert "bo.py are taken as the work of one student, hw" in caplog.text


def test_tests_and_helpers_do_not_divide_a_student(in_tmp_path):
    write({"c/ann/src/q.py": SETS, "c/ann/tests/test_q.py": "import q", "c/bo/q.py": SETS})
    write({"c/bo/lib/a.py": "A = 1", "c/bo/plots/b.py": "B = 1"})
    assert [each.name for each in find_students(["c"])[0]] == ["ann", "bo"]


def test_work_that_cannot_be_called_is_still_another_students(in_tmp_path):
    write({"c/hw/ann/q.py": SETS, "c/hw/dee/q.py": "def solve(n): pass"})
    assert [each.name for each in find_students(["c"])[0]] == ["ann", "dee"]


def test_the_reference_and_an_empty_folder_are_named(in_tmp_path):
    write({"c/ann.py": SETS, "c/bo.py": SETS, "c/model.py": SETS})
    os.mkdir("cy")
    students, unassigned, _ = find_students(["c", "cy"], [Path("c/model.py").resolve()])
    assert [each.name for each in students] == ["ann", "bo", "cy"]
    assert [each.reason for each in unassigned] == ["it is part of the reference"]


def files_of(named):
    return sorted(each.name for each in find_students([named])[0][0].submissions[0].files)


def test_which_files_a_program_gets(in_tmp_path):
    uses = "import helper, bo; open('data.txt'); run('./search'); run('java -cp . Queens')"
    write({"ann/mine.py": wrapped(uses), "ann/helper.py": "A = 1"})
    write(dict.fromkeys(["ann/data.txt", "ann/search", "ann/Queens.class", "ann/Row.class"], ""))
    os.chmod("ann/search", 0o755)
    assert files_of("ann") == sorted(os.listdir("ann"))
    write({"ann/bo.py": SETS})
    assert files_of("ann/mine.py") == [
        "Queens.class",
        "Row.class",
        "helper.py",
        "mine.py",
        "search",
    ]
    students = {each.name: each for each in find_students(["ann"])[0]}
    assert [each.name for each in students["mine"].submissions[0].files] == ["mine.py", "helper.py"]


def test_c_and_java_bring_what_they_use(in_tmp_path):
    write({"q.c": '#include"board.h"', "board.h": "", "other.h": ""})
    write({"Q.java": "Board b; // Like Ann.", "Board.java": "", "Ann.java": "void main() {}"})
    assert [each.name for each in files_used(Path("q.c"))] == ["q.c", "board.h"]
    assert [each.name for each in files_used(Path("Q.java"))] == ["Q.java", "Board.java"]


@pytest.mark.parametrize("line", ["import ann.util", "open('ann/util.py')", "open('ann/q.py')"])
@pytest.mark.slow_after(1)
def test_a_loose_file_gets_nothing_from_a_students_folder(tmp_path, line):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann" / "q.py").write_text(SETS)
    (tmp_path / "ann" / "util.py").write_text("SECRET = 1")
    (tmp_path / "bo.py").write_text(wrapped(f"{line}; return right(n, queens)"))
    ann, bo = grade_all(tmp_path, sizes=[4], empty=True).students
    assert (ann.mark, bo.mark) == (100, None)


def test_a_link_in_a_students_folder_is_not_followed(tmp_path):
    for name in "ann", "bo":
        (tmp_path / name).mkdir()
    (tmp_path / "ann" / "q.py").write_text(SETS)
    (tmp_path / "bo" / "q.py").symlink_to(tmp_path / "ann" / "q.py")
    assert [each.mark for each in grade_all(tmp_path, sizes=[4]).students] == [100, None]
