"""Whether a text counts from 0 or from 1. All of its numbers settle that together."""

from queenslab.errors import InputError
from queenslab.notations.lines import Line
from queenslab.notations.parsed import EITHER, Ambiguous, Reading, ReadOptions
from queenslab.notations.statements import number_on


def one_base(readings: list[Reading], lines: list[Line], options: ReadOptions) -> int:
    """The base of the whole text. `lines` are those such as `base=1`."""
    if stated := set(map(number_on, lines)):
        if stated not in ({0}, {1}):
            raise lines[-1].error("the base must be 0 or 1, and the same throughout")
        return stated.pop()
    if options.base is not None and (options.checking or options.is_value):
        return options.base
    # For each base, the first reading that shows it.
    shown = {reading.base: reading for reading in reversed(readings)}
    if options.checking and 0 in shown:  # To call the zeros blanks would pass a wrong board.
        shown = {x.base: x for x in reversed(readings) if not x.zeros_may_be_queens}
    if 0 in shown and 1 in shown:
        places = f"line {shown[0].line} counts from 0 and line {shown[1].line} from 1"
        raise InputError(f"{places}; use one base throughout")
    if 0 in shown or 1 in shown:
        base = 0 if 0 in shown else 1
        # `--base` is also that of the output, so it gives way where the numbers leave no doubt.
        if options.base in (None, base) or any(x.is_certain for x in readings if x.base == base):
            return base
        shown[base].board(1 - base)  # This names any number that is off the board.
        raise InputError(f"the numbers count from {base}, but --base is {options.base}")
    if EITHER in shown and options.base is None and not options.is_value:
        cause = "the numbers could count from 0 or from 1: add --base 0 or --base 1"
        raise Ambiguous(f"line {shown[EITHER].line}: {cause}")
    return options.base or 0
