"""Names the solvers of a report, and says what kind each is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from queenslab._util.text import counted
from queenslab.runners.loading.spec import AUTO, MODELS, canonical_name
from queenslab.runners.store.records import Record
from queenslab.runners.tasks.job import INSPECTION


class Kind(StrEnum):
    TEXTBOOK = "textbook"
    TUNED = "tuned"
    CHOOSER = "chooser"
    """The model `auto`, which runs other models."""
    OWN = "own"
    """A user's own model."""


class _Variant(NamedTuple):
    """What tells one solver from another."""

    model: str
    threads: int
    file_digest: str | None


class SolverNames:
    """A report ranks solvers. A model is one solver for each thread count and edit of its file."""

    def __init__(
        self, records: Sequence[Record], wrong: Collection[str], labels: Mapping[str, str]
    ) -> None:
        by_model = defaultdict(list)
        for variant in dict.fromkeys(map(_variant, records)):
            by_model[variant.model].append(variant)
        self._labels = labelled(by_model, labels)
        self._names = {
            variant: _name(self._labels[model], variant, variants)
            for model, variants in by_model.items()
            for variant in variants
        }
        self.models = {name: variant.model for variant, name in self._names.items()}
        """The model of each solver."""
        self.disqualified = {name for name, model in self.models.items() if model in wrong}

    def solver(self, record: Record) -> str:
        return self._names[_variant(record)]

    def kind(self, solver: str) -> Kind:
        model = MODELS.get(self.models[solver].partition(":")[0])
        if model is None:
            return Kind.OWN
        if model is AUTO:
            return Kind.CHOOSER
        return Kind.TUNED if ".tuned." in model.module else Kind.TEXTBOOK

    def ran(self, runs: Sequence[Record]) -> list[str]:
        """The models that made one solver's runs, or none if that was always its own model."""
        models = models_behind(runs)
        if all(canonical_name(model) == canonical_name(runs[0].model) for model in models):
            return []
        return sorted(self._labels.get(model, short_name(model)) for model in models)


def models_behind(runs: Iterable[Record]) -> set[str]:
    """What `auto` chose, or the formulation that ran. Some puzzles never reach a model."""
    return {run.answered_by for run in runs if run.answered_by} - {INSPECTION, AUTO.info.name}


def labelled(models: Collection[str], labels: Mapping[str, str]) -> dict[str, str]:
    """Each model's label, or its own name if it has none or the label could mean another."""
    wanted = {model: labels.get(model, model) for model in models}
    uses = Counter(wanted.keys())
    uses.update(label for model, label in wanted.items() if label != model)
    return {model: label if uses[label] == 1 else model for model, label in wanted.items()}


def short_name(name: str) -> str:
    """Drop the names of options whose values speak for themselves, as in "sat glucose4"."""
    return re.sub(r":(?:solver|encoding|formulation)=", " ", name)


def _variant(record: Record) -> _Variant:
    return _Variant(record.model, record.threads, record.model_digest)


def _name(label: str, variant: _Variant, variants: Sequence[_Variant]) -> str:
    """The model's label, with whatever tells this variant from the model's others."""
    details = []
    if any(other.threads != variant.threads for other in variants):
        details.append(counted(variant.threads, "thread"))
    if any(other.file_digest != variant.file_digest for other in variants):
        details.append(f"file {str(variant.file_digest)[:8]}")
    return f"{label} ({', '.join(details)})" if details else label
