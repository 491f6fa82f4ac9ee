"""The searches that can be traced, and the model that each one is."""

from enum import StrEnum

from queenslab.errors import InputError, require_one_of
from queenslab.runners.loading.spec import Spec, parse_spec


class Strategy(StrEnum):
    PLAIN = "plain"
    FORWARD = "forward"
    SMALLEST = "smallest"
    MINCONFLICTS = "minconflicts"
    ARC = "arc"
    HILLCLIMB = "hillclimb"
    ANNEALING = "annealing"
    GENETIC = "genetic"


class ValueOrder(StrEnum):
    LEFT = "left"
    MIDDLE = "middle"
    LEAST = "least"


LOCAL_SEARCHES = {
    Strategy.MINCONFLICTS: "repair",  # The model called minconflicts is the tuned one.
    Strategy.HILLCLIMB: "hillclimb",
    Strategy.ANNEALING: "annealing",
    Strategy.GENETIC: "genetic",
}
"""The model of each local search. The other strategies are options of `backtrack`."""
TITLES: dict[Strategy | ValueOrder, str] = {
    Strategy.PLAIN: "Plain backtracking",
    Strategy.FORWARD: "Forward checking",
    Strategy.SMALLEST: "Smallest domain first",
    Strategy.MINCONFLICTS: "Min-conflicts repair",
    Strategy.ARC: "Arc consistency",
    Strategy.HILLCLIMB: "Hill climbing",
    Strategy.ANNEALING: "Simulated annealing",
    Strategy.GENETIC: "Genetic algorithm",
    ValueOrder.LEFT: "left to right",
    ValueOrder.MIDDLE: "middle first",
    ValueOrder.LEAST: "least constraining first",
}


def read_strategy(text: str) -> tuple[Strategy, str]:
    """A strategy and the options that follow it, as in "hillclimb:sideways=100"."""
    name, _, options = str(text).partition(":")
    require_one_of("strategy", name, Strategy)
    if options and name not in LOCAL_SEARCHES:
        raise InputError(f"the strategy {name} takes no options; only a local search does")
    return Strategy(name), options


def model_of(strategy: Strategy, options: str, values: ValueOrder) -> Spec:
    """The model that makes the same search in a race."""
    if strategy not in LOCAL_SEARCHES:
        return parse_spec(f"backtrack:strategy={strategy}:values={values}")
    name = LOCAL_SEARCHES[strategy]
    return parse_spec(f"{name}:{options}" if options else name)
