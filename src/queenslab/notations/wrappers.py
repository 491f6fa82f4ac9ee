"""What editors and programs put around a board. Taking it off keeps every line's number."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_BYTES, refuse_too_many
from queenslab.notations.scanner import kind_of

_SPELLINGS = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u0085\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", "")
)
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x1a")
_MATRIX_HEADING = re.compile(r'(?im)^[ \t"]*+(regions|weights) *+[:=]([^[\n]*+)$')
_CELL = re.compile(r"""[^[\s,;|"']++""")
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
    blocks = [block.strip().split("\n") for block in re.split(_MATLAB_HEADING, match[0])[1:]]
    if len(set(map(len, blocks))) > 1:
        return match[0]
    return "\n".join(map(" ".join, zip(*blocks, strict=True)))


def _spelt_out(rows: re.Match[str]) -> str:
    widths = Counter(map(len, re.findall(r"\w++", rows[0])))

    def spelt(row: re.Match[str]) -> str:
        alike = sum(widths[len(row[0]) + more] for more in (-1, 0, 1))
        is_row = alike > 1 and kind_of(row[0]) == "w" and not row[0].istitle()
        return " ".join(row[0]) if is_row else row[0]

    return re.sub(r"\w++", spelt, rows[0])


# Each has signs, one of which is in any text that has it; a pattern; and what is left of it.
_WRAPPERS: list[tuple[list[str], str, str | Callable[[re.Match[str]], str]]] = [
    # SAT and XCSP3 solvers' comments and statistics, and XCSP3's solution.
    (["s SATISFIABLE", "s UNSATISFIABLE", "s UNKNOWN", "v <"], r"^[cdo](?: .*+)?$", ""),
    (
        ["<instantiation"],
        r"(?:^v )?<instantiation[^<]*+<list>([^<]*+)</list>[^<]*+<values>([^<]*+)</values>"
        r"[^<]*+</instantiation>",
        _xcsp3_values,
    ),
    # Any other tag is a label.
    (["</"], r"<(\w++)>|</\w++>", lambda tag: f"{tag[1]}: " if tag[1] else ""),
    # A PGN's tags and result, and a FEN's fields after the first.
    (['[FEN "'], r'^ *+(?:\[(?:FEN "(.*)|\w++ ".*)"\]|\*|1-0|0-1|1/2-1/2) *+$', r"\1"),
    ([" w", " b"], r"(/\w*+) [wb](?: (?:-|[KQkq]++)(?: -(?: \d++ \d++)?)?)?(?=\"? *+$)", r"\1"),
    # What NumPy and PyTorch say of an array.
    (["dtype=", "device="], r",\s*+(?:dtype|device|shape)=(?:\([\d, ]*+\)|[^(),]++)", ""),
    # MATLAB and Octave wrap a wide array in blocks of columns.
    (
        ["Columns 1 "],
        rf"^(?:{_MATLAB_HEADING}\s*+(?:[-\d ]++(?:\n|\Z))++(?: *+\n)*+){{2,}}+",
        _side_by_side,
    ),
    # SMT-LIB's model.
    (["(define-fun"], r"\(define-fun (\w++) \(\) Int\s++(\d++)\)", r"\1 = \2"),
    (["sat\n("], r"^(?:\((?:model)?|\)) *+$", ""),
    # What `list --fundamental` says of a board.
    (["(class of "], r"\(class of \d\)", ""),
    # A grid in letters, whose rows would be taken for words.
    ([""], r"^(?: *+[^\W_]{4,}+[ ,;]*+(?:\n++|\Z)){2,}+", _spelt_out),
    # A square in words.
    (["ol", "OL"], r"(?i)\brow[ :=]*+(\d++)[-> ,:]++col(?:umn)?[ :=]*+(\d++)\b", r"(\1,\2)"),
    (["ol", "OL"], r"(?i)\bcol(?:umn)?[ :=]*+(\d++)[-> ,:]++row[ :=]*+(\d++)\b", r"(\2,\1)"),
]


def with_matrices_bracketed(text: str) -> str:
    """The rows below `regions:` or `weights:` move up to that line, as a list."""
    lines = text.split("\n")
    for at, line in enumerate(lines) if _MATRIX_HEADING.search(text) else ():
        if heading := _MATRIX_HEADING.match(line):
            rows: list[Any] = re.findall(r'[^\s,;/"]++', heading[2])
            for below in () if rows else range(at + 1, len(lines)):
                written, lines[below] = lines[below].split("]"), ""
                for cells in filter(None, map(_CELL.findall, written)):
                    rows.append(cells if cells[1:] or heading[1][0] in "wW" else list(cells[0]))
                if rows and len(rows) >= len(rows[0]):
                    break
            lines[at] = f"{heading[1]}: {json.dumps(rows, ensure_ascii=False)}"
    return "\n".join(lines)


def unwrapped(text: str) -> str:
    refuse_too_many(text.count("\n"), "lines")
    for signs, pattern, left in _WRAPPERS:
        if any(sign in text for sign in signs):
            text = re.sub(pattern, partial(_what_is_left, left), text, flags=re.MULTILINE)
    return text


def _what_is_left(left: str | Callable[[re.Match[str]], str], match: re.Match[str]) -> str:
    kept = match.expand(left) if isinstance(left, str) else left(match)
    return kept + "\n" * (match[0].count("\n") - kept.count("\n"))
