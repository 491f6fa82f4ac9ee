"""The other solver families, a page each."""
