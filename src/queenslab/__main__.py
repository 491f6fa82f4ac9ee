"""`python -m queenslab`, and the `queenslab` command."""

import sys


def main() -> None:
    try:
        from queenslab.runners.cli import app

        sys.exit(app.main())
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
