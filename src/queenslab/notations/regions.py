"""The Queens game of coloured regions, whose boards are mistaken for this game's."""

import re
from itertools import groupby, pairwise

from queenslab.errors import InputError
from queenslab.notations.grid import SYMBOLS

_MAX_CHARACTERS = 10_000


def refuse_coloured_regions(text: str) -> None:
    """Refuse n rows of n letters or digits, in n kinds that lie together in patches."""
    if len(text) > _MAX_CHARACTERS:
        return
    words = [re.findall(r"[^\W_]+", line) for line in text.split("\n")]
    lines = [list(cells[0]) if len(cells) == 1 else cells for cells in words if cells]
    for n, run in groupby(lines, len):
        rows = list(run)
        colours = {cell for row in rows for cell in row}
        if len(rows) == len(colours) == n > 3 and not colours <= SYMBOLS:
            columns = zip(*rows, strict=True)
            alike = sum(a == b for line in (*rows, *columns) for a, b in pairwise(line))
            # Joining n * n squares into n regions takes n * n - n pairs of neighbours.
            if alike > n * n - n:
                raise InputError(
                    f"this grid of {n} coloured regions is another game, with one queen in each"
                    " region, which is not supported"
                )
