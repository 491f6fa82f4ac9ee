"""Benchmark campaigns, checkpoints and clusters."""
