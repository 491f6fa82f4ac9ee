"""Puzzles and proofs as the input of other programs."""
