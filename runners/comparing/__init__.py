"""Several models on one puzzle."""
