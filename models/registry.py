"""The models, their options and their limits. Reading this imports no solver."""

from typing import Any

from queenslab.core.answers import Task
from queenslab.core.puzzle import ALL_RULES, CLASSIC
from queenslab.models.registration import (
    MAX_FLOAT_COST,
    ModelInfo,
    Need,
    Number,
    OpenOption,
    Registration,
    Restriction,
)
from queenslab.models.restrictions import (
    CLASSIC_ONLY,
    CPSAT_RESTRICTIONS,
    CSP_RESTRICTIONS,
    SAT_RESTRICTIONS,
    check_cpsat_parameter,
)

BACKENDS = "queenslab.models.backends"
"""A library's backend has the name of its model."""

# Minisat is the default because it solves n=200 in seconds, which CaDiCaL does not.
SAT_SOLVERS = (
    *("minisat22", "minisat-gh", "minisatep", "minicard", "mergesat3"),
    *("cadical103", "cadical153", "cadical195", "cadical300", "kissat404", "lingeling"),
    *("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4", "ergo"),
    *("maplechrono", "maplecm", "maplesat"),
)
SAT_ENCODINGS = "seqcounter", "pairwise", "ladder", "bitwise", "totalizer", "commander", "product"
# PySAT has the others.
_SAT_FILES = {
    "encoding=commander": "queenslab.models.formulations.sat_commander",
    "encoding=product": "queenslab.models.formulations.sat_product",
}
_SOLVERS_EXTRA = 'in the clone, run pip install ".[solvers]"'
_ON_OFF = ("on", "off")
_LOOKAHEAD_TECHNIQUES = ("tightest", "budget", "beliefs", "sets", "bound", "chains")
_OTHER_NAMED_RULES = ("toroidal", "superqueens", "regions")


def _built_in(module: str, summary: str, **facts: Any) -> Registration:
    """Each of the `facts` goes to `ModelInfo` if that has such a field."""
    public = {name: facts.pop(name) for name in list(facts) if name in ModelInfo.__annotations__}
    public.setdefault("rules", (CLASSIC,) if module.startswith("tuned.") else ALL_RULES)
    public.setdefault("name", module.removesuffix(".model").rpartition(".")[2])
    return Registration(ModelInfo(summary=summary, **public), f"queenslab.models.{module}", **facts)


def _formulations(module: str, own: str, *others: str) -> dict[str, str]:
    """For `files`: the model's own file, and the others in formulations/."""
    family = module.rpartition(".")[2]
    files = {f"formulation={own}": f"queenslab.models.{module}"}
    for name in others:
        files[f"formulation={name}"] = f"queenslab.models.formulations.{family}_{name}"
    return files


_SAT_PROGRAM = _built_in(
    "sat",
    "The same formula, for any solver program",
    options={"encoding": SAT_ENCODINGS},
    files=_SAT_FILES,
    max_rows=400,
    restrictions=SAT_RESTRICTIONS,
    open_option=OpenOption("command", "a solver program, by name or path, with any arguments"),
    needs=Need("{command}", "install it, or give its path", is_program=True),
    foreign=True,
)

VALUE_ORDERS = ("left", "middle", "least")
_STRATEGIES = ("plain", "forward", "smallest", "arc")
_TREE_SEARCH = _built_in(
    "textbook.plain",
    "The searches of trace, with its counters",
    name="backtrack",
    options={"strategy": _STRATEGIES, "values": VALUE_ORDERS},
    files={f"strategy={name}": f"queenslab.models.textbook.{name}" for name in _STRATEGIES},
    max_rows=500,
)
_LOCAL = {"tasks": (Task.SOLVE,), "complete": False, "max_rows": 500}
_LOCAL_SEARCHES = (
    _built_in(
        "textbook.hillclimb",
        "Hill climbing, by steepest ascent or first choice; often gets stuck",
        options={"move": ("steepest", "first")},
        files={
            "move=steepest": "queenslab.models.textbook.hillclimb",
            "move=first": "queenslab.models.textbook.first_choice",
        },
        numbers={
            "sideways": Number("level moves allowed in a row", 0),
            "restarts": Number("fresh starts after the first", 0),
        },
        **_LOCAL,
    ),
    _built_in(
        "textbook.annealing",
        "Simulated annealing, with geometric cooling",
        numbers={
            "temperature": Number("the temperature at the start", 1.0),
            "cooling": Number("what each step multiplies the temperature by", 0.999, most=1),
            "steps": Number("moves to try before giving up", 20_000),
        },
        **_LOCAL,
    ),
    _built_in(
        "textbook.genetic",
        "A genetic algorithm: tournaments, one-point crossover and mutation",
        numbers={
            "population": Number("boards in a generation", 100, least=2, most=100_000),
            "generations": Number("generations to breed before giving up", 500),
            "mutation": Number("the chance that a child has one queen drawn anew", 0.8, most=1),
        },
        **_LOCAL,
    ),
    _built_in(
        "textbook.repair",
        "Min-conflicts as the textbook has it, and as trace shows it",
        numbers={
            "patience": Number("level moves in a row, for each queen, that end a start", 3, 1),
            "restarts": Number("fresh starts after the first", 99),
        },
        **_LOCAL,
    ),
)

REGISTERED = (
    _built_in(
        "cpsat",
        "OR-Tools CP-SAT: three all-different constraints, or three other formulations",
        options={
            "formulation": ("integer", "boolean", "binary", "dual"),
            "tuning": ("tuned", "stock"),
        },
        files=_formulations("cpsat", "integer", "boolean", "binary", "dual"),
        for_other_rules="boolean",
        for_best="boolean",  # Its linear relaxation bounds the cost.
        restrictions=CPSAT_RESTRICTIONS,
        open_option=OpenOption(
            "PARAMETER", "one of CP-SAT's own; to count or list, a safe one", check_cpsat_parameter
        ),
        library="ortools",
        max_rows=500,
    ),
    _built_in(
        "csp",
        "python-constraint: one variable a row, with forward checking",
        options={"formulation": ("pairs", "lines"), "solver": ("backtracking", "optimized")},
        files=_formulations("csp", "pairs", "lines"),
        for_other_rules="lines",
        max_rows=500,
        restrictions=CSP_RESTRICTIONS,
        library="python-constraint2",
    ),
    _built_in(
        "sat",
        "PySAT: one Boolean a square, and a choice of at-most-one encoding",
        options={"solver": SAT_SOLVERS, "encoding": SAT_ENCODINGS},
        files=_SAT_FILES,
        max_rows=400,
        restrictions=SAT_RESTRICTIONS,
        variants={"command": _SAT_PROGRAM},
        library="python-sat",
    ),
    _built_in(
        "backtrack",
        "Plain Python: three sets; place, recurse, undo",
        options={"formulation": ("sets", "lines", "bound")},
        files=_formulations("backtrack", "sets", "lines", "bound"),
        for_other_rules="lines",
        for_best="bound",
        restrictions={
            "formulation=sets": CLASSIC_ONLY,
            "formulation=bound": Restriction("it passes over dearer boards", (Task.BEST,)),
        },
        variants={"strategy": _TREE_SEARCH, "values": _TREE_SEARCH},
        lexicographic=True,
        max_rows=3_000,
    ),
    _built_in(
        "tuned.bitmask.model",
        "The same search on bit masks, compiled; counts on vector lanes and threads",
        rules=(CLASSIC, *_OTHER_NAMED_RULES),
        modules_for_rules={
            rules: f"queenslab.models.tuned.bitmask.{rules}" for rules in _OTHER_NAMED_RULES
        },
        lexicographic=True,
        max_size=64,
    ),
    _built_in(
        "tuned.lookahead.model",
        "Compiled exact completion: the tightest line first, and a budget on the diagonals",
        options=dict.fromkeys(_LOOKAHEAD_TECHNIQUES, _ON_OFF),
        rules=ALL_RULES,
        modules_for_rules={"toroidal": "queenslab.models.tuned.lookahead.toroidal"},
        max_size=10_000_000,
        max_rows=250,
    ),
    _built_in(
        "tuned.join.model",
        "Counts by matching upper with lower half boards",
        tasks=(Task.COUNT,),
        max_size=32,
    ),
    _built_in(
        "tuned.prices.model",
        "Compiled branch and bound for the least weight, with prices on the lines",
        tasks=(Task.BEST,),
        max_size=1_000,
        max_rows=150,
    ),
    _built_in(
        "tuned.minconflicts.model",
        "Greedy placement and seeded repair, for huge boards; may give up",
        tasks=(Task.SOLVE,),
        rules=(CLASSIC, "superqueens"),
        modules_for_rules={"superqueens": "queenslab.models.tuned.minconflicts.superqueens"},
        complete=False,
    ),
    _built_in(
        "tuned.construct",
        "An explicit rule for the empty board, in linear time",
        tasks=(Task.SOLVE,),
        rules=(CLASSIC, "toroidal"),
        complete=False,
        empty_only=True,
    ),
)
MORE_FAMILIES = (
    _built_in(
        "more.mip",
        "A 0/1 integer program, for the solvers in OR-Tools",
        options={"solver": ("scip", "highs", "cbc")},
        library="ortools",
        max_cost=MAX_FLOAT_COST,
        max_rows=400,
    ),
    _built_in(
        "more.exactcover",
        "Knuth's Algorithm X, with the diagonals as secondary items",
        max_rows=500,
    ),
    _built_in(
        "more.asp",
        "An answer set program, for clingo",
        options={"formulation": ("diagonals", "lines")},
        files=_formulations("more.asp", "diagonals", "lines"),
        for_other_rules="lines",
        restrictions={"formulation=diagonals": CLASSIC_ONLY},
        max_rows=400,
        needs=Need("clingo", _SOLVERS_EXTRA),
    ),
    _built_in(
        "more.smt",
        "Three distinct constraints on integers, for Z3",
        options={"formulation": ("distinct", "lines")},
        files=_formulations("more.smt", "distinct", "lines"),
        for_other_rules="lines",
        for_best="lines",  # Z3's optimiser does better with them.
        restrictions={"formulation=distinct": CLASSIC_ONLY},
        max_rows=200,
        needs=Need("z3", _SOLVERS_EXTRA),
    ),
    _built_in(
        "more.minizinc",
        "Three all-different constraints, on any solver that MiniZinc has",
        options={"formulation": ("alldifferent", "lines")},
        files=_formulations("more.minizinc", "alldifferent", "lines"),
        for_other_rules="lines",
        restrictions={"formulation=alldifferent": CLASSIC_ONLY},
        max_rows=500,
        open_option=OpenOption("solver", "gecode, or any that minizinc --solvers lists"),
        needs=Need("minizinc", "apt install minizinc, or see minizinc.org", is_program=True),
        max_cost=2 * 10**9,
        foreign=True,
    ),
    *_LOCAL_SEARCHES,
)
TEACHING_MODELS = ("cpsat", "csp", "sat", "backtrack")
