"""Help for puzzle solvers: hints, reasons and new puzzles."""
