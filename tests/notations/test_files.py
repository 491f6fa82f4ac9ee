"""Files, standard input, limits and huge lists."""

import io
import re
import subprocess
import sys
import tracemalloc
from array import array
from types import SimpleNamespace

import numpy  # noqa: F401  (loaded here so that its import is not in the traced memory)
import pytest

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import Format, as_answers, read_puzzle, write_board, write_json
from queenslab.notations.huge_lists import MAX_LIST_BYTES

N = 250_000
COLUMNS = array("i", [*range(1, N, 2), *range(0, N, 2)])


def saved(tmp_path, content):
    path = tmp_path / "board.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(tmp_path, encoding):
    text = "\ufeff" * (encoding == "utf-16-be") + "Problème\r\nQ.\r\n..\r\n"
    assert read_puzzle(saved(tmp_path, text.encode(encoding))) == Puzzle(2, [(0, 0)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "board.txt: there is no puzzle"),
        (b"\x89PNG\r\n\x1a\n\0\0", "board.txt: the picture is damaged"),
        (b"PK\3\4\0\0", "board.txt: this is not a text file"),
        (b"Q.\n.\n", "board.txt, line 2: this row has 1 cell"),
        (b"Q\xb7\n\xb7\xb7\n", "save the file as UTF-8"),
    ],
)
def test_errors_name_the_file(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_puzzle(saved(tmp_path, content))


def test_missing_files_folders_and_oversized_files(tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(MAX_LIST_BYTES + 1)
    for name, message in [("none", "no such file"), ("", "directory"), ("sparse", "too large")]:
        with pytest.raises(InputError, match=message):
            read_puzzle(tmp_path / name)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("♛.\n..".encode("utf-16"))))
    assert read_puzzle("-") == Puzzle(2, [(0, 0)])


@pytest.mark.parametrize(
    ("piece", "message"),
    [(b"y\n", "too large"), (b"\0\0", "not a text"), (b"77", "too large"), (b"1\n", "too large")],
)
@pytest.mark.slow
def test_endless_streams_are_refused_early(monkeypatch, piece, message):
    sizes = []

    def read(size):
        sizes.append(size)
        return (piece * (size // 2 + 1))[:size]

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=SimpleNamespace(read=read)))
    with pytest.raises(InputError, match=f"standard input: .*{message}"):
        read_puzzle("-")
    assert sum(sizes) < 70 << 20


@pytest.mark.parametrize("form", ["base 0", "base 1", "json", "lines", "brackets", "first"])
def test_huge_lists_read_back_as_arrays(tmp_path, form):
    stream = io.StringIO()
    if form == "json":
        write_json(stream, {"n": N, "status": "solved", "solution": COLUMNS, "reason": None})
    elif form in ("lines", "brackets"):
        stream.write("\r\n".join(map(str, COLUMNS)) if form == "lines" else str(list(COLUMNS)))
    else:
        stream.write(f"n={N}: solved\n{N}: " if form == "first" else "")
        write_board(stream, Puzzle(N), COLUMNS, Format.LIST, base=int(form != "base 0"))
    path = saved(tmp_path, stream.getvalue())
    tracemalloc.start()
    [board] = as_answers(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (board.puzzle, board.columns) == (Puzzle(N), COLUMNS)
    assert peak < 16 << 20


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (" x ", "damaged after 250,000 entries"),
        (" -7 ", "a minus sign that is not -1"),
        (" 5-1 ", "a minus sign that is not -1"),
        (",,", "a comma too many"),
        (" 99999999999999999999 ", "is off the board"),
        ("\n", "2 lines of numbers"),
    ],
)
def test_damage_deep_in_a_huge_list_is_found(tmp_path, damage, cause):
    numbers = " ".join(map(str, COLUMNS))
    with pytest.raises(InputError, match=cause):
        read_puzzle(saved(tmp_path, numbers + damage + numbers))


def test_a_cut_off_result_is_refused(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        read_puzzle(saved(tmp_path, f'{{"n": {N}, "solution": {list(COLUMNS)}'[:-1000]))


def test_a_large_matrix_is_not_taken_for_a_list(tmp_path):
    rows = ["0 1" + " 0" * 798] + ["0" + " 0" * 799] * 799
    assert read_puzzle(saved(tmp_path, "\n".join(rows))) == Puzzle(800, [(0, 1)])


def test_small_boards_do_not_load_numpy():
    code = (
        "import sys, queenslab.notations as n;"
        " n.format_board(n.parse_puzzle('2 4 1 3')); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
