"""`python -m queenslab`, and the `queenslab` command."""

import gc
import sys
from importlib import import_module


def main() -> None:
    try:
        gc.disable()  # Imports make many objects and hardly any garbage.
        if sys.argv[1:2] in (["solve"], ["first"], ["count"], ["list"], ["best"]):
            from queenslab.runners.isolation.calls import start_early

            start_early("queenslab.runners.running.perform")
            import_module(f"queenslab.cli.{sys.argv[1]}")
        from queenslab.cli import app

        gc.freeze()  # Modules live to the end, so no later collection need search them.
        gc.enable()
        sys.exit(app.main())
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
