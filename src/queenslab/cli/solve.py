"""The `solve` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab.cli import options
from queenslab.cli.boards import BoardWriter, exit_code, has_suffix
from queenslab.cli.certificate import CertificateFile, certifying
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, note
from queenslab.cli.progress import Bar, JobProgress
from queenslab.errors import InputError
from queenslab.puzzle import Puzzle
from queenslab.results import Result, Task
from queenslab.runners.solve import answer
from queenslab.saving import destination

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
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    style: options.BoardFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    proof: ProofFile = None,
    certificate: CertificateFile = None,
) -> int:
    """Find one solution, or show that there is none.

    Example: queenslab solve 8 --queens "b4 d5" --output board.svg
    """
    job, limits = searching.prepare(reading.one(puzzle), Task.SOLVE)
    with (
        destination(output, in_place=True) as stream,
        certifying(certificate, [(job, limits)]) as certified,
    ):
        writer = BoardWriter(stream, style, reading.base, as_json, path=output)
        writer.refuse_if_too_large(job.puzzle)
        if proof:
            result = _proved(job.puzzle, searching, proof)
        else:
            with Bar(estimate=False, quiet_seconds=1.5) as bar:
                result = answer(job, limits, JobProgress(bar, job))
        writer.write(result)
        return exit_code(result) if certified(result) else Exit.NO_ANSWER


def _proved(puzzle: Puzzle, searching: SearchOptions, path: Path) -> Result:
    from queenslab.puzzles.proofs import prove

    formula_path = _formula_beside(path)
    with destination(path) as stream, destination(formula_path) as formula:
        proof = prove(
            puzzle,
            model="sat" if searching.model == "auto" else searching.model,
            time_limit=searching.time_limit,
            memory_limit=searching.memory_limit,
        )
        stream.write(proof.drat or "")
        formula.write(proof.formula or "")
    if proof.formula is None:
        note(f"No proof was written: the puzzle is {proof.result.status}, not impossible.")
        return proof.result
    note(f"Wrote the formula to {formula_path} and its DRAT proof to {path}.")
    return proof.result


def _formula_beside(proof: Path) -> Path:
    if str(proof) == "-" or (proof.exists() and not proof.is_file()):
        raise InputError(f"--proof needs a file such as proof.drat, not {proof}")
    formula = proof.with_suffix(".cnf")
    if has_suffix(proof, ".cnf") or formula.is_dir():
        raise InputError(f"--proof {proof}: the formula needs the name {formula}; choose another")
    return formula
