"""A report's pages and files."""
