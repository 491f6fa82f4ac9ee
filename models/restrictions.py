"""The settings that a library cannot take, or that would mislead it, each with the reason."""

import re
import sys

from queenslab.core.answers import Task
from queenslab.core.puzzle import CLASSIC
from queenslab.errors import InputError
from queenslab.models.registration import Restriction

SAT_RESTRICTIONS = {
    # These encodings outgrow memory before the default does.
    "encoding=pairwise": Restriction(max_rows=120),
    "encoding=bitwise": Restriction(max_rows=250),
    "encoding=totalizer": Restriction(max_rows=150),
    "encoding=native": Restriction(
        "it needs cardinality constraints, which plain clauses would silently lose", tasks=()
    ),
    "solver=cryptominisat": Restriction("it is not bundled with PySAT", tasks=()),
    "solver=kissat404": Restriction(
        "Kissat aborts when asked for a second solution", tasks=(Task.SOLVE, Task.FIRST)
    ),
}
if sys.platform == "win32":
    SAT_RESTRICTIONS["solver=ergo"] = Restriction("PySAT for Windows is built without it", tasks=())
CLASSIC_ONLY = Restriction(rules=(CLASSIC,))
CSP_RESTRICTIONS = {
    "formulation=pairs": CLASSIC_ONLY,
    "solver=minconflicts": Restriction("it cannot tell giving up from impossible", tasks=()),
    "solver=recursive": Restriction(
        "it finds every solution before it hands over the first", tasks=()
    ),
}


_ABORTS = Restriction("with it CP-SAT aborts the process", tasks=())
_SET_BY_THREADS = Restriction("use --threads", tasks=())
CPSAT_RESTRICTIONS = {
    "check_drat_proof": _ABORTS,
    "output_drat_proof": _ABORTS,
    "disable_constraint_expansion": _ABORTS,
    "max_presolve_iterations": Restriction(
        "with it CP-SAT can call a solvable puzzle impossible", tasks=()
    ),
    "use_probing_search": Restriction("with it CP-SAT can stall on the smallest puzzles", tasks=()),
    "enumerate_all_solutions": Restriction("the task sets it", tasks=()),
    "num_workers": _SET_BY_THREADS,
    "num_search_workers": _SET_BY_THREADS,
    "random_seed": Restriction("use --seed", tasks=()),
    "catch_sigint_signal": Restriction("Ctrl-C is the runner's to handle", tasks=()),
    "formulation=integer": CLASSIC_ONLY,
    "formulation=binary": CLASSIC_ONLY,
    "formulation=dual": CLASSIC_ONLY,
}


def check_cpsat_parameter(name: str, value: str) -> None:
    from difflib import get_close_matches

    from google.protobuf import text_format
    from ortools.sat.sat_parameters_pb2 import SatParameters

    known = ["formulation", "tuning", *SatParameters.DESCRIPTOR.fields_by_name]
    if name not in known:
        close = get_close_matches(name, known, n=1)
        advice = f"did you mean {close[0]}?" if close else "see queenslab models"
        raise InputError(f"unknown cpsat option {name!r}; {advice}")
    refusal = InputError(f"CP-SAT's {name} cannot be {value!r}")
    if not re.fullmatch(r"[-+.\w]+", value):  # More than one word could set a second parameter.
        raise refusal
    try:
        text_format.Parse(f"{name}: {value}", SatParameters())
    except text_format.ParseError:
        raise refusal from None
