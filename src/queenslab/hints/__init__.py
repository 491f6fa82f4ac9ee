"""Help for puzzle solvers: hints, next steps and reasons."""
