"""The `verify` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from queenslab._util.saving import in_use
from queenslab._util.text import counted, printable
from queenslab.checking.certificate import Verification
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, Output
from queenslab.core.names import names_base
from queenslab.runners.certificates.certify import verify

_MAX_LISTED = 10


def command(
    to: Output,
    file: Annotated[Path, Argument(metavar="FILE", help="A file that `--certificate` wrote.")],
    reading: PuzzleOptions,
    puzzle: Annotated[
        str | None, Option(metavar="PUZZLE", help="The puzzle that the certificate must be about.")
    ] = None,
) -> int:
    """Check a certificate that `solve` or `first` wrote.

    The check uses exact arithmetic and no solver.

    Example: queenslab first 48 --certificate 48.json && queenslab verify 48.json
    """
    if puzzle is None:
        reading.refuse_without_puzzle("--puzzle")
    in_use(file, "the certificate")
    with to.open() as stream:
        found = verify(file, None if puzzle is None else reading.one(puzzle))
        to.write(stream, found.to_json(), map(printable, _in_words(found)))
    if found.verified:
        return Exit.ANSWERED
    return Exit.WRONG if found.fault else Exit.NO_ANSWER


def _in_words(found: Verification) -> Iterator[str]:
    if found.fault:
        yield f"wrong: {found.fault}"
    elif not found.open:
        yield f"verified: {found.claim}"
    else:
        yield f"not verified, with {counted(len(found.open), 'case')} open: {found.claim}"
        base = names_base.get()
        for queens in found.open[:_MAX_LISTED]:
            yield " ".join(["  open:", *(f"({r + base},{c + base})" for r, c in queens)])
