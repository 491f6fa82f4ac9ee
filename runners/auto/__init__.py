"""The model `auto`, which chooses among the others."""
