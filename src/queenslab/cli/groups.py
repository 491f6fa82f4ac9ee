"""Lets a command take a whole group of options as one parameter."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

from queenslab.core.names import names_base

_LAST_IN_HELP = "as_json", "output", "style"


def with_option_groups(command: Callable[..., int]) -> Callable[..., int]:
    """Typer sees the fields of each dataclass parameter; the command gets the dataclass."""
    groups = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command, eval_str=True).parameters.values():
        group = parameter.annotation
        if isinstance(group, type) and is_dataclass(group):
            fields = inspect.signature(group, eval_str=True).parameters
            groups[parameter.name] = group, list(fields)
            parameters += fields.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def flattened(**arguments: Any) -> int:
        names_base.set(arguments.get("base") or 0)
        for name, (group, fields) in groups.items():
            arguments[name] = group(**{field: arguments.pop(field) for field in fields})
        return command(**arguments)

    first = [each for each in parameters if each.name not in _LAST_IN_HELP]
    last = [each for each in parameters if each.name in _LAST_IN_HELP]
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in first + last]
    flattened.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    flattened.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return flattened
