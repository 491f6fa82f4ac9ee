"""Facts, as in Prolog and answer set programs: `queen(2,5).`, `block(1,1).` and `num(1..8).`"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from queenslab.notations.scanner import Line

_FACT = (
    r"(?:queens?|q)(?P<queens>\( *+\d++ *+, *+\d++ *+\))"
    r"|block(?:ed)?(?P<blocked>\( *+\d++ *+, *+\d++ *+\))"
    r"|(?:num|number|row|col|column)\((?P<numbers>\d{1,9}(?:\.\.(?:\d{1,9}|n))?)\)"
    r"|(?:size|dim|n)\((?P<n>\d{1,9})\)"
)
FACTS = re.compile(rf"[\s\[{{]*+(?:(?:{_FACT})[\s.,\]}}]*+)++", re.I)


def statements_of_facts(text: str) -> Iterator[tuple[str, str]]:
    """A line of facts, as statements such as `queens: (2,5) (3,1)`."""
    arguments = defaultdict(list)
    for fact in re.finditer(_FACT, text, re.I):
        arguments[str(fact.lastgroup)].append(fact[str(fact.lastgroup)])
    for name, values in arguments.items():
        yield from ((name, each) for each in (values if name == "n" else [" ".join(values)]))


def statements_of_numbers(lines: Sequence[Line]) -> Iterator[tuple[str, Line]]:
    """The base and the size that facts such as `num(1). num(2).` or `num(1..8).` give."""
    ends = {end for line in lines for item in line.items for end in str(item).lower().split("..")}
    numbers = {int(end) for end in ends - {"n"}}
    low, high = min(numbers), max(numbers)
    has_gap = len(numbers) <= high - low and not any(".." in line.text for line in lines)
    if low > 1 or has_gap:
        raise lines[0].error("facts such as num(1) must number every row, from 0 or 1")
    yield "base", Line(lines[0].number, lines[0].text, [low])
    if "n" not in ends:
        yield "n", Line(lines[0].number, lines[0].text, [high - low + 1])
