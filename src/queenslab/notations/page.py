"""Cuts a text into lines: data, statements such as `n=8`, and what is skipped."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.continuations import with_continuations
from queenslab.notations.facts import FACTS, statements_of_facts, statements_of_numbers
from queenslab.notations.lines import RULE_SHAPE, Line, Role, line_of, line_of_numbers
from queenslab.notations.matrices import take_matrices
from queenslab.notations.other_files import refuse_code_and_web_pages
from queenslab.notations.own_output import without_advice
from queenslab.notations.parsed import MAX_BOARDS, located, refuse_too_many
from queenslab.notations.parsers.lists import GROUPED_NUMBER
from queenslab.notations.parsers.squares import ENTRY, KEYED
from queenslab.notations.roles import classified_line
from queenslab.notations.scanner import tokens_of
from queenslab.notations.tables import open_brackets
from queenslab.notations.wrappers import tidy, unwrapped

MAX_PROSE = 10_000
"""The most lines of prose, besides five for each other line, up to `MAX_BOARDS` of those."""
# Only letters after it tell a comment's # or // from a grid's symbols. #N/A and #FFA500 are cells.
COMMENT = re.compile(
    r"^\s*+(?:```|~~~|sep=.\s*+$|%|(?!#N/A|#[\dA-Fa-f]{6}\b|#[A-Z/0]++[!?]|#const n\b)"
    r"(?:#++|//|\$)\s*+(?:\d++[- ])?[qQxX]*+[^\W\d_])"
    r"|\s(?:[%$]|(?:#|//)\s++(?![qQxX]++\b)[^\W\d_]{2})"
)
_SETTING = re.compile(
    rf"""[\s"]*+(?:(?:letting |#const )?(?:n|size)\s*+(?:[=:]|be\b)\s*+(?P<n>{GROUPED_NUMBER}"""
    r"|-?\d{1,18})(?!\w|\.\d)|(?P<side>[2-9]|[1-9]\d{1,8}) ?[x\u00d7] ?(?P=side)\b"
    r'|mark *+[=:] *+(?P<mark>queen|blocked)\b|rules? *+[=:] *+(?P<rules>\w++))[ ,.;:"]*+',
    re.IGNORECASE,
)
_ROLE_OF_SETTING = {"n": Role.SIZE, "side": Role.SIZE, "mark": Role.MARK, "rules": Role.RULES}
_RULE = re.compile(
    r"(?=.*(?:([-=_*~#\u2500-\u257f])\1\1|[+:]-|-[+:]))(?:[-+=|:\s\u2500-\u257f]++|([_*~#])\2++ *+)"
)
"""A part of a frame, or a line between boards."""


def lay_out(text: str, lifted: Any = None) -> list[Line]:
    """The text's lines with their roles. `lifted` is a huge list that was streamed out of it."""
    text = tidy(text)
    if text.lstrip().startswith("{"):
        with suppress(InputError):  # One JSON object, whose strings are not to be touched.
            tokens = tokens_of(text.strip(), lifted)
            if len(tokens) == 1:
                return [classified_line(1, text, tokens)]
    refuse_too_many(text.count("\n"), "lines")
    refuse_code_and_web_pages(text)
    text, matrices = take_matrices(text)
    lines = list[Line]()
    prose = 0
    for line in _lines_of(unwrapped(without_advice(text)), lifted):
        lines.append(line)
        if line.role is Role.PROSE:
            prose += 1
        if prose > MAX_PROSE + min(5 * (len(lines) - prose), MAX_BOARDS):
            raise line.error(f"here are {prose:,} lines of prose, past the limit")
    if matrices:
        lines = sorted(lines + matrices, key=lambda line: line.number)
    lines = with_continuations(lines)
    row_numbers = [line for line in lines if line.role is Role.ROW_NUMBERS]
    return [*lines, *statements_of_numbers(row_numbers)]


def _lines_of(text: str, lifted: Any) -> Iterator[Line]:
    """A comment is a line of its own, and any other goes on until its brackets close."""
    contents = text.split("\n")
    held = list[str]()
    depth = 0
    for number, content in enumerate(contents, 1):
        if not held and (line := line_of_numbers(number, content)):
            yield line
            continue
        is_json = content.lstrip().startswith(('{"', '"'))  # Its strings may hold # or %.
        comment = None if is_json else COMMENT.search(content)
        if comment:
            yield Line(number, content[comment.start() :], Role.COMMENT)
            content = content[: comment.start()].rstrip()
        held.append(content)
        depth += open_brackets(content)
        if depth <= 0 or number == len(contents):
            first = number + 1 - len(held)
            with located(f"line {first}"):
                yield from _parts(first, "\n".join(held), lifted)
            held, depth = [], 0


def _parts(number: int, text: str, lifted: Any) -> Iterator[Line]:
    """Settings may share a line with each other and with a board, and so may facts."""
    while setting := _SETTING.match(text):
        name = setting.lastgroup or ""
        value = setting[name].replace(",", "").replace("_", "").lower()
        yield Line(number, value, _ROLE_OF_SETTING[name], [value])
        text = text[setting.end() :].strip()
    if ":-" in text and "(" in text:
        raise InputError("a rule could change the puzzle; give only facts, such as queen(1,2).")
    if "(" in text and re.fullmatch(FACTS, text, re.IGNORECASE):
        yield from statements_of_facts(number, text)
    elif _RULE.fullmatch(text.strip()):
        yield Line(number, text, items=[text], shape=RULE_SHAPE)
    elif _has_keys(text):
        entries = re.findall(ENTRY, text, re.IGNORECASE)
        yield line_of(number, text, [{row: column} for row, column in entries])
    elif text.strip(" "):
        yield classified_line(number, text, tokens_of(text.strip(" \n"), lifted))


def _has_keys(text: str) -> bool:
    """Whether it is like `q[0] = 2`. The first test spares most texts a slow pattern."""
    has_sign = any(sign in text for sign in (":", "=", "->"))
    return has_sign and re.fullmatch(KEYED, text, re.IGNORECASE) is not None
