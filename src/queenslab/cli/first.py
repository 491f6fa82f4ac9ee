"""The `first` command."""

from queenslab.cli import options
from queenslab.cli.answering import CheckpointFile, answers, write_boards
from queenslab.cli.boards import BoardOutput
from queenslab.cli.certificate import CertificateFile
from queenslab.cli.inputs import PuzzleOptions, SearchOptions, is_range
from queenslab.core.answers import Task


def command(
    to: BoardOutput,
    puzzle: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    checkpoint: CheckpointFile = None,
    certificate: CertificateFile = None,
) -> int:
    """Find the lexicographically first solution.

    Example: queenslab first 4..20 --format list --base 1
    """
    jobs = [searching.prepare(each, Task.FIRST) for each in reading.many(puzzle)]
    return write_boards(jobs, answers(jobs, checkpoint), to, certificate, is_range(puzzle))
