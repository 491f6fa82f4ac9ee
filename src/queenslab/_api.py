"""The public API. A name that is released here stays."""

from queenslab.checker import Check
from queenslab.errors import IncompleteError, InputError, UnsupportedError, WrongAnswerError
from queenslab.models.registry import ModelInfo
from queenslab.notations import Format, draw_svg, format_board, parse_puzzle, read_puzzle
from queenslab.puzzle import Puzzle
from queenslab.results import Outcome, Result, Seconds, Status, Task
from queenslab.runners.answers import (
    SolutionClass,
    count,
    first,
    fundamental_solutions,
    list_models,
    solutions,
    solve,
)
from queenslab.runners.campaign.bench import Campaign, bench
from queenslab.runners.campaign.records import Record, read_records
from queenslab.runners.checking import check
from queenslab.runners.comparison import Comparison, Timing, compare
from queenslab.runners.placements import Placements, placements
from queenslab.runners.puzzles.explanations import Explanation, explain
from queenslab.runners.puzzles.generation import Difficulty, Generated, generate, generate_many
from queenslab.runners.puzzles.hints import Hint, hint
from queenslab.runners.puzzles.proofs import Proof, export, prove
from queenslab.runners.puzzles.sheet import puzzle_sheet
from queenslab.runners.puzzles.steps import NextStep, next_step
from queenslab.runners.report.publishing import Report, report
from queenslab.runners.teaching.findings import Finding
from queenslab.runners.teaching.grading import Grade, grade, starter
from queenslab.runners.teaching.page import trace_page
from queenslab.runners.teaching.source import ModelSource, model_source
from queenslab.runners.teaching.steps import Action, Step
from queenslab.runners.teaching.strategies import Strategy
from queenslab.runners.teaching.tracing import Trace, trace
from queenslab.runners.trials import Dispute, Run
from queenslab.runners.verdicts import Verdict

__all__ = [
    "Action",
    "Campaign",
    "Check",
    "Comparison",
    "Difficulty",
    "Dispute",
    "Explanation",
    "Finding",
    "Format",
    "Generated",
    "Grade",
    "Hint",
    "IncompleteError",
    "InputError",
    "ModelInfo",
    "ModelSource",
    "NextStep",
    "Outcome",
    "Placements",
    "Proof",
    "Puzzle",
    "Record",
    "Report",
    "Result",
    "Run",
    "Seconds",
    "SolutionClass",
    "Status",
    "Step",
    "Strategy",
    "Task",
    "Timing",
    "Trace",
    "UnsupportedError",
    "Verdict",
    "WrongAnswerError",
    "bench",
    "check",
    "compare",
    "count",
    "draw_svg",
    "explain",
    "export",
    "first",
    "format_board",
    "fundamental_solutions",
    "generate",
    "generate_many",
    "grade",
    "hint",
    "list_models",
    "model_source",
    "next_step",
    "parse_puzzle",
    "placements",
    "prove",
    "puzzle_sheet",
    "read_puzzle",
    "read_records",
    "report",
    "solutions",
    "solve",
    "starter",
    "trace",
    "trace_page",
]
