"""What differed between two campaigns besides the results: machines, software, limits, files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from queenslab._util.text import some
from queenslab.reporting.scores.groups import runs_of
from queenslab.reporting.scores.pairing import AFTER, BEFORE, PairedModel
from queenslab.reporting.scores.solvers import models_behind
from queenslab.runners.store.records import Record


def differences(models: Sequence[PairedModel]) -> Iterator[tuple[str, str, str]]:
    """What was not the same for the two sides' runs: its name, before, and after."""
    before, after = _values_of_facts(models, BEFORE), _values_of_facts(models, AFTER)
    for name in sorted(before.keys() | after.keys()):
        if before[name] != after[name]:
            yield name, _listed(before[name]), _listed(after[name])


def _listed(values: set[str]) -> str:
    return some(sorted(values)) or "not recorded"


def _values_of_facts(models: Sequence[PairedModel], side: str) -> defaultdict[str, set[str]]:
    values = defaultdict(set)
    for model in models:
        for run in runs_of(side, model.pairs):
            for name, value in _facts(run).items():
                if value is not None:
                    values[name].add(str(value))
    return values


def _facts(run: Record) -> dict[str, object]:
    machine = run.environment
    return {
        "host": machine.host,
        "system": machine.system,
        "processor": machine.cpu,
        "cores": machine.cores,
        "memory": f"{machine.memory_mb:,} MB",
        "Python": machine.python,
        **machine.libraries,
        "limits": run.limits.describe(),
        "threads": run.threads,
        "seed": run.seed,
        "concurrent runs": "yes" if run.concurrent else "no",
        f"what {run.model} ran": next(iter(models_behind([run])), None),
        f"version of {run.model}": run.model_version,
        f"file of {run.model}": run.model_digest and run.model_digest[:8],
        f"imports of {run.model}": run.imports_digest and run.imports_digest[:8],
    }
