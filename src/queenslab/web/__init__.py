"""The local page on which a puzzle is played."""
