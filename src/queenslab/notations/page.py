"""Sorts a text's lines into data, statements such as `n=8`, and what is skipped."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.facts import FACTS, statements_of_facts
from queenslab.notations.own_output import without_advice
from queenslab.notations.parsed import MAX_BOARDS, located
from queenslab.notations.parsers.grids import is_rule
from queenslab.notations.parsers.lists import GROUPED_NUMBER
from queenslab.notations.parsers.objects import is_named_board
from queenslab.notations.parsers.squares import KEYED
from queenslab.notations.prose import refuse_doubtful_label, statement_named, words_of
from queenslab.notations.scanner import (
    SEPARATORS,
    Line,
    kind_of,
    line_of,
    shape_of,
    tokens_of,
    whole,
)
from queenslab.notations.wrappers import tidy, unwrapped

MAX_PROSE = 10_000
"""The most lines of prose, besides five for each line of data, up to `MAX_BOARDS` of those."""
# Only letters after it tell a comment's # or // from a grid's symbols, and #N/A is a cell.
_COMMENT = re.compile(
    r"^\s*+(?:```|~~~|sep=.\s*+$|%|(?!#N/A|#[A-Z/0]++[!?]|#const n\b)"
    r"(?:#++|//|\$)\s*+(?:\d++[- ])?[qQxX]*+[^\W\d_])"
    r"|\s(?:[%$]|(?:#|//)\s++(?![qQxX]++\b)[^\W\d_]{2})"
)
_SETTING = re.compile(
    rf"""[\s"]*+(?:(?:letting |#const )?(?:n|size)\s*+(?:[=:]|be\b)\s*+(?P<n>{GROUPED_NUMBER}"""
    r"|-?\d{1,18})(?!\w|\.\d)|(?P<side>[2-9]|[1-9]\d{1,8}) ?[x\u00d7] ?(?P=side)\b"
    r'|mark\s*+[=:]\s*+(?P<mark>queen|blocked)\b)[ ,.;:"]*+',
    re.IGNORECASE,
)
# Of a shape: a label, data, and a remark that cannot be taken for more data.
_LABELLED = re.compile(r"(.{0,20}?[w=]r?)??([^wr=]+?)((?<=[ld]),?w.*|r)?")
_ONLY_NUMBERS = re.compile(r"[\d ,]++|\([\d ,]++\)")


@dataclass
class Page:
    body: list[Line] = field(default_factory=list)
    statements: list[tuple[str, Line]] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)
    """Prose, and comments, whose shape is "#"."""
    above: list[Line] = field(default_factory=list)
    """What has come since the last data."""
    has_rules: bool = False
    """Whether lines about other rules were lifted out of it."""

    def stated(self, *names: str) -> list[Line]:
        return [line for name, line in self.statements if name in names]

    def add_text(self, number: int, text: str, lifted: Any) -> None:
        while setting := _SETTING.match(text):
            value = setting["mark"] or (setting["n"] or setting["side"]).replace(",", "")
            self.add("mark" if setting["mark"] else "n", Line(number, value.lower(), [value]))
            text = text[setting.end() :].strip()
        if ":-" in text and "(" in text:
            raise InputError("a rule could change the puzzle; give only facts, such as queen(1,2).")
        if FACTS.fullmatch(text):
            for name, stated in statements_of_facts(text):
                self.add(name, line_of(number, text, tokens_of(stated)))
        elif KEYED.fullmatch(text) or is_rule(text):
            self.add(None, Line(number, text, [text], "-" if is_rule(text) else "k"))
        elif text.strip(" "):
            self.add(*sorted_line(number, text, tokens_of(text.strip(" \n"), lifted)))

    def _is_sized(self, line: Line) -> bool:
        return bool(self.statements) and self.statements[-1][1].number == line.number

    def add(self, name: str | None, line: Line) -> None:
        """`name` is that of a statement, "prose" for what is skipped, or None for data."""
        if name in (None, "queens"):
            line.label = line.label or name or ""
            line.above, self.above = tuple(self.above), self.above if line.shape == "-" else []
            self.body.append(line)
            return
        self.above = [*self.above[-4:], line]
        if name != "prose":
            line.label = line.label or name
            self.statements.append((name, line))
            return
        line.is_inside = bool(self.body or self.statements) and not self._is_sized(line)
        self.skipped.append(line)
        if (
            len(self.skipped) > MAX_PROSE + min(5 * len(self.body), MAX_BOARDS)
            and line.shape != "#"
        ):
            raise line.error(f"here are {len(self.skipped):,} lines of prose, past the limit")


def lay_out(text: str, lifted: Any = None) -> Page:
    page = Page()
    text = tidy(text)
    if text.lstrip().startswith("{"):
        with suppress(InputError):  # One JSON object, whose strings are not to be touched.
            if len(tokens := tokens_of(text.strip(), lifted)) == 1:
                page.add(*sorted_line(1, text, tokens))
                return page
    for number, content, comment in _whole_lines(unwrapped(without_advice(text))):
        if comment:
            page.add("prose", Line(number, comment, shape="#"))
        try:
            page.add_text(number, content, lifted)
        except InputError:
            with located(f"line {number}"):  # Entered only now, as it is slow for every line.
                raise
    return page


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text.strip()))


def _whole_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line with its number and its comment. A line goes on until its brackets close."""
    held: list[str] = []
    depth = 0
    for number, content in enumerate(text.split("\n"), 1):
        if not held and _ONLY_NUMBERS.fullmatch(content):
            yield number, content, ""
            continue
        found = None if content.lstrip().startswith(('{"', '"')) else _COMMENT.search(content)
        if found:
            yield number, "", content[found.start() :]
            content = content[: found.start()].rstrip()
        held.append(content)
        depth += sum(map(content.count, "[{")) - sum(map(content.count, "]}"))
        if depth <= 0:
            yield number + 1 - len(held), "\n".join(held), ""
            held, depth = [], 0
    if held:
        yield number + 1 - len(held), "\n".join(held), ""


def sorted_line(number: int, text: str, tokens: list[Any]) -> tuple[str | None, Line]:
    """What the line is, as `Page.add` takes it, and the line without its label."""
    shape = shape_of(tokens)
    is_closed = shape[-2:-1] in ("l", "d") or (shape.count(";") == 1 and len(shape) > 4)
    if tokens[-1:] in (["."], [";"]) and is_closed:
        tokens, shape = tokens[:-1], shape[:-1]
    if shape == "d" and len(tokens[0]) == 1 and is_named_board(*next(iter(tokens[0].items()))):
        tokens, shape = [*tokens[0], ":", *tokens[0].values()], "w=l"
    if shape in ("nl", "ns") or (shape in ("gl", "gs") and tokens[0] in "-*•"):  # `1 (0, 1)`
        tokens, shape = [tokens[0], ":", tokens[1]], f"{shape[0]}={shape[1]}"
    if not shape.strip(f"ngsld{SEPARATORS}"):
        line = line_of(number, text, tokens, shape)
        is_header = (
            "g" in line.shape
            and all(x in (*"xyijrcn",) for x in line.cells)
            and len({*line.cells}) > 1
        )
        return "prose" if is_header or text.strip() == "n" else None, line
    if parts := _LABELLED.fullmatch(shape):
        start, end = parts.span(2)
        start += shape[start] == "\t"
        line = line_of(number, text, tokens[start:end])
        line.label = " ".join(map(str, [*tokens[:start], *tokens[end:]])).strip()
        if shape[:start] == "n=":
            line.counts = (whole(tokens[0]) or 0,)
        name = statement_named(" ".join(map(str, tokens[:start])))
        if _is_data(line, name, has_colon="=" in shape[:start]) or not start:
            refuse_doubtful_label(line, name)
            return name, line
    # A row with one bad cell is still a row, so that the error names the cell.
    is_row = "=" not in shape and shape.count("n") + shape.count("g") > 2 * shape.count("w") + 1
    return None if is_row and "r" not in shape else "prose", line_of(number, text, tokens)


def _is_data(line: Line, name: str | None, has_colon: bool) -> bool:
    """Whether what follows a label is a board or a part of one, and not a statistic."""
    cells = line.cells
    if name not in (None, "queens"):
        return has_colon or line.shape != "n"
    if line.bracket or "l" in line.shape or "d" in line.shape:
        return bool(name) or len(cells) > 1 or kind_of(next(iter(cells), "")) in "ld"
    if name and (len(cells) > 1 or "s" in line.shape):
        return True
    is_drawn = any(kind_of(x) == "g" and ("Q" in x or x.count("/") > 1) for x in cells[:4])
    is_row = "row" in words_of(line.label) and "g" in line.shape and cells
    return bool(is_row or line.counts or (has_colon and (is_drawn or len(cells) > 3)))
