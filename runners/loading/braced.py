"""What a file in a curly-brace language (C, C++ or Java) offers, read from its text.

outline.py does the same for Python.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from queenslab.runners.loading.size_constants import Constant

_COMMENT_OR_STRING = re.compile(
    r"""(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
)
_MAIN = re.compile(r"\bmain\s*\([^()]*\)\s*(?:throws[\w\s,.]*)?\{")
_CLASS = re.compile(r"(\bpublic\s+(?:\w+\s+)?)?\b(?:class|struct)\s+(\w+)[^{;()]*\{")
_READS_A_NUMBER = re.compile(
    r"\bf?scanf(?:_s)?\s*\(|\bcin\s*>>|\bfgets\s*\(|\bgetline\s*\(|\barg[sv]\s*\[\s*\w"
    r"|\.next(?:Int|Long)\s*\(\s*\)|\bparseInt\s*\(|\bInteger\.valueOf\s*\(\w+\.(?:next|read)"
)
# Each number that is read from the input. The second half is for `cin >> a >> b` and its like.
_TYPED_NUMBER = re.compile(
    r"\bscanf\s*\(|\bcin\s*>>|\.nextInt\s*\(\s*\)|\bparseInt\s*\((?!arg)"
    r"|(?<=>>)\s*\w+\s*>>|&\w+\s*,\s*&\w+\s*\)"
)
_MACRO = re.compile(r"(?m)#\s*define\s+(\w+)\s+\(?(\d{1,9})\)?\s*$")
_ASSIGNMENT = re.compile(r"\b(\w+)\s*=\s*(\d{1,9})\s*[;,}]")
# Each word before an opening bracket, or before a name and one, as in `Board board(8)`.
_CALL = re.compile(r"\b(\w+)(?=(?:\s+\w+)?\s*\(([^()]*)\))")
_WHOLE_ARGUMENT = re.compile(r"(?:^|,)\s*(\d{1,9})\s*(?=,|$)")
_TAKES_ONE_NUMBER = re.compile(r"(?:\bint|\blong|[>\]])\s*(\w+)\s*\(\s*int\s+\w+\s*\)\s*\{")


class Class(NamedTuple):
    name: str
    is_public: bool
    start: int
    end: int


class Method(NamedTuple):
    owner: str
    name: str


class BracedCode:
    def __init__(self, source: str) -> None:
        self.source = source
        # With spaces for its comments and strings, so that the rest keeps its place.
        self._code = _COMMENT_OR_STRING.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)
        self._main = _MAIN.search(self._code)
        self.has_main = self._main is not None
        self.reads_a_number = bool(_READS_A_NUMBER.search(self._code))
        self.reads_several_numbers = len(_TYPED_NUMBER.findall(self._code)) > 1
        package = re.search(r"\bpackage\s+([\w.]+)\s*;", self._code)
        self.package = package[1] if package else None

    @cached_property
    def classes(self) -> list[Class]:
        """Those at the top level."""
        classes = []
        end = 0
        while found := _CLASS.search(self._code, end):
            public, name = found.groups()
            end = self._end_of_block(found.end())
            classes.append(Class(name, is_public=bool(public), start=found.end(), end=end))
        return classes

    @property
    def main_class(self) -> str:
        """The name of the class that holds `main`, or an empty one."""
        if self._main:
            for each in self.classes:
                if each.start <= self._main.start() < each.end:
                    return each.name
        return ""

    def constants(self) -> Iterator[Constant]:
        """The numbers that could be the size."""
        for found in *_MACRO.finditer(self._code), *_ASSIGNMENT.finditer(self._code):
            yield Constant(found[1], int(found[2]), *found.span(2))
        if self._main is None:
            return
        # An argument counts if `main` passes it to a function or a class of the file's own.
        for call in _CALL.finditer(self._code, self._main.end(), self._end_of_main):
            name, arguments = call.groups()
            if self._defines(name):
                for number in _WHOLE_ARGUMENT.finditer(arguments):
                    start, end = (call.start(2) + each for each in number.span(1))
                    yield Constant(name, int(number[1]), start, end, is_argument=True)

    def _defines(self, name: str) -> bool:
        if name in ("for", "if", "while", "switch"):  # These look like functions.
            return False
        as_function = rf"\b{name}\s*\([^()]*\)[\w\s]*\{{"
        as_class = rf"\b(?:class|struct)\s+{name}\b"
        return bool(re.search(f"{as_function}|{as_class}", self._code))

    def methods_taking_the_size(self) -> list[Method]:
        """Those that take only a number, return something, and are called by nothing but `main`."""
        code = self._code
        if self._main:
            start, end = self._main.end(), self._end_of_main
            code = code[:start] + " " * (end - start) + code[end:]
        return [
            Method(each.name, name)
            for each in self.classes
            for name in _TAKES_ONE_NUMBER.findall(code, each.start, each.end)
            if len(re.findall(rf"\b{name}\s*\(", code)) == 1
        ]

    @property
    def _end_of_main(self) -> int:
        assert self._main
        return self._end_of_block(self._main.end())

    def _end_of_block(self, start: int) -> int:
        """`start` is just past its opening brace."""
        depth = 1
        for brace in re.compile(r"[{}]").finditer(self._code, start):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                return brace.end()
        return len(self._code)
