"""A user's function: packed for a child process that has never seen it, and given its options."""

import inspect
import io
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from queenslab.core.puzzle import ALL_RULES
from queenslab.errors import InputError

Solutions = Callable[..., Any]
_CACHED = type(lru_cache(print))
_TRUTH = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0"), False)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class Function(NamedTuple):
    name: str
    pickled: bytes
    path: tuple[str, ...]
    """Where its imports are found."""

    def unpack(self) -> Solutions:
        sys.path += [folder for folder in self.path if folder not in sys.path]
        function: Solutions = pickle.loads(self.pickled)
        return function


def pack(function: Solutions) -> Function:
    """By value, with all that it uses from its own module or notebook, as that is now."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if type(value) is _CACHED and value.__module__ in (function.__module__, "__main__"):
                return _cached, (value.__wrapped__, value.cache_parameters())
            # The metaclass of a CP-SAT callback cannot be imported. The base class brings it.
            if isinstance(value, type) and value.__module__ == "pybind11_builtins":
                return type, (object,)
            return super().reducer_override(value)

    name = f"{getattr(function, '__name__', 'function')}()"
    module = sys.modules.get(function.__module__) if inspect.isfunction(function) else None
    if module:
        cloudpickle.register_pickle_by_value(module)
    try:
        Pickler(pickled := io.BytesIO()).dump(function)
        return Function(name, pickled.getvalue(), tuple(sys.path))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be sent to a process of its own: {error}") from None
    finally:
        if module:
            cloudpickle.unregister_pickle_by_value(module)


def _cached(function: Solutions, parameters: dict[str, Any]) -> Any:
    """With an empty cache, so that no timing gains from an earlier call."""
    return lru_cache(**parameters)(function)


def typed_options(function: Solutions, skipped: int, options: Mapping[str, str]) -> dict[str, Any]:
    """Each value as the type of its parameter's default, or without one as it looks."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    known = {each.name: each.default for each in parameters if each.name != "blocked"}
    values: dict[str, Any] = {}
    for name, text in options.items():
        if name == "rules" and name not in known and text in ALL_RULES:
            continue  # It says which rules the file has.
        if name not in known and not takes_any:
            choices = f"choose from {', '.join(known)}" if known else "it takes none"
            raise InputError(f"the file has no option {name!r}; {choices}")
        wanted = type(known.get(name))
        kinds = [wanted] if wanted in (bool, int, float, str) else [int, float, bool, str]
        for kind in kinds:
            with suppress(ValueError, KeyError):
                values[name] = _TRUTH[text.lower()] if kind is bool else kind(text)
                break
        else:
            raise InputError(f"the option {name} takes {_KINDS[wanted]}, not {text!r}")
    return values
