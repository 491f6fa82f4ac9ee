"""Benchmarks: each script prints a table for docs/performance.md."""
