"""When wrong answers may come from how we ran a program or read it. A person must then look."""

from queenslab.grading.attempts import Attempts
from queenslab.grading.findings import Finding, excerpt

_ENOUGH_SIZES_FOR_A_PATTERN = 3


def not_understood(attempts: Attempts) -> Finding | None:
    """A reason to think that none of its answers was read as it was meant."""
    return _never_answers(attempts) or _ignores_the_size(attempts)


def _never_answers(attempts: Attempts) -> Finding | None:
    """Silence means "no solution" only from a program that answers somewhere."""
    if any(each.puzzle.n > 1 and (each.boards or each.count) for each in attempts):
        return None
    for each in attempts:
        if each.printed_instead is not None and each.question.solution and each.puzzle.n > 1:
            words = "it returns no answer, and prints no board and no count, for any size"
            printed = excerpt(each.printed_instead)
            return Finding(
                "type", words, each.puzzle, call=each.call, needs_look=True, printed=printed
            )
    return None


def _ignores_the_size(attempts: Attempts) -> Finding | None:
    """Only a process can miss the size that it is given, as when its input means something else."""
    counted = [each for each in attempts if each.is_process and each.count is not None]
    totals = {each.count for each in counted}
    sizes = {each.puzzle.n for each in counted}
    is_constant = len(totals) == 1 and len(sizes) >= _ENOUGH_SIZES_FOR_A_PATTERN
    is_usual_mistake = totals <= {0, 1}  # It finds nothing, or stops at its first board.
    if not is_constant or is_usual_mistake or all(each.is_right for each in counted):
        return None
    words = f"it answers {counted[0].count:,} for every size, so it may not take the size from us"
    return Finding("no-function", words, needs_look=True)


def not_its_fault(attempts: Attempts) -> Finding | None:
    """A reason to think that it fails only because of how it was given the size."""
    if any(each.has_syntax_error for each in attempts):
        return None  # That is in the file as it stands.
    return _written_for_one_size(attempts) or _lacks_input(attempts)


def _lacks_input(attempts: Attempts) -> Finding | None:
    if not any(each.reads_more and each.puzzle.is_bare and not each.is_right for each in attempts):
        return None
    words = "it reads several numbers, such as a number of test cases, and is given only the size"
    return Finding("unsupported", words, needs_look=True)


def _written_for_one_size(attempts: Attempts) -> Finding | None:
    """We change a constant in its source. Other lines may depend on the old value."""
    failed = [each for each in attempts if each.puzzle.is_bare and not each.is_right]
    written = next((each.written_size for each in failed if each.written_size), None)
    if written is None or any(each.puzzle.n == written for each in failed):
        return None
    is_tried = any(each.puzzle.n == written for each in attempts)
    words = f"it is written for n={written}, "
    words += "and is right there" if is_tried else "which is not among the sizes"
    words += ". That number was changed for the exam, and its other lines may depend on it"
    return Finding("unsupported", words, needs_look=True)
