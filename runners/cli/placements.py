"""The `placements` command."""
