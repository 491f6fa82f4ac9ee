"""The `verify` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from queenslab.cli import options
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit
from queenslab.errors import InputError
from queenslab.notations import write_json
from queenslab.runners.certificates.certify import verify
from queenslab.saving import destination, in_use
from queenslab.text import counted, printable

_MAX_LISTED = 10


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="What `--certificate` wrote.")],
    reading: PuzzleOptions,
    puzzle: Annotated[
        str | None, Option(metavar="PUZZLE", help="The puzzle that it must be about.")
    ] = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Check a certificate, in whole numbers and with no solver.

    Example: queenslab first 48 --certificate 48.json && queenslab verify 48.json
    """
    if puzzle is None and reading != PuzzleOptions():
        raise InputError("options that shape a puzzle go with --puzzle")
    in_use(file, "the certificate")
    with destination(output) as stream:
        found = verify(file, None if puzzle is None else reading.one(puzzle))
        if as_json:
            write_json(stream, found.to_json())
        elif found.fault:
            print(printable(f"wrong: {found.fault}"), file=stream)
        elif found.open:
            print(
                f"not verified, with {counted(len(found.open), 'case')} open: {found.claim}",
                file=stream,
            )
            for queens in found.open[:_MAX_LISTED]:
                print("  open:", *(f"({r},{c})" for r, c in queens), file=stream)
        else:
            print(f"verified: {found.claim}", file=stream)
    return Exit.ANSWERED if found.verified else Exit.WRONG if found.fault else Exit.NO_ANSWER
