"""`python -m queenslab`, and the `queenslab` command."""

import sys


def main() -> None:
    try:
        if sys.argv[1:2] in (["solve"], ["first"], ["count"], ["list"]):
            from queenslab.runners.isolation.spare import spare_worker

            # The child starts up while the command line loads.
            spare_worker.keep(spare_worker.take())
        from queenslab.cli import app

        sys.exit(app.main())
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
