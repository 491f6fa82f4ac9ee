"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from queenslab.core.puzzle import RULE_NAMES
from queenslab.notations import Format

_PUZZLE, _SEARCH, _OUTPUT = "Puzzle", "Search", "Output"

PuzzleArgument = Annotated[
    str,
    Argument(
        metavar="PUZZLE", help="A board size, a FEN, a file, a screenshot, or - for standard input."
    ),
]
PuzzlesArgument = Annotated[
    list[str],
    Argument(
        metavar="PUZZLE...",
        help="Board sizes, ranges such as 4..12, FENs, files, screenshots, or - for standard input."
        " A file may hold several puzzles, with a size or a JSON object on each line.",
    ),
]
GivenQueens = Annotated[
    str | None,
    Option(
        metavar="SQUARES",
        help='Queens that every solution must keep, such as "b4 d5".',
        rich_help_panel=_PUZZLE,
    ),
]
Blocked = Annotated[
    str | None,
    Option(
        metavar="SQUARES",
        help='Squares that may have no queen, such as "a1 h8".',
        rich_help_panel=_PUZZLE,
    ),
]
Diagonals = Annotated[
    int | None,
    Option(
        metavar="M",
        help="With a CSPLib file of excluded diagonals, exclude only the first M.",
        rich_help_panel=_PUZZLE,
    ),
]
Size = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The board size, for a file that does not give it.",
        rich_help_panel=_PUZZLE,
    ),
]
Base = Annotated[
    int | None,
    Option(
        min=0,
        max=1,
        metavar="0|1",
        help="The number of the first row and column, in lists that are written"
        " and in any input that could count from either.",
        rich_help_panel=_PUZZLE,
    ),
]
RuleName = Annotated[
    str | None,
    Option(metavar="NAME", help=f"The rules: {', '.join(RULE_NAMES)}.", rich_help_panel=_PUZZLE),
]
Weights = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="A matrix with a weight for each square, as `best` needs.",
        rich_help_panel=_PUZZLE,
    ),
]
ByColumn = Annotated[
    bool,
    Option(
        "--by-column",
        help="Read a list as the row of each column's queen, and not the column of each row's.",
        rich_help_panel=_PUZZLE,
    ),
]

Model = Annotated[
    str,
    Option(
        help="The solver to use, with any options, such as `sat:solver=glucose4`."
        " `queenslab models` lists them.",
        rich_help_panel=_SEARCH,
    ),
]
TimeLimit = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Give up on a puzzle after this long.", rich_help_panel=_SEARCH),
]
MemoryLimit = Annotated[
    float | None,
    Option(
        metavar="MB",
        help="Give up if the solving process needs more memory.",
        rich_help_panel=_SEARCH,
    ),
]
Threads = Annotated[
    int | None,
    Option(
        metavar="K",
        help="How many threads a model may use.",
        show_default="all cores",
        rich_help_panel=_SEARCH,
    ),
]
Seed = Annotated[
    int, Option(metavar="S", help="The seed for random choices.", rich_help_panel=_SEARCH)
]
Fundamental = Annotated[
    bool,
    Option(
        "--fundamental",
        help="Treat solutions that are rotations or reflections of each other as one.",
        rich_help_panel=_SEARCH,
    ),
]
Maximize = Annotated[
    bool,
    Option(
        "--maximize",
        help="Make `best` find the greatest total weight, and not the least.",
        rich_help_panel=_SEARCH,
    ),
]

BoardFormat = Annotated[
    Format | None, Option("--format", help="How to write boards.", rich_help_panel=_OUTPUT)
]
Json = Annotated[bool, Option("--json", help="Print JSON.", rich_help_panel=_OUTPUT)]
Output = Annotated[
    Path | None, Option(metavar="FILE", help="Write to this file.", rich_help_panel=_OUTPUT)
]
Moves = Annotated[
    str | None,
    Option(
        metavar="SQUARES",
        help='The queens that you have played, such as "c3 e7".'
        " A mistake is looked for only among these, and the solution stays hidden.",
    ),
]
Mark = Annotated[
    Literal["queen", "blocked"] | None,
    Option(
        help="What X or * stands for, in a grid that has no other mark.", rich_help_panel=_PUZZLE
    ),
]
