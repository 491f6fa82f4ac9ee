"""A `solutions` function as a model, packed for a child process that has never seen it."""

import inspect
import pickle
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from queenslab.errors import InputError

Solutions = Callable[..., Any]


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

    name = f"{getattr(function, '__name__', 'function')}()"
    module = sys.modules.get(function.__module__) if inspect.isfunction(function) else None
    if module:
        cloudpickle.register_pickle_by_value(module)
    try:
        return Function(name, cloudpickle.dumps(function), tuple(sys.path))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be sent to a process of its own: {error}") from None
    finally:
        if module:
            cloudpickle.unregister_pickle_by_value(module)
