"""The `hint` command."""
