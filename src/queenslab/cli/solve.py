"""The `solve` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab._util.saving import destination
from queenslab.cli import options
from queenslab.cli.boards import BoardWriter, exit_code
from queenslab.cli.certificate import CertificateFile, certifying, none_written
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, Output, has_suffix, note, output_file
from queenslab.cli.progress import Bar, JobProgress
from queenslab.core.answers import Result, Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.runners.solving import answer

ProofFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="If impossible, write a DRAT proof here, and its formula beside it as `.cnf`."
        " Uses the model `sat`.",
        rich_help_panel="Output",
    ),
]


def command(
    to: Output,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    style: options.BoardFormat = None,
    proof: ProofFile = None,
    certificate: CertificateFile = None,
) -> int:
    """Find one solution, or show that there is none.

    Example: queenslab solve 8 --queens "b4 d5" --output board.svg
    """
    job, limits = searching.prepare(reading.one(puzzle), Task.SOLVE)
    with (
        to.open(".svg", in_place=True) as stream,
        certifying(certificate, [(job, limits)]) as certified,
    ):
        writer = BoardWriter(stream, style, reading.base, to.as_json, path=to.output)
        writer.refuse_if_too_large(job.puzzle)
        if proof:
            result, proved = _proved(job.puzzle, searching, proof)
        else:
            with Bar(estimate=False, quiet_seconds=1.5) as bar:
                result, proved = answer(job, limits, JobProgress(bar, job)), Exit.ANSWERED
        writer.write(result)
        evidence = certified(result)
    return exit_code(result) or proved or evidence


def _proved(puzzle: Puzzle, searching: SearchOptions, path: Path) -> tuple[Result, Exit]:
    from queenslab.exports.dimacs import is_as_written
    from queenslab.exports.proofs import prove

    formula_path = _formula_beside(path)
    with output_file(path, ".drat") as stream, destination(formula_path) as formula:
        if formula_path.exists() and not is_as_written(formula_path):
            raise InputError(
                f"--proof {path} would overwrite {formula_path}, which is not as queenslab wrote"
                " it; choose another name"
            )
        proof = prove(
            puzzle,
            model="sat" if searching.model == "auto" else searching.model,
            time_limit=searching.time_limit,
            memory_limit=searching.memory_limit,
        )
        if proof.drat is None or proof.formula is None:
            return proof.result, none_written("proof", proof.result, stream, path)
        stream.write(proof.drat)
        formula.write(proof.formula)
    note(f"Wrote the formula to {formula_path} and its DRAT proof to {path}.")
    return proof.result, Exit.ANSWERED


def _formula_beside(proof: Path) -> Path:
    if str(proof) == "-" or (proof.exists() and not proof.is_file()):
        raise InputError(f"--proof needs a file such as proof.drat, not {proof}")
    formula = proof.with_suffix(".cnf")
    if has_suffix(proof, ".cnf") or (formula.exists() and not formula.is_file()):
        raise InputError(f"--proof {proof}: the formula needs the name {formula}; choose another")
    return formula
