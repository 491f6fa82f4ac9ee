"""Facts, as in Prolog and answer set programs: `queen(2,5).`, `block(1,1).` and `num(1..8).`"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from queenslab.notations.lines import Line, Role, line_of
from queenslab.notations.scanner import tokens_of

# Each group is named after the role of the statement that it makes.
_FACT = (
    r"(?:queens?|q)(?P<queens>\( *+\d++ *+, *+\d++ *+\))"
    r"|block(?:ed)?(?P<blocks>\( *+\d++ *+, *+\d++ *+\))"
    r"|(?:num|number|row|col|column)\((?P<row_numbers>\d{1,9}(?:\.\.(?:\d{1,9}|n))?)\)"
    r"|(?:size|dim|n)\((?P<size>\d{1,9})\)"
)
FACTS = rf"[\s\[{{]*+(?:(?:{_FACT})[\s.,\]}}]*+)++"
"""A whole line of them, in either case."""


def statements_of_facts(number: int, text: str) -> Iterator[Line]:
    """A line of facts, as statements such as `queens: (2,5) (3,1)`."""
    arguments = defaultdict(list)
    for fact in re.finditer(_FACT, text, re.I):
        name = str(fact.lastgroup)
        arguments[name].append(fact[name])
    for name, values in arguments.items():
        line = line_of(number, text, tokens_of(" ".join(values)), Role(name))
        line.label = name
        yield line


def statements_of_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    """The base and the size that facts such as `num(1). num(2).` or `num(1..8).` give."""
    ends = {end for line in lines for item in line.items for end in item.lower().split("..")}
    if numbers := {int(end) for end in ends - {"n"}}:
        low, high = min(numbers), max(numbers)
        has_range = any(".." in line.text for line in lines)
        has_gap = not has_range and len(numbers) <= high - low
        if low > 1 or has_gap:
            raise lines[0].error("facts such as num(1) must number every row, from 0 or 1")
        yield Line(lines[0].number, lines[0].text, Role.BASE, [low])
        if "n" not in ends:
            yield Line(lines[0].number, lines[0].text, Role.SIZE, [high - low + 1])
