"""The `export` command."""

from typing import Annotated

from typer import Option

from queenslab.runners.cli import options
from queenslab.runners.cli.inputs import Reading
from queenslab.runners.cli.output import Exit, destination
from queenslab.runners.puzzles.proofs import export


def command(
    puzzle: options.PuzzleArgument,
    reading: Reading,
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
