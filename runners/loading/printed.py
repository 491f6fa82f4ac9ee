"""What a program's output says, by the rules in docs/programs.md. Nothing else is guessed."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from queenslab.core.puzzle import Puzzle
from queenslab.runners.loading.printed_boards import (
    QUEENS,
    Board,
    boards_in,
    cells_of,
    grid_rows,
    is_frame,
    without_restatements,
)
from queenslab.runners.loading.replies import NotUnderstood, Reply, Wanted

_NOISE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\bnp\.\w+(?=\()")  # Colours, and NumPy's types.
_TIME = re.compile(
    r"(?i)\d+(?::\d\d)*\.\d+(?:e-?\d+)?|\b\d+ ?(?:[mnµu]?s|secs?|(?:milli|micro|nano)?seconds?)\b"
)
_LETTER = r"[^\W\d_]"
# Letters such as QXXO are the cells of a grid. A word may also be n, one Chinese character, or
# bytes of another encoding.
_WORD = rf"(?:(?<!{_LETTER})(?![qxo]+(?!{_LETTER})){_LETTER}{{2,}}|\bn\b|[\u4e00-\u9fff\ufffd])"
_HAS_WORD = re.compile(_WORD, re.IGNORECASE)
# Up to the last word, and on to a colon or its like if no bracket comes first: "Size (4-20):".
_LABEL = re.compile(rf".*{_WORD}(?:(?: *\([^()]*\))?[^\[({{:?>=]*[:?>=]+)?", re.IGNORECASE)
_NUMBER = r"(\d{1,3}(?:,\d{3})+|\d{1,40})\b"
_SOLUTIONS = r"(?:solution\(?s\)?|ways|arrangements|configurations|solution count)"
_TOTALS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # "92 distinct solutions" and "Found 1 solution", but not the heading "Solution 1:".
        rf"(?<![\w#]){_NUMBER} +(?:[a-z]+ +){{0,2}}(?:{_SOLUTIONS}|solution\b(?! *[:#\d]))"
        r"(?: \w+)?",
        # "The number of ways is 92", where the number ends its clause.
        rf"(?:{_SOLUTIONS}|(?:number|no\.?) of solution)[^\d,;]*{_NUMBER}"
        r"(?= *(?:[.!]? *$|[,;(]|in\b))",
        # "Total: 92", first in its line or after a prompt, and so not "Step count: 92".
        rf"(?:^|[:?>=]|\bn\b)\W*(?:total|count|answer|result)(?: is)?\W*{_NUMBER}[.! ]*$",
    )
]
_EFFORT = re.compile(r"\b(?:time|tried|checked|tested|explored|visited|examined)\b", re.IGNORECASE)
_NO_SOLUTION = re.compile(
    r"\bno (?:valid |possible )?(?:solution|answer)|(?:not|n't) (?:exists?|possible)\b"
    r"|solution not found|impossible|unsat|(?:^|[:?>])\s*(?:no|none|false|-1|\[\])\W*$",
    re.IGNORECASE,
)
_GIVES_UP = re.compile(r"\bg[ai]v(?:e|es|ing) up|\bfailed|\bstuck", re.IGNORECASE)
_MAX_DIGITS = 40


def printed_reply(text: str, n: int, wanted: Wanted, prints_boards: Callable[[], bool]) -> Reply:
    """`prints_boards` is asked only about a number that could be a total, or something else."""
    try:
        return _Output(text, n).reply(wanted, prints_boards)._replace(printed=text)
    except NotUnderstood as error:
        raise NotUnderstood(str(error), text) from None


class _Output:
    """The lines, sorted into boards, numbers and remarks."""

    def __init__(self, text: str, n: int) -> None:
        self._n = n
        # As in "n = 8", "8x8" and "8 queens".
        self._size = re.compile(
            rf"(?i)\b(?:n|size|for|of)\W{{0,5}}(?:is )?{n}\b"
            r"(?! ?[-x*\u00d7q]| +(?:\w+ +)?(?:solution|way))"
            rf"|\b{n} ?[x*\u00d7] ?{n}\b|\b{n}\W{{0,3}}queens?"
        )
        self._blocks: list[list[str]] = [[]]
        """Runs of lines that should be boards. Words end a run."""
        self._stated: list[int] = []
        """The numbers that are called totals."""
        self._lone: list[int] = []
        """Those that are alone on their line."""
        self._labelled: list[int] = []
        """Those that end a line after other words, which may be a prompt's."""
        self._numbers_in_remarks = 0
        self._without_a_board: Reply | None = None
        """What its words say since the last board or number: that there is none, or it gave up."""
        lines = [line.strip() for line in _NOISE.sub("", text).splitlines() if line.strip()]
        for are_numbers, run in groupby(_with_sentences_as_lists(lines, n), key=str.isdecimal):
            if are_numbers:
                self._add_numbers(list(run))
            else:
                for line in run:
                    self._add_line(line)

    def _add_numbers(self, lines: list[str]) -> None:
        """Each of these lines is just a number."""
        has_a_line_for_each_row = self._n > 3 and len(lines) % self._n == 0
        for line in lines:
            if has_a_line_for_each_row or self._is_board_of_digits(line):
                self._add_data(line)
            else:
                self._lone.append(int(line[:_MAX_DIGITS]))
                self._without_a_board = None
                self._blocks.append([])

    def _add_line(self, line: str) -> None:
        plain = _with_truth_as_digits(line)
        if _NO_SOLUTION.match(line) or _HAS_WORD.search(plain):
            self._add_words(line)
        elif not _TIME.fullmatch(line):
            self._add_data(plain)

    def _is_board_of_digits(self, digits: str) -> bool:
        """Such as 1302, or a grid's row such as 0100."""
        n = self._n
        if n == 1 or len(digits) != n:
            return False
        is_row_of_grid = set(digits) <= {"0", "1"}
        is_permutation = len(set(digits)) == n and int(max(digits)) <= n
        return is_row_of_grid or is_permutation

    def _add_data(self, line: str) -> None:
        if not is_frame(line, self._n):
            self._blocks[-1].append(line)
            self._without_a_board = None

    def _add_words(self, line: str) -> None:
        """A board may follow the words, as it does a label or a prompt."""
        plain = _with_truth_as_digits(line)
        label = _LABEL.match(plain)
        rest = plain[label.end() :].strip() if label else ""
        has_board = self._starts_a_board(rest)
        words = label[0] if label and has_board else line
        remark = self._size.sub(" ", _TIME.sub(" ", words))
        if total := _total_in(remark):
            if not _EFFORT.search(remark[: total.end()]):
                self._stated.append(int(total[1].replace(",", "")))
        elif rest.isdecimal() and len(rest) <= _MAX_DIGITS and not has_board:
            is_the_size = int(rest) == self._n and self._n > 1
            if not is_the_size:
                self._labelled.append(int(rest))
        else:
            self._numbers_in_remarks += len(re.findall(r"\d+", remark))
        if _GIVES_UP.search(words):
            self._without_a_board = Reply(gave_up=True)
        elif _NO_SOLUTION.search(words) or rest == "[]":
            self._without_a_board = self._without_a_board or Reply()
        is_labelled_row = has_board and len(grid_rows(rest, self._n) or ()) == 1
        if not is_labelled_row:
            self._blocks.append([])
        if has_board:
            self._add_data(rest)

    def _starts_a_board(self, rest: str) -> bool:
        if rest.isdecimal():
            return self._is_board_of_digits(rest)
        numbers = re.findall(r"\d+", _TIME.sub("", rest))
        if QUEENS.intersection(rest) or len(numbers) >= max(self._n, 2):
            return True
        if self._n == 1:
            return rest.startswith(("[", "(")) and bool(numbers)
        return len(cells_of(rest)) > 1 and any(grid_rows(rest, self._n) or ())

    def reply(self, wanted: Wanted, prints_boards: Callable[[], bool]) -> Reply:
        if self._n == 1:
            return self._reply_for_one_square(prints_boards)
        board = self._last_board() if wanted is Wanted.ONE else None
        if board:
            if self._without_a_board and not _is_peaceful(board):
                return Reply(gave_up=True)  # The board only shows where it stopped.
            return Reply([self._whole(board)], is_all=False)
        total = self._total()
        try:
            boards = self._all_boards()
        except NotUnderstood:
            if wanted is Wanted.TOTAL and total is not None:
                return Reply(total=total)
            raise
        if not boards:
            return self._reply_without_boards(total, prints_boards)
        if total is None or total == len(boards):
            # One board, even with "Found 1 solution", says only that it stopped there.
            return Reply(boards, is_all=len(boards) > 1)
        if len(boards) > 1 and not self._stated:
            words = f"it prints {len(boards)} boards and the number {total}"
            raise NotUnderstood(f"{words}, which is a wrong total or something else")
        return Reply(boards, total=total)

    def _reply_without_boards(self, total: int | None, prints_boards: Callable[[], bool]) -> Reply:
        if total == 0:
            return Reply()
        if total is None and self._without_a_board:
            return self._without_a_board
        numbers_among_words = self._numbers_in_remarks + len(self._labelled)
        if self._n > 3 and numbers_among_words >= self._n:  # They could be a board.
            raise NotUnderstood("it prints numbers among words, which are not read as a board")
        if total is None and len(self._labelled) == 1 and not prints_boards():
            total = self._labelled[0]
        return Reply(total=total or None, is_silent=total is None)

    def _reply_for_one_square(self, prints_boards: Callable[[], bool]) -> Reply:
        """There is only one board, so whatever stands for a board is that one."""
        numbers = self._lone or self._labelled
        if any(line != "." for block in self._blocks for line in block):
            return Reply([[0]], total=self._stated[-1] if self._stated else None)
        if self._stated:
            total = self._stated[-1]
        elif self._without_a_board:
            return self._without_a_board
        elif not numbers:
            return Reply(is_silent=True)
        elif numbers == [1] or prints_boards():  # Even 0 may be the queen's column.
            total = 1
        else:
            total = numbers[-1]
        return Reply([[0]]) if total == 1 else Reply(total=total or None)

    def _total(self) -> int | None:
        numbers = self._stated or self._lone
        counts_up_to_the_last = numbers[:-1] == list(range(1, len(numbers)))
        if len(set(numbers)) > 1 and not counts_up_to_the_last:
            first, other = list(dict.fromkeys(numbers))[:2]
            raise NotUnderstood(f"it prints several totals, such as {first} and {other}")
        return numbers[-1] if numbers else None

    def _last_board(self) -> Board | None:
        for block in reversed(self._blocks):
            if boards := boards_in(block, self._n):
                return boards[-1]
        return None

    def _all_boards(self) -> list[Puzzle]:
        boards = [board for block in self._blocks for board in boards_in(block, self._n)]
        boards = without_restatements(boards)
        if _is_one_list_twice(boards):
            raise NotUnderstood("it prints its whole list of boards twice, maybe by two methods")
        return [self._whole(board) for board in boards]

    def _whole(self, board: Board) -> Puzzle:
        if len(board.queens) < self._n:
            raise NotUnderstood(f"it prints a board with {len(board.queens)} of {self._n} queens")
        return Puzzle(self._n, board.queens)


def _total_in(remark: str) -> re.Match[str] | None:
    for pattern in _TOTALS:
        if found := pattern.search(remark):
            return found
    return None


def _is_one_list_twice(boards: Sequence[Board]) -> bool:
    """Whether each half has the same boards, several and each once, in any order."""
    half = len(boards) // 2
    first, second = set(boards[:half]), set(boards[half:])
    return half > 1 and first == second and len(boards) == 2 * len(first)


def _with_truth_as_digits(line: str) -> str:
    """For a grid of `true` and `false`. One such word alone stays a word."""
    if len(re.findall(r"(?i)\b(?:true|false)\b", line)) < 2:
        return line
    return re.sub(r"(?i)\bfalse\b", "0", re.sub(r"(?i)\btrue\b", "1", line))


def _with_sentences_as_lists(lines: Sequence[str], n: int) -> Iterator[str]:
    """As in "Row 1: column 3": n lines with the same words, whose rows count up."""
    for wording, group in groupby(lines, key=_wording):
        run = list(group)
        boards = None if wording is None else _boards_of_sentences(run, n)
        if boards is None:
            yield from run
        else:
            yield from map(str, boards)


def _boards_of_sentences(lines: Sequence[str], n: int) -> list[list[int]] | None:
    """The last two numbers of each line are a row and its column. None if the rows do not fit."""
    pairs = [[int(each) for each in re.findall(r"\d{1,9}", line)[-2:]] for line in lines]
    boards = []
    for start in range(0, len(pairs), n):
        squares = pairs[start : start + n]
        rows = [square[0] for square in squares]
        if rows not in (list(range(n)), list(range(1, n + 1))):
            return None
        boards.append([column for _, column in squares])
    return boards


def _wording(line: str) -> str | None:
    """The words between the last two numbers of a line that has two or three."""
    without_prompt = re.sub(r"^.*\) *[:?]", "", line)  # It may have numbers, as in "n (4-20)?".
    parts = re.split(r"\d+", without_prompt)
    numbers = len(parts) - 1
    is_sentence = numbers in (2, 3) and _HAS_WORD.search(line)
    if not is_sentence or re.search(r"(?i)solution|\btime\b|\d\.\d", line):
        return None
    return " ".join(parts[-2].split())


def _is_peaceful(board: Board) -> bool:
    """Whether no two queens share a column or a diagonal."""
    lines = ({column + slope * row for row, column in board.queens} for slope in (-1, 0, 1))
    return all(len(each) == len(board.queens) for each in lines)
