"""Running and comparing models."""
