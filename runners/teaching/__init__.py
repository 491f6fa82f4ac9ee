"""Traces and grading."""
