"""Words beside a board. They are skipped, so whatever in them may change the puzzle is refused."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from queenslab.core.puzzle import RULE_NAMES
from queenslab.errors import InputError
from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import quoted
from queenslab.notations.scanner import SEPARATORS, SQUARE, Kind, file_of, whole_number

_STATEMENTS = {
    **dict.fromkeys(["queens", "queen", "q", "given", "givens"], Role.QUEENS),
    **dict.fromkeys(["blocked", "blocks", "block"], Role.BLOCKS),
    **dict.fromkeys(["regions", "colorregions", "colourregions"], Role.REGIONS),
    "weights": Role.WEIGHTS,
    "sums": Role.SUMS,
    "differences": Role.DIFFERENCES,
    "mostone": Role.AT_MOST_ONE,
    "exactlyone": Role.EXACTLY_ONE,
    "base": Role.BASE,
    "init": Role.INIT,
    "diags": Role.DIAGS,
    "numdiags": Role.NUMDIAGS,
}
_FILLERS = {"letting", "be", "the", "is", "are", "at", "on", "in", "placed", "square", "squares"}
_NAMES_OF_BOARDS = {"board", "solution", "answer", "puzzle", "fen", "row", "column", "columns"}
STATISTICS = {
    *("cost", "score", "fitness", "energy", "conflict", "conflicts", "attacks", "clashes"),
    *("step", "steps", "iteration", "generation"),
}
_OTHER_RULES = (
    r"(?i)\b(?:toroid\w*|torus|wraps?|wrapping|modular|cylind\w+|super ?queens?|amazons|knights?"
    r"|rooks?|bishops?|pawns?|region|rules? ?[:=]|variant ?[:=])"
)
# Words which say that no queen may stand somewhere.
_CLOSED = (
    r"\b(?:block(?:ed|s)?(?![- ]queens\b(?!:))|forbid\w*|exclu\w+|banned|prohibit\w*|unavailable"
    r"|(?:dis|not )allowed|avoid\w*|obstacles?|walls|holes|closed|no queens? (?:on|in|may|can))\b"
)
_PART_OF_A_BOARD = r"\b(?:rows?|columns?|corners?|edges?|cent(?:re|er))\b"
# An entry of a list or a cell of a grid, and not a time such as "12 ms".
_ENTRY = r"(?<![\w.#-])(?:-1|\d{1,9}(?:\.0*+)?|[_.Q#])(?![\w.#-]| ?(?:m?s|sec)\b)"
_DATA = (
    r"(?i:\b(?:row|rank|col|column|file) ?(?:[-+] ?(?:col|c\b)| [a-z]\b| \d{1,9}\b))"  # A line.
    rf"|(?:^|[(\[{{:=])\s*+{_ENTRY}\s*+[,;]?\s*+{_ENTRY}|{_ENTRY},{_ENTRY}"  # A pair.
    rf"|(?:{_ENTRY}\s*+[,;]?\s*+){{4}}"  # A list.
    r"|(?<!\S)(?=[#._]*+[Q♛♕])[Q♛♕#._]{3,}+(?!\S)"  # A grid's row.
    r"|^queens: *+\D|(?i:\bdiagonals?\b|\bletting\b)"
)
_EXAMPLES: dict[Role | None, str] = {
    **dict.fromkeys([Role.SUMS, Role.DIFFERENCES], '"sums: 4 7" or "differences: -2"'),
    Role.BLOCKS: '"blocked: a1 h8"',
    Role.BASE: '"base=1"',
}


def words_of(text: str) -> list[str]:
    return [x for x in re.findall(r"[^\W\d_]+", text[:2000].lower()) if x not in _FILLERS]


@lru_cache(1024)
def statement_named(label: str) -> Role | None:
    """What a label such as "Given queens at" states, if all of its words agree."""
    words = words_of(label)
    meanings = {_STATEMENTS.get(word) for word in words}
    has_several_numbers = len(re.findall(r"\d+", label)) > 1
    if len(meanings) == 1 and None not in meanings and not has_several_numbers:
        return meanings.pop()
    if "one" in words:  # As in "at most one".
        return _STATEMENTS.get("".join(words))
    return None


def is_known(label: str) -> bool:
    """Whether a label or a heading says that the data are queens, or says nothing."""
    is_scored = re.search(r"\d", label)  # "conflicts: 2" describes a board, "conflicts:" may not.
    known = _NAMES_OF_BOARDS | STATISTICS if is_scored else _NAMES_OF_BOARDS
    return all(x in known or _STATEMENTS.get(x) is Role.QUEENS for x in words_of(label))


@lru_cache(1024)
def nearest_statement(label: str) -> Role | None:
    """The statement other than queens that a label may mean, such as blocks for "blokced"."""
    from difflib import get_close_matches

    if "diagonal" in label.lower():
        return Role.SUMS
    if re.search(_CLOSED, label, re.IGNORECASE):
        return Role.BLOCKS
    if re.match(r"(?i)case\W++\d", label):  # A contest's "Case #1" is no slip for "base".
        return None
    words = [word[:20] for word in words_of(label)]
    last_word, last_two_words = "".join(words[-1:]), "".join(words[-2:])
    for word in last_word, last_two_words:
        if close := get_close_matches(word, _STATEMENTS, n=1, cutoff=0.72):
            role = _STATEMENTS[close[0]]
            return None if role is Role.QUEENS else role
    return None


def holds_squares(text: str, n: int) -> bool:
    """Whether the text names squares or lines of an n by n board, as a year or `Z3` does not."""
    squares = filter(None, map(SQUARE.fullmatch, re.findall(r"[\w.♛♕#-]++", text)))
    numbers = (map(int, re.findall(r"\d{1,9}", found[0])) for found in re.finditer(_DATA, text))
    is_named = any(file_of(square[1], n) < n and 0 < int(square[2]) <= n for square in squares)
    return is_named or any(max(each, default=0) <= n + 1 for each in numbers)


def other_rules_in(text: str) -> set[str]:
    """The words of the text that name other rules or pieces, in lower case."""
    return {word.lower() for word in re.findall(_OTHER_RULES, text)}


def refuse_what_matters(lines: Iterable[Line], n: int, rules: Iterable[str | None]) -> None:
    """Refuse prose that may hold data, and any mention of rules other than these."""
    paragraphs = list[list[Line]]()
    for line in lines:
        words = line.text if line.role in (Role.PROSE, Role.COMMENT) else line.label
        if words and other_rules_in(words).difference(rules):
            advice = f"if they are among {', '.join(RULE_NAMES)}, state them in a line such as"
            raise line.refusal(f"names other rules; {advice} rules: toroidal")
        if line.role is Role.PROSE:
            _refuse_data(line, n)
            if not paragraphs or paragraphs[-1][-1].number + 1 < line.number:
                paragraphs.append([])
            paragraphs[-1].append(line)
    for paragraph in paragraphs:
        _refuse_broken_level(paragraph)
        for line in paragraph[1:]:  # A title above it would thin it out.
            _refuse_broken_level([line])


def _refuse_data(line: Line, n: int) -> None:
    """Refuse prose that may be a misspelt statement, a rule in words, or squares."""
    label, value = re.split(r"[:=]\s*+|$", line.text, maxsplit=1)
    # "clocks: 1200" is a statistic, but "sum: 7" may be a slip.
    number = whole_number(value.partition(" ")[0])
    fits = SQUARE.match(value) if number is None else abs(number) <= 2 * n
    is_heading = not value.strip(SEPARATORS) and statement_named(label) not in (None, Role.REGIONS)
    is_slip = (fits or is_heading) and nearest_statement(label)
    closes_squares = re.search(_CLOSED, line.text, re.I)
    speaks_of_the_board = _is_sentence(line) and re.search(_PART_OF_A_BOARD, line.text, re.I)
    if is_slip or closes_squares or speaks_of_the_board or holds_squares(line.text, n):
        raise not_understood(line, label)


def _is_sentence(line: Line) -> bool:
    """Whether it is long enough, and has three words in a row. A lone letter counts as one."""
    runs = groupby(line.shape, lambda kind: kind in (Kind.WORD, Kind.SYMBOLS))
    has_three_words = any(are_words and len(list(run)) >= 3 for are_words, run in runs)
    return has_three_words and len(line.text.split()) > 3


def _refuse_broken_level(paragraph: list[Line]) -> None:
    text = " ".join(line.text[:2000] for line in paragraph[:30])
    words = re.findall(r"[\w\u25a0-\U0010ffff]++", text)
    characters = "".join(words)
    if not characters.isdecimal():  # Beside words, a number such as 1000000 is a statistic.
        characters = re.sub(r"[\d_]", "", characters)
    if _has_runs_of_labels(words) or _has_runs_of_labels(characters):
        raise paragraph[0].refusal("is nearly a level of regions, but its cells make no square")


def _has_runs_of_labels(cells: Sequence[str]) -> bool:
    """Whether it has runs as `AABBBCDDCCCC` does. No sentence has so many."""
    repeated = [left for left, right in pairwise(cells) if left == right]
    # A banner or a progress bar repeats only one or two symbols.
    return len(cells) >= 12 and len(set(repeated)) > 2 and 3 * len(repeated) > len(cells)


def refuse_doubtful_label(line: Line, has_remark: bool) -> None:
    if re.search(r"(?i)\bcol\w*\W+row|\b(?:by|each|per)[ _]col", line.label):
        advice = "remove it, and give --by-column for a list, or a line column,row above pairs"
        raise line.error(f"{quoted(line.label)} puts the columns first; {advice}")
    is_doubtful = (
        nearest_statement(line.label) if line.role in (Role.DATA, Role.QUEENS) else has_remark
    )
    if is_doubtful:
        raise not_understood(line, line.label)


def not_understood(line: Line, label: str) -> InputError:
    example = _EXAMPLES.get(nearest_statement(label), '"queens: b4 d5" or "blocked: a1 h8"')
    advice = f"write it like {example}, or put # before a remark"
    return line.refusal(f"looks like data but is not understood; {advice}")
