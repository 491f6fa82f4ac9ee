"""What editors and programs put around a board. Taking it off keeps every line's number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_BYTES
from queenslab.notations.prose import STATISTICS
from queenslab.notations.scanner import Kind, kind_of

_SPELLINGS = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u0085\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", "")
)
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x1a")
_COLUMN = r"col(?:umn)?[ :=#]*+(\d++)\b"
# Only words that place a queen, so that "cannot go in" stays prose.
_STANDS_IN = (
    r"(?:[-=>\u2192 ,:*]|(?:the|an?|its|and|has|is|goes(?: to)?|stands|sits|placed?|put|in|on|at)\b"
    r"|queen\b(?! #?\d))*+"
)
_FOUR_NUMBERS = r"\d++(?:(?:, ?| ++)\d++){3,}+"
_GAP = r"[-|,;:=> \t]++"
_STATISTIC = rf"(?:{'|'.join(sorted(STATISTICS))})\b"
_SIGNS_OF_SCORES = [word[1:] for word in STATISTICS]  # Whether or not it has a capital.
_MATLAB_HEADING = r" *+Columns? \d++(?: (?:through|and) \d++)?:? *+\n"


def tidy(text: str) -> str:
    """The text with one kind of line end, space, dash and quote."""
    if len(text) > MAX_BYTES:
        raise InputError(f"the text is past the limit of {MAX_BYTES >> 20} MiB")
    if not text.isascii():
        # Character by character, since normalising a whole text is not always linear.
        plain = {character: unicodedata.normalize("NFKC", character) for character in set(text)}
        text = text.translate(str.maketrans(plain | _SPELLINGS))
    text = _TERMINAL_CODES.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if re.search(r"[\x00-\x08\x0e-\x19]", text):
        raise InputError("this is not a text file; save it as UTF-8 text or CSV")
    return text.replace("\f", "\n").replace("\v", "\n")


def _xcsp3_values(match: re.Match[str]) -> str:
    indexes = [int(index) for index in re.findall(r"\d{1,9}", match[1])]
    if indexes != sorted(indexes):
        raise InputError("an XCSP3 solution must list one variable for each row, in order")
    return f"[{' '.join(word for word in match[2].split() if word != 'v')}]"


def _side_by_side(match: re.Match[str]) -> str:
    """MATLAB's blocks of columns, joined into whole rows."""
    blocks = [block.strip().split("\n") for block in re.split(_MATLAB_HEADING, match[0])[1:]]
    if len(set(map(len, blocks))) > 1:
        return match[0]
    return "\n".join(map(" ".join, zip(*blocks, strict=True)))


def _spelt_out(rows: re.Match[str]) -> str:
    """Rows such as OOWO get a space between their cells, if another row is about as wide."""
    widths = Counter(map(len, re.findall(r"\w++", rows[0])))

    def spelt(row: re.Match[str]) -> str:
        alike = sum(widths[len(row[0]) + more] for more in (-1, 0, 1))
        is_row = alike > 1 and kind_of(row[0]) is Kind.WORD and not row[0].istitle()
        return " ".join(row[0]) if is_row else row[0]

    return re.sub(r"\w++", spelt, rows[0])


class _Wrapper(NamedTuple):
    signs: list[str]
    """One of these is in any text that has the wrapper. They are quicker to find than it is."""
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]


_WRAPPERS = [
    # SAT and XCSP3 solvers' comments and statistics, and XCSP3's solution.
    _Wrapper(["s SATISFIABLE", "s UNSATISFIABLE", "s UNKNOWN", "v <"], r"^[cdo](?: .*+)?$", ""),
    _Wrapper(
        ["<instantiation"],
        r"(?:^v )?<instantiation[^<]*+<list>([^<]*+)</list>[^<]*+<values>([^<]*+)</values>"
        r"[^<]*+</instantiation>",
        _xcsp3_values,
    ),
    # Any other tag is a label.
    _Wrapper(["</"], r"<(\w++)>|</\w++>", lambda tag: f"{tag[1]}: " if tag[1] else ""),
    # A PGN's tags and result, and a FEN's fields after the first.
    _Wrapper(['[FEN "'], r'^ *+(?:\[(?:FEN "(.*)|\w++ ".*)"\]|\*|1-0|0-1|1/2-1/2) *+$', r"\1"),
    _Wrapper(
        [" w", " b"], r"(/\w*+) [wb](?: (?:-|[KQkq]++)(?: -(?: \d++ \d++)?)?)?(?=\"? *+$)", r"\1"
    ),
    # What NumPy and PyTorch say of an array.
    _Wrapper(["dtype=", "device="], r",\s*+(?:dtype|device|shape)=(?:\([\d, ]*+\)|[^(),]++)", ""),
    # MATLAB and Octave wrap a wide array in blocks of columns.
    _Wrapper(
        ["Columns 1 "],
        rf"^(?:{_MATLAB_HEADING}\s*+(?:[-\d ]++(?:\n|\Z))++(?: *+\n)*+){{2,}}+",
        _side_by_side,
    ),
    # SMT-LIB's model.
    _Wrapper(["(define-fun"], r"\(define-fun (\w++) \(\) Int\s++(\d++)\)", r"\1 = \2"),
    _Wrapper(["sat\n("], r"^(?:\((?:model)?|\)) *+$", ""),
    # What `list --fundamental` says of a board.
    _Wrapper(["(class of "], r"\(class of \d\)", ""),
    # A search's score, after a list.
    _Wrapper(
        _SIGNS_OF_SCORES,
        rf"(?i)^({_FOUR_NUMBERS})(?:{_GAP}{_STATISTIC}[ :=]*+[\d.]++)++ *+$",
        r"\1",
    ),
    _Wrapper(_SIGNS_OF_SCORES, rf"(?i)(?<=\]){_GAP}\d++ {_STATISTIC} *+$", ""),
    # A grid in letters, whose rows would be taken for words.
    _Wrapper([""], r"^(?: *+[^\W_]{4,}+[ ,;]*+(?:\n++|\Z)){2,}+", _spelt_out),
    # A square in words.
    _Wrapper(["ol", "OL"], rf"(?i)\brow[ :=]*+(\d++){_STANDS_IN}{_COLUMN}", r"(\1,\2)"),
    _Wrapper(["ol", "OL"], rf"(?i)\b{_COLUMN}{_STANDS_IN}row[ :=]*+(\d++)\b", r"(\2,\1)"),
    _Wrapper(["r", "R"], r"(?i)\br(?: ?[:=] ?|(?=\d++c))(\d++),? ?c ?[:=]? ?(\d++)\b", r"(\1,\2)"),
    # A numbered queen is that of its row.
    _Wrapper(
        ["ol", "OL"], rf"(?i)^{_STANDS_IN}queen #?(\d++){_STANDS_IN}{_COLUMN}\.? *+$", r"q\1 = \2"
    ),
]


def unwrapped(text: str) -> str:
    for wrapper in _WRAPPERS:
        if any(sign in text for sign in wrapper.signs):
            text = re.sub(wrapper.pattern, partial(_replacement, wrapper), text, flags=re.MULTILINE)
    return text


def _replacement(wrapper: _Wrapper, match: re.Match[str]) -> str:
    """What is left of a wrapper, with as many lines as it had."""
    if isinstance(wrapper.replacement, str):
        kept = match.expand(wrapper.replacement)
    else:
        kept = wrapper.replacement(match)
    return kept + "\n" * (match[0].count("\n") - kept.count("\n"))
