"""Benchmark campaigns."""
