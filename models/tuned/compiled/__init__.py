"""What the compiled models share."""
