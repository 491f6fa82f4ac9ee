"""Reports made from saved records."""
