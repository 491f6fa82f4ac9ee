"""The rules for what a program returned or printed."""

import pytest

from queenslab import WrongAnswerError
from queenslab.runners.loading.printed import printed_reply
from queenslab.runners.loading.replies import NotUnderstood, Wanted, columns_of, returned_boards
from support.oracle import all_solutions

SIX = all_solutions(6)
ATTACKING = 0, 1, 2, 3, 5, 4
PROMPTS = "", "n? ", "Enter the number of queens (4-20): ", "N = ", "Size?\n", "Enter n "


def grid(board, queen="Q", empty=".", gap=" "):
    return "\n".join(gap.join(queen if c == k else empty for k in range(len(board))) for c in board)


def meaning(reply, n=6):
    return [tuple(columns_of(each, n)) for each in reply.boards], reply.is_all, reply.total


def said(text, wanted=Wanted.ALL, n=6, prints_boards=False):
    return meaning(printed_reply(text, n, wanted, lambda: prints_boards), n)


@pytest.mark.parametrize(
    "form",
    [
        list,
        grid,
        lambda b: [c + 1 for c in b],
        lambda b: grid(b, gap="").split(),
        lambda b: [list(row) for row in grid(b, empty="#", gap="").split()],
        lambda b: [[int(c == k) for k in range(6)] for c in b],
        lambda b: [[c == k for k in range(6)] for c in b],
        lambda b: dict(reversed([*enumerate(b)])),
        lambda b: {f"q{r}": c for r, c in enumerate(b)},
        lambda b: "".join(map(str, b)),
        lambda b: [*enumerate(b)],
        lambda b: {(r + 1, c + 1) for r, c in enumerate(b)},
    ],
)
def test_one_returned_board_is_told_from_all_in_any_notation(form):
    assert meaning(returned_boards([form(each) for each in SIX], 6)) == (SIX, True, None)
    assert meaning(returned_boards((form(each) for each in SIX), 6)) == (SIX, True, None)
    assert meaning(returned_boards([form(SIX[0])], 6)) == (SIX[:1], True, None)
    if not isinstance(one := form(SIX[0]), str):
        assert meaning(returned_boards(one, 6)) == (SIX[:1], False, None)


def test_a_returned_empty_board_is_no_solution():
    for value in [[0] * 3] * 3, [-1] * 3, []:
        assert meaning(returned_boards(value, 3), 3) == ([], True, None)
    for value in [0], [[(0, 0)]], [["Q"]]:
        assert meaning(returned_boards(value, 1), 1) == ([(0,)], True, None)


@pytest.mark.parametrize("value", [(SIX, 4), {"count": 4}])
def test_another_returned_value_is_not_understood(value):
    with pytest.raises(NotUnderstood):
        meaning(returned_boards(value, 6))


def framed(board):
    rule = "+---" * 6 + "+"
    rows = ("| " + " | ".join("Q" if c == k else " " for k in range(6)) + " |" for c in board)
    return "\n".join([rule, *(f"{row}\n{rule}" for row in rows)])


def labelled(board):
    rows = grid(board, empty="-", gap="\t").split("\n")
    return "\t1\t2\t3\t4\t5\t6\n\n" + "\n\n".join(f"{k}\t{x}" for k, x in enumerate(rows, 1))


PRINTED = [
    grid,
    framed,
    labelled,
    lambda b: grid(b, gap=""),
    lambda b: grid(b, "1", "0"),
    lambda b: grid(b, "1", "0", ""),
    lambda b: grid(b, "X", "O"),
    lambda b: grid(b, "*", "-"),
    lambda b: grid(b, "Q", "x", ""),
    lambda b: grid(b, "[Q]", "[ ]", ""),
    lambda b: grid(b, "true", "false"),
    lambda b: grid(b, "\x1b[31m♛\x1b[0m", "□"),
    lambda b: str(grid(b, gap="").split()),
    lambda b: f"[{', '.join(grid(b, gap='').split())}]",
    lambda b: str(list(b)),
    lambda b: " ".join(str(c + 1) for c in b),
    lambda b: "\n".join(map(str, b)),
    lambda b: f"{[-1] * 6}\n{list(b)}",
    lambda b: "".join(map(str, b)),
    lambda b: str([[r, c] for r, c in enumerate(b)]),
    lambda b: str(dict(enumerate(b))),
    lambda b: "".join(f"{r}-{c}, " for r, c in enumerate(b)) + ".",
    lambda b: f"{list(b)}\n{grid(b)}",
    lambda b: "\n".join(f"Queen {r + 1} is in column {c + 1}" for r, c in enumerate(b)),
    lambda b: "\n".join(f"Row {r}: {row}" for r, row in enumerate(grid(b).split("\n"))),
]


@pytest.mark.parametrize("form", PRINTED)
def test_printed_boards_are_read_after_any_prompt_and_between_any_headings(form):
    for prompt in PROMPTS:
        for heading in "", "Solution {}:\n", "------\n", "解 {}\n", "\ufffd {}\n":
            text = prompt + "".join(f"{heading.format(k)}{form(b)}\n" for k, b in enumerate(SIX, 1))
            after_prompt = text.removeprefix(prompt).split("\n")[0]
            shares_a_line = bool(prompt) and not prompt.endswith("\n")
            # One digit after a prompt is not taken for the start of a board.
            if not shares_a_line or len(after_prompt) > 1:
                assert said(text) == (SIX, True, None), text
                assert said(f"{text}Took 0.25 s\n", Wanted.ONE) == (SIX[-1:], False, None), text


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("4", 4),
        ("Number of solutions for 6 queens: 4\nTime: 0.25 s", 4),
        ("Found 14,200 solutions for n=6 in 12 ms", 14200),
        ("Unique solutions: 4", 4),
        ("Total: 4\nTotal steps: 894", 4),
        ("There are 4 distinct solutions, found in 894 steps.", 4),
        ("The number of ways on a 6x6 board is 4.", 4),
        ("894 configurations checked\nSolutions tried: 9\n4 solutions, time 3", 4),
        ("Count = 1\nCount = 2\nCount = 3", 3),
        ("4\nDone. Press a key.", 4),
        ("Time to find all solutions: 12\nSolutions: 4", 4),
    ],
)
def test_a_stated_total_is_read_after_any_prompt(text, total):
    for prompt in PROMPTS:
        assert said(prompt + text, Wanted.TOTAL) == ([], True, total), prompt


def test_a_total_is_kept_beside_boards_that_it_differs_from():
    boards = "\n".join(map(str, SIX))
    assert said(f"{boards}\nTotal solutions: 4", Wanted.TOTAL) == (SIX, True, None)
    assert said(f"{boards}\nTotal solutions: 3", Wanted.TOTAL) == (SIX, True, 3)
    assert said(f"{grid(SIX[0])}\n4", Wanted.TOTAL) == (SIX[:1], True, 4)
    assert said(f"{grid(SIX[0])}\nFound 1 solution") == (SIX[:1], False, None)


def test_a_labelled_number_is_no_total_from_a_program_that_prints_boards():
    reply = printed_reply("Steps: 18", 3, Wanted.TOTAL, lambda: True)
    assert reply.is_silent and reply.total is None


@pytest.mark.parametrize("text", ["Solution does not exist", "n? -1", "No solutions.", "[]", "0"])
def test_words_can_say_that_there_is_none(text):
    reply = printed_reply(text, 3, Wanted.ALL, prints_boards=lambda: False)
    assert meaning(reply) == ([], True, None) and not reply.is_silent


def test_a_board_on_the_way_is_no_answer_to_solve():
    assert said(f"Start: {ATTACKING}\nSolved: {SIX[0]}", Wanted.ONE)[0] == SIX[:1]
    assert said(f"Start: {ATTACKING}\nGave up after 9 steps", Wanted.ONE)[0] == []
    assert said(f"{SIX[0]}\nFailed attempts: 3", Wanted.ONE)[0] == SIX[:1]
    assert said(f"{SIX[0]}\nFinal: {ATTACKING}", Wanted.ONE)[0] == [ATTACKING]


@pytest.mark.parametrize("text", ["Q", "1", "n? 1", "[0]", "n: [[0, 0]]", "Solution 1:\n1\n1", "0"])
def test_any_board_of_one_square_is_the_solution(text):
    assert said(text, Wanted.TOTAL, n=1, prints_boards=True) == ([(0,)], True, None)


@pytest.mark.parametrize("text", ["A total of 1 solution", "Solutions for n =  1 : 1", "-1\n0"])
def test_the_size_is_not_confused_with_the_total_for_one_square(text):
    assert said(text, Wanted.TOTAL, n=1, prints_boards=True) == ([(0,)], True, None)


def test_a_counters_zero_for_one_square_is_a_count():
    assert said("0", Wanted.TOTAL, n=1) == ([], True, None)


@pytest.mark.parametrize(
    "text",
    [
        "2 solutions\n4 solutions",
        "Q . .\n. .",
        "\n".join(map(str, [*SIX, 894])),
        "\n".join(map(str, ["One way:", *SIX, "Another:", *SIX])),
        grid(all_solutions(8)[0]),
        grid(SIX[0]).replace("Q", ".", 1),
        "\n".join(f"Try {c} then {r}" for r, c in enumerate(SIX[0])),
    ],
)
def test_anything_else_is_not_understood(text):
    with pytest.raises(NotUnderstood) as caught:
        said(text)
    assert caught.value.printed == text


def test_two_queens_in_a_row_are_a_wrong_answer():
    rows = ["QQ..", "....", "...Q", "..Q."]
    with pytest.raises(WrongAnswerError):
        meaning(returned_boards([rows], 4), 4)
    with pytest.raises(WrongAnswerError):
        said("\n".join(rows), n=4)
