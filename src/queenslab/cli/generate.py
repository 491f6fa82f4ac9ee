"""The `generate` command."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from queenslab._util.saving import mark_partial, was_set_aside
from queenslab._util.text import counted
from queenslab.cli import options
from queenslab.cli.boards import MAX_TERMINAL_ROWS, BoardOutput, BoardWriter
from queenslab.cli.inputs import sizes
from queenslab.cli.output import Exit, has_suffix, note
from queenslab.cli.progress import Bar
from queenslab.core.names import names_base
from queenslab.errors import IncompleteError, InputError
from queenslab.generation.kinds import Generated, KindName, Request, easiest_first, produce
from queenslab.generation.sheet import DEFAULT_TITLE, puzzle_sheet, refuse_if_unprintable
from queenslab.notations import Format, write_board, write_json
from queenslab.runners.isolation.events import Progress

_FAMILIES = "Research families"


@dataclass(frozen=True)
class GenerateOptions:
    """The options that say which puzzles to make."""

    difficulty: Annotated[
        str | None,
        Option(
            metavar="LEVELS",
            help="easy, medium, hard or expert."
            " Name several, with commas, to share the puzzles equally among them.",
            show_default="any",
        ),
    ] = None
    rules: options.RuleName = None
    seed: options.Seed = 0
    time_limit: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            help="Stop after this long, and write the puzzles that were made.",
            rich_help_panel="Search",
        ),
    ] = None
    kind: Annotated[
        KindName,
        Option(
            metavar="KIND",
            help="`unique` gives queens, and `regions` gives coloured regions."
            " Both have exactly one solution. `random`, `blocked`, `diagonals` and `weighted`"
            " are for benchmarks, and may have any number.",
        ),
    ] = "unique"
    queens: Annotated[
        int | None, Option(help="How many queens a `random` puzzle has.", rich_help_panel=_FAMILIES)
    ] = None
    blocks: Annotated[
        int | None,
        Option(help="How many squares a `blocked` puzzle blocks.", rich_help_panel=_FAMILIES),
    ] = None
    diagonals: Annotated[
        int | None,
        Option(help="How many diagonals a `diagonals` puzzle excludes.", rich_help_panel=_FAMILIES),
    ] = None
    min_open: Annotated[
        int | None,
        Option(
            help="How many squares `blocked` and `diagonals` leave open in each row and column.",
            rich_help_panel=_FAMILIES,
        ),
    ] = None


def command(
    to: BoardOutput,
    size: Annotated[str, Argument(metavar="N", help="The board size, or a range such as 7..9.")],
    wanted: GenerateOptions,
    count: Annotated[int, Option(help="How many puzzles to make.")] = 1,
    base: options.Base = None,
    title: Annotated[
        str | None, Option(help="The heading of an .html sheet.", rich_help_panel="Output")
    ] = None,
) -> int:
    """Make new puzzles.

    By default each has exactly one solution, needs every queen that it gives, and is at most n=100.

    An output file that ends in .html is a printable sheet with an answer key.
    Several sizes or difficulties make a book, which goes from the easiest to the hardest.

    Example: queenslab generate 7..9 --difficulty easy,medium,hard --count 30 --output book.html
    """
    wanted_sizes = sizes(size)
    if wanted_sizes is None:
        raise InputError(f"generate takes a size such as 8, or a range such as 7..9, not {size!r}")
    n = wanted_sizes[-1]
    levels = None
    if wanted.difficulty is not None:
        levels = list(dict.fromkeys(name.strip() for name in wanted.difficulty.split(",")))
    request = Request(**vars(wanted) | {"difficulty": levels})  # type: ignore[typeddict-item]
    is_book = len(wanted_sizes) > 1 or len(levels or ()) > 1
    is_sheet = has_suffix(to.output, ".html", ".htm")
    _refuse_mismatch(to, n, count, is_sheet, title)
    with to.writer(n, ".html", ".htm") as writer:
        made, stopped_by = _as_many_as_possible(wanted_sizes, count, request)
        if is_book:
            made = easiest_first(made)
        if stopped_by:
            mark_partial(writer.stream)
        if is_sheet and made:
            heading = DEFAULT_TITLE if title is None else title
            writer.stream.write(puzzle_sheet(made, title=heading, time_limit=wanted.time_limit))
        else:
            _write(made, writer)
    is_to_file = to.output and str(to.output) != "-"
    if is_to_file and made and not was_set_aside(writer.stream):
        note(f"Wrote {counted(len(made), 'puzzle')} to {to.output}.")
    if stopped_by:
        raise stopped_by
    return Exit.ANSWERED


def _refuse_mismatch(
    to: BoardOutput, n: int, count: int, is_sheet: bool, title: str | None
) -> None:
    if to.is_picture and count > 1:
        raise InputError("an .svg file holds one board; for several, name an .html sheet")
    if title is not None and not is_sheet:
        raise InputError("--title goes with a sheet, such as --output sheet.html")
    # Python turns each byte of an argument that it cannot decode into a lone surrogate.
    if title is not None and any("\ud800" <= each <= "\udfff" for each in title):
        raise InputError("--title is not UTF-8 text")
    if is_sheet and to.style not in (None, Format.BOARD):
        raise InputError(f"{to.output} would be a sheet, which takes no --format")
    if is_sheet:
        refuse_if_unprintable(n)


def _as_many_as_possible(
    wanted_sizes: range, count: int, request: Request
) -> tuple[list[Generated], BaseException | None]:
    """The puzzles that were made, and whatever stopped the work before there were enough."""
    made: list[Generated] = []
    with Bar(estimate=False) as bar:
        try:
            for generated in produce(wanted_sizes, count, request, bar):
                made.append(generated)
                bar(Progress("puzzles made", len(made), count))
        except (IncompleteError, KeyboardInterrupt) as stopped_by:
            return made, stopped_by
    return made, None


def _write(made: list[Generated], writer: BoardWriter) -> None:
    stream = writer.stream
    for index, generated in enumerate(made):
        puzzle = generated.puzzle
        usual_style = Format.BOARD if puzzle.n <= MAX_TERMINAL_ROWS else Format.LIST
        style = writer.to.style or usual_style
        if writer.to.as_json:
            write_json(stream, generated.to_json())
        elif writer.to.is_picture:
            print(generated.to_svg(), file=stream)
        else:
            if index > 0:
                print(file=stream)
            if style is Format.BOARD:
                print(generated.describe(), file=stream)
            write_board(stream, puzzle, None, style, base=names_base.get())
