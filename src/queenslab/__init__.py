"""An N-queens workbench. The names in `__all__` are the public API; every submodule is private.

>>> import queenslab
>>> queenslab.count(queenslab.Puzzle(8, queens=[(3, 3), (4, 1)])).count
2
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from queenslab._api import *  # noqa: F403
else:
    # What a model is written against. Its process must not load the whole API for these.
    _CONTRACT = {
        "Effort": "models.contract",
        "GaveUp": "models.contract",
        "Settings": "models.contract",
        "Units": "models.contract",
        "Visit": "models.contract",
        "Reduced": "models.reduced",
        "print_solution": "models.printing",
        "Puzzle": "core.puzzle",
        "Square": "core.puzzle",
        "UnsupportedError": "errors",
    }

    # Loaded on first use, so that a child process imports only what its job needs.
    def __getattr__(name: str) -> Any:
        if name in _CONTRACT:
            return getattr(import_module(f"queenslab.{_CONTRACT[name]}"), name)
        if name == "__all__":
            return import_module("queenslab._api").__all__
        # `from queenslab import core` asks here first, and that must not load the API.
        is_submodule = name.isidentifier() and find_spec(f"queenslab.{name}")
        if not name.startswith("_") and not is_submodule:
            api = import_module("queenslab._api")
            if name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'queenslab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
