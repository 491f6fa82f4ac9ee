"""The `export` command."""

from typing import Annotated

from typer import Option

from queenslab.cli import options
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit
from queenslab.puzzles.proofs import export
from queenslab.saving import destination


def command(
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    model: Annotated[
        str, Option(help="The SAT model with its options, such as `sat:encoding=pairwise`.")
    ] = "sat",
    output: options.Output = None,
) -> int:
    """Write the SAT model as DIMACS CNF, with its variable map in the comments.

    Example: queenslab export 8 --queens "b4 d5" --output nauck.cnf
    """
    with destination(output) as stream:
        stream.write(export(reading.one(puzzle), model=model))
    return Exit.ANSWERED
