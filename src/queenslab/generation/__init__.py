"""New puzzles, and sheets to print them on."""
