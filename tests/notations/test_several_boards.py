"""Several boards in one text."""

import json

import numpy as np
import pytest

from queenslab import Format, InputError, Puzzle, check, check_all, format_board, parse_puzzle
from queenslab.cli.app import main
from support.oracle import all_solutions, completions

SOLUTIONS = [list(board) for board in all_solutions(6)]
WRONG = [0, 2, 4, 1, 3, 5]
BOARDS = [SOLUTIONS[0], WRONG, SOLUTIONS[1], SOLUTIONS[0]]


def grid(board, queen="Q", empty=".", space=" "):
    return "\n".join(space.join(queen if c == x else empty for c in range(6)) for x in board)


def framed(board):
    rule = "\n" + "-" * 25 + "\n"
    return rule + rule.join(f"| {row} |" for row in grid(board, "Q", " ", " | ").split("\n")) + rule


ONE_LINE = [
    str,
    lambda board: " ".join(str(column + 1) for column in board),
    lambda board: "".join(str(column + 1) for column in board),
    lambda board: str(list(enumerate(board))),
    lambda board: str(dict(enumerate(board))),
    lambda board: f"q = {board};",
    lambda board: " ".join(f"queen({r + 1},{c + 1})" for r, c in enumerate(board)),
    lambda board: json.dumps({"n": 6, "status": "solved", "solution": board}),
    lambda board: format_board(Puzzle(6), board, Format.CHESS),
    lambda board: format_board(Puzzle(6), board, Format.FEN),
    lambda board: format_board(Puzzle(6), board, Format.LEETCODE),
]
BLOCKS = [
    grid,
    lambda board: grid(board, "1", "0"),
    lambda board: grid(board, "1", "0", ""),
    lambda board: grid(board, "X", "-", ""),
]
SPACED = [
    framed,
    lambda board: format_board(Puzzle(6), board),
    lambda board: f"{board}\n{grid(board)}",
    lambda board: repr(np.eye(6, dtype=int)[board]),
    lambda board: "\n".join(f"{r} {c}" for r, c in enumerate(board)),
    lambda board: "\n".join(f"x{r} = {c}" for r, c in enumerate(board)),
]
LAYOUTS = ["{}\n\n\n", "Solution {k}:\n{}\n", "#{k}\n{}\n\n", "Answer: {k}\n{}\n", "{}\n=======\n"]


def assert_judged(source):
    found = check_all(source)
    assert [board.check.valid for board in found.boards] == [True, False, True, True]
    assert [board.repeats for board in found.boards] == [None, None, None, 0]
    assert (found.n, found.valid, found.complete) == (6, False, True)
    assert found.missing == len(SOLUTIONS) - 2


@pytest.mark.parametrize("show", ONE_LINE + BLOCKS + SPACED)
def test_any_notation_in_any_layout(show):
    for layout in LAYOUTS + ["{}\n"] * (show not in SPACED):
        text = "".join(layout.format(show(board), k=k) for k, board in enumerate(BOARDS, 1))
        assert_judged(text)
        assert_judged(f"n=6\n{text}Found 4 solutions in 0.2 s")


@pytest.mark.parametrize(
    "source",
    [
        BOARDS,
        np.array(BOARDS) + 1,
        list(np.array(BOARDS)),
        str(BOARDS),
        str(np.array(BOARDS)),
        repr(np.array(BOARDS)),
        str([dict(enumerate(board)) for board in BOARDS]),
        [list(enumerate(board)) for board in BOARDS],
        json.dumps([grid(board, space="").split() for board in BOARDS], indent=2),
        json.dumps({"n": 6, "status": "solved", "solutions": BOARDS}),
        "\n,,,,,\n".join(",".join(map(str, board)) for board in BOARDS),
        "\n".join(["4", *map(str, BOARDS)]),
        "\n".join([*map(str, BOARDS), "4"]),
        "\n".join([*(f"6\n{grid(board)}" for board in BOARDS), "0"]),
        "\n".join(f"{k}: {board}" for k, board in enumerate(BOARDS, 1)),
        "\n".join(f"{k}. {' '.join(map(str, board))}" for k, board in enumerate(BOARDS, 1)),
        f"{BOARDS[:2]}\n{BOARDS[2:]}",
        "\n".join(f"Case #{k}: {board}" for k, board in enumerate(BOARDS, 1)),
    ],
)
def test_lists_of_boards_and_contest_frames(source):
    assert_judged(source)


@pytest.mark.parametrize(
    "text",
    [
        "n=4\nb4 d3 a2 c1\nand also this\na1",
        "b4 d3 a2 c1\nand also this\na1",
        "n=8\nb4\nand also this\nd6",
        "0 1 0 0\n0 0 0 1\n1 0 0 0",
        "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]]",
        "1 3 0 2\n2 0 3 1\n7",
        "1 3 0 2\n2 0 3 1\n2 0 3 4",
        "1 3 0 2\nblocked: b4\n2 0 3 1",
    ],
)
def test_pieces_of_a_board_are_not_passed_as_boards(text):
    with pytest.raises(InputError):
        check_all(text)


@pytest.mark.parametrize("line", ["1 2 3 4", "[1, null, 0, null]"])
def test_lines_that_could_be_a_grids_are_boards_if_there_is_no_grid(line):
    assert [board.n for board in check_all(f"{line}\n{line}").boards] == [4, 4]


def test_a_matrix_with_a_bad_cell_is_not_cut_at_its_empty_row():
    with pytest.raises(InputError, match="line 2: unknown symbol '2'"):
        check_all("0,1,0\n0,0,2\n0,0,0")


def test_one_square_too_many_is_one_wrong_board():
    assert not check("n=4\nb4 d3 a2 c1\na1").valid


@pytest.mark.parametrize("read", [check, parse_puzzle])
def test_whatever_takes_one_board_says_how_many_there_are(read):
    with pytest.raises(InputError, match="line 2: here are 4 boards"):
        read("\n".join(map(str, BOARDS)))


def test_missing_solutions_of_a_puzzle():
    puzzle = Puzzle(7, [(0, 0)], [(1, 2)])
    boards = completions(puzzle)
    found = check_all(boards[1:], puzzle)
    assert (found.valid, found.total, found.missing) == (True, len(boards), 1)


def test_the_command(tmp_path, capsys):
    path = tmp_path / "boards"
    path.write_text("\n".join(map(str, BOARDS)))
    assert main(["check", str(path)]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "n=6: 4 boards, 1 not valid, 1 repeated",
        "board 2 (line 2): not valid, 1 fault found",
        "  a6 and f1 attack each other along a diagonal",
        "board 4 (line 4) repeats board 1",
        "Missing: 2 of 4 solutions",
    ]


@pytest.mark.parametrize("style", [["--json"], *(["--format", style] for style in Format)])
def test_what_list_and_first_print(style, capsys):
    main(["list", "7", *style])
    found = check_all(capsys.readouterr().out)
    assert (found.valid, len(found.boards), found.missing) == (True, len(all_solutions(7)), 0)
    main(["first", "4..7", *style])
    found = check_all(capsys.readouterr().out)
    assert (found.valid, found.n, [board.n for board in found.boards]) == (True, None, [4, 5, 6, 7])
