"""The `solve` command."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab._util.saving import destination
from queenslab.cli import options
from queenslab.cli.answering import Batch
from queenslab.cli.boards import BoardOutput
from queenslab.cli.certificate import CertificateFile, none_written
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, first_failure, has_suffix, note, output_file
from queenslab.core.answers import Result, Task
from queenslab.errors import InputError
from queenslab.runners.tasks.job import Job

ProofFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="If there is no solution, write a DRAT proof here, and its formula beside it in a"
        " `.cnf` file. This uses the model `sat`.",
        rich_help_panel="Output",
    ),
]


def command(
    to: BoardOutput,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    proof: ProofFile = None,
    certificate: CertificateFile = None,
) -> int:
    """Find one solution, or show that there is none.

    Example: queenslab solve 8 --queens "b4 d5" --output board.svg
    """
    batch = Batch.of(puzzles, reading, partial(searching.prepare, task=Task.SOLVE))
    if proof is None:
        return batch.write_boards(batch.answers(), to, certificate)
    if batch.is_many:
        raise InputError("--proof goes with one puzzle, not with several")
    prover = _Prover(batch.jobs[0], proof)
    code = batch.write_boards(prover.answers(), to, certificate)
    return first_failure(code, prover.code)


class _Prover:
    """Solves one puzzle, and writes its DRAT proof and formula if it is impossible."""

    def __init__(self, job: Job, path: Path) -> None:
        self._job = job
        self._path = path
        self.code = Exit.ANSWERED
        """The exit code that the files call for, once there is an answer."""

    def answers(self) -> Generator[Result]:
        """Yield the one answer, after its proof is written."""
        from queenslab.exports.dimacs import origin_of_formula
        from queenslab.exports.proofs import prove

        job, path = self._job, self._path
        formula_path = _formula_beside(path)
        with (
            output_file(path, ".drat") as stream,
            destination(formula_path, origin_of_formula) as formula,
        ):
            proof = prove(
                job.puzzle,
                model="sat" if job.model == "auto" else job.model,
                time_limit=job.limits.seconds,
                memory_limit=job.limits.memory_mb,
            )
            stream.write(proof.drat or "")
            formula.write(proof.formula or "")
        if proof.drat:
            note(f"Wrote the formula to {formula_path} and its DRAT proof to {path}.")
        else:
            self.code = none_written("proof", proof.result, stream, path)
        yield proof.result


def _formula_beside(proof: Path) -> Path:
    if str(proof) == "-" or (proof.exists() and not proof.is_file()):
        raise InputError(f"--proof needs a file such as proof.drat, not {proof}")
    formula = proof.with_suffix(".cnf")
    if has_suffix(proof, ".cnf") or (formula.exists() and not formula.is_file()):
        raise InputError(f"--proof {proof}: the formula needs the name {formula}; choose another")
    return formula
