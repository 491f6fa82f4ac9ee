"""Folders as course sites export them."""

import json

import pytest

from queenslab import InputError, grade_all
from support.student_models import SETS, edited, notebook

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


def test_every_file_is_graded_or_named(export, command):
    code, text, _ = command("grade", "class", "--json", "--sizes", "4")
    found = json.loads(text)
    marks = {each["student"][:3]: each["mark"] for each in found["students"]}
    assert (code, marks) == (1, {"Ann": 100, "Bo_": 50, "Cy_": 0, "FAY": 100, "dee": 0, "eve": 0})
    assert [each["reason"] for each in found["skipped"]] == [
        "it is hidden",
        "it is not a model file",
        "it goes with queens.py",
        "it is hidden",
        "it is not a model file",
        "unpack it first",
    ]
    for flags in [], ["--csv"]:
        assert "queens.pdf" in "".join(command("grade", "class", "--sizes", "4", *flags)[1:])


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
