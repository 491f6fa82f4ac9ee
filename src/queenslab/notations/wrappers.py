"""What editors and programs put around a board. Taking it off keeps every line's number."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_BYTES, refuse_too_many

_SPELLINGS = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u0085\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", "")
)
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x1a")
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
    return text.replace("\f", "\n").replace("\v", "\n")


def _whole_number(match: re.Match[str]) -> str:
    value = float(match[0])
    return str(int(value)) if value.is_integer() else match[0]


def _numpy_row(match: re.Match[str]) -> str:
    return re.sub(r"(?<![\d.])(\d++)\.(?=[ \]])", r"\1", " ".join(match[0].split()))


def _matrix_rows(match: re.Match[str]) -> str:
    cells = re.sub(r"(?<=\d) ++(?=\d)", ",", match[1])
    return "[[" + re.sub("[|;]", "],[", cells) + "]]"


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


class _Wrapper(NamedTuple):
    signs: list[str]
    """One of these is in any text that has the wrapper. They spare a long text the search."""
    pattern: str
    left: str | Callable[[re.Match[str]], str]

    def taken_off(self, match: re.Match[str]) -> str:
        left = match.expand(self.left) if isinstance(self.left, str) else self.left(match)
        return left + "\n" * (match[0].count("\n") - left.count("\n"))


_COLUMN = ["col", "Col", "COL"]
_WRAPPERS = [
    # SAT and XCSP3 solvers' comments and statistics, and XCSP3's solution.
    _Wrapper(["s SATISFIABLE", "s UNSATISFIABLE", "s UNKNOWN", "v <"], r"^[cdo](?: .*+)?$", ""),
    _Wrapper(
        ["<instantiation"],
        r"(?:^v )?<instantiation[^<]*+<list>([^<]*+)</list>[^<]*+<values>([^<]*+)</values>"
        r"[^<]*+</instantiation>",
        _xcsp3_values,
    ),
    # A PGN's other tags, and the result of its game.
    _Wrapper(['[FEN "'], r'^ *+(?:\[(?!FEN )\w++ ".*"\]|\*|1-0|0-1|1/2-1/2) *+$', ""),
    # NumPy's scalars, and whole numbers written as 3.0, 3.00e+00 or, in a list, 3.
    _Wrapper(["np."], r"\bnp\.(?:u?int|float)\d++\(([-\d.]++)\)", r"\1"),
    _Wrapper(
        [".0", "+0", ".]"],
        r"(?<![\w.])(?:\d(?:\.\d{1,20})?[eE]\+0\d|\d{1,9}\.(?:0++|(?=[,\]])))(?![\w.])",
        _whole_number,
    ),
    # A row that NumPy wrapped over lines, or printed as floats.
    _Wrapper(["["], r"\[(?=[^\[\].\n]*+[.\n])(?:[-\d.\s]++|True|False)++\]", _numpy_row),
    # Arrays in NumPy, PyTorch and MiniZinc, whose array2d is flat and so needs its size.
    _Wrapper(
        ["array2d("], r"^.{0,40}?\barray2d\(1\.\.(\d++), ?1\.\.\1, *+(\[[^()]*\])\)", r"n=\1 \2"
    ),
    _Wrapper(
        ["array", "tensor(", "matrix("],
        r"\b(?:np\.|numpy\.)?(?:array(?:1d)?|tensor|matrix)\((?:[\w.']++, *+)?"
        r"(\[[^()]*\])(?:,\s*+\w++=(?:[^(),]++|\([\d, ]++\)))*+\)",
        r"\1",
    ),
    # Matrices as MiniZinc and MATLAB write them: [| 0, 1 | 1, 0 |] and [0 1 0; 1 0 0; ...].
    _Wrapper(["[|"], r"\[\|([^\[\]]*)\|\]", _matrix_rows),
    _Wrapper([";"], r"\[([01](?:[ ,]++[01]){2,}+(?:; *+[01][01 ,]++)++)\]", _matrix_rows),
    # MATLAB and Octave wrap a wide array in blocks of columns.
    _Wrapper(
        ["Columns 1 "],
        rf"^(?:{_MATLAB_HEADING}\s*+(?:[-\d ]++(?:\n|\Z))++(?: *+\n)*+){{2,}}+",
        _side_by_side,
    ),
    # SMT-LIB's model.
    _Wrapper(["(define-fun"], r"\(define-fun (\w++) \(\) Int\s++(\d++)\)", r"\1 = \2"),
    # A square in words.
    _Wrapper(_COLUMN, r"(?i)\brow[ :=]*+(\d++)[-> ,:]++col(?:umn)?[ :=]*+(\d++)\b", r"(\1,\2)"),
    _Wrapper(_COLUMN, r"(?i)\bcol(?:umn)?[ :=]*+(\d++)[-> ,:]++row[ :=]*+(\d++)\b", r"(\2,\1)"),
    # The mark that closes a statement, and Prolog's last word.
    _Wrapper([";", "].", ").", "}."], r"(?<=[\])}])(?:\.| *+;) *+$|^(?:true|false)\.$", ""),
    _Wrapper([";"], r"^((?:\d++ ++){3,}+\d++);$", r"\1"),
    # What `list --fundamental` adds.
    _Wrapper(["(class of"], r"\(class of \d\)", ""),
]


def unwrapped(text: str) -> str:
    refuse_too_many(text.count("\n"), "lines")
    for wrapper in _WRAPPERS:
        if any(sign in text for sign in wrapper.signs):
            text = re.sub(wrapper.pattern, wrapper.taken_off, text, flags=re.M)
    return text
