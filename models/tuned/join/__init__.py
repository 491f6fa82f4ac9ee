"""Counting by meeting in the middle."""
