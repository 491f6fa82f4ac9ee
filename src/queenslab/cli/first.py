"""The `first` command."""

from functools import partial

from queenslab.cli import options
from queenslab.cli.answering import Batch, CheckpointFile
from queenslab.cli.boards import BoardOutput
from queenslab.cli.certificate import CertificateFile
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.core.answers import Task


def command(
    to: BoardOutput,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    checkpoint: CheckpointFile = None,
    certificate: CertificateFile = None,
) -> int:
    """Find the lexicographically first solution.

    That is the one whose queens are furthest left, row by row from the top.

    Example: queenslab first 4..20 --format list --base 1
    """
    batch = Batch.of(puzzles, reading, partial(searching.prepare, task=Task.FIRST))
    return batch.write_boards(batch.answers(checkpoint), to, certificate)
