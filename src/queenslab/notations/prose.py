"""Words beside a board. They are skipped, so whatever in them may change the puzzle is refused."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from queenslab.core.puzzle import RULE_NAMES
from queenslab.errors import InputError
from queenslab.notations.parsed import quoted
from queenslab.notations.scanner import SQUARE, Line, file_of, whole

_STATEMENTS = {
    **dict.fromkeys(["queens", "queen", "q", "given", "givens"], "queens"),
    **dict.fromkeys(["blocked", "blocks", "block"], "blocked"),
    **{name: name for name in ("init", "sums", "differences", "base", "diags", "numdiags")},
}
_FILLERS = {"letting", "be", "the", "is", "are", "at", "on", "in", "placed", "square", "squares"}
_NAMES_OF_BOARDS = {"board", "solution", "answer", "puzzle", "fen", "row", "column", "columns"}
_OTHER_RULES = re.compile(
    r"\b(?:toroid\w*|torus|wraps?|wrapping|modular|cylind\w+|super ?queens?|amazons|knights?"
    r"|rooks?|bishops?|pawns?|regions?|rules? ?[:=]|variant ?[:=])",
    re.IGNORECASE,
)
_CLOSED = re.compile(
    r"\b(?:block(?:ed|s)?(?![- ]queens\b(?!:))|forbid\w*|exclu\w+|banned|prohibit\w*|unavailable"
    r"|(?:dis|not )allowed|avoid\w*|obstacles?|walls|holes|closed|no queens? (?:on|in|may|can))\b",
    re.IGNORECASE,
)
_A_LINE = re.compile(
    r"\b(?:row|rank|col|column|file) ?(?:[-+] ?(?:col|c\b)| [a-z]\b| (\d{1,9})\b)"
    r"|\bdiagonals?\b|\bletting\b",
    re.IGNORECASE,
)
_PARTS = {
    "row",
    "rows",
    "column",
    "columns",
    "corner",
    "corners",
    "edge",
    "edges",
    "centre",
    "center",
}
_TRANSPOSED = re.compile(r"\bcol\w*\W+row|\b(?:by|each|per)[ _]col", re.IGNORECASE)
_EXAMPLES = {
    **dict.fromkeys([None, "init"], '"queens: b4 d5" or "blocked: a1 h8"'),
    "queens": '"queens: b4 d5"',
    "blocked": '"blocked: a1 h8"',
    "base": '"base=1"',
}


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text[:2000].lower())


@lru_cache(1024)
def statement_named(label: str) -> str | None:
    """What a label such as "Given queens at" states: "queens", "blocked" and so on."""
    meanings = {_STATEMENTS.get(word) for word in words_of(label) if word not in _FILLERS}
    return meanings.pop() if len(meanings) == 1 and len(re.findall(r"\d+", label)) < 2 else None


def is_known(label: str) -> bool:
    """Whether a label or a heading says that the data are queens, or says nothing."""
    words = set(words_of(label)) - _FILLERS - _NAMES_OF_BOARDS
    return all(_STATEMENTS.get(word) == "queens" for word in words)


@lru_cache(1024)
def nearest_statement(label: str) -> str | None:
    """The one that a label may mean: "blocked" for "blokced" or "Forbidden squares"."""
    from difflib import get_close_matches

    words = [word[:20] for word in words_of(label) if word not in _FILLERS]
    if "diagonal" in label.lower() or _CLOSED.search(label):
        return "sums" if "diagonal" in label.lower() else "blocked"
    for word in [*words[-1:], "".join(words[-2:])]:
        if close := get_close_matches(word, _STATEMENTS, n=1, cutoff=0.72):
            return _STATEMENTS[close[0]]
    return None


def names_other_rules(text: str) -> bool:
    return bool(_OTHER_RULES.search(text))


def holds_squares(text: str, n: int) -> bool:
    """Whether the text names squares or lines of an n by n board, as a year or `Z3` does not."""
    if any(int(line[1] or 0) <= n for line in _A_LINE.finditer(text)):
        return True
    shape = ""
    for token in re.findall(r"\d++(?:\.\d++)+|[\w.♛♕#-]++|\S", text):
        square, number = SQUARE.fullmatch(token), whole(token)
        if square and file_of(square[1], n) < n and 0 < int(square[2]) <= n:
            return True
        if len(token) > 2 and set(token) <= {*"Q♛♕#._"} and {*token} & {*"Q♛♕"}:
            return True
        fits = token in "_.Q#" if number is None else -1 <= number <= n + 1
        is_time = token in ("s", "ms", "sec")
        shape += (
            "n" if fits else "[" if token in "([{:=" else token if token in ",;" else "ws"[is_time]
        )
    # A pair after a bracket or a label, or with a comma unless it is a time; or a row of numbers.
    is_pair = re.search(r"(?:^|\[)n[,;]?n(?!s)|(?:n[,;]?){4}", shape)
    return bool(is_pair or (re.search(r"n,n(?!s)", shape) and re.search(r"\d,\d", text)))


def refuse_what_matters(skipped: Iterable[Line], n: int) -> None:
    for line in skipped:
        if _OTHER_RULES.search(line.text):
            raise line.error(
                f"{quoted(line.text.strip())} names other rules; if they are among"
                f" {', '.join(RULE_NAMES)}, state them in a line such as rules: toroidal"
            )
        if line.shape == "#":
            continue
        # "Queens: 8" is a title, and "clocks: 1200" a statistic, but "sum: 7" may be a slip.
        label, _, value = line.text.replace("=", ":").partition(":")
        number = whole(next(iter(value.split()), ""))
        is_slip = number is not None and abs(number) <= 2 * n and not label[-1:].isdecimal()
        is_slip = is_slip or bool(SQUARE.match(value.strip()))
        is_slip = is_slip and nearest_statement(label) not in (None, "queens")
        is_slip = is_slip or (not value and statement_named(label) not in (None, "queens"))
        is_named = line.is_inside and line.text.startswith("queens:") and number is None
        words = words_of(line.text)
        is_rule = (
            len(words) > 3
            and "www" in line.shape.replace("g", "w")
            and not _PARTS.isdisjoint(words)
        )
        if (
            is_slip
            or is_named
            or is_rule
            or _CLOSED.search(line.text)
            or holds_squares(line.text, n)
        ):
            raise not_understood(line, label)


def refuse_doubtful_label(line: Line, statement: str | None) -> None:
    if _TRANSPOSED.search(line.label):
        raise line.error(
            f"{quoted(line.label)} puts the columns first; remove it, and give --by-column for a"
            " list, or a line column,row above pairs"
        )
    if not statement and nearest_statement(line.label) not in (None, "queens"):
        raise not_understood(line, line.label)
    refuse_what_matters([replace(line, text=line.label, shape="#")], 0)


def not_understood(line: Line, label: str) -> InputError:
    example = _EXAMPLES.get(nearest_statement(label), '"sums: 4 7" or "differences: -2"')
    return line.error(
        f"{quoted(line.text.strip())} looks like data but is not understood;"
        f" write it like {example}, or put # before a remark"
    )
