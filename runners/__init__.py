"""All that uses models."""
