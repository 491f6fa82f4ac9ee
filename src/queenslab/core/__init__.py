"""The puzzle, its rules and its answer. Nothing here searches, or imports a solver."""
