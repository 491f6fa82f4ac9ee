"""Facts, as in Prolog and answer set programs: `queen(2,5).`, `block(1,1).` and `num(1..8).`"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from queenslab.notations.scanner import Line, line_of, tokens_of

_FACT = (
    r"(?:queens?|q)(?P<queens>\( *+\d++ *+, *+\d++ *+\))"
    r"|block(?:ed)?(?P<blocks>\( *+\d++ *+, *+\d++ *+\))"
    r"|(?:num|number|row|col|column)\((?P<numbers>\d{1,9}(?:\.\.(?:\d{1,9}|n))?)\)"
    r"|(?:size|dim|n)\((?P<n>\d{1,9})\)"
)
FACTS = re.compile(rf"[\s\[{{]*+(?:(?:{_FACT})[\s.,\]}}]*+)++", re.I)


def statements_of_facts(number: int, text: str) -> Iterator[Line]:
    """A line of facts, as statements such as `queens: (2,5) (3,1)`."""
    arguments = defaultdict(list)
    for fact in re.finditer(_FACT, text, re.I):
        arguments[str(fact.lastgroup)].append(fact[str(fact.lastgroup)])
    for name, values in arguments.items():
        line = line_of(number, text, tokens_of(" ".join(values)), name)
        line.label = name
        yield line


def statements_of_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    """The base and the size that facts such as `num(1). num(2).` or `num(1..8).` give."""
    ends = {end for line in lines for item in line.items for end in item.lower().split("..")}
    if numbers := {int(end) for end in ends - {"n"}}:
        low, high = min(numbers), max(numbers)
        if low > 1 or (len(numbers) <= high - low and not any(".." in x.text for x in lines)):
            raise lines[0].error("facts such as num(1) must number every row, from 0 or 1")
        yield Line(lines[0].number, lines[0].text, "base", [low])
        if "n" not in ends:
            yield Line(lines[0].number, lines[0].text, "n", [high - low + 1])
