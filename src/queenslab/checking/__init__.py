"""Checks of boards and certificates, and the published values. No model may see them."""
