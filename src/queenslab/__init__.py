"""An N-queens workbench."""
