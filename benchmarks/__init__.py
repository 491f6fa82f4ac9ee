"""Benchmarks: each script prints a table for reports/README.md."""
