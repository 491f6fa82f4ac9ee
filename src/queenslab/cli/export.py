"""The `export` command."""

from typing import Annotated

from typer import Option

from queenslab.cli import options
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, output_file
from queenslab.exports.formats import export

_TYPES = {"sat": [".cnf", ".dimacs"], "mip": [".lp"], "asp": [".lp", ".asp"], "minizinc": [".mzn"]}
_EVERY_TYPE = [each for types in _TYPES.values() for each in types]


def command(
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    model: Annotated[
        str,
        Option(
            help="`sat` writes DIMACS CNF, and takes an encoding, as in `sat:encoding=pairwise`."
            " `mip` writes an LP file. `asp` and `minizinc` write their own languages."
        ),
    ] = "sat",
    output: options.Output = None,
) -> int:
    """Write a puzzle as the input of another solver.

    Comments in the file say what its variables mean.

    Example: queenslab export 8 --queens "b4 d5" --output nauck.cnf
    """
    with output_file(output, *_TYPES.get(model.partition(":")[0], _EVERY_TYPE)) as stream:
        stream.write(export(reading.one(puzzle), model=model))
    return Exit.ANSWERED
